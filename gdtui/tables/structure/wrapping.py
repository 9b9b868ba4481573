"""Records that run over several lines, which no table of one row a line can stand for."""

from collections.abc import Sequence
from itertools import pairwise

from gdtui.tables.structure.lines import filled_width, is_comment
from gdtui.tables.structure.splitting import Row
from gdtui.tables.values.cells import is_value, read_cell
from gdtui.text.errors import InputError

_LONGEST_RECORD = 20
_FEWEST_RECORDS = 3
_LINES_SEEN = 120


def check_one_line_a_record(rows: Sequence[Row]) -> None:
    """Refuses rows whose widths go round in a cycle, unless one first column runs through all."""
    last = [row for row in rows[-_LINES_SEEN:] if not is_comment(row.cells)]
    body = [row for row in last if any(map(is_value, row.cells))]
    # Workbooks, and text with a separator for each empty cell, have rows of one length.
    widths = [len(row.cells) for row in body]
    for period in range(2, _LONGEST_RECORD + 1):
        start = max(
            (i + 1 for i in range(len(body) - period) if widths[i] != widths[i + period]), default=0
        )
        cycle = body[start:]
        if len(set(widths[start:])) < 2 or len(cycle) < max(
            _FEWEST_RECORDS * period, len(body) / 4
        ):
            continue
        if _is_in_order(cycle) or not all(
            is_value(row.cells[-1]) or not row.cells[-1].strip() for row in cycle
        ):
            return
        counts = ", ".join(str(filled_width(row.cells)) for row in cycle[:period])
        raise InputError(
            f"Each record seems to run over {period} lines: from line {cycle[0].line:,} they "
            f"have {counts} cells, again and again. Put each record on one line.",
            fix="If each line is a row, name the header's line with --header (0 for none).",
        )


def _is_in_order(rows: Sequence[Row]) -> bool:
    firsts = [read_cell(row.cells[0]) for row in rows]
    if all(cell.kind == "word" for cell in firsts):
        return True  # Each line has a label of its own.
    return any(all(a.values[way] <= b.values[way] for a, b in pairwise(firsts)) for way in (0, 1))
