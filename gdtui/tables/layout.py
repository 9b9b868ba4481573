"""Where the table stands among a file's first rows: its header, its width and its first row."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest

from gdtui.messages import InputError, count
from gdtui.tables.cells import UNITS, is_value, is_word, read_cell, tidy
from gdtui.tables.splitting import SPACES, Row

MAX_COLUMNS = 10_000

_COMMENT = re.compile(r"\s*(?:#+|//|%+(?=\s))\s*")
_RULE = re.compile(r"[-=:+|_─━┼\s]*[-=_─━]{3}[-=:+|_─━┼\s]*|(?::?-+:|:-+)+|(?:```|~~~).*")
_UNIT = re.compile(rf"[(\[（].*[)\]）]|{UNITS}|units?|count|text|\w+/\w+", re.I)
_YEAR = re.compile(r"(?:1[89]|2[01])\d\d年?")


@dataclass(frozen=True)
class Layout:
    header: tuple[str, ...] | None
    width: int
    start: int  # the first line that may hold data
    valued: tuple[int, ...]  # the columns that mostly hold numbers or dates
    notes: tuple[str, ...] = ()


def is_blank(cells: Sequence[str]) -> bool:
    """Empty, a ruled line or a code fence."""
    text = tidy("".join(cells))
    # A dash in each cell is a row of gaps, however many there are.
    gaps = all(cell.strip() in ("", "-", "--") for cell in cells)
    return not text or (not gaps and bool(_RULE.fullmatch(text)))


def is_comment(cells: Sequence[str]) -> bool:
    return bool(cells and _COMMENT.match(cells[0]) and is_word(cells[0]))


def filled_width(cells: Sequence[str]) -> int:
    return next((end for end in range(len(cells), 0, -1) if cells[end - 1].strip()), 0)


def check_width(width: int) -> None:
    if width > MAX_COLUMNS:
        raise InputError(
            f"The table has {width:,} columns, past the limit of {MAX_COLUMNS:,}. "
            "Keep only those that you need."
        )


def turned(rows: Sequence[Row]) -> list[Row] | None:
    """A few long lines, each a name and then values, as the table that they stand for."""
    lines = [row.cells for row in rows if not is_blank(row.cells) and not is_comment(row.cells)]
    while lines and sum(bool(cell.strip()) for cell in lines[0]) == 1:
        lines.pop(0)
    if len(lines) < 2 or any(filled_width(cells) <= max(len(lines) + 1, 3) for cells in lines):
        return None
    margin = min(next(i for i, cell in enumerate(cells) if cell.strip()) for cells in lines)
    for name, *values in (cells[margin:] for cells in lines):
        if not is_word(name) or sum(map(is_value, values)) <= 2 * sum(map(is_word, values)):
            return None
    columns = zip_longest(*(cells[margin:] for cells in lines), fillvalue="")
    return [Row(position, cells) for position, cells in enumerate(columns, 1)]


def find_layout(
    rows: Sequence[Row], separator: str | None, header_line: int | None, wanted: Sequence[str]
) -> Layout | None:
    """None where the rows hold no number. Rows from a workbook have no separator."""
    rows = [row for row in rows if not is_blank(row.cells)]
    check_width(max((filled_width(row.cells) for row in rows), default=0))
    below = [row for row in rows if row.line > (header_line or 0)]
    below = [row for row in below if not is_comment(row.cells)] or below
    if not (shape := _shape(below, separator)):
        return None
    width, valued = shape
    first = next(
        (row for row in below if _is_data(row.cells, valued)),
        next(row for row in below if any(map(is_value, row.cells))),
    )
    header: Row | None
    if header_line is None:
        header = _find_header(rows, first, Layout(None, width, 0, valued), separator, wanted)
    elif header_line:
        header = next((row for row in rows if row.line == header_line), None)
        if not header:
            raise InputError(f"Line {header_line:,} is empty, so --header cannot name it.")
        header = _uncommented(header, width, separator) or header
    else:
        header = None
    rest = [row for row in below if not header or row.line > header.line]
    start = next(
        (row.line for row in rest if row.line >= first.line or _is_partial(row.cells, valued)),
        rows[-1].line + 1,
    )
    if header and header.line > first.line:
        start = header.line + 1
    notes = _notes(rows, header, start, guessed=header_line is None)
    layout = Layout(None, width, start, valued, notes)
    return _with_names(layout, header.cells, separator) if header else layout


def _shape(rows: Sequence[Row], separator: str | None) -> tuple[int, tuple[int, ...]] | None:
    """The usual width of the rows that hold values, and the columns in which those stand."""
    kinds = [[read_cell(cell).kind for cell in row.cells] for row in rows[-100:]]
    places = [[i for i, kind in enumerate(row) if kind in ("number", "date")] for row in kinds]
    # Weighing a row by its values keeps a long list of export details from outvoting the table.
    widths: Counter[int] = Counter()
    for row, values in zip(kinds, places, strict=True):
        widths[len(row)] += len(values) ** 2
    if not widths.total():
        return None
    width = max(widths, key=lambda width: (widths[width], -width))
    body = [(row, values) for row, values in zip(kinds, places, strict=True) if values]
    most = max(len(values) for row, values in body if len(row) == width)
    body = [(row, values) for row, values in body if len(row) == width and 2 * len(values) > most]
    votes = Counter(place for _, values in body for place in values)
    valued = [
        place for place in sorted(votes) if votes[place] >= sum(r[place] == "word" for r, _ in body)
    ]
    return width, tuple(valued or votes)


def _at(cells: Sequence[str], places: Sequence[int]) -> list[str]:
    return [cells[place] for place in places if place < len(cells)]


def _is_data(cells: Sequence[str], valued: Sequence[int]) -> bool:
    chosen = _at(cells, valued)
    return 2 * sum(map(is_value, chosen)) > len(valued) and not any(map(is_word, chosen))


def _is_partial(cells: Sequence[str], valued: Sequence[int]) -> bool:
    """A row of data with gaps or faults, as against a title or a row of units."""
    chosen = _at(cells, valued)
    if len(cells) <= valued[-1]:
        return bool(chosen) and all(map(is_value, chosen))
    gaps = not any(map(is_word, chosen)) and any(cell.strip() for cell in chosen)
    return gaps or any(map(is_value, chosen))


def _find_header(
    rows: Sequence[Row], first: Row, shape: Layout, separator: str | None, wanted: Sequence[str]
) -> Row | None:
    # A small whole number asks for a column by position, and may well be data too.
    asked = {tidy(name).casefold() for name in wanted if not _is_position(name, shape.width)}
    above = [row for row in rows if row.line < first.line]
    plain = [_respaced(row, shape, separator) for row in above if not is_comment(row.cells)]
    for row in [*plain, first]:
        cells = [tidy(cell).casefold() for cell in row.cells if cell.strip()]
        if asked.intersection(cells) and len(cells) >= min(2, len(shape.valued)):
            if row is first and any(_rank(other, shape, separator) for other in plain):
                break
            if row is first or not any(map(is_value, cells)):
                return row

    def rank(row: Row) -> tuple[int, bool, int]:
        return _rank(row, shape, separator), not _is_units(row.cells), row.line

    best = max(plain, key=rank, default=None)
    words = rank(best)[0] if best else 0
    later = [row for row in rows if row.line > first.line]
    if words < len(shape.valued):
        if later and _names_by_number(first.cells, later, shape.valued):
            return first
        if header := _below_details(first, later, shape):
            return header
    if words:
        return best
    comments = [row for row in above if is_comment(row.cells)]
    return _uncommented(comments[-1], shape.width, separator) if comments else None


def _is_position(name: str, width: int) -> bool:
    return name.isdecimal() and len(name) < 6 and int(name) <= width


def _rank(row: Row, shape: Layout, separator: str | None) -> int:
    """How many columns of values a row would name. A title names none."""
    cells = row.cells
    if separator == SPACES and len(cells) != shape.width:
        return 0
    words = sum(map(is_word, _at(cells, shape.valued)))
    filled = [place for place, cell in enumerate(cells) if cell.strip()]
    lone = len(filled) == 1 and shape.width > 1 and filled != [shape.width - 1]
    return 0 if lone else words


def _respaced(row: Row, shape: Layout, separator: str | None) -> Row:
    """R and pandas print no name above the row labels."""
    labelled = separator in (SPACES, "\t") and 1 < len(row.cells) == shape.width - 1
    return Row(row.line, ["", *row.cells]) if labelled else row


def _is_units(cells: Sequence[str]) -> bool:
    words = [tidy(cell) for cell in cells if is_word(cell)]
    return 2 * sum(bool(_UNIT.fullmatch(word)) for word in words) >= len(words)


def _names_by_number(cells: Sequence[str], later: Sequence[Row], valued: Sequence[int]) -> bool:
    """Evenly spaced years above values of another kind, or pandas' own names: ,0,1."""
    if len(cells) > 2 and list(cells) == ["", *map(str, range(len(cells) - 1))]:
        return True
    places = [place for place in valued if place < len(cells) and cells[place].strip()]
    names = [tidy(cells[place]) for place in places]
    if len(names) < 2 or not all(map(_YEAR.fullmatch, names)):
        return False
    steps = {int(right[:4]) - int(left[:4]) for left, right in pairwise(names)}
    beneath = [cell for row in later for cell in _at(row.cells, places)]
    years = sum(bool(_YEAR.fullmatch(cell.strip())) for cell in beneath)
    return all(0 < abs(step) <= 10 for step in steps) and 4 * years < len(beneath)


def _below_details(first: Row, later: Sequence[Row], shape: Layout) -> Row | None:
    """A full row of names set apart from a few lines above it, which only looked like data."""
    for before, row in pairwise([first, *later[: len(later) // 2 + 1]]):
        apart = row.line > before.line + 1 or filled_width(before.cells) < filled_width(row.cells)
        named = sum(map(is_word, _at(row.cells, shape.valued))) == len(shape.valued)
        if apart and named and len(row.cells) == shape.width > 1 and not is_comment(row.cells):
            return row
    return None


def _uncommented(row: Row, width: int, separator: str | None) -> Row | None:
    """A comment as a header, if it has one name a column."""
    if not is_comment(row.cells):
        return None
    if row.cells[0].strip() == "#" and len(row.cells) == width and separator != SPACES:
        return row
    cells = [_COMMENT.sub("", row.cells[0], count=1), *row.cells[1:]]
    for names in (cells, " ".join(cells).split()):
        if len(names) == width and all(names) and not any(map(is_value, names)):
            return Row(row.line, names)
    return None


def _with_names(layout: Layout, names: Sequence[str], separator: str | None) -> Layout:
    # Separators that end every row but the header make no column.
    width = len(names) if separator else layout.width
    valued = tuple(place for place in layout.valued if place < width) or (0,)
    return replace(layout, header=tuple(map(tidy, names)), width=width, valued=valued)


def _notes(rows: Sequence[Row], header: Row | None, start: int, guessed: bool) -> tuple[str, ...]:
    notes = []
    skipped = [
        row.line
        for row in rows
        if row.line < start
        and not is_comment(row.cells)
        and not (header and row.line == header.line)
    ]
    if skipped and guessed:
        notes.append(
            f"Passed over {count(len(skipped), 'line')} of titles or units above the data, "
            f"from line {skipped[0]:,}."
        )
    if header and guessed and any(map(is_value, header.cells)):
        notes.append(
            f"Took line {header.line:,} as the column names. If it is data, give --header 0."
        )
    return tuple(notes)
