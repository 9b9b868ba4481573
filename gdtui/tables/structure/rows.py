"""The rows below the header: which of them are data, and their cells by column."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gdtui.core.data import Floats
from gdtui.records import frozen_value
from gdtui.tables.structure.aligned import cut
from gdtui.tables.structure.blocks import Shape, is_same
from gdtui.tables.structure.header import as_names
from gdtui.tables.structure.layout import Layout
from gdtui.tables.structure.lines import (
    filled_width,
    is_blank,
    is_comment,
    is_labelled_data,
    is_names,
)
from gdtui.tables.structure.sequel import SECOND_TABLE
from gdtui.tables.structure.splitting import SPACES, Row
from gdtui.tables.values.cells import is_value, is_word
from gdtui.text.errors import InputError
from gdtui.text.words import count

_REMARKS = "Passed over {lines} of remarks among the data, from line {first:,}."
_SHORT = "Found too few cells on {lines}, from line {first:,}. Check that the file is complete."
_ASIDE = "Passed over {lines} set apart from the table and unlike it, from line {first:,}."
_FOOTER = "Passed over {lines} of text below the data, from line {first:,}."
_TRAILING = "Passed over the words that end {lines} of data, from line {first:,}."
_WIDE = "Passed over line {first:,}, which is set apart from the table and wider."
_WIDER_TABLE = "Stopped at line {first:,}, where a wider table starts."
_CAPTION = re.compile(r"[^\W\d] ?[:：](?!\w)")


class Batch(NamedTuple):
    """Some rows by column. A column comes as numbers where a faster reader has settled them."""

    lines: Sequence[int]
    columns: Sequence[Floats | Sequence[str]]


@dataclass
class Shortcut:
    """Leave to hand over these columns as numbers, read with this decimal mark."""

    numeric: Sequence[bool]
    decimal: str
    settled: bool  # until a cell has proved the mark, numbers that bear it must come as text
    unread: frozenset[int] = frozenset()  # the places of the columns that are not in use


@frozen_value
class Grid:
    """A table found in a file of any format, not yet read to its end."""

    header: Sequence[str] | None
    sample: Batch
    batches: Callable[[Shortcut | None], Iterator[Batch]]  # each call starts again
    notes: Callable[[], list[str]]  # complete once the batches have run out
    length: int  # about how many rows there are
    separator: str | None = None
    margin: int = 0  # a sheet's empty columns to the left of the grid
    hidden: frozenset[int] = frozenset()  # the places of the columns that a sheet hides


class Sieve:
    """Tells data from blank rows, comments and remarks, and remembers what a user should hear."""

    def __init__(self, layout: Layout, separator: str | None) -> None:
        self._layout = layout
        self._separator = separator
        self._counts: Counter[str] = Counter()
        self._first: dict[str, int] = {}
        self._shape = Shape(layout.width, layout.filled, layout.valued, False, separator)
        self._gap = -1  # the last line that was blank or passed over
        self._words: Row | None = None  # the last remark, while only blank lines follow it
        self._footer: Row | None = None
        self._wide = -1  # the line of a row with too many cells that is set apart
        self.end = layout.end  # the line on which another table starts

    @property
    def notes(self) -> list[str]:
        return [
            note.format(lines=count(times, "line"), first=self._first[note])
            for note, times in self._counts.items()
        ]

    def batch(self, rows: Iterable[Row]) -> Batch:
        lines, kept = [], []
        for row in rows:
            if row.line >= self._layout.start and (cells := self.data(row)) is not None:
                lines.append(row.line)
                kept.append(cells)
        self.check_footer(lines)
        return Batch(lines, list(zip(*kept, strict=True)) or [()] * self._layout.width)

    def check_footer(self, lines: Sequence[int]) -> None:
        """What has data below it was no footer, but a row with too many cells."""
        if self._footer and lines and lines[-1] > self._footer.line:
            raise self._too_wide(self._footer)

    def data(self, row: Row) -> Sequence[str] | None:
        """One cell a column, or None for a row that is passed over."""
        layout = self._layout
        if self.end is not None and row.line >= self.end:
            return None
        if layout.spans and len(row.cells) != layout.width:
            row = cut(row, layout.spans)
        cells = row.cells
        if len(cells) == layout.width:
            if cells[0].lstrip("-")[:1].isdigit() and cells[0][-1].isdigit():
                return cells  # the usual row, spared the tests below
            if is_labelled_data(cells, layout.width, layout.valued):
                return cells
        apart = row.line == self._gap + 1
        if not apart:
            self._words = None
        if is_blank(cells):
            self._gap = row.line
        elif header := self._other_header(row, apart):
            self.end = header.line
            self._note(SECOND_TABLE, header)
        elif is_comment(cells) or self._is_remark(cells):
            self._note(_REMARKS, row)
            self._gap, self._words = row.line, None if is_comment(cells) else row
        elif len(cells) > layout.width:
            return self._shortened(row, apart)
        elif len(cells) < layout.filled and apart and not self._counts[_SHORT]:
            self._note(_ASIDE, row)
            self._gap, self._words = row.line, None
        else:
            return self._padded(row)
        return None

    def _note(self, note: str, row: Row) -> None:
        self._counts[note] += 1
        self._first.setdefault(note, row.line)

    def _other_header(self, row: Row, apart: bool) -> Row | None:
        """The header of another table, if this row is that header or the first row under it."""
        header, above = self._layout.header or (), self._words
        if above and above.line == row.line - 1 and is_same(above.cells, header):
            return None  # What follows a repeated header is its units.
        if header and is_same(row.cells, header):
            # The same names go on with the same table, unless each table has its own title.
            titles = self._layout.titles
            return row if above and titles and above.cells not in titles else None
        if above and is_names(above.cells) and any(map(is_value, row.cells)):
            return above if len(above.cells) == len(row.cells) != self._layout.width else None
        if is_comment(row.cells):
            # Prose in a comment is common, so a gap above it proves nothing.
            names = as_names(row, self._shape).cells
            return row if apart and self._shape.starts_another(names, header, False) else None
        return row if self._shape.starts_another(row.cells, header, apart) else None

    def _padded(self, row: Row) -> Sequence[str]:
        width = self._layout.width
        if len(row.cells) < self._layout.filled:
            self._note(_SHORT, row)
            if self._separator == SPACES:
                return [""] * width  # spaces do not show which cell is missing
        return [*row.cells, *[""] * (width - len(row.cells))]

    def _is_remark(self, cells: Sequence[str]) -> bool:
        layout = self._layout
        filled = [cell for cell in cells if cell.strip()]
        if self._separator == SPACES and len(cells) != layout.width:
            words = sum(map(is_word, cells))
            return is_word(cells[0]) and (2 * words > len(cells) + 1 or words == len(cells))
        if not all(map(is_word, filled)):
            return False
        if len(cells) != layout.width or is_same(cells, layout.header or ()):
            return True
        if self._words and is_same(self._words.cells, layout.header or ()):
            return True  # These are the units under a repeated header.
        return len(filled) == 1 and is_word(cells[layout.valued[0]])

    def _shortened(self, row: Row, apart: bool) -> Sequence[str] | None:
        width, footer = self._layout.width, self._footer
        extra = [cell for cell in row.cells[self._layout.filled :] if cell.strip()]
        if not extra or is_comment(extra):
            return row.cells[:width]
        if (
            self._separator == SPACES
            and is_word(extra[0])
            and all(map(is_value, row.cells[:width]))
        ):
            self._note(_TRAILING, row)
            return row.cells[:width]
        if self._is_prose(row.cells):
            self._note(_FOOTER, row)
        elif footer and footer.line == row.line - 1 == self._wide:
            self.end = footer.line
            del self._counts[_WIDE]
            self._note(_WIDER_TABLE, footer)
        elif apart and not footer:
            self._wide = row.line
            self._note(_WIDE, row)
        else:
            raise self._too_wide(footer or row)
        self._footer = footer or row
        return None

    def _is_prose(self, cells: Sequence[str]) -> bool:
        """Whether a row starts with a word, and has a caption such as Source: or few values."""
        few = sum(map(is_value, cells)) < len(self._layout.valued)
        return is_word(cells[0]) and (few or bool(_CAPTION.search(cells[0])))

    def _too_wide(self, row: Row) -> InputError:
        shown = (self._separator or " ").join(row.cells)
        return InputError(
            f"There are {filled_width(row.cells)} cells on line {row.line:,}, but the table "
            f"has {count(self._layout.filled, 'column')}: {shown:.60}. Put quotes around a "
            "cell that holds the separator.",
            fix="If the header is on another line, name it with --header (0 for none).",
        )
