"""One column's cells to its values, with a tally of what the cells show about how to read them."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from gdtui.core.data import Floats, Indices
from gdtui.tables.structure.totals import total_rows
from gdtui.tables.table import SAMPLE_ROWS, ReadOptions
from gdtui.tables.values.alike import Group, groups_of
from gdtui.tables.values.cells import DECIMALS, NAN, Cell, is_later_form, read_cell, tidy
from gdtui.tables.values.clock import read_clock
from gdtui.tables.values.packed import Coded, Packed

Reading = Literal["number", "date", "clock", "text"]

# Far more than a model has room for. Later texts share one level, and only some are looked at.
MAX_LEVELS = 10_000
LAST_ROWS = 20  # where a total would stand
PACKED_ROWS = 200  # fewer are quicker to read cell by cell
_OTHER = "…"
_SAMPLED = 500


@dataclass
class Evidence:
    """The first cell valid under only one of two conventions, and the first that they differ on."""

    only: dict[int, str] = field(default_factory=dict)
    either: str | None = None
    unmarked: float = 0  # the largest size among the values on which they agree

    def add(self, text: str, first: float, second: float) -> None:
        if first == second:
            self.unmarked = max(self.unmarked, abs(first))
        elif math.isnan(first) or math.isnan(second):
            self.only.setdefault(int(math.isnan(first)), text.strip())
        elif self.either is None:
            self.either = text.strip()

    def add_unmarked(self, values: Floats) -> None:
        if not self.only:  # or else it has no say
            self.unmarked = float(np.fmax.reduce(np.abs(values), initial=self.unmarked))


class ColumnReader:
    """Reads as one kind under one convention. The tally says whether those were the right ones."""

    def __init__(
        self, options: ReadOptions, kind: Reading = "number", way: int = 0, length: int = 0
    ) -> None:
        self.kind = kind
        self._way = way
        self._missing, self._format_1 = options.missing, options.format_1
        # Room that is never filled takes no memory, and spares copying a large column.
        self._room = np.empty(length * 3 // 2)
        self._marks = np.zeros(len(self._room), bool)
        self._length = 0
        self._counts: Counter[str] = Counter()
        self.levels: dict[str, int] = {}
        self.evidence = {"number": Evidence(), "date": Evidence()}
        self.units: dict[str, str] = {}  # each with the first cell that bears it
        self.grouped = False  # whether a number has a point or a comma between its thousands
        self.words: list[str] = []  # of the first batch
        self.total_rows: list[int] = []

    @property
    def values(self) -> Floats:
        return self._room[: self._length]

    @property
    def marked(self) -> NDArray[np.bool_]:
        """The rows whose cell has a unit, or a year of two digits."""
        return self._marks[: self._length]

    @property
    def is_empty(self) -> bool:
        return not self._filled

    @property
    def is_uniform(self) -> bool:
        """Whether nearly all of the filled cells are of one kind."""
        most = max(self._counts[kind] for kind in ("number", "date", "clock", "word"))
        return most > 0.9 * self._filled

    @property
    def _filled(self) -> int:
        return self._counts.total() - self._counts["gap"]

    def likely_kind(self) -> Reading:
        """What most of the filled cells are."""
        # A total's label is no vote against the numbers above it; a column of ratings is.
        filled = self._filled - bool(self.total_rows)
        kinds: tuple[Reading, ...] = ("date", "number", "clock")
        found = (kind for kind in kinds if 2 * self._counts[kind] > filled)
        return next(found, "number" if self.is_empty else "text")

    def add(self, cells: Floats | Sequence[str]) -> None:
        here = self._make_room(len(cells))
        if isinstance(cells, np.ndarray):
            self._counts["number"] += len(cells) - int(np.count_nonzero(np.isnan(cells)))
            self.evidence["number"].add_unmarked(cells)
            self._room[here] = cells
        elif len(self.levels) > MAX_LEVELS:
            last = cells[-LAST_ROWS:]
            self._note_totals(last, last, np.arange(len(cells) - len(last), len(cells)))
            for text in cells[::_SAMPLED]:
                self._counts[self._cell(text).kind] += _SAMPLED
            self._room[here] = self.levels[_OTHER]
        else:
            self._add_texts(cells, self._room[here], self._marks[here])
        self._length = here.stop

    def _make_room(self, more: int) -> slice:
        end = self._length + more
        if end > len(self._room):
            values, marked = self.values, self.marked
            self._room, self._marks = np.empty(2 * end), np.zeros(2 * end, bool)
            self._room[: self._length], self._marks[: self._length] = values, marked
        return slice(self._length, end)

    def _add_texts(self, cells: Sequence[str], values: Floats, marks: NDArray[np.bool_]) -> None:
        """Of each group of like cells, the first is read by itself and stands for the rest."""
        packed = self._packed(cells)
        groups = list(groups_of(packed)) if packed else []
        weights = np.ones(len(cells))
        for group in groups:
            weights[group.rows] = 0
            weights[group.rows[0]] = len(group.rows)
        rows = np.flatnonzero(weights)
        coded = Coded.of(packed.take(rows) if packed and groups else cells)
        texts = list(coded.distinct)
        read = list(map(self._cell, texts))
        times = np.bincount(coded.codes, weights[rows], len(texts)).astype(int).tolist()
        values[rows] = np.array(list(map(self._tally, texts, read, times)))[coded.codes]
        if any(marked := [bool(cell.unit or cell.short_year) for cell in read]):
            marks[rows] = np.array(marked)[coded.codes]
        for group in groups:
            cell = read[coded.codes[np.searchsorted(rows, group.rows[0])]]
            values[group.rows] = self._group_values(group, cell)
            if marks[group.rows[0]]:
                marks[group.rows] = True
        words = [text for text, cell in zip(texts, read, strict=True) if cell.kind == "word"]
        self._note_totals(coded, words, rows)

    def _packed(self, cells: Sequence[str]) -> Packed | None:
        if self.kind == "text" or len(cells) < PACKED_ROWS:
            return None
        if isinstance(cells, Coded) and isinstance(cells.distinct, Packed):
            return cells.distinct.take(cells.codes)
        return cells if isinstance(cells, Packed) else Packed.of(cells)

    def _group_values(self, group: Group, first: Cell) -> Floats | float:
        if first.kind == "number" and first.values[0] == first.values[1]:
            self.evidence["number"].add_unmarked(group.readings[0])
        return group.readings[self._way] if first.kind == self.kind else NAN

    def _note_totals(self, cells: Sequence[str], words: Sequence[str], rows: Indices) -> None:
        self.total_rows += (self._length + rows[total_rows(cells, words)]).tolist()

    def _cell(self, text: str) -> Cell:
        cell = read_cell(text)
        if self._format_1 and cell.kind == "date" and is_later_form(text):
            return Cell("word")
        if cell.kind != "word":
            return cell
        if self._missing and tidy(text) == self._missing:
            return Cell("gap")
        return read_clock(text) or cell

    def _tally(self, text: str, cell: Cell, times: int) -> float:
        """Counts a cell that stands for so many, and gives its value."""
        self._counts[cell.kind] += times
        if cell.kind in self.evidence:
            self.evidence[cell.kind].add(text, *cell.values)
        elif cell.kind == "word" and not self._length:
            self.words += [tidy(text)] * min(times, SAMPLE_ROWS - len(self.words))
        if self.kind == "text":
            return self._level(tidy(text), cell)
        if cell.kind != self.kind:
            return NAN
        if cell.unit:
            self.units.setdefault(cell.unit, text.strip())
        value = cell.values[self._way]
        if cell.kind == "number" and cell.values[1 - self._way] != value and not math.isnan(value):
            self.grouped |= DECIMALS[1 - self._way] in text
        return value

    def _level(self, level: str, cell: Cell) -> float:
        # Among words, "none" is an answer like any other.
        if level == self._missing or (cell.kind == "gap" and level.lower() != "none"):
            return NAN
        if len(self.levels) >= MAX_LEVELS and level not in self.levels:
            level = _OTHER
        return self.levels.setdefault(level, len(self.levels))
