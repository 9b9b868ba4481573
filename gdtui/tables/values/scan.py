"""A pass over a grid, in which each column that is wanted meets its reader."""

from array import array
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gdtui.tables.structure.rows import Batch, Grid, Shortcut
from gdtui.tables.table import ReadOptions
from gdtui.tables.values.cells import DECIMALS
from gdtui.tables.values.columns import LAST_ROWS, ColumnReader, Evidence, Reading
from gdtui.tables.values.conventions import Settlement, settle_date_order, settle_decimal


class Plan(NamedTuple):
    """How to read each column."""

    kinds: tuple[Reading, ...]
    decimal: Settlement
    date_order: Settlement

    @property
    def readings(self) -> list[tuple[Reading, int]]:
        ways = {"number": self.decimal.way, "date": self.date_order.way}
        return [(kind, ways.get(kind, 0)) for kind in self.kinds]


class Scan(NamedTuple):
    """The readers after a pass. That of an unread column has seen only its first and last rows."""

    readers: Sequence[ColumnReader]
    lines: Sequence[int]
    plan: Plan
    unread: frozenset[int] = frozenset()


def survey(batches: Iterable[Batch], grid: Grid, options: ReadOptions) -> Scan:
    """A first look at some rows, which shows how to read them."""
    readers = [ColumnReader(options) for _ in grid.sample.columns]
    lines = _feed(readers, batches, frozenset())
    return Scan(readers, lines, _plan(readers, grid, options))


def scan(grid: Grid, options: ReadOptions, before: Scan, unread: frozenset[int]) -> Scan:
    """Reads as an earlier look suggests, and again if the whole file shows otherwise."""
    plan, evidence = before.plan, [reader.evidence for reader in before.readers]
    # A column that has shown units or groups of thousands would only hold up the faster reader.
    dressed = {i for i, reader in enumerate(before.readers) if reader.units or reader.grouped}
    # One reading can show a mark that hid behind the other, so a third may be needed.
    tries = 3
    while True:
        found = _pass(grid, options, plan, evidence, unread, dressed)
        changed = found.plan.readings != plan.readings
        tries -= changed
        needed = _needed(found, plan)
        if not needed and not (changed and tries > 0):
            return found
        plan, unread = found.plan, unread - needed
        del found  # so that two copies of a large table are never held


def _needed(found: Scan, planned: Plan) -> frozenset[int]:
    """The unread columns that turn out to bear on the rest, or to be other than they seemed."""
    readers, plan = found.readers, found.plan
    if any(reader.total_rows for reader in readers):
        return found.unread  # any of them may bear out a total, or label another
    unsettled = {*plan.decimal.doubts, *plan.decimal.notes, *plan.date_order.doubts}
    kinds = {plan.kinds[place] for place in unsettled - found.unread}
    return frozenset(
        place
        for place in found.unread
        if plan.kinds[place] in kinds
        or plan.kinds[place] != planned.kinds[place]
        or not readers[place].is_uniform
    )


def _pass(
    grid: Grid,
    options: ReadOptions,
    plan: Plan,
    evidence: Sequence[dict[str, Evidence]],
    unread: frozenset[int],
    dressed: set[int],
) -> Scan:
    readers = []
    for place, (kind, way) in enumerate(plan.readings):
        reader = ColumnReader(options, kind, way, 0 if place in unread else grid.length)
        reader.evidence = evidence[place]
        if place in unread:
            reader.add(grid.sample.columns[place])
        readers.append(reader)
    numeric = [kind == "number" and i not in dressed for i, kind in enumerate(plan.kinds)]
    shortcut = Shortcut(numeric, DECIMALS[plan.decimal.way], plan.decimal.firm, unread)

    def batches() -> Iterator[Batch]:
        for batch in grid.batches(shortcut):
            yield batch
            if not shortcut.settled:
                decimal = _plan(readers, grid, options).decimal
                shortcut.settled = decimal.firm and decimal.way == plan.decimal.way

    lines = _feed(readers, batches(), unread)
    return Scan(readers, lines, _plan(readers, grid, options), unread)


def _feed(
    readers: Sequence[ColumnReader], batches: Iterable[Batch], unread: frozenset[int]
) -> Sequence[int]:
    """Hands out the cells, and returns the rows' lines."""
    pieces: list[Sequence[int]] = []
    last: deque[Batch] = deque(maxlen=2)  # the very last may be a row or two
    for batch in batches:
        if lines := batch.lines:
            unbroken = lines[-1] - lines[0] == len(lines) - 1
            pieces.append(range(lines[0], lines[-1] + 1) if unbroken else array("i", lines))
            last.append(batch)
            for place, (reader, cells) in enumerate(zip(readers, batch.columns, strict=True)):
                if place not in unread:
                    reader.add(cells)
    if last and len(last[-1].lines) >= LAST_ROWS:
        last = deque([last[-1]])
    for batch in last:
        for place in unread:
            readers[place].add(batch.columns[place][-LAST_ROWS:])
    return _joined(pieces)


def _joined(pieces: Sequence[Sequence[int]]) -> Sequence[int]:
    """The lines are a range where they have no gaps."""
    span = range(pieces[0][0], pieces[-1][-1] + 1) if pieces else range(0)
    if len(span) == sum(map(len, pieces)):
        return span
    joined = array("i")
    for piece in pieces:
        if isinstance(piece, range):
            joined.frombytes(np.arange(piece.start, piece.stop, dtype=np.intc).tobytes())
        else:
            joined.extend(piece)
    return joined


def _plan(readers: Sequence[ColumnReader], grid: Grid, options: ReadOptions) -> Plan:
    kinds = tuple(reader.likely_kind() for reader in readers)

    def evidence(kind: Reading) -> dict[int, Evidence]:
        return {i: reader.evidence[kind] for i, reader in enumerate(readers) if kinds[i] == kind}

    return Plan(
        kinds,
        settle_decimal(evidence("number"), options.decimal, grid.separator),
        settle_date_order(evidence("date"), options.date_order),
    )
