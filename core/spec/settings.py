"""How settings are declared. One declaration gives the check, the file key, the form and the help."""

from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler, ValidationError, model_validator
from pydantic_core import CoreSchema, core_schema

from core.errors import ExperimentError
from core.spec.address import Address
from core.stopping import check_stop
from core.text import printable, suggest

LARGEST = 1e12
MAX_ARMS = 10_000
MAX_RUNS = 1_000_000
MAX_STEPS = 1_000_000
MAX_AGENTS = 64
# TOML gives a key to the heading above it, which surprises those who add one of these at the end of a file.
_TOP_KEYS = ("format", "title", "notes", "story", "runs", "steps", "seed", "script")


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
            raise ExperimentError(f"{value:.3f} could mean {value:.0f} or {value:.0f}000; write one of those")
        if (
            isinstance(value, int | float)
            and not isinstance(value, bool)
            and (self.low < value if self.above else self.low <= value)
            and value <= self.high
            and (not self.whole or value == int(value))
        ):
            return int(value) if self.whole else float(value)
        raise ExperimentError(f"must be {self.allowed()}, not {_quote(value)}")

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
            raise ExperimentError(f"must be true or false, not {_quote(value)}")
        return value


@dataclass(frozen=True)
class Text(Setting):
    def check(self, value: Any) -> str:
        if not isinstance(value, str):
            raise ExperimentError(f"must be text in quotes, not {_quote(value)}")
        return value


@dataclass(frozen=True, kw_only=True)
class Choice(Setting):
    options: Mapping[str, str] = field(hash=False)  # word in the file: label on screen

    def check(self, value: Any) -> str:
        if not isinstance(value, str):
            raise ExperimentError(f"must be one of {', '.join(self.options)}, not {_quote(value)}")
        if _fold(value) not in self.options:
            raise ExperimentError(f"{_quote(value)} is not known; {suggest(_fold(value[:40]), self.options)}")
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
            raise ExperimentError("must be a list of tables; give each a heading in double brackets, like [[agents]]")
        if not isinstance(value, list | tuple) or not least <= len(value) <= most:
            length = f"{most}" if least == most else f"{least} to {most:,}" if least else f"at most {most:,}"
            raise ExperimentError(f"must be a list of {length} items, not {_quote(value)}")
        checks = self.each if isinstance(self.each, tuple) else (self.each,) * len(value)
        checked = []
        for place, (check, item) in enumerate(zip(checks, value, strict=True)):
            if place % 64 == 0:
                check_stop()
            try:
                checked.append(check.check(_from_numpy(item)))
            except ExperimentError as fault:
                raise fault.inside(place) from None
        return tuple(checked)


@dataclass(frozen=True, kw_only=True)
class Table(Setting):
    of: type["Settings"]

    def check(self, value: Any) -> "Settings":
        return value if isinstance(value, self.of) else self.of.from_data(value)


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
            raise ExperimentError(f"must be a table such as {example}, not {_quote(value)}")
        keys = _fold_keys(value)
        if self.tag not in keys:
            raise ExperimentError(f"is missing; allowed: {', '.join(self.kinds)}", self.tag)
        try:
            kind = Choice(options=dict.fromkeys(self.kinds, "")).check(keys.pop(self.tag))
        except ExperimentError as fault:
            raise fault.inside(self.tag) from None
        return self.kinds[kind].from_data(keys)


def fold_key(key: str) -> str:
    return _fold(key).replace("-", "_")


def _fold_keys(table: Mapping[Any, Any]) -> dict[str, Any]:
    folded: dict[str, Any] = {}
    for key, value in table.items():
        name = fold_key(str(key))
        if name in folded:
            raise ExperimentError("is given twice", name)
        folded[name] = value
    return folded


class Settings(BaseModel):
    """An immutable, checked group of settings. An edit makes a new one."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys_only(cls, value: Any) -> Any:
        if not isinstance(value, Mapping):
            raise ExperimentError(f"must be a table, not {_quote(value)}")
        keys = _fold_keys(value)
        for key in keys:
            if key not in cls.model_fields:
                known = [name for name, info in cls.model_fields.items() if not info.exclude]
                hint = "it belongs at the top, above every [heading]" if key in _TOP_KEYS else suggest(key[:40], known)
                raise ExperimentError(f"unknown key; {hint}", printable(key[:40]))
        return keys

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as faults:
            first = faults.errors(include_input=False)[0]
        cause = first.get("ctx", {}).get("error")
        if not isinstance(cause, ExperimentError):
            cause = ExperimentError("is missing" if first["type"] == "missing" else first["msg"])
        raise cause.inside(*first["loc"])

    def declared(self) -> dict[str, Any]:
        """Each setting's value, by its key."""
        return {key: getattr(self, key) for key in type(self).model_fields}

    def form(self) -> Iterator[tuple[str, Setting]]:
        """The settings that have a row in a form."""
        for key, info in type(self).model_fields.items():
            yield from ((key, mark) for mark in info.metadata if isinstance(mark, Setting) and mark.label)

    def changed(self, **changes: Any) -> Self:
        return self.from_data(self.declared() | changes)

    def value_at(self, where: str | Address) -> Any:
        address = Address.of(where)
        value, rest = getattr(self, str(address.head)), address.rest
        while rest and isinstance(rest.head, int):
            value, rest = value[rest.head], rest.rest
        return value.value_at(rest) if rest else value

    def changed_at(self, where: str | Address, value: Any) -> Self:
        """With a new value at a dotted path, in which lists count from 1: "agents.2.epsilon"."""
        address = Address.of(where)
        key, rest = str(address.head), address.rest
        if not rest:
            return self.changed(**{key: value})
        inner, place = self.declared().get(key), rest.head
        entries = list(inner) if isinstance(inner, tuple) else []
        if isinstance(inner, Settings):
            return self.changed(**{key: _changed_inside(inner, rest, value, key)})
        if not (isinstance(place, int) and 0 <= place < len(entries) and isinstance(entries[place], Settings)):
            raise ExperimentError(f"leads to no setting here; give the whole of {key} to changed()", address.dotted)
        if not rest.rest:
            raise ExperimentError("leads to no setting here; name one of its keys", address.dotted)
        entries[place] = _changed_inside(entries[place], rest.rest, value, key, place)
        return self.changed(**{key: entries})

    def numbers(self) -> dict[Address, Number]:
        """Every number in its form: what a study can sweep or a lesson highlight."""
        return {address: setting for address, setting in self.form_fields() if isinstance(setting, Number)}

    def form_fields(self) -> Iterator[tuple[Address, Setting]]:
        """The rows of its form, with those of a chosen kind (of decay, say) under that choice."""
        for key, setting in self.form():
            address = Address.of(key)
            yield address, setting
            if isinstance(value := self.value_at(address), Kind):
                yield from ((address / inner, each) for inner, each in value.form_fields())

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


def _changed_inside(inner: Settings, address: Address, value: Any, *way_in: str | int) -> Settings:
    try:
        return inner.changed_at(address, value)
    except ExperimentError as fault:
        raise fault.inside(*way_in) from None


def _plain(value: Any) -> Any:
    if isinstance(value, Settings):
        return value.as_data()
    if isinstance(value, tuple):
        check_stop()
        return [item if type(item) is float and not item.is_integer() else _plain(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


K = TypeVar("K", bound=Kind)


def catalogue(*kinds: type[K]) -> dict[str, type[K]]:
    return {kind.kind: kind for kind in kinds}


def require_rising(steps: list[int], *path: str) -> None:
    for place in range(1, len(steps)):
        if steps[place] <= steps[place - 1]:
            raise ExperimentError(f"steps must rise, but {steps[place]} follows {steps[place - 1]}", *path, place)
