"""What one row looks like, whatever stands around it."""

import re
from collections.abc import Sequence

from gdtui.tables.values.cells import UNITS, is_value, is_word, read_cell, tidy
from gdtui.tables.values.clock import read_clock

COMMENT_SIGN = re.compile(r"\s*(?:#+|//|;+|[%!]+(?=\s|$))\s*")
BRACKETED = re.compile(r"[(\[（].*[)\]）]")
# A row that starts as a number does is spared the slower tests.
_NUMBER_STARTS = frozenset(
    form.format(number) for number in range(100) for form in ("{}", "{}.", "-{}")
)
_RULE = re.compile(r"[-=:+|_─━┼\s]+|(?:```|~~~).*")
_UNIT = re.compile(
    rf"{BRACKETED.pattern}|{UNITS}|units?|count|text|\w+/\w+(?:\^?\d)?"
    r"|deg(?:rees)? ?[CF]?|volts|amps|ohms?|meters|percent|mbar|rad|TS|RN",
    re.I,
)


def is_blank(cells: Sequence[str]) -> bool:
    """Whether a row is empty, a ruled line or a code fence."""
    if cells and cells[0][:2] in _NUMBER_STARTS:
        return False
    text = tidy("".join(cells))
    # A dash in each cell is a row of gaps.
    gaps = all(cell.strip() in ("", "-", "--") for cell in cells)
    return not text or (not gaps and bool(_RULE.fullmatch(text)))


def is_comment(cells: Sequence[str]) -> bool:
    if not cells or cells[0][:2] in _NUMBER_STARTS:
        return False
    return bool(COMMENT_SIGN.match(cells[0]) and is_word(cells[0]))


def is_names(cells: Sequence[str]) -> bool:
    """Whether a row has several different words and no value, as a header does."""
    if is_comment(cells) or any(map(is_value, cells)) or any(map(read_clock, cells[:1])):
        return False
    return len(set(filter(is_word, cells))) > 1


def is_stamped_like(cells: Sequence[str], data: Sequence[str]) -> bool:
    """Whether a row has its dates and times just where a row of data has, and so is data too."""

    def stamps(row: Sequence[str]) -> list[bool]:
        return [read_cell(cell).kind == "date" or bool(read_clock(cell)) for cell in row]

    return len(cells) == len(data) and any(found := stamps(cells)) and found == stamps(data)


def is_units(cells: Sequence[str]) -> bool:
    words = [tidy(cell) for cell in cells if is_word(cell)]
    return 2 * sum(bool(_UNIT.fullmatch(word)) for word in words) > len(words)


def is_labelled_data(cells: Sequence[str], width: int, valued: Sequence[int]) -> bool:
    """Whether a full row has a label and then values. A label such as #1 is no comment."""
    labelled = len(cells) == width and 0 not in valued and cells[0][:2] != "# "
    return labelled and is_value(cells[valued[0]])


def filled_width(cells: Sequence[str]) -> int:
    return next((end for end in range(len(cells), 0, -1) if cells[end - 1].strip()), 0)


def cells_at(cells: Sequence[str], places: Sequence[int]) -> list[str]:
    return [cells[place] for place in places if place < len(cells)]
