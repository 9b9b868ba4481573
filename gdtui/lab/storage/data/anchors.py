"""Finding edited rows again, by their content, in a data file that has changed."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from gdtui.core.data import Indices
from gdtui.lab.data.edits import Edit
from gdtui.lab.storage.fields import Entry, field, items, whole
from gdtui.tables.table import Column, Table
from gdtui.text.errors import InputError
from gdtui.text.words import listed

Marks = NDArray[np.uint64]

_BLOCK = 1 << 15


def anchors_entry(table: Table, places: tuple[int, ...], edits: Sequence[Edit]) -> Entry:
    """Describe each edited row by its cells in the columns at those places."""
    index = _index(table, places)
    rows, edited = _edited_rows(edits, len(table)), []
    marks = index.marks[rows].tolist()
    for row, mark, alike in zip(rows, marks, index.rows_marked(marks), strict=True):
        nth = int(np.searchsorted(alike, row))
        edited.append({"row": row, "mark": str(mark), "nth": nth, "of": len(alike)})
    return {
        "columns": [table.columns[place].name for place in places],
        "rows": len(table),
        "sha256": index.checksum(len(table)),
        "edited": edited,
    }


def relocated(
    edits: Sequence[Edit], entry: Entry, table: Table, places: tuple[int, ...]
) -> list[Edit]:
    """Move each edit to where its row is now, or refuse and name those that cannot be."""
    index, rows_then = _index(table, places), whole(entry, "rows")
    rows = _edited_rows(edits, rows_then)
    if index.checksum(rows_then) == field(entry, "sha256", str):
        moved = {row: row for row in rows}  # At most, rows were added at the end.
    else:
        moved = _found(items(entry, "edited", dict), index)
    if lost := [row for row in rows if row not in moved]:
        raise InputError(
            f"{_named(lost)} changed, gone or no longer told from others like it, "
            "so the edits there have no place."
        )
    # The rows that the user added follow the file's own, however many those now are.
    growth = len(table) - rows_then
    return [
        edit if edit.kind == "add" else replace(edit, row=moved.get(edit.row, edit.row + growth))
        for edit in edits
    ]


def check_none_needs_a_row(edits: Sequence[Edit]) -> None:
    """Refuse edits for changed data where the lab has nothing to find their rows by."""
    if rows := sorted({edit.row for edit in edits if edit.kind != "add"}):
        raise InputError(
            f"{_named(rows)} known to this lab by number alone, so in changed data the edits "
            'could land elsewhere. Use the data as it was, or take "edits" and "undone" out of '
            "the lab."
        )


class _Index:
    """A table's rows by their marks. Rows with the same cells have the same 64-bit mark."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.marks: Marks = np.zeros(len(columns[0].values), np.uint64)
        for column in columns:
            for block, bits in _bits(column):
                self.marks[block] = _mixed(self.marks[block] ^ bits)
        # The autosave asks the same again and again.
        self._rows: dict[int, Indices] = {}
        self._checksums: dict[int, str] = {}

    def rows_marked(self, marks: Sequence[int]) -> list[Indices]:
        """Find the rows that bear each mark, with one pass for all that are new."""
        if new := sorted(set(marks) - self._rows.keys()):
            wanted = np.array(new, np.uint64)
            rows = np.flatnonzero(np.isin(self.marks, wanted))
            rows = rows[np.argsort(self.marks[rows], kind="stable")]
            groups = np.split(rows, np.searchsorted(self.marks[rows], wanted[1:]))
            self._rows.update(zip(new, groups, strict=True))
        return [self._rows[mark] for mark in marks]

    def checksum(self, rows: int) -> str:
        if rows not in self._checksums:
            marks = self.marks[:rows].astype("<u8", copy=False)
            self._checksums[rows] = hashlib.sha256(marks.data).hexdigest()
        return self._checksums[rows]


@lru_cache(maxsize=1)
def _index(table: Table, places: tuple[int, ...]) -> _Index:
    # In the order of their names, so that moving a column changes no mark.
    return _Index(sorted((table.columns[place] for place in places), key=lambda each: each.name))


def _bits(column: Column) -> Iterator[tuple[slice, Marks]]:
    """Give each cell 64 bits, in blocks small enough to stay in the processor's cache."""
    # A text's position among the levels depends on the rows before it, and its hash does not.
    digests = (hashlib.sha256(each.encode(errors="replace")).digest() for each in column.levels)
    hashes = np.array([int.from_bytes(digest[:8]) for digest in digests], np.uint64)
    for first in range(0, len(column.values), _BLOCK):
        block = slice(first, first + _BLOCK)
        present = np.isfinite(column.values[block])
        cells, bits = column.values[block][present], np.full(len(present), 2**64 - 1, np.uint64)
        is_text = column.kind == "text"
        bits[present] = hashes[cells.astype(np.intp)] if is_text else cells.view(np.uint64)
        yield block, bits


def _mixed(bits: Marks) -> Marks:
    """Spread each bit over all 64, as the SplitMix64 generator does."""
    bits = bits + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


def _edited_rows(edits: Sequence[Edit], rows: int) -> list[int]:
    return sorted({edit.row for edit in edits if edit.kind != "add" and edit.row < rows})


def _found(anchors: Sequence[Entry], index: _Index) -> dict[int, int]:
    """Map rows' old places to their new ones. Equal rows count in order, if none came or went."""
    moved = {}
    for anchor, alike in zip(anchors, index.rows_marked(list(map(_mark, anchors))), strict=True):
        if (nth := whole(anchor, "nth")) < len(alike) == whole(anchor, "of"):
            moved[whole(anchor, "row")] = int(alike[nth])
    return moved


def _mark(anchor: Entry) -> int:
    mark = field(anchor, "mark", str)
    if not (mark.isdecimal() and len(mark) <= 20 and int(mark) < 2**64):
        raise InputError('"mark" is not a mark of a row.')
    return int(mark)


def _named(rows: Sequence[int]) -> str:
    numbers = listed(str(row + 1) for row in rows)
    return f"the edited row {numbers} is" if len(rows) == 1 else f"the edited rows {numbers} are"
