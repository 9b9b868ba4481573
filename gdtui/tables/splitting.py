"""Lines to rows of text cells, and the separator that does it."""

import _csv
import csv
import io
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gdtui.messages import InputError
from gdtui.tables.cells import is_value, is_word

SPACES = " "
# The likelier a character is to stand inside a cell, the later it comes.
_SEPARATORS = ("\t", ";", "|", ",", SPACES)
_UNSPLIT = re.compile(r"[-+\d.,]*\d[\s;|]+[-+\d.,\s;|]*")
_COMMA_PAIR = re.compile(r"[-+]?\d+,(\d+)(?:[eE][-+]?\d+)?")
_END = "\uffff"


class Row(NamedTuple):
    line: int
    cells: Sequence[str]


def lines_of(text: str) -> list[str]:
    """Unlike str.splitlines, this breaks only where an editor does."""
    return io.StringIO(text, newline="").readlines()


def split_line(line: str, separator: str) -> list[str]:
    return next(_reader([line.rstrip("\r\n")], separator))


def split_rows(lines: list[str], separator: str, first: int) -> tuple[list[Row], list[str]]:
    """The rows of lines numbered from `first`, and the last lines if they end inside a quote."""
    rows: list[Row] = []
    reader = _reader([*lines, _END], separator)
    done = 0
    try:
        for cells in reader:
            if reader.line_num > len(lines):
                break
            if reader.line_num > done + 1:
                # A quote left open swallows rows until the next one, which then stands mid-cell.
                list(_reader(lines[done : reader.line_num], separator, strict=True))
            rows.append(Row(first + done, cells))
            done = reader.line_num
    except csv.Error:
        raise unclosed_quote(first + done) from None
    return rows, lines[done:]


def unclosed_quote(line: int) -> InputError:
    return InputError(
        f"A quote on line {line:,} is never closed, or a cell there is too long. "
        "The file may be cut short: mend that line."
    )


def find_separator(lines: Sequence[str], decimal: str | None) -> str:
    """The first candidate that splits the lines into about as many values as any other."""
    filled = [line.strip() for line in lines if line.strip()]
    # The last lines are past any title, and a line's start tells as much as its whole.
    sample = [line[:400] for line in lines if line.strip()][-60:]
    scores = {
        separator: sum(_score(split_line(line, separator)) for line in sample)
        for separator in _SEPARATORS
        if any(separator in line.strip(" ") for line in sample)
    }
    unsplit = sum(is_value(line) for line in sample if not _COMMA_PAIR.match(line))
    best = max([1, *scores.values()])
    found = next(
        (separator for separator, score in scores.items() if 2 * score >= best and score > unsplit),
        SPACES if scores.get(SPACES, 0) > unsplit else "\t" if unsplit else ",",
    )
    return "\t" if found == "," and _is_one_column(filled, decimal) else found


def _score(cells: list[str]) -> int:
    """Two values make a row of data. Numbers left joined show a wrong separator."""
    values = [is_value(cell) for cell in cells]
    joined = any(
        not value and _UNSPLIT.fullmatch(cell) for cell, value in zip(cells, values, strict=True)
    )
    return min(sum(values), 2) - (joined and len(values) > 1) * min(sum(values), 2)


def _is_one_column(lines: list[str], decimal: str | None) -> bool:
    """Whether lines such as 1,5 each hold one number with a decimal comma, rather than two."""
    above = [line for line in lines if is_word(line)]
    pairs = [pair for line in lines if (pair := _COMMA_PAIR.fullmatch(line))]
    if not pairs or any("," in line or " " in line.lstrip("# ") for line in above[-1:]):
        return False
    if decimal:
        return decimal == ","
    padded = [pair for pair in pairs if re.match(r"0\d", pair[1])]
    if padded or (above and lines[0] == above[-1] and lines[0][0].isalpha()):
        raise InputError(
            f"{(padded or pairs)[0][0]} could be one number or two. "
            "Give --decimal , for one column or --decimal . for two.",
            "decimal",
            {".": "two columns", ",": "one column, with a decimal comma"},
        )
    return False


def _reader(lines: list[str], separator: str, strict: bool = False) -> "_csv.Reader":
    source: Iterator[str] = iter(lines)
    if separator == SPACES:
        source = (line.replace("\t", " ").replace("\u3000", " ").strip() for line in lines)
    return csv.reader(source, delimiter=separator, skipinitialspace=True, strict=strict)
