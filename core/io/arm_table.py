"""Reads arms from a table. It guesses nothing: a table that could mean several things gets a reading for each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.bandits.arms import Arm
from core.errors import ExperimentError
from core.io.arms_from_rows import Record
from core.io.cells import Row, read_sheet
from core.io.numbers import DecimalMark, marks_that_fit, not_a_number, read_number
from core.io.table_layouts import Layout, layouts
from core.spec.settings import MAX_ARMS
from core.stopping import check_stop

_MAX_CHARACTERS = 2_000_000
_TOTALS = ("total", "totals", "grand total", "sum", "average", "mean", "overall", "all")
_MARK_WORDS = {".": "commas for thousands, points for decimals", ",": "commas for decimals, points for thousands"}


@dataclass(frozen=True)
class Reading:
    arms: list[Arm]
    how: str  # what the table was taken for
    remarks: tuple[str, ...] = ()  # on whatever was assumed or passed over


def readings(text: str) -> list[Reading]:
    """At least one, the likeliest first."""
    if len(text) > _MAX_CHARACTERS:
        raise ExperimentError(f"That is too much to paste: the limit is {MAX_ARMS:,} arms.")
    found: list[Reading] = []
    faults = []
    for layout in layouts(read_sheet(text)):
        try:
            found += [each for each in _read(layout) if all(each.arms != other.arms for other in found)]
        except ExperimentError as fault:
            faults.append(fault)
    if not found:
        raise faults[0]
    return found


def _read(layout: Layout) -> list[Reading]:
    """Under each decimal mark that fits all of its numbers."""
    _refuse_a_summary(layout)
    numeric = [place for place, key in enumerate(layout.keys) if key not in ("", "name", "law")]
    cells = [(row.line, row.cell(place)) for row in layout.body for place in numeric if row.cell(place)]
    marks = marks_that_fit([cell for _, cell in cells])
    if not marks:
        raise _why_no_mark_fits(cells)
    found, faults = [], []
    for mark in marks:
        try:
            arms = layout.build([_record(row, layout, mark) for row in layout.body])
            if marks[1:]:
                found.append(Reading(arms, f"{layout.how}; {_MARK_WORDS[mark]}", layout.remarks))
            else:
                found.append(Reading(arms, layout.how, (*layout.remarks, *_on_thousands(cells, mark))))
        except ExperimentError as fault:
            faults.append(fault)
    if not found:
        raise faults[0]
    if len(found[0].arms) > MAX_ARMS:
        raise ExperimentError(f"That is {len(found[0].arms):,} arms, and the limit is {MAX_ARMS:,}.")
    return found


def _on_thousands(cells: Sequence[tuple[int, str]], mark: DecimalMark) -> list[str]:
    """A remark on the first cell that would have been ambiguous alone."""
    other = "," if mark == "." else "."
    grouped = [cell for _, cell in cells if re.fullmatch(rf"[-−]?[1-9]\d{{0,2}}[{other}]\d{{3}}", cell)]
    return [f'"{cell}" was read as {cell.replace(other, "")}, to agree with the other cells.' for cell in grouped[:1]]


def _refuse_a_summary(layout: Layout) -> None:
    if len(layout.body) > 2:
        last = layout.body[-1]
        label = last.cell(layout.keys.index("name")) if "name" in layout.keys else next(filter(None, last.cells), "")
        if label.lower().rstrip(":") in _TOTALS:
            raise ExperimentError(
                f'Row {last.line}: "{label}" looks like a summary, not an arm. Copy the rows above it.'
            )


def _why_no_mark_fits(cells: Sequence[tuple[int, str]]) -> ExperimentError:
    needs: dict[str, str] = {}
    for line, cell in cells:
        fitting = marks_that_fit([cell])
        if not fitting:
            return not_a_number(cell).found_in(f"Row {line}")
        if len(fitting) == 1 and re.search("[.,]", cell):
            needs.setdefault(fitting[0], f'"{cell[:20]}" in row {line}')
    return ExperimentError(f"{needs['.']} takes a decimal point, but {needs[',']} a decimal comma. Use one kind.")


def _record(row: Row, layout: Layout, mark: DecimalMark) -> Record:
    check_stop()
    if any(row.cells[len(layout.keys) :]):
        raise ExperimentError(
            f"Row {row.line} has more cells than there are columns. Is a decimal comma splitting a number?"
        )
    record: Record = {"line": row.line}
    for place, (key, cell) in enumerate(zip(layout.keys, row.cells, strict=False)):
        if key and cell:
            typed = f"{cell.removesuffix('%')}%" if place in layout.percent else cell
            record[key] = cell if key in ("name", "law") else read_number(typed, mark)
            if record[key] is None:
                raise not_a_number(cell).found_in(f"Row {row.line}")
    return record
