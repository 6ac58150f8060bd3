"""Text copied from a spreadsheet, a file or a Python prompt, cut into rows of cells."""

import csv
import io
import re
from dataclasses import dataclass

from core.errors import ExperimentError
from core.io.numbers import is_number
from core.stopping import check_stop

# [1, 2], means = [1, 2] or np.array([1, 2])
_PYTHON_LIST = re.compile(r"\s*(?:\w+\s*=\s*)?[\w.]*\(?[\[(]([^][]*?)[])]\)?\s*")
# Excel's first line, Markdown's fences and rule under a header, and what pandas prints under a column.
_NO_DATA = re.compile(r"sep=.?|```\w*|[-:+= ]{3,}|(Name: .*, )?dtype: \w+")


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]

    def cell(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""

    @property
    def has_numbers(self) -> bool:
        return any(map(is_number, self.cells))


@dataclass(frozen=True)
class Sheet:
    rows: list[Row]  # none is empty
    spaced: bool = False  # only single spaces part its cells, so a number may belong to the name before it


def read_sheet(text: str) -> Sheet:
    text = text.lstrip("\ufeff")
    if len(text) < 500_000 and (listed := _PYTHON_LIST.fullmatch(text)) and re.search(r"\d", listed[1]):
        return Sheet([Row(1, [item]) for item in _items(listed[1].strip())])
    lines = text.splitlines()
    if delimiter := _delimiter(text):
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
        try:
            return Sheet(_tidied([(reader.line_num, cells) for cells in reader]))
        except csv.Error as fault:
            raise ExperimentError(f"The pasted cells cannot be read: {fault}") from None
    aligned = _tidied([(number, re.split(r"\s{2,}", line.strip())) for number, line in enumerate(lines, 1)])
    widths = {len(row.cells) for row in aligned if row.has_numbers}
    if len(widths) == 1 and widths != {1} and all(is_number(row.cells[-1]) for row in aligned[-2:]):
        return Sheet(aligned)
    return Sheet(_tidied([(number, _split_at_spaces(line)) for number, line in enumerate(lines, 1)]), spaced=True)


def _items(listed: str) -> list[str]:
    mark = ";" if ";" in listed else "," if "," in listed else r"\s"
    if mark == "," and "." not in listed and re.search(r"\d,\d", listed) and re.search(r",\s", listed):
        raise ExperimentError(f'A comma in "{listed[:40]}" could be a decimal one. Write 0.5, or 0; 5.')
    return [re.sub(r"^np\.\w+\((.*)\)$", r"\1", item.strip()) for item in re.split(mark, listed) if item.strip()]


def _tidied(split: list[tuple[int, list[str]]]) -> list[Row]:
    rows = []
    for line, cells in split:
        check_stop()
        cells = [cell.strip() for cell in cells]
        if any(cells) and not _NO_DATA.fullmatch(" ".join(cells).strip()):
            rows.append(Row(line, cells))
    return rows


def _delimiter(text: str) -> str:
    """What parts the columns: a tab, a semicolon, a bar, a comma, or else spaces (given as "")."""
    lines = [line for line in re.sub(r'"[^"]*"', "x", text).splitlines() if line.strip(" \t,;")][-50:]
    lines = [line for line in lines if not _NO_DATA.fullmatch(line.strip())]
    numbered = [line for line in lines if re.search(r"\d", line)]
    for mark in "\t;|":  # one inside a name does not count
        if 2 * sum(mark in line for line in numbered) > len(numbered) or any(
            mark in line and "," not in line for line in lines
        ):
            return mark
    commas = [line for line in lines if "," in line]
    if any(re.search(r"(?<!\d),|,(?!\d)|\.\d+,|,\d+[.,]", line) for line in commas):
        return ","
    # Every comma stands between digits. Beside other numbers, or after a lone 0, it can only be a decimal one.
    if (
        not commas
        or any(re.search(r"\d\s+[−+-]?\d|(?<!\d)0,", line) for line in commas)
        or len(commas) < sum(map(is_number, lines))
    ):
        return ""
    raise ExperimentError(
        f'"{commas[0][:40]}" could be one number or two. Use a decimal point, or part columns by tabs.'
    )


def _split_at_spaces(line: str) -> list[str]:
    """The words before the numbers are one name. A line with no number at its end is a header or a title."""
    check_stop()
    words = [word.strip('"') for word in re.sub(r"[:=]\s", " ", line).split()]
    start = len(words)
    while start and is_number(words[start - 1]):
        start -= 1
    return [" ".join(words[:start]), *words[start:]] if 0 < start < len(words) else words
