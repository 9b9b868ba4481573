"""The faster reader for the blocks of a large text file.

It converts only the plain numbers on which it agrees with the rule for a cell, and other cells
stay text. Any line that may not be data goes to the sieve, as in a small file.
"""

import csv
import io
import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache

import numpy as np
from numpy.typing import NDArray

from gdtui.core.data import Floats, Indices
from gdtui.records import frozen, frozen_value
from gdtui.tables.formats.arrow import Form, Split, split
from gdtui.tables.structure.layout import Layout
from gdtui.tables.structure.rows import Batch, Shortcut, Sieve
from gdtui.tables.structure.splitting import SPACES, lines_of, split_line, split_rows
from gdtui.tables.values.packed import Bytes, LazyCells, Packed

_WORKERS = min(os.cpu_count() or 1, 4)
_MANY, _WITNESSES = 500, 8  # the rows that would slow the sieve, and the columns read instead
_NEWLINE, _RETURN, _SPACE = b"\n\r "


@frozen_value
class Parsed:
    """A block with one row a line."""

    reader: "BlockReader"
    block: str
    length: int
    width: int  # one more than the table's, where a separator ends each line
    split: Split
    suspects: Sequence[int]  # the lines, from 0, that may not be data as they stand

    def sifted(self, sieve: Sieve, first: int) -> Batch:
        return self.reader.sifted(self, sieve, first)


@frozen_value
class BlockReader:
    layout: Layout
    separator: str
    shortcut: Shortcut

    def ahead(self, blocks: Iterable[str]) -> Iterator[tuple[str, Parsed | None]]:
        """Each block with its columns, or with None if it must be split line by line."""
        # pyarrow lets go of the interpreter while it parses, so threads do share the work.
        with ThreadPoolExecutor(_WORKERS) as pool:
            waiting: deque[tuple[str, Future[Parsed | None]]] = deque()
            for block in blocks:
                waiting.append((block, pool.submit(self._parse, block)))
                if len(waiting) > 2 * _WORKERS:
                    oldest, parsed = waiting.popleft()
                    yield oldest, parsed.result()
            yield from ((block, parsed.result()) for block, parsed in waiting)

    def sifted(self, parsed: Parsed, sieve: Sieve, first: int) -> Batch:
        """The block's rows of data. If the sieve drops or mends a line, it is parsed again."""
        numbers: Sequence[int] = range(first, first + parsed.length)
        block, found = parsed.block, parsed.split
        if parsed.suspects and (lines := self._mended(parsed, sieve, first)):
            numbers = [number for number, line in enumerate(lines, first) if line]
            if not numbers:
                return sieve.batch([])
            block = "".join(lines)
            found = self._split(self._bytes(block), parsed.width)
        sieve.check_footer(numbers)
        row = _rows_from_the_end(block, len(numbers), self.separator)
        columns = [
            found.columns[place] if place in found.columns else _Unsplit(row, place, len(numbers))
            for place in range(self.layout.width)
        ]
        return Batch(numbers, columns)

    def _mended(self, parsed: Parsed, sieve: Sieve, first: int) -> list[str] | None:
        """The lines as the sieve would have them, those that it drops empty; None if all stand."""
        lines, changed = lines_of(parsed.block), False
        for index in parsed.suspects:
            (row,), _ = split_rows([lines[index]], self.separator, first + index)
            cells = sieve.data(row)
            if sieve.end is not None and row.line >= sieve.end:
                return [*lines[: max(sieve.end - first, 0)], ""]
            cells = cells and [*cells, *[""] * (parsed.width - len(cells))]
            if cells != row.cells or index in parsed.split.misfits:
                lines[index], changed = self._line(cells) if cells else "", True
        return lines if changed else None

    def _line(self, cells: Sequence[str]) -> str:
        line = io.StringIO()
        csv.writer(line, delimiter=self.separator, quoting=csv.QUOTE_ALL).writerow(cells)
        return line.getvalue()

    def _parse(self, block: str) -> Parsed | None:
        if not self.separator.isascii() or self._has_padded_quote(block):
            return None
        raw, width = self._bytes(block), self.layout.width
        end = re.search(r"[\r\n]", block)
        first = split_line(block[: end.start()] if end else block, self.separator)
        if len(first) == width + 1 and not first[-1]:
            width += 1
        found = self._split(raw, width)
        suspects = np.flatnonzero(self._holds_no_value(found))
        if len(suspects) > _MANY and self.shortcut.unread.intersection(self.layout.valued):
            # Where the columns in use have long gaps, the others show that the rows are data.
            found = self._split(raw, width, self.layout.valued[:_WITNESSES])
            suspects = np.flatnonzero(self._holds_no_value(found))
        length = found.rows + len(found.misfits)
        if found.misfits:
            rows = np.delete(np.arange(length), sorted(found.misfits))
            suspects = np.append(rows[suspects], sorted(found.misfits))
        if any(sign in raw for sign in b'"#/%'):
            data = np.frombuffer(raw, np.uint8)
            starts = _line_starts(data)
            last = raw[starts[-1] :].decode()
            if len(starts) != length or split_rows([last], self.separator, 1)[1]:
                return None  # a quoted cell runs over the end of a line
            suspects = np.append(suspects, _comments(data, starts))
        return Parsed(self, block, length, width, found, sorted(set(suspects.tolist())))

    def _has_padded_quote(self, block: str) -> bool:
        """To pyarrow, a quote that follows a space is a part of its cell."""
        if self.separator == SPACES or '"' not in block or ' "' not in block:
            return False
        return bool(re.search(rf'[\r\n{re.escape(self.separator)}] +"', "\n" + block))

    def _bytes(self, block: str) -> bytes:
        if not block.endswith(("\n", "\r")):
            block += "\n"
        if self.separator == SPACES:
            return _single_spaced(block.replace("\u3000", " ").encode())
        return block.encode()

    def _split(self, raw: bytes, width: int, also: Sequence[int] = ()) -> Split:
        shortcut, valued = self.shortcut, self.layout.valued
        plain = shortcut.settled or shortcut.decimal.encode() not in raw
        places = (set(range(width)) - shortcut.unread).union(also)
        # Some values are always read, since they tell the rows of data from the rest.
        if places.isdisjoint(valued):
            places.add(valued[0])

        def form(place: int) -> Form:
            if place == self.layout.width:
                return "packed"
            if shortcut.numeric[place]:
                return "numbers" if plain else "packed"
            return "packed" if place in valued else "coded"

        forms = {place: form(place) for place in sorted(places)}
        return split(raw, self.separator, width, forms, shortcut.decimal)

    def _holds_no_value(self, found: Split) -> NDArray[np.bool_]:
        """The rows that show no value at a glance, or have a cell past the table's width."""
        doubtful = np.ones(found.rows, bool)
        columns = [found.columns[place] for place in self.layout.valued if place in found.columns]
        for column in sorted(columns, key=lambda column: isinstance(column, Packed)):
            if doubtful.any():
                doubtful &= ~_is_plain_value(column)
        if isinstance(extra := found.columns.get(self.layout.width), Packed):
            doubtful |= extra.ends > extra.starts
        return doubtful


@frozen
class _Unsplit(LazyCells):
    """A column that was left in its lines."""

    row: Callable[[int], Sequence[str]]
    place: int
    length: int

    def __len__(self) -> int:
        return self.length

    def cell(self, row: int) -> str:
        return self.row(row)[self.place]


def _rows_from_the_end(block: str, length: int, separator: str) -> Callable[[int], Sequence[str]]:
    """Gives a row's cells, and splits no more of the block's end than it must."""

    @cache
    def last_lines(size: int) -> list[str]:
        return lines_of(block[-size:])

    @cache
    def row(index: int) -> Sequence[str]:
        size = 1 << 12
        while size < len(block) and len(last_lines(size)) <= length - index:
            size *= 8
        return split_line(last_lines(size)[index - length], separator)

    return row


def _among(data: Bytes, characters: bytes) -> NDArray[np.bool_]:
    table = np.zeros(256, bool)
    table[list(characters)] = True
    return table[data]


def _is_plain_value(column: Floats | Sequence[str]) -> NDArray[np.bool_]:
    if isinstance(column, np.ndarray):
        return ~np.isnan(column)
    if not isinstance(column, Packed) or not len(column.data):
        return np.zeros(len(column), bool)
    first, last = (column.data.take(at, mode="clip") for at in (column.starts, column.ends - 1))
    ends_well = _among(first, b"0123456789-+$") & _among(last, b"0123456789%Z")
    return ends_well & (column.ends > column.starts)


def _line_starts(data: Bytes) -> Indices:
    ends = data == _NEWLINE
    ends[:-1] |= (data[:-1] == _RETURN) > ends[1:]
    return np.append(0, np.flatnonzero(ends[:-1]) + 1)


def _comments(data: Bytes, starts: Indices) -> Indices:
    """The lines that start with a comment's sign."""
    while (padded := _among(data[starts], b' "')).any():
        starts = starts + padded
    return np.flatnonzero(_among(data[starts], b"#/%"))


def _single_spaced(raw: bytes) -> bytes:
    """The lines with one space between their cells, and none at their ends."""
    data = np.frombuffer(raw.replace(b"\t", b" "), np.uint8)
    blank = data == _SPACE
    # Of a run of spaces the last is kept, unless it ends a line or then starts one.
    blank[:-1] &= blank[1:] | (data[1:] == _NEWLINE) | (data[1:] == _RETURN)
    if blank.any():
        data = data[~blank]
    blank = data == _SPACE
    blank[1:] &= (data[:-1] == _NEWLINE) | (data[:-1] == _RETURN)
    return (data[~blank] if blank.any() else data).tobytes()
