"""Writing an experiment as TOML, keeping the comments and layout of the text that it came from."""

import re
import secrets
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, MutableMapping, Sequence
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array, InlineTable

from core.errors import ExperimentError
from core.io import toml_text
from core.io.loading import MAX_FILE_BYTES, parse
from core.spec.experiment import Experiment
from core.spec.settings import Settings, fold_key
from core.stopping import check_stop

# tomlkit gives the comments above a [header] to the table before. While it edits, they wait below the header.
_MARK = "#\ue000"
_SHELVED = f"\ue001{secrets.token_hex(4)}"
_HEADER = r"""^[ \t]*\[\[?[\w. \t"'-]+\]\]?[ \t]*(?:#.*)?\n"""
_COMMENT_LINES = r"(?:^[ \t]*#.*\n)++"
# Comments with blank lines on both sides are taken to be about what follows them.
_ABOVE_HEADER = re.compile(
    rf"((?<=\n\n){_COMMENT_LINES}\n*|{_COMMENT_LINES})({_HEADER})?|{toml_text.STRING_OR_COMMENT}", re.MULTILINE
)
_BELOW_HEADER = re.compile(rf"({_HEADER})((?:{_MARK}.*\n)+)", re.MULTILINE)


def _id(entry: Settings) -> Hashable:
    return getattr(entry, "id", None) or object()


# How an entry of an edited list is recognised, surest first.
_LIKENESSES: tuple[Callable[[Any], Hashable], ...] = (
    _id,
    lambda entry: repr(entry.as_data()),
    lambda entry: getattr(entry, "name", "") or getattr(entry, "label", "") or object(),
)


class _Shelf:
    """Holds long lists while tomlkit edits the rest, since it takes a minute and gigabytes over a million numbers."""

    def __init__(self) -> None:
        self._lists: list[str] = []

    def without_long_lists(self, text: str) -> str:
        pieces, done = [], 0
        # An edit rewrites a shelved list whole, so a short file keeps all but its longest.
        for start, end in toml_text.long_lists(text, 2000 if len(text) < 100_000 else 40):
            pieces += [text[done:start], f'"{_SHELVED}{len(self._lists)}"']
            self._lists.append(text[start:end])
            done = end
        return "".join([*pieces, text[done:]])

    def put_back(self, text: str) -> str:
        return re.sub(rf'"{_SHELVED}(\d+)"', lambda found: self._lists[int(found[1])], text)

    def item(self, key: str, value: Any, section: bool) -> Any:
        text = toml_text.document({key: value}) if section else f"{key} = {toml_text.inline(value)}"
        return tomlkit.parse(self.without_long_lists(text))[key]


def as_toml(
    experiment: Experiment,
    original: str = "",
    opened: Experiment | None = None,
    progress: Callable[[float], object] = lambda share: None,
) -> str:
    """`original` is the text that the experiment was opened from, if any, and `opened` what was read from it."""
    original, text = original.replace("\r\n", "\n").rstrip("\n") + "\n", ""
    if written := Counter(toml_text.comments(original)):
        # TOML has many spellings of one table. If editing an odd one goes wrong, the settings matter most.
        with suppress(ExperimentError, TOMLKitError):
            opened = opened or parse(original)
            edited = _without_repeats(_edited(original, opened, experiment), written)
            if (opened if edited == original else parse(edited, progress=progress)).as_data() == experiment.as_data():
                text = edited
    text = text or toml_text.document(experiment.as_data())
    # A comment whose key or table is gone moves to the end of the file.
    if written and (lost := list((written - Counter(toml_text.comments(text))).elements())):
        text = "\n".join([text.rstrip("\n"), "", *lost, ""])
    if len(text.encode()) > MAX_FILE_BYTES:
        raise ExperimentError("the experiment is larger than the limit of 10 MB for a file; shorten its lists or notes")
    return text


def _edited(original: str, opened: Experiment, experiment: Experiment) -> str:
    def below(found: re.Match[str]) -> str:
        if not found[2] or not found.start():  # comments that open the file are about all of it
            return found[0]
        return found[2] + "".join(f"{_MARK}{line}\n" for line in found[1].split("\n")[:-1])

    shelf = _Shelf()
    document = tomlkit.parse(_ABOVE_HEADER.sub(below, shelf.without_long_lists(original)))
    _merge_table(document, opened, experiment, shelf, section=True)
    if "format" not in map(fold_key, document):
        document["format"] = experiment.format
    return shelf.put_back(_BELOW_HEADER.sub(r"\2\1", tomlkit.dumps(document)).replace(_MARK, ""))


def _without_repeats(text: str, written: Counter[str]) -> str:
    """When tomlkit adds a header such as [bandit] above [[bandit.arms]], it copies that one's comment."""
    extra = Counter(toml_text.comments(text)) - written

    def once(found: re.Match[str]) -> str:
        extra[found[0].rstrip()] -= 1
        return found[0] if extra[found[0].rstrip()] < 0 else ""

    return re.sub(toml_text.STRING_OR_COMMENT, once, text)


def _merge_table(table: MutableMapping[str, Any], old: Settings, new: Settings, shelf: _Shelf, section: bool) -> None:
    """Touch only the keys whose values changed."""
    spelled = {fold_key(key): key for key in table}
    old_data, new_data = old.as_data(), new.as_data()
    for name in dict.fromkeys([*old_data, *new_data, *spelled]):
        key = spelled.get(name, name)
        written, before, after = table.get(key), old.declared().get(name), new.declared().get(name)
        alike = old_data.get(name) == new_data.get(name) and (name in new_data or before == after)
        if name not in new_data and after is None:
            table.pop(key, None)
        elif alike and not _traded_places(before, after):
            continue
        elif isinstance(written, MutableMapping) and isinstance(before, Settings) and isinstance(after, Settings):
            _merge_table(written, before, after, shelf, section and not isinstance(written, InlineTable))
        elif name not in new_data:
            table.pop(key, None)
        elif isinstance(written, list) and written and _holds_tables(before) and _holds_tables(after):
            table[key] = _merged_list(written, old.value_at(name), new.value_at(name), shelf)
        else:
            table[key] = shelf.item(name, new_data[name], section)


def _holds_tables(value: Any) -> bool:
    return isinstance(value, tuple) and bool(value) and isinstance(value[0], Settings)


def _traded_places(before: Any, after: Any) -> bool:
    """Of two lists with equal entries, which only their ids tell apart."""
    if not (_holds_tables(before) and _holds_tables(after)):
        return False
    old, new = list(map(_id, before)), list(map(_id, after))
    return old != new and set(old) == set(new)


def _origins(old: Sequence[Settings], new: Sequence[Settings]) -> list[int | None]:
    """For each new entry, the place of the old one that it came from."""
    origins: list[int | None] = [None] * len(new)
    # Where ids carry over, an agent with a new one is new, and takes no comments from another of its kind.
    ids_known = not set(map(_id, old)).isdisjoint(map(_id, new))
    for likeness in _LIKENESSES if ids_known else (*_LIKENESSES, type):
        free: dict[Hashable, deque[int]] = defaultdict(deque)
        for place in sorted(set(range(len(old))).difference(origins)):
            free[likeness(old[place])].append(place)
        for place, entry in enumerate(new):
            if origins[place] is None and (alike := free[likeness(entry)]):
                origins[place] = alike.popleft()
    return origins


def _merged_list(written: Any, old: Sequence[Settings], new: Sequence[Settings], shelf: _Shelf) -> AoT | Array:
    """Each entry takes its comments with it, wherever it moves."""
    section = isinstance(written, AoT)
    notes = [] if section else _comments_by_entry(written)
    entries, origins = [], _origins(old, new)
    for entry, origin in zip(new, origins, strict=True):
        check_stop()
        if origin is not None and old[origin] == entry:
            entries.append(written[origin])
        elif origin is not None and isinstance(written[origin], MutableMapping):
            _merge_table(written[origin], old[origin], entry, shelf, section)
            entries.append(written[origin])
        else:
            entries.append(shelf.item("agents", [entry.as_data()], section)[0])
    if section:
        for table in entries[:-1]:
            if not table.as_string().endswith("\n\n"):
                table.add(tomlkit.nl())
        return AoT(entries, parsed=True)
    lines = ["["]
    for item, origin in zip(entries, origins, strict=True):
        above, beside = ([], []) if origin is None else notes[origin]
        lines += [*above, "  ".join([f"{item.as_string()},", *beside])]
    return tomlkit.array("\n  ".join(lines) + "\n]")


def _comments_by_entry(array: Array) -> list[tuple[list[str], list[str]]]:
    """The comments above each entry of an inline list, and the one beside it."""
    text, end = array.as_string(), 1
    between = re.compile(r"[ \t,]*(#.*)?((?:[\s,]|#.*)*)")
    gaps = []
    for length in [*(len(array.item(place).as_string()) for place in range(len(array))), 0]:
        gap = between.match(text, end)
        assert gap is not None
        gaps.append(gap)
        end = gap.end() + length
    return [(toml_text.comments(gaps[at][2]), toml_text.comments(gaps[at + 1][1] or "")) for at in range(len(array))]
