"""Which of the rows around a table's first data names its columns."""

import re
from collections.abc import Sequence
from itertools import pairwise

from gdtui.tables.structure.blocks import Shape
from gdtui.tables.structure.lines import (
    BRACKETED,
    COMMENT_SIGN,
    cells_at,
    filled_width,
    is_blank,
    is_comment,
    is_names,
    is_stamped_like,
    is_units,
)
from gdtui.tables.structure.splitting import SPACES, Row
from gdtui.tables.values.cells import is_value, is_word, read_cell, read_number, tidy

_YEAR = re.compile(r"(?:1[89]|2[01])\d\d年?")
_SINGLE_QUOTED = re.compile(r"'[^']*'(?!\S)|\S+")
_FEWEST_ON_AN_AXIS = 5  # fewer numbers may well rise by chance
_FEWEST_SETTINGS = 3  # fewer may be a line of units and a spoilt row
_TAG = re.compile(r"^#(?:L|! FIELDS) ")  # what SPEC and PLUMED put before the names
_COMMAND = re.compile(r"@ *\w+ ")
_WIDE_GAP = re.compile(r"\s\s+|\t")


def name_of(cell: str) -> str:
    name = tidy(cell)
    return name[1:-1].strip() if len(name) > 1 and name[0] == name[-1] == "'" else name


def names_asked(wanted: Sequence[str], width: int) -> set[str]:
    """A small whole number asks for a column by position, and may well be data too."""
    positions = set(map(str, range(1, width + 1)))
    return {tidy(name).casefold() for name in wanted} - positions


def find_header(rows: Sequence[Row], first: Row, shape: Shape, wanted: Sequence[str]) -> Row | None:
    """The header, with its names over their columns. `first` is the first row like data."""
    # A plotting program's commands, such as @type xy, name nothing.
    above = [row for row in rows if row.line < first.line and not _COMMAND.match(row.text)]
    later = [row for row in rows if row.line > first.line]
    plain = [as_names(row, shape) for row in _near(above, shape)]
    asked = names_asked(wanted, shape.width)

    def is_asked(row: Row) -> bool:
        return any(name_of(cell).casefold() in asked for cell in row.cells)

    def rank(row: Row) -> tuple[int, ...]:
        named = _columns_named(row.cells, first, shape)
        varied = len(set(filter(str.strip, cells_at(row.cells, shape.valued)))) > 1
        full = 2 * sum(map(is_word, row.cells)) > shape.filled
        return bool(named) and is_asked(row), named, varied, full, not is_units(row.cells), row.line

    best = max(plain, key=rank, default=None)
    named = _columns_named(best.cells, first, shape) if best else 0
    unsure = named < len(shape.valued) and not (best and rank(best)[0])
    if unsure and (is_asked(first) or _is_numeric_header(first, later, shape)):
        return first
    if named:
        return best
    if plain and shape.labelled and _is_quoted_over_numbers(above[-1], first):
        return as_names(above[-1], shape)
    # Words between a comment and the data show that the comment is not about the columns.
    words = [row.line for row in plain if not is_units(row.cells) and is_names(row.cells)]
    if last := _commented_header([row for row in above if row.line > max(words, default=0)], shape):
        return last
    if plain and plain[-1].line == first.line - 1 and shape.separator == SPACES:
        last = Row(plain[-1].line, plain[-1].cells[1:])
        is_banner = plain[-1].cells[-1].endswith(("<<", "**", "--", "=="))
        if len(last.cells) == shape.width > 1 and is_names(plain[-1].cells) and not is_banner:
            return last
    return None


def _is_quoted_over_numbers(row: Row, first: Row) -> bool:
    """Whether a row is R's header, whose names may be numbers: all quoted, and a cell short."""
    quotes = row.text.count('"')
    return quotes == 2 * len(row.cells) == 2 * (len(first.cells) - 1) > first.text.count('"')


def _near(above: Sequence[Row], shape: Shape) -> Sequence[Row]:
    """The rows that could be the header, which is not in the midst of a list of settings."""
    plain = [row for row in above if not is_comment(row.cells)]

    def is_setting(cells: Sequence[str]) -> bool:
        if len(cells) != shape.width:
            return any(map(is_word, cells))
        if 3 * sum(bool(cell.strip()) for cell in cells) < shape.filled:
            return True  # A sheet pads a caption and its value to the table's width.
        return shape.valued[0] == 0 and is_word(cells[0]) and any(map(is_value, cells))

    def stands_out(index: int) -> bool:
        """Whether a row names most columns and is unlike its neighbours, as no setting is."""
        cells = plain[index].cells
        names = sum(map(is_word, cells))
        if not is_names(cells) or 2 * names <= shape.filled:
            return False
        alone = index == 0 or filled_width(plain[index - 1].cells) == 1
        is_wide = shape.separator != SPACES and names > 3
        return is_wide or (alone and not is_names(plain[index + 1].cells))

    settings = [index for index, row in enumerate(plain) if is_setting(row.cells)]
    if len(settings) < _FEWEST_SETTINGS:
        return plain
    top = settings[-_FEWEST_SETTINGS]
    near = [r for r in plain[top:] if not (is_setting(r.cells) and any(map(is_value, r.cells)))]
    return [*(plain[index] for index in range(top) if stands_out(index)), *near]


def _commented_header(above: Sequence[Row], shape: Shape) -> Row | None:
    """The last comment, if it names each column. A row of units and ruled lines may follow it."""

    def fits(row: Row) -> bool:
        return filled_width(row.cells) == shape.filled and not any(map(is_value, row.cells))

    comments = [as_names(row, shape) for row in above if is_comment(row.cells)]
    while comments and any(comments[-1].cells) and is_blank(comments[-1].cells):
        comments.pop()
    if not comments or not fits(comments[-1]):
        return None
    over_units = len(comments) > 1 and is_units(comments[-1].cells) and fits(comments[-2])
    return comments[-2] if over_units else comments[-1]


def as_names(row: Row, shape: Shape) -> Row:
    """A row's cells, as they would stand above the columns if it were the header."""
    cells = list(row.cells)
    numbered = cells[0].strip() == "#" and len(cells) == shape.width and shape.separator != SPACES
    text = row.text
    if is_comment(cells) and not numbered:
        cells[0], text = (COMMENT_SIGN.sub("", each, count=1) for each in (cells[0], text))
        if shape.separator == SPACES and len(cells) > shape.width and _TAG.match(row.text):
            cells = (text := _TAG.sub("", row.text)).split()
        if shape.labelled and shape.separator != SPACES and 2 < len(cells) == shape.width - 1:
            cells.insert(0, "")
        elif len(cells) != shape.width or not all(cells[: shape.filled]):
            cells = " ".join(cells).split()
    elif shape.labelled and 1 < len(cells) == shape.filled - 1 and cells[-1].strip():
        cells.insert(0, "")
    if shape.separator == SPACES and len(cells) > shape.width:
        cells = _joined_names(cells, text, shape.width)
    if len(cells) == shape.width + 1 and cells[0].rstrip().endswith((":", "：")):
        del cells[0]
    # Below the first line, two words are more often a setting and its value.
    if (len(cells) > 2 or row.line == 1) and _names_only_the_first(cells, text, shape):
        cells += [""] * (shape.width - len(cells))
    return Row(row.line, cells)


def _names_only_the_first(cells: Sequence[str], text: str, shape: Shape) -> bool:
    """Whether a row of names stops well short of the last column."""
    if shape.separator == SPACES or not is_names(cells):
        return False
    # Decimal commas can double a row's cells, and a title has spaces after its commas.
    if shape.separator == ",":
        return 2 * len(cells) < shape.filled and ", " not in text
    return len(cells) < shape.filled - 1


def _joined_names(words: list[str], text: str, width: int) -> list[str]:
    """The names among too many words, told by brackets, by quotes or by the wider gaps."""
    bracketed = words[:1]
    for word in words[1:]:
        bracketed.append(f"{bracketed.pop()} {word}" if BRACKETED.fullmatch(word) else word)
    ways = (bracketed, _SINGLE_QUOTED.findall(text), _WIDE_GAP.split(text.strip()))
    return next((names for names in ways if len(names) == width), words)


def _columns_named(cells: Sequence[str], first: Row, shape: Shape) -> int:
    """How many columns of values a row would name. A title or a spoilt row of data names none."""
    if shape.separator == SPACES and len(cells) != shape.width:
        return 0
    if 3 * len(cells) < shape.width or is_stamped_like(cells, first.cells):
        return 0
    if cells[0].endswith(":") and not cells[-1].endswith(":") and 0 in shape.valued:
        return 0  # This is a setting and its value.
    filled = [place for place, cell in enumerate(cells) if cell.strip()]
    if len(filled) == 1 and shape.filled > 1 and filled != [shape.filled - 1]:
        return 0
    chosen = cells_at(cells, shape.valued)
    words = list(filter(is_word, chosen))
    pairs = zip(chosen, cells_at(first.cells, shape.valued), strict=False)
    if values := sum(is_value(a) and not _may_name(a, b) for a, b in pairs):
        if not shape.filled <= len(cells) <= shape.width:
            return 0
        lettered = any(re.match(r"[^\d<>*]", word.strip()) for word in words)
        if values >= len(words) and (is_value(chosen[0]) or not lettered):
            return 0
    return len(words)


def _may_name(value: str, beneath: str) -> bool:
    """Whether a year, or an amount such as 24h, stands over a value that is unlike it."""
    return (is_year(value) and not is_year(beneath)) or _has_own_unit(value, beneath)


def _has_own_unit(value: str, beneath: str) -> bool:
    upper, lower = read_cell(value), read_cell(beneath)
    return upper.kind == lower.kind == "number" and upper.unit not in ("", lower.unit)


def is_year(cell: str) -> bool:
    return bool(_YEAR.fullmatch(tidy(cell)))


def _is_numeric_header(row: Row, later: Sequence[Row], shape: Shape) -> bool:
    """Whether a row of numbers holds years, dates, amounts, an axis, or pandas' names: ,0,1."""
    cells = list(row.cells)
    if len(cells) > 2 and cells == ["", *map(str, range(len(cells) - 1))]:
        return True
    # A unit may be written in the first row alone, but names such as 0h, 24h share one and rise.
    amounts = [read_cell(cell) for cell in cells_at(cells, shape.valued)]
    if len(amounts) > 1 and all(
        a.unit == b.unit and a.values < b.values for a, b in pairwise(amounts)
    ):
        below = [cell for each in later[:5] for cell in cells_at(each.cells, shape.valued)]
        name = cells[shape.valued[0]]
        if below and name[:1].isdigit() and all(_has_own_unit(name, cell) for cell in below):
            return True
    dated = [place for place, cell in enumerate(cells) if read_cell(cell).kind == "date"]
    beneath = [read_cell(cell).kind for each in later[:5] for cell in cells_at(each.cells, dated)]
    if len(dated) > 1 and "number" in beneath and "date" not in beneath:
        return True
    return _is_axis(cells, later) or names_years(cells, later, shape.valued)


def _is_axis(cells: Sequence[str], later: Sequence[Row]) -> bool:
    """Whether a row lacks a first cell or counts from 1, and rises as those below do not."""

    def rises(row: Sequence[str]) -> bool:
        numbers = [read_number(cell) for cell in row[1:]]
        return all(left < right for left, right in pairwise(numbers))

    counts = list(cells[1:]) == list(map(str, range(1, len(cells)))) and is_word(cells[0])
    if len(cells) <= _FEWEST_ON_AN_AXIS or not (counts or (not cells[0].strip() and rises(cells))):
        return False
    labelled = counts or all(row.cells[0].strip() for row in later)
    return labelled and 2 * sum(rises(row.cells) for row in later) < len(later)


def names_years(cells: Sequence[str], later: Sequence[Row], valued: Sequence[int]) -> bool:
    """Whether a row holds nearby years above other values."""
    places = [place for place in valued if place < len(cells) and cells[place].strip()]
    names = [tidy(cells[place]) for place in places]
    if len(names) < 2 or not all(map(is_year, names)):
        return False
    steps = {int(right[:4]) - int(left[:4]) for left, right in pairwise(names)}
    beneath = [cell for row in later for cell in cells_at(row.cells, places)]
    years = sum(map(is_year, beneath))
    return all(0 < abs(step) <= 10 for step in steps) and 4 * years < len(beneath)
