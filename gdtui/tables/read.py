"""The way in: a file, a pipe or pasted bytes to a table."""

import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from gdtui.records import frozen_value
from gdtui.tables.formats.packing import unpacked
from gdtui.tables.formats.source import Format, format_of, opened, read_stream
from gdtui.tables.formats.text import text_grid
from gdtui.tables.structure.rows import Grid
from gdtui.tables.structure.totals import is_total_label
from gdtui.tables.table import ReadOptions, Table
from gdtui.tables.values.assemble import Reopen, assemble
from gdtui.tables.values.cells import DECIMALS, Stored
from gdtui.tables.values.scan import survey
from gdtui.text.errors import InputError
from gdtui.text.progress import Progress, quiet
from gdtui.text.words import plain

__all__ = ["Cells", "read_cells", "read_stream", "read_table"]

_AS_FOUND = ReadOptions()


@frozen_value
class Cells:
    """A table whose cells are still as they were printed. Every row has one cell a column."""

    header: list[str] | None
    rows: list[list[str]]
    decimal: str


def read_table(
    source: Path | bytes,
    options: ReadOptions = _AS_FOUND,
    *,
    name: str = "",
    wanted: Sequence[str] = (),
    progress: Progress = quiet,
) -> Table:
    """Messages call the source `name`, and `wanted` are the columns asked for.

    The other columns of a large table may be read only when something asks about their cells.
    """
    name = _name(source, name)
    reopen = _reopener(source, options, name, wanted)
    with _grid(source, options, name, wanted, progress) as (grid, kind):
        # A workbook is parsed whole as it is opened, so leaving columns would spare nothing.
        table = assemble(grid, options, wanted, reopen if kind != "workbook" else None)
    if not table.lines or not table.columns:
        raise _no_rows(name)
    return table


def read_cells(source: Path | bytes, options: ReadOptions = _AS_FOUND, *, name: str = "") -> Cells:
    name = _name(source, name)
    with _grid(source, options, name, (), quiet) as (grid, _):
        batches = list(grid.batches(None))
    settlement = survey(batches, grid, options).plan.decimal
    if settlement.doubts:
        raise next(iter(settlement.doubts.values()))
    decimal = DECIMALS[settlement.way]
    rows = [
        [cell.replace(".", decimal) if isinstance(cell, Stored) else cell.strip() for cell in row]
        for batch in batches
        for row in zip(*batch.columns, strict=True)
    ]
    while len(rows) > 1 and any(map(is_total_label, set(rows[-1]) - set(rows[0]))):
        rows.pop()
    if not rows:
        raise _no_rows(name)
    header = grid.header or [""] * len(rows[0])
    places = [i for i, title in enumerate(header) if title or any(row[i] for row in rows)]
    return Cells(
        [header[i] for i in places] if grid.header else None,
        [[row[i] for i in places] for row in rows],
        decimal,
    )


def _reopener(
    source: Path | bytes, options: ReadOptions, name: str, wanted: Sequence[str]
) -> Reopen | None:
    """A way to the same table at a later time. A pipe has none."""
    origin = source if isinstance(source, bytes) else source.absolute()
    if not (stamp := _stamp(origin)):
        return None

    def check() -> None:
        if _stamp(origin) != stamp:
            raise InputError(f"{name} has since changed or gone. Open it again.")

    @contextmanager
    def reopen(progress: Progress) -> Iterator[Grid]:
        check()
        with _grid(origin, options, name, wanted, progress) as (grid, _):
            yield grid
        check()

    return reopen


def _stamp(source: Path | bytes) -> tuple[int, ...] | None:
    if isinstance(source, bytes):
        return (len(source),)
    try:
        status = source.stat()
    except (OSError, ValueError):
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    # Unlike the time of its last writing, that of its last change cannot be set back.
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@contextmanager
def _grid(
    source: Path | bytes, options: ReadOptions, name: str, wanted: Sequence[str], progress: Progress
) -> Iterator[tuple[Grid, Format]]:
    if options.header is not None and options.header < 0:
        raise InputError("--header takes the header's line, from 1, or 0 for a file with none.")
    with opened(source, name, progress) as packed:
        file = unpacked(packed, name, progress)
        kind = format_of(file, name)
        if kind != "workbook" and options.sheet is not None:
            raise InputError(
                f"{name} is not a workbook, so it has no sheets.", fix="Leave out --sheet."
            )
        if kind == "workbook":
            from gdtui.tables.formats.workbook import workbook_grid

            grid = workbook_grid(file, name, options, wanted, progress)
        elif kind == "parquet":
            from gdtui.tables.formats.parquet import parquet_grid

            grid = parquet_grid(file, name, progress)
        else:
            grid = text_grid(file, name, options, wanted, progress)
        if not grid:
            raise _no_rows(name)
        yield grid, kind


def _name(source: Path | bytes, name: str) -> str:
    return plain(name or ("The data" if isinstance(source, bytes) else str(source)))


def _no_rows(name: str) -> InputError:
    return InputError(
        f"{name} has no rows of numbers. A table needs one row a line, "
        "with commas, semicolons, tabs, bars or spaces between its cells."
    )
