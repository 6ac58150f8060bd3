"""The errors whose messages are written for users."""

from typing import Self

from core.spec.address import Address, Part


class ExperimentError(ValueError):
    """An experiment, file or option that cannot be used: why, which setting, and in which file."""

    def __init__(self, reason: str, *parts: Part, source: object = "") -> None:
        super().__init__(reason)
        self.reason, self.address, self.source = reason, Address(parts), str(source)

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.source, str(self.address), self.reason)))

    def inside(self, *parts: Part) -> Self:
        """The same fault, as seen from the table that holds the one at fault."""
        return type(self)(self.reason, *parts, *self.address.parts, source=self.source)

    def found_in(self, source: object) -> Self:
        """`source` is a file, or a row of a table."""
        sources = ": ".join(filter(None, (str(source), self.source)))
        return type(self)(self.reason, *self.address.parts, source=sources)


class AgentError(ExperimentError):
    """A fault in an agent that a user wrote."""
