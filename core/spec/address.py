"""Where a setting is, within an experiment."""

from dataclasses import dataclass
from typing import Self

Part = str | int  # a key, or a place in a list from 0


@dataclass(frozen=True)
class Address:
    parts: tuple[Part, ...] = ()

    @classmethod
    def of(cls, where: "str | Address") -> "Address":
        """From a dotted path, in which lists count from 1: "agents.2.epsilon"."""
        if isinstance(where, Address):
            return where
        return cls(tuple(int(part) - 1 if part.isdecimal() and len(part) < 9 else part for part in where.split(".")))

    def __truediv__(self, inner: "Part | Address") -> Self:
        return type(self)((*self.parts, *(inner.parts if isinstance(inner, Address) else [inner])))

    def __bool__(self) -> bool:
        return bool(self.parts)

    @property
    def head(self) -> Part:
        return self.parts[0]

    @property
    def rest(self) -> "Address":
        return Address(self.parts[1:])

    @property
    def agent(self) -> int | None:
        """The place of the agent that it leads into, if it leads into one."""
        match self.parts:
            case ("agents", int(place), *_):
                return place
        return None

    @property
    def dotted(self) -> str:
        """As files and the API spell it."""
        return ".".join(str(part + 1) if isinstance(part, int) else part for part in self.parts)

    def __str__(self) -> str:
        """As messages about a file spell it: "agents[2].epsilon"."""
        return "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in self.parts).lstrip(".")

    def in_words(self) -> str:
        """As the window says it: "arm 2, sd"."""
        words: list[str] = []
        for part in self.parts:
            if isinstance(part, int) and words:
                words[-1] = f"{words[-1].removesuffix('s')} {part + 1}"
            else:
                words.append(f"item {part + 1}" if isinstance(part, int) else part.replace("_", " "))
        return ", ".join(words)


def agent_address(place: int) -> Address:
    return Address(("agents", place))
