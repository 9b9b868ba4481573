"""One column's cells to its values, with a tally of what the cells show about how to read them."""

import math
from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from gdtui.core.data import Floats
from gdtui.tables.cells import NAN, Cell, read_cell, tidy
from gdtui.tables.table import Kind
from gdtui.tables.totals import is_total_label


@dataclass
class Evidence:
    """The first cell valid only under each of two conventions, and the first that differs by them."""

    only: dict[int, str] = field(default_factory=dict)
    either: str | None = None

    def add(self, text: str, first: float, second: float) -> None:
        if math.isnan(first) or math.isnan(second):
            self.only.setdefault(int(math.isnan(first)), text.strip())
        elif self.either is None:
            self.either = text.strip()


class ColumnReader:
    """Reads as one kind under one convention. The tally says whether those were the right ones."""

    def __init__(self, kind: Kind = "number", convention: int = 0) -> None:
        self._kind = kind
        self._convention = convention
        self._values = array("d")  # grows in place, so a large column is never held twice
        self._counts: Counter[str] = Counter()
        self.levels: dict[str, int] = {}
        self.evidence = {"number": Evidence(), "date": Evidence()}
        self.units: dict[str, str] = {}  # each with the first cell that bears it
        self.total_rows: list[int] = []

    @property
    def values(self) -> Floats:
        return np.frombuffer(self._values)

    @property
    def is_empty(self) -> bool:
        return self._counts.total() == self._counts["gap"]

    def likely_kind(self) -> Kind:
        """What most of the filled cells are."""
        filled = self._counts.total() - self._counts["gap"] - self._counts["total"]
        if 2 * self._counts["date"] > filled:
            return "date"
        return "number" if 2 * self._counts["number"] > filled or self.is_empty else "text"

    def add(self, cells: Floats | Sequence[str]) -> None:
        if isinstance(cells, np.ndarray):
            self._counts["number"] += len(cells) - np.count_nonzero(np.isnan(cells))
            self._values.frombytes(np.ascontiguousarray(cells).data.cast("B"))
            return
        values, totals = {}, set()
        for text, times in Counter(cells).items():
            cell = read_cell(text)
            if cell.kind == "word" and is_total_label(text):
                totals.add(text)
            self._counts["total" if text in totals else cell.kind] += times
            values[text] = self._value(text, cell)
        if totals:
            start = len(self._values)
            self.total_rows += [row for row, text in enumerate(cells, start) if text in totals]
        self._values.extend(map(values.__getitem__, cells))

    def _value(self, text: str, cell: Cell) -> float:
        first, second = cell.values
        if first != second and cell.kind in self.evidence:
            self.evidence[cell.kind].add(text, first, second)
        if cell.unit:
            self.units.setdefault(cell.unit, text.strip())
        if self._kind != "text":
            return cell.values[self._convention] if cell.kind == self._kind else NAN
        level = tidy(text)
        # Among words, "none" is an answer like any other.
        if cell.kind == "gap" and level.lower() != "none":
            return NAN
        return self.levels.setdefault(level, len(self.levels))
