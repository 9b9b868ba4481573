"""The rows below the header: which of them are data, and their cells by column."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from gdtui.core.data import Floats
from gdtui.messages import InputError, count
from gdtui.tables.cells import is_value, is_word, tidy
from gdtui.tables.layout import Layout, filled_width, is_blank, is_comment
from gdtui.tables.splitting import SPACES, Row


class Batch(NamedTuple):
    """Some rows by column. A column comes as numbers where a faster reader has settled them."""

    lines: Sequence[int]
    columns: Sequence[Floats | Sequence[str]]


class Shortcut(NamedTuple):
    """Leave to hand over these columns as numbers, read with this decimal mark."""

    numeric: Sequence[bool]
    decimal: str
    settled: bool  # False while any cell with that mark must still be seen as text


@dataclass(frozen=True)
class Grid:
    """A table found in a file of any format, not yet read to its end."""

    header: Sequence[str] | None
    sample: Batch
    batches: Callable[[Shortcut | None], Iterator[Batch]]  # each call starts again
    notes: Callable[[], list[str]]  # complete once the batches have run out
    separator: str | None = None


class Sieve:
    """Tells data from blank rows, comments and remarks, and remembers what a user should hear."""

    def __init__(self, layout: Layout, separator: str | None) -> None:
        self._layout = layout
        self._separator = separator
        self._named = filled_width(layout.header) if layout.header else layout.width
        self._lines: dict[Literal["remark", "short"], list[int]] = {"remark": [], "short": []}

    @property
    def notes(self) -> list[str]:
        notes = []
        if remarks := self._lines["remark"]:
            notes.append(
                f"Passed over {count(len(remarks), 'line')} of remarks among the data, "
                f"from line {remarks[0]:,}."
            )
        if short := self._lines["short"]:
            notes.append(
                f"Found too few cells in {count(len(short), 'row')}, from line {short[0]:,}. "
                "Check that the file is complete."
            )
        return notes

    def batch(self, rows: Iterable[Row]) -> Batch:
        lines, kept = [], []
        for row in rows:
            if row.line >= self._layout.start and (cells := self.data(row)) is not None:
                lines.append(row.line)
                kept.append(cells)
        return Batch(lines, list(zip(*kept, strict=True)) or [()] * self._layout.width)

    def data(self, row: Row) -> Sequence[str] | None:
        """One cell a column, or None for a row that is passed over."""
        cells, layout = row.cells, self._layout
        if len(cells) == layout.width and cells[layout.valued[0]][-1:].isdigit():
            if cells[0][:1].isdigit():
                return cells
            if 0 not in layout.valued and is_value(cells[layout.valued[0]]):
                # Labels such as #1 or #ff0000 are not comments.
                return None if cells[0].startswith("# ") else cells
        if is_blank(cells):
            return None
        if is_comment(cells) or self._is_remark(cells):
            self._lines["remark"].append(row.line)
            return None
        if len(cells) > layout.width:
            return self._shortened(row)
        if len(cells) < self._named:
            self._lines["short"].append(row.line)
            if self._separator == SPACES:
                return [""] * layout.width  # spaces do not show which cell is missing
        return [*cells, *[""] * (layout.width - len(cells))]

    def _is_remark(self, cells: Sequence[str]) -> bool:
        layout = self._layout
        filled = [cell for cell in cells if cell.strip()]
        if self._separator == SPACES and len(cells) != layout.width:
            return is_word(cells[0]) and 2 * sum(map(is_word, cells)) > len(cells) + 1
        if not all(map(is_word, filled)):
            return False
        if len(cells) != layout.width or tuple(map(tidy, cells)) == layout.header:
            return True
        return len(filled) == 1 and is_word(cells[layout.valued[0]])

    def _shortened(self, row: Row) -> Sequence[str]:
        width = self._layout.width
        extra = [cell for cell in row.cells[self._named :] if cell.strip()]
        if extra and not is_comment(extra):
            raise InputError(
                f"There are {filled_width(row.cells)} cells on line {row.line:,}, but the table "
                f"has {count(self._named, 'column')}: {(self._separator or ' ').join(row.cells):.60}"
                ". Put quotes around a cell that holds the separator, or give the header's line "
                "with --header (0 for none)."
            )
        return row.cells[:width]
