"""A grid of cells to a table of named columns."""

from array import array
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial

import numpy as np

from gdtui.tables.structure.rows import Grid
from gdtui.tables.structure.totals import find_totals
from gdtui.tables.table import Column, LazyColumn, ReadOptions, Table
from gdtui.tables.values.cells import NAN, tidy
from gdtui.tables.values.meaning import as_read, interpreted
from gdtui.tables.values.scan import Scan, scan, survey
from gdtui.tables.values.stamps import with_times_of_day
from gdtui.text.errors import InputError
from gdtui.text.progress import Progress

LARGE_CELLS = 200_000  # a smaller table is read whole, which takes no time worth sparing

Reopen = Callable[[Progress], AbstractContextManager[Grid]]


def assemble(
    grid: Grid, options: ReadOptions, wanted: Sequence[str], reopen: Reopen | None
) -> Table:
    """With a way to open the grid again, the columns that a fit will not need are left unread."""
    first = survey([grid.sample], grid, options)
    large = grid.length * len(first.readers) >= LARGE_CELLS
    found = scan(
        grid, options, first, _spared(grid, first, wanted) if reopen and large else frozenset()
    )
    blanks, name_notes = _blank_columns(grid, first, found)
    totals, total_notes = _totals(blanks, found)
    columns = {
        place: interpreted(blank, found, place, options, totals) for place, blank in blanks.items()
    }
    if reopen and found.unread:
        later = _Later(reopen, options, found, blanks)
        for place in found.unread:
            sample = columns[place].values[: len(grid.sample.lines)]
            head = replace(columns[place], values=sample)
            columns[place] = LazyColumn.like(
                head, len(found.lines), partial(later.column, place, head)
            )
    notes = (*grid.notes(), *name_notes, *total_notes)
    read = tuple(columns.values())
    return Table(
        read if options.format_1 else with_times_of_day(read), notes, _without(found.lines, totals)
    )


def _spared(grid: Grid, first: Scan, wanted: Sequence[str]) -> frozenset[int]:
    """The columns that are neither asked for nor likely to be defaults. A miss costs only time."""
    asked = {tidy(name).casefold() for name in wanted}
    kinds = first.plan.kinds
    likely: tuple[str, ...] = ()
    if len(asked) < 2:
        likely = ("number",) if kinds.count("number") > 2 else ("number", "date", "clock")

    def is_asked(place: int, name: str) -> bool:
        position = grid.margin + place + 1
        return bool(asked & {name.casefold() or f"column {position}", str(position)})

    return frozenset(
        place
        for place, name in enumerate(grid.header or [""] * len(kinds))
        if not is_asked(place, name)
        and kinds[place] not in likely
        and first.readers[place].is_uniform
    )


def _blank_columns(grid: Grid, first: Scan, found: Scan) -> tuple[dict[int, Column], list[str]]:
    """The columns that have a name or a cell, by place, each with a name of its own."""
    header = grid.header or [""] * len(found.readers)
    columns: dict[int, Column] = {}
    notes: list[str] = []
    given_names, used = set(header), set()
    for place, given in enumerate(header):
        if not given and found.readers[place].is_empty:
            continue
        position = grid.margin + place + 1
        name = given or f"column {position}"
        while name in used or (name != given and name in given_names):
            name = f"{name} ({position})"
        if given and name != given and not notes:
            notes.append(f"Several columns are named {given}, so column {position} is {name}.")
        used.add(name)
        columns[place] = Column(
            name,
            np.empty(0),
            named=bool(given),
            position=position,
            hidden=place in grid.hidden,
            words=tuple(first.readers[place].words),
        )
    return columns, notes


def _totals(blanks: dict[int, Column], found: Scan) -> tuple[list[int], list[str]]:
    columns: list[Column] = []
    labels: dict[int, Column] = {}
    for place, blank in blanks.items():
        if place not in found.unread:
            column = as_read(blank, found.readers[place])
            # A row's own label stands to the left of any in a summary beside the table.
            labels = dict.fromkeys(found.readers[place].total_rows, column) | labels
            if not column.clock:  # times of day have no sum
                columns.append(column)
    return find_totals(columns, labels, found.lines)


def _without(lines: Sequence[int], rows: list[int]) -> Sequence[int]:
    if not rows or rows[0] == len(lines) - len(rows):
        return lines[: len(lines) - len(rows)] if rows else lines
    return array("i", np.delete(np.array(lines, np.intc), rows).tobytes())


class _Later:
    """Reads the unread columns when they are asked for. Their table has no totals.

    If the file is gone or has changed by then, every value is missing and the doubt says why.
    """

    def __init__(
        self, reopen: Reopen, options: ReadOptions, found: Scan, blanks: dict[int, Column]
    ) -> None:
        self._reopen = reopen
        self._options = options
        self._found = found
        self._blanks = blanks
        self._columns: dict[int, Column] = {}

    def column(self, place: int, head: Column, progress: Progress) -> Column:
        if place not in self._columns:
            try:
                self._read(place, progress)
            except InputError as error:
                problem = f"{head.name} was not read when the file was opened. {error.problem}"
                values = np.full(len(self._found.lines), NAN)
                return replace(head, values=values, doubt=InputError(problem))
        return self._columns[place]

    def _read(self, place: int, progress: Progress) -> None:
        """Takes the others of its kind too, so that asking for each in turn costs one pass."""
        before, kinds = self._found, self._found.plan.kinds
        places = {other for other in before.unread if kinds[other] == kinds[place]}
        with self._reopen(progress) as grid:
            uniform = {i for i, reader in enumerate(before.readers) if reader.is_uniform}
            found = scan(grid, self._options, before, frozenset(uniform - places))
        for other in places:
            self._columns[other] = interpreted(self._blanks[other], found, other, self._options, [])
