"""Reads arms from cells copied out of a spreadsheet, and lists of numbers as people type them."""

import csv
import io
import re
from collections.abc import Sequence

from core.bandits.arms import Arm
from core.errors import ExperimentError
from core.spec.settings import MAX_ARMS
from core.text import parse_number

_HEADINGS = {
    "name": ("name", "arm", "armname", "label", "action", "option", "treatment", "machine"),
    "mean": ("mean", "mu", "μ", "µ", "average", "avg", "value", "truevalue", "truemean", "meanreward", "reward",
             "q", "p", "probability", "chance"),
    "sd": ("sd", "std", "stdev", "stddev", "sigma", "σ", "standarddeviation"),
    "variance": ("variance", "var", "σ²", "σ2", "sigma2"),
    "law": ("law", "distribution"),
    "df": ("df", "degreesoffreedom"),
}  # fmt: skip
_KEYS = {heading: key for key, headings in _HEADINGS.items() for heading in headings}
_TOTALS = ("total", "totals", "sum", "average", "mean", "overall")
_MAX_CHARACTERS = 2_000_000

Row = tuple[int, list[str]]  # its line number, and its cells


def parse_numbers(text: str) -> list[float]:
    """Numbers parted by spaces, semicolons or commas. Where spaces or semicolons part them, 0,5 is a half."""
    text = re.sub(r"\s*/\s*", "/", re.sub(r"\s+%", "%", text)).strip(" \t\n[](),;")
    parts = re.split(r",?[\s;]+", text)
    some_split_again = ", " in text and 0 < sum("," in part for part in parts) < len(parts)
    if re.fullmatch(r"-?0,\d+", text) or some_split_again:
        raise ExperimentError(f'a comma in "{text[:40]}" could be a decimal one; write 0.5, or 0; 5')
    if len(parts) == 1:
        parts = text.split(",")
    return [parse_number(part) for part in parts if part]


def read_arms(text: str) -> tuple[list[Arm], list[str]]:
    """The arms, and a remark on each thing that was assumed or passed over."""
    if len(text) > _MAX_CHARACTERS:
        raise ExperimentError(f"That is too much to paste: the limit is {MAX_ARMS:,} arms.")
    rows = _rows(text.lstrip("\ufeff"))
    first = next((place for place, (_, cells) in enumerate(rows) if _is_data(cells)), None)
    header = next((place for place, (_, cells) in enumerate(rows[:20]) if _is_header(cells)), None)
    if first is None:
        almost = next((cell for _, cells in rows for cell in cells if re.search(r"\d", cell)), None)
        hint = f'"{almost[:40]}" is not a plain number.' if almost else "Copy cells with a mean for each arm."
        raise ExperimentError(f"There are no numbers to paste. {hint}")
    if len(rows) == 1 and len(rows[0][1]) > 2 and all(map(_is_number, rows[0][1])):
        rows = [(rows[0][0], [cell]) for cell in rows[0][1]]  # one row of means
    if header is not None and any(_is_data(cells) for _, cells in rows[header + 1 :]):
        body = rows[header + 1 :]
        keys, remarks = _keys_from_header(rows[header], body)
    else:
        for line, cells in rows[:first]:
            if sum(map(bool, cells)) > 1:
                raise ExperimentError(f'Row {line}: no column is called "mean". Use name, mean, and variance or sd.')
        body = rows[first:]
        keys = _keys_from_cells(body)
        remarks = [
            f'Row {line}, "{max(cells)[:30]}", has no number and was left out.' for line, cells in rows[:first][-1:]
        ]
        remarks += ["With no header, the numbers were read as mean, then variance."] * ("variance" in keys)
    if len(body) > MAX_ARMS:
        raise ExperimentError(f"That is {len(body):,} rows, and the limit is {MAX_ARMS:,} arms.")
    if total := next((cell for cell in body[-1][1] if cell.lower().rstrip(":") in _TOTALS and len(body) > 2), None):
        raise ExperimentError(f'Row {body[-1][0]}: "{total}" looks like a summary, not an arm. Copy the rows above it.')
    numbers = [
        cell for _, cells in body for key, cell in zip(keys, cells, strict=False) if key not in ("", "name", "law")
    ]
    comma = _meaning_of_comma(numbers)
    return [_arm(row, keys, comma) for row in body], remarks


def _delimiter(text: str) -> str:
    """What parts the columns: a tab, a semicolon, a comma, or else spaces (given as "")."""
    lines = [line for line in re.sub(r'"[^"]*"', "x", text).splitlines() if line.strip(" \t,;")][-50:]
    numbered = [line for line in lines if re.search(r"\d", line)]
    for mark in "\t;":  # one inside a name does not count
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
        or len(commas) < sum(map(_is_number, lines))
    ):
        return ""
    raise ExperimentError(
        f'"{commas[0][:40]}" could be one number or two. Use a decimal point, or part columns by tabs.'
    )


def _rows(text: str) -> list[Row]:
    delimiter = _delimiter(text)
    try:
        if delimiter:
            reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
            split = [(reader.line_num, cells) for cells in reader]
        else:
            split = [(number, _split_at_spaces(line)) for number, line in enumerate(text.splitlines(), 1)]
    except csv.Error as fault:
        raise ExperimentError(f"The pasted cells cannot be read: {fault}") from None
    rows = [(line, [cell.strip() for cell in cells]) for line, cells in split]
    return [row for row in rows if any(row[1]) and not row[1][0].startswith("sep=")]


def _split_at_spaces(line: str) -> list[str]:
    words = [word.strip('"') for word in line.split()]
    if _is_header(words) and all(_heading(word) for word in words):
        return words
    start = len(words)
    while start and _is_number(words[start - 1]):
        start -= 1
    return [" ".join(words[:start]), *words[start:]] if start else words


def _is_number(cell: str) -> bool:
    try:
        parse_number(cell, comma="decimal")
    except ExperimentError:
        return False
    return True


def _is_data(cells: Sequence[str]) -> bool:
    return any(map(_is_number, cells))


def _heading(cell: str) -> str:
    return _KEYS.get(re.sub(r"\(.*\)|[\s_.*^:-]", "", cell.lower()), "")


def _is_header(cells: Sequence[str]) -> bool:
    return not _is_data(cells) and any(_heading(cell) == "mean" for cell in cells)


def _column(body: Sequence[Row], place: int) -> list[str]:
    return [cells[place] for _, cells in body if any(cells[place : place + 1])]


def _is_numeric(column: Sequence[str]) -> bool:
    return 2 * sum(map(_is_number, column)) > len(column)


def _keys_from_header(header: Row, body: Sequence[Row]) -> tuple[list[str], list[str]]:
    line, cells = header
    keys, remarks = [_heading(cell) for cell in cells], []
    if keys.count("name") > 1:  # such as "Arm" for the numbers and "Name" for the names
        keys = ["" if key == "name" and cell.lower() != "name" else key for key, cell in zip(keys, cells, strict=True)]
    for place in [place for place, cell in enumerate(cells) if cell and not _heading(cell)]:
        if "name" not in keys and not any(cells[:place]):
            keys[place] = "name"
        elif _is_numeric(_column(body, place)):  # it may be a misspelt sd
            raise ExperimentError(f'Row {line}: the column "{cells[place][:40]}" is not one of {", ".join(_HEADINGS)}.')
        else:
            remarks.append(f'The column "{cells[place][:30]}" was left out.')
    for key in _HEADINGS:
        if keys.count(key) > 1:
            raise ExperimentError(f"Row {line}: two columns give the {key}.")
    return keys, remarks


def _keys_from_cells(body: Sequence[Row]) -> list[str]:
    width = max(len(cells) for _, cells in body)
    columns = [_column(body, place) for place in range(width)]
    numeric, worded = ["mean", "variance"], ["name"]
    keys = []
    for column in columns:
        left = numeric if _is_numeric(column) else worded
        if column and not left:
            raise ExperimentError("These columns need a header row, with name, mean, and variance or sd.")
        keys.append(left.pop(0) if column else "")
    counting = (
        len(body) > 1 and "mean" in keys and columns[keys.index("mean")] == list(map(str, range(1, len(body) + 1)))
    )
    if counting and "variance" in keys and "name" not in keys:
        raise ExperimentError("The column 1, 2, … could be arm numbers or means. Add a header row, such as: arm, mean.")
    return keys


def _meaning_of_comma(cells: Sequence[str]) -> str | None:
    """What the other cells say that the comma in 1,000 means."""
    if any(re.search(r"(^\D*0,\d|,\d{1,2}%?$|,\d{4})", cell) for cell in cells):
        return "decimal"
    return "thousands" if any(re.search(r"\.\d+%?$|,\d+,", cell) for cell in cells) else None


def _arm(row: Row, keys: Sequence[str], comma: str | None) -> Arm:
    line, cells = row
    if any(cells[len(keys) :]):
        raise ExperimentError(
            f"Row {line} has more cells than there are columns. Is a decimal comma splitting a number?"
        )
    try:
        given = {
            key: cell if key in ("name", "law") else parse_number(cell, comma=comma)
            for key, cell in zip(keys, cells, strict=False)
            if key and cell
        }
        if "mean" not in given:
            raise ExperimentError("there is no mean")
        sd, variance = given.get("sd"), given.get("variance")
        if isinstance(sd, float) and isinstance(variance, float):
            if abs(sd * sd - variance) > 0.02 * variance:
                raise ExperimentError(f"sd {sd:g} and variance {variance:g} disagree")
            del given["sd"]
        return Arm.from_data(given)
    except ExperimentError as fault:
        raise ExperimentError(f"Row {line}: {fault}") from None
