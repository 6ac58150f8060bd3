"""What the rows and columns of a table of arms could stand for."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from core.bandits.arms import Arm
from core.errors import ExperimentError
from core.io.arms_from_rows import Record, from_chances, from_columns, from_counts, from_log, from_means
from core.io.cells import Row, Sheet
from core.io.headings import VALUES, meaning
from core.io.numbers import is_number, read_number

_LOG = "a row for each pull, with its reward"


@dataclass(frozen=True)
class Layout:
    how: str
    body: Sequence[Row]
    keys: Sequence[str]  # what each column means; empty for one that is left out
    build: Callable[[list[Record]], list[Arm]]
    remarks: tuple[str, ...] = ()
    percent: Sequence[int] = ()  # the columns whose heading has the % sign


def layouts(sheet: Sheet) -> list[Layout]:
    rows = _upright(sheet.rows)
    first = next((place for place, row in enumerate(rows) if row.has_numbers), None)
    if first is None:
        almost = next((cell for row in rows for cell in row.cells if re.search(r"\d", cell)), None)
        hint = f'"{almost[:40]}" is not a plain number.' if almost else "Copy cells with a mean for each arm."
        raise ExperimentError(f"There are no numbers to paste. {hint}")
    for place, row in enumerate(rows[:-1][:20]):
        keys = list(map(meaning, row.cells))
        names_a_value = not row.has_numbers and {*VALUES, "successes"} & {*keys} and (not sheet.spaced or all(keys[1:]))
        if names_a_value and any(each.has_numbers for each in rows[place + 1 :]):
            return list(_under_headings(row, rows[place + 1 :], sheet.spaced))
    above, body = rows[:first], rows[first:]
    if above and (named := _under_arm_names(above[-1], body)):
        return named
    for row in [*([] if sheet.spaced else above), *body[:1]]:
        if sum(map(bool, row.cells)) > 1 and (
            row in above or (body[1:] and row.cells[0].lower() in ("name", "arm") and not sheet.spaced)
        ):
            raise ExperimentError(f'Row {row.line}: no column is called "mean". Use name, mean, and variance or sd.')
    remarks = tuple(
        f'Row {row.line}, "{" ".join(row.cells).strip()[:30]}", has no number and was left out.' for row in above[-1:]
    )
    if _is_pandas_header(body):
        remarks, body = (f"Row {body[0].line} was taken for a header.",), body[1:]
        if _counts_rows(_column(body, 0)):
            body = [Row(row.line, row.cells[1:]) for row in body]
    return [replace(each, remarks=remarks + each.remarks) for each in _without_headings(body, sheet.spaced)]


def _upright(rows: list[Row]) -> list[Row]:
    """With its headings along the top, if they were down the side."""
    keys = [meaning(row.cell(0)) for row in rows[:7]]
    sideways = 2 <= len(rows) <= 6 and all(keys[1:]) and len({*keys}) == len(keys) and "mean" in keys
    if not sideways or any(map(meaning, rows[0].cells[1:])) or (not keys[0] and rows[0].has_numbers):
        return rows
    width = max(len(row.cells) for row in rows)
    return [Row(rows[0].line, [row.cell(place) for row in rows]) for place in range(width)]


def _is_pandas_header(rows: Sequence[Row]) -> bool:
    """Columns with no names are saved under an empty corner and 0, 1, …"""
    head = rows[0].cells
    return len(rows) > 1 and head == ["", *map(str, range(len(head) - 1))] and all(row.cell(0) for row in rows[1:])


def _column(body: Sequence[Row], place: int) -> list[str]:
    return [row.cell(place) for row in body if row.cell(place)]


def _is_numeric(column: Sequence[str]) -> bool:
    return 2 * sum(map(is_number, column[:200])) > len(column[:200])


def _counts_rows(column: Sequence[str]) -> bool:
    """0, 1, … or 1, 2, …, or any three or more whole numbers in a row, such as years."""
    if len(column) < 2 or not re.fullmatch(r"\d{1,9}" if column[2:] else "[01]", column[0]):
        return False
    return column == [str(int(column[0]) + place) for place in range(len(column))]


def _repeats(names: Sequence[str]) -> bool:
    return len({name.casefold() for name in names}) < len(names)


def _with_numbered_names(body: Sequence[Row], numbers: int) -> list[Row]:
    """All but the last few numbers of each row go into its name."""
    return [Row(row.line, [" ".join(row.cells[:-numbers]), *row.cells[-numbers:]]) for row in body]


def _under_headings(header: Row, body: Sequence[Row], spaced: bool) -> Iterator[Layout]:
    cells, keys = header.cells, list(map(meaning, header.cells))
    if keys[0] != "name" and all(len(row.cells) > len(keys) and not is_number(row.cells[0]) for row in body):
        cells, keys = ["", *cells], ["", *keys]  # the names have no heading
    if spaced and keys[0] in ("name", "") and keys[1:]:
        body = _with_numbered_names(body, len(keys) - 1) if any(len(row.cells) > len(keys) for row in body) else body
    if keys.count("name") > 1:  # such as "Arm" for the numbers and "Name" for the names
        keys = [
            "index" if key == "name" and cell.lower() != "name" else key for key, cell in zip(keys, cells, strict=True)
        ]
    if "name" not in keys:
        unknown = [place for place, key in enumerate(keys) if not key and _column(body, place)]
        named = (
            place
            for place in unknown
            if not _is_numeric(_column(body, place)) or (cells[place] and not any(cells[:place]))
        )
        if (place := next(named, None)) is not None:
            keys[place] = "name"
    counted = "successes" in keys and bool({"trials", "failures"} & {*keys})
    if not counted and not {*VALUES} & {*keys}:  # with no trials beside it, "clicks" is what each pull paid
        keys = ["reward" if key == "successes" else key for key in keys]
    values = [key for key in keys if key in VALUES]
    wanted = ("name", "trials", "successes", "failures") if counted else ("name", "mean", "sd", "variance", "law", "df")
    used = ["mean" if key in VALUES else key for key in keys]
    used = [key if key in wanted else "" for key in used]
    for key in wanted:
        if used.count(key) > 1:
            raise ExperimentError(f"Row {header.line}: two columns give the {key}.")
    logged = not counted and "name" in used and _repeats(_column(body, used.index("name"))) and len({*used} - {""}) == 2
    for place, cell in enumerate(cells):
        if cell and not keys[place] and not (logged or counted) and _is_numeric(_column(body, place)):  # a misspelt sd?
            raise ExperimentError(f'Row {header.line}: the column "{cell[:40]}" is not one of {", ".join(wanted)}.')
    remarks = tuple(
        f'The column "{cell[:30]}" was left out.' for cell, key in zip(cells, used, strict=True) if cell and not key
    )
    layout = partial(
        Layout, body=body, keys=used, remarks=remarks, percent=[at for at, cell in enumerate(cells) if "%" in cell]
    )
    if counted:
        yield layout("a row for each coin, with its trials and successes", build=from_counts)
        return
    if logged:
        yield layout(_LOG, build=from_log)
    if logged and values == ["reward"]:
        return
    chances = [read_number(cell.replace(",", "."), ".") or 0 for cell in _column(body, used.index("mean"))]
    within_one = max(chances, default=0) <= (100 if "%" in cells[used.index("mean")] else 1)
    gives_chances = values == ["probability"] or (values == ["rate"] and within_one)
    if gives_chances and {"sd", "variance", "law"}.isdisjoint(used):
        yield layout("a row for each coin, with its chance", build=from_chances)
    else:
        yield layout("a row for each arm", build=from_means)


def _under_arm_names(header: Row, body: Sequence[Row]) -> list[Layout]:
    """A column for each arm, if that is what it has."""
    columns = [_column(body, place) for place in range(len(header.cells))]
    arms = [at for at, cell in enumerate(header.cells) if cell and meaning(cell) != "index" and columns[at]]
    if (
        len(arms) < 2
        or not all(_is_numeric(columns[at]) for at in arms)
        or any(meaning(header.cells[at]) for at in arms)
    ):
        return []
    if any(row.cell(at) for row in body for at in range(len(header.cells), len(row.cells))):
        return []
    if any(column and not _is_numeric(column) and not header.cells[at] for at, column in enumerate(columns)):
        return []

    def of(arms: Sequence[int], how: str) -> Layout:
        keys = [f"arm {at}" if at in arms else "" for at in range(len(header.cells))]
        return Layout(how, body, keys, partial(from_columns, {keys[at]: header.cells[at] for at in arms}))

    how = "a column for each arm, with its " + ("mean" if len(body) == 1 else "rewards")
    if body[2:] and _counts_rows(columns[arms[0]]):
        return [of(arms[1:], f"a column that counts the rows, then {how}"), of(arms, how)]
    return [of(arms, how)]


def _without_headings(body: Sequence[Row], spaced: bool) -> Iterator[Layout]:
    cells = [cell for cell in body[0].cells if cell]
    if len(body) == 1 and len(cells) > 1 and all(map(is_number, cells)):
        yield from _one_column_of_numbers([Row(body[0].line, [cell]) for cell in cells], ["mean"])
        if len(cells) > 2:
            return
    columns = [_column(body, place) for place in range(max(len(row.cells) for row in body))]
    numeric = [place for place, column in enumerate(columns) if _is_numeric(column)]
    worded = [place for place, column in enumerate(columns) if column and place not in numeric]
    if spaced and worded == [0] and len(numeric) > 1:
        shortest = min(len(row.cells) for row in body)
        ragged = shortest < len(columns)
        if (_repeats(columns[0]) or ragged) and all(
            row.cell(1).isdecimal() for row in body if len(row.cells) == len(columns)
        ):
            renamed = _with_numbered_names(body, max(1, len(columns) - 2))
            if not _repeats([row.cells[0] for row in renamed]):
                yield from _without_headings(renamed, spaced=False)
                if not ragged or len(numeric) > 2:
                    return
    if len(numeric) > 2 or len(worded) > 1 or not numeric:
        raise ExperimentError("These columns need a header row, with name, mean, and variance or sd.")

    def keys(*meanings: str) -> list[str]:
        known = dict(zip(numeric, meanings, strict=True)) | dict.fromkeys(worded, "name")
        return [known.get(place, "") for place in range(max(known) + 1)]

    if len(numeric) == 1:
        if worded and _repeats(columns[worded[0]]):
            yield Layout(_LOG, body, keys("mean"), from_log)
        yield from _one_column_of_numbers(body, keys("mean"))
        return
    left, right = (columns[place] for place in numeric)
    full = len(left) == len(right) == len(body)
    whole = full and all(cell.isdecimal() and len(cell) < 16 for cell in (*left, *right))
    if not worded and _counts_rows(left):
        yield Layout("arm number, then mean", body, keys("", "mean"), from_means)
    elif not worded and _repeats(left) and all(map(str.isdecimal, left)):
        yield Layout(_LOG, body, keys("name", "mean"), from_log)
    remark = "If the second number is an sd, add a header row that says so."
    yield Layout("mean, then variance", body, keys("mean", "variance"), from_means, (remark,))
    for trials, order in ((left, ("trials", "successes")), (right, ("successes", "trials"))) if whole else ():
        if min(map(int, trials)) >= 20:
            yield Layout(", then ".join(order), body, keys(*order), from_counts)


def _one_column_of_numbers(body: Sequence[Row], keys: Sequence[str]) -> Iterator[Layout]:
    if all(cell.endswith("%") for cell in _column(body, keys.index("mean"))):
        yield Layout("the chance of each coin", body, keys, from_chances)
    yield Layout("the mean of each arm", body, keys, from_means)
