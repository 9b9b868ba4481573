"""A table that follows the main one, as wide as it and with no header of words."""

from collections.abc import Sequence

import numpy as np

from gdtui.tables.structure.blocks import Shape, is_same
from gdtui.tables.structure.header import names_years
from gdtui.tables.structure.lines import is_comment, is_names
from gdtui.tables.structure.splitting import SPACES, Row
from gdtui.tables.values.cells import is_value, is_word, read_number, tidy

SECOND_TABLE = (
    "Stopped at line {first:,}, which looks like the header of another table. "
    "To read that one, give --header {first}."
)
_TITLE = (
    "Stopped at line {first:,}, which looks like the title of another table. "
    "To fit both as one, delete that line."
)
_FRESH_START = (
    "Stopped at line {first:,}, below which the first column starts again, as in another table. "
    "To fit both as one, close the gap."
)
_MOST_TABLES = 4
_FEWEST_IN_ORDER = 6  # Fewer rows may well be in order by chance.


def find_sequel(
    rows: Sequence[Row], header: Sequence[str], shape: Shape
) -> tuple[int | None, tuple[str, ...]]:
    """The line on which it starts, and a note. `rows` are the filled ones below the header."""
    names = tuple(map(tidy, header))
    # Under a header of numbers, the same row again would pass for data.
    is_numeric = any(map(is_word, names)) and shape.is_data(names)
    for index in range(1, len(rows) - 1):
        row, below = rows[index], rows[index + 1]
        if is_numeric and is_same(row.cells, names):
            return row.line, (SECOND_TABLE.format(first=row.line),)
        if row.line == rows[index - 1].line + 1 or is_comment(row.cells):
            continue
        if is_same(row.cells, names) or not _is_row(below, shape):
            continue
        if len(row.cells) == shape.width and names_years(
            row.cells, rows[index + 1 :], shape.valued
        ):
            return row.line, (SECOND_TABLE.format(first=row.line),)
        # Under a mere remark the first column would go on, and not start again.
        if _is_title(row, shape) and below.cells[0] == rows[0].cells[0] != "":
            return row.line, (_TITLE.format(first=row.line),)
    return _fresh_start(rows, shape)


def _fresh_start(rows: Sequence[Row], shape: Shape) -> tuple[int | None, tuple[str, ...]]:
    """Finds the gap below which the first column starts again, if no column labels the parts."""
    valued = {
        row.line for row in rows if any(map(is_value, row.cells)) and not is_comment(row.cells)
    }
    if not rows or len(valued) == rows[-1].line - rows[0].line + 1:
        return None, ()
    data = [row for row in rows if _is_row(row, shape)]
    gaps = [i for i in range(1, len(data)) if data[i].line - 1 not in valued]
    # Many parts are the lines of a surface, or the days of a log.
    if not 0 < len(gaps) < _MOST_TABLES:
        return None, ()
    upper, lower = data[: gaps[0]], data[gaps[0] : [*gaps, len(data)][1]]
    if min(len(upper), len(lower)) < 2 or len(upper) + len(lower) < _FEWEST_IN_ORDER:
        return None, ()
    between = [row.cells for row in rows if upper[-1].line < row.line < lower[0].line]
    if any(is_names(cells) and len(cells) == len(lower[0].cells) for cells in between):
        return None, ()  # The names will show whether it is another table.
    steps = np.sign(np.diff([read_number(row.cells[0]) for row in (*upper, *lower)]))
    across, within = steps[len(upper) - 1], np.delete(steps, len(upper) - 1)
    if abs(within.sum()) != len(within) or across != -within[0]:
        return None, ()
    for place in range(len(upper[0].cells)):
        one, other = ({row.cells[place] for row in part} for part in (upper, lower))
        if len(one) == len(other) == 1 and one != other:
            return None, ()
    line = upper[-1].line + 1
    return line, (_FRESH_START.format(first=line),)


def _is_row(row: Row, shape: Shape) -> bool:
    return len(row.cells) == shape.width and shape.is_data(row.cells)


def _is_title(row: Row, shape: Shape) -> bool:
    filled = [cell for cell in row.cells if cell.strip()]
    if shape.separator == SPACES:
        return is_word(filled[0]) and shape.is_foreign(row.cells)
    return len(filled) == 1 and is_word(filled[0])
