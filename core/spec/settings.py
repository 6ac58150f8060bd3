"""How settings are declared. One declaration gives the check, the file key, the form and the help."""

from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler, ValidationError, model_validator
from pydantic_core import CoreSchema, core_schema

from core.errors import ExperimentError
from core.text import printable, suggest

LARGEST = 1e12
MAX_ARMS = 10_000
MAX_RUNS = 1_000_000
MAX_STEPS = 1_000_000
MAX_AGENTS = 64
# TOML gives a key to the heading above it, which surprises those who add one of these at the end of a file.
_TOP_KEYS = ("format", "title", "notes", "runs", "steps", "seed")


class Refusal(ValueError):
    """Raised while checking. `path` leads from the value being checked to the key at fault."""

    def __init__(self, reason: str, *path: str | int) -> None:
        super().__init__(reason)
        self.path = path


class MaybeThousands(float):
    """A number written like 2.000, which as a count is 2 to some and 2000 to others."""


def _quote(value: object) -> str:
    if isinstance(value, Mapping):
        return "a table"
    if isinstance(value, list | tuple):
        return f"a list of {len(value)}"
    if isinstance(value, int) and abs(value) > 1e30:
        return "a number so large"
    return f'"{printable(value[:40])}"' if isinstance(value, str) else str(value).lower().removesuffix(".0")


def _from_numpy(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def _fold(word: str) -> str:
    return word.strip().lower().replace("_", "-").replace(" ", "-")


@dataclass(frozen=True)
class Setting:
    """Marks a field. A field without a label has no row in generated forms."""

    label: str = ""
    help: str = ""
    _: KW_ONLY
    unset: str = ""  # what leaving an optional setting out means
    start: Any = None  # the value that a form gives an optional setting when it is switched on
    advanced: bool = False

    def check(self, value: Any) -> Any:
        return value

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_before_validator_function(
            lambda value: None if value is None else self.check(_from_numpy(value)), handler(source)
        )


@dataclass(frozen=True, kw_only=True)
class Number(Setting):
    low: float = -LARGEST
    high: float = LARGEST
    above: bool = False  # `low` itself is not allowed
    whole: bool = False
    slider: tuple[float, float] | None = None
    log: bool = False

    def check(self, value: Any) -> float:
        if self.whole and isinstance(value, MaybeThousands):
            raise Refusal(f"{value:.3f} could mean {value:.0f} or {value:.0f}000; write one of those")
        if (
            isinstance(value, int | float)
            and not isinstance(value, bool)
            and (self.low < value if self.above else self.low <= value)
            and value <= self.high
            and (not self.whole or value == int(value))
        ):
            return int(value) if self.whole else float(value)
        raise Refusal(f"must be {self.allowed()}, not {_quote(value)}")

    def allowed(self) -> str:
        low, high = (f"{end:,.0f}" if 1 <= abs(end) < 1e9 else f"{end:g}" for end in (self.low, self.high))
        noun = "a whole number" if self.whole else "a number"
        if self.low == self.high:
            return f"the number {low}"
        return f"{noun} above {low} and at most {high}" if self.above else f"{noun} from {low} to {high}"


# Settings that divide, or are squared, stop here so that no result overflows.
SMALLEST = 1e-12
STEP = Number(low=1, high=MAX_STEPS, whole=True)


@dataclass(frozen=True)
class Switch(Setting):
    def check(self, value: Any) -> bool:
        if not isinstance(value, bool):
            raise Refusal(f"must be true or false, not {_quote(value)}")
        return value


@dataclass(frozen=True)
class Text(Setting):
    def check(self, value: Any) -> str:
        if not isinstance(value, str):
            raise Refusal(f"must be text in quotes, not {_quote(value)}")
        return value


@dataclass(frozen=True, kw_only=True)
class Choice(Setting):
    options: Mapping[str, str] = field(hash=False)  # word in the file: label on screen

    def check(self, value: Any) -> str:
        if not isinstance(value, str):
            raise Refusal(f"must be one of {', '.join(self.options)}, not {_quote(value)}")
        if _fold(value) not in self.options:
            raise Refusal(f"{_quote(value)} is not known; {suggest(_fold(value[:40]), self.options)}")
        return _fold(value)


@dataclass(frozen=True, kw_only=True)
class ListOf(Setting):
    """`each` checks every item. A tuple of settings instead checks a fixed-length list, place by place."""

    each: Setting | tuple[Setting, ...] = Number()
    least: int = 1
    most: int = MAX_ARMS

    def check(self, value: Any) -> tuple[Any, ...]:
        least, most = (len(self.each),) * 2 if isinstance(self.each, tuple) else (self.least, self.most)
        if isinstance(value, Mapping) and isinstance(self.each, Table | OneOf):
            raise Refusal("must be a list of tables; give each a heading in double brackets, like [[agents]]")
        if not isinstance(value, list | tuple) or not least <= len(value) <= most:
            length = f"{most}" if least == most else f"{least} to {most:,}" if least else f"at most {most:,}"
            raise Refusal(f"must be a list of {length} items, not {_quote(value)}")
        checks = self.each if isinstance(self.each, tuple) else (self.each,) * len(value)
        checked = []
        for place, (check, item) in enumerate(zip(checks, value, strict=True)):
            try:
                checked.append(check.check(_from_numpy(item)))
            except (Refusal, ValidationError) as fault:
                reason, path = _locate(fault)
                raise Refusal(reason, place, *path) from None
        return tuple(checked)


@dataclass(frozen=True, kw_only=True)
class Table(Setting):
    of: type["Settings"]

    def check(self, value: Any) -> "Settings":
        return self.of.model_validate(value)


@dataclass(frozen=True, kw_only=True)
class OneOf(Setting):
    """A table whose `tag` key says which of several kinds it is."""

    kinds: Mapping[str, type["Kind"]] = field(hash=False)
    tag: str = "kind"

    def check(self, value: Any) -> "Kind":
        if isinstance(value, Kind) and value.kind in self.kinds:
            return value
        if not isinstance(value, Mapping):
            example = f'{{ {self.tag} = "{next(iter(self.kinds))}" }}'
            raise Refusal(f"must be a table such as {example}, not {_quote(value)}")
        keys = _fold_keys(value)
        if self.tag not in keys:
            raise Refusal(f"is missing; allowed: {', '.join(self.kinds)}", self.tag)
        try:
            kind = Choice(options=dict.fromkeys(self.kinds, "")).check(keys.pop(self.tag))
        except Refusal as refusal:
            raise Refusal(str(refusal), self.tag) from None
        return self.kinds[kind].model_validate(keys)


def fold_key(key: str) -> str:
    return _fold(key).replace("-", "_")


def _fold_keys(table: Mapping[Any, Any]) -> dict[str, Any]:
    folded: dict[str, Any] = {}
    for key, value in table.items():
        name = fold_key(str(key))
        if name in folded:
            raise Refusal("is given twice", name)
        folded[name] = value
    return folded


def _locate(fault: Refusal | ValidationError) -> tuple[str, tuple[str | int, ...]]:
    if isinstance(fault, Refusal):
        return str(fault), fault.path
    first = fault.errors(include_input=False)[0]
    cause = first.get("ctx", {}).get("error")
    if isinstance(cause, Refusal):
        return str(cause), (*first["loc"], *cause.path)
    return "is missing" if first["type"] == "missing" else first["msg"], first["loc"]


class Settings(BaseModel):
    """An immutable, checked group of settings. An edit makes a new one."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys_only(cls, value: Any) -> Any:
        if not isinstance(value, Mapping):
            raise Refusal(f"must be a table, not {_quote(value)}")
        keys = _fold_keys(value)
        for key in keys:
            if key not in cls.model_fields:
                known = [name for name, info in cls.model_fields.items() if not info.exclude]
                hint = "it belongs at the top, above every [heading]" if key in _TOP_KEYS else suggest(key[:40], known)
                raise Refusal(f"unknown key; {hint}", printable(key[:40]))
        return keys

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as fault:
            reason, path = _locate(fault)
            key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in path)
            raise ExperimentError(f"{key.lstrip('.')}: {reason}" if key else reason) from None

    def form(self) -> Iterator[tuple[str, Setting]]:
        """The settings that have a row in a form."""
        for key, info in type(self).model_fields.items():
            yield from ((key, mark) for mark in info.metadata if isinstance(mark, Setting) and mark.label)

    def changed(self, **changes: Any) -> Self:
        return self.from_data(self.__dict__ | changes)

    def value_at(self, path: str) -> Any:
        """The setting at a dotted path such as "decay.tau"."""
        key, _, rest = path.partition(".")
        value = getattr(self, key)
        return value.value_at(rest) if rest else value

    def changed_at(self, path: str, value: Any) -> Self:
        """With a new value at a dotted path, in which lists count from 1: "agents.2.epsilon"."""
        key, _, rest = path.partition(".")
        if not rest:
            return self.changed(**{key: value})
        inner = self.__dict__.get(key)
        if isinstance(inner, Settings):
            return self.changed(**{key: inner.changed_at(rest, value)})
        number, _, rest = rest.partition(".")
        entries = list(inner) if isinstance(inner, tuple) else []
        place = int(number) - 1 if number.isdecimal() else -1
        if not (rest and 0 <= place < len(entries) and isinstance(entries[place], Settings)):
            raise ExperimentError(f"{path}: leads to no setting here; give the whole of {key} to changed()")
        entries[place] = entries[place].changed_at(rest, value)
        return self.changed(**{key: entries})

    def numbers(self) -> dict[str, Number]:
        """Every number in its form, by dotted path: what a study can sweep or a lesson highlight."""
        found: dict[str, Number] = {}
        for key, mark in self.form():
            value = self.value_at(key)
            if isinstance(mark, Number):
                found[key] = mark
            elif isinstance(value, Kind):
                found |= {f"{key}.{path}": inner for path, inner in value.numbers().items()}
        return found

    def as_data(self) -> dict[str, Any]:
        """What a file holds: plain values, with the defaults left out."""
        return {
            key: _plain(value)
            for key, info in type(self).model_fields.items()
            if not info.exclude and (value := getattr(self, key)) != info.get_default(call_default_factory=True)
        }


class Kind(Settings):
    """One entry of a catalogue: a kind of agent, decay, drift or source of means."""

    tag: ClassVar[str] = "kind"
    kind: ClassVar[str]
    title: ClassVar[str]
    example: ClassVar[Mapping[str, Any]] = {}  # values for the settings that have no default

    def as_data(self) -> dict[str, Any]:
        return {self.tag: self.kind} | super().as_data()


def _plain(value: Any) -> Any:
    if isinstance(value, Settings):
        return value.as_data()
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def catalogue(*kinds: type[Kind]) -> dict[str, type[Kind]]:
    return {kind.kind: kind for kind in kinds}


def require_rising(steps: list[int], *path: str) -> None:
    for place in range(1, len(steps)):
        if steps[place] <= steps[place - 1]:
            raise Refusal(f"steps must rise, but {steps[place]} follows {steps[place - 1]}", *path, place)
