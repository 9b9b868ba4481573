"""A table in an xlsx, xls or ods workbook."""

import zlib
from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import BinaryIO
from zipfile import BadZipFile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
)

from gdtui.tables.formats.ods import collapsed_columns, merged_cells
from gdtui.tables.formats.stored import duration_text
from gdtui.tables.formats.xlsx import hidden_columns, repacked, without_strays
from gdtui.tables.structure.grids import grid_of_rows
from gdtui.tables.structure.layout import check_width
from gdtui.tables.structure.rows import Grid
from gdtui.tables.structure.splitting import Row
from gdtui.tables.table import ReadOptions
from gdtui.tables.values.cells import Stored, is_value
from gdtui.text.errors import InputError
from gdtui.text.numbers import exact
from gdtui.text.progress import Progress
from gdtui.text.words import count, listed, plain

_DAMAGE = (CalamineError, EOFError, NotImplementedError, OverflowError, UnicodeError, zlib.error)


def workbook_grid(
    file: BinaryIO, name: str, options: ReadOptions, wanted: Sequence[str], progress: Progress
) -> Grid | None:
    try:
        file, strays = without_strays(file)
        with _opened(file) as book:
            found = _best_sheet(file, book, options, wanted, progress)
            names = book.sheet_names
    except PasswordError:
        raise InputError(f"{name} is locked with a password. Save a copy without one.") from None
    except _DAMAGE as error:
        raise InputError(
            f"{name} is damaged, cut short, too large or not a workbook ({error}). "
            "Save it again as xlsx or CSV."
        ) from None
    if not found:
        return None
    sheet, grid = found
    notes = []
    if options.sheet is None and len(names) > 1:
        others = listed(other for other in names if other != sheet)
        notes.append(plain(f"Read the sheet {sheet}. For another ({others}), give --sheet."))
    if far := strays.get(sheet):
        notes.append(f"Passed over {count(len(far), 'cell')} far from the table: {listed(far)}.")
    runs = hidden_columns(file, sheet) or collapsed_columns(file, sheet)
    places = range(len(grid.sample.columns))
    hidden = frozenset(i for i in places if any(grid.margin + i in run for run in runs))
    return replace(grid, hidden=hidden, notes=lambda: [*notes, *grid.notes()])


def _opened(file: BinaryIO) -> CalamineWorkbook:
    file.seek(0)
    try:
        return CalamineWorkbook.from_filelike(file)
    except CalamineError as error:
        # The reader refuses a zip whose two records of a part's time differ. Excel does not.
        try:
            return CalamineWorkbook.from_filelike(repacked(file, {}))
        except (BadZipFile, RuntimeError, ValueError):
            raise error from None


def _best_sheet(
    file: BinaryIO,
    book: CalamineWorkbook,
    options: ReadOptions,
    wanted: Sequence[str],
    progress: Progress,
) -> tuple[str, Grid] | None:
    """The sheet asked for, else the one that is most like a table; the first among equals."""
    names = book.sheet_names
    hidden = {sheet.name for sheet in book.sheets_metadata if "Hidden" in str(sheet.visible)}
    candidates = [_named(options.sheet, names)] if options.sheet is not None else names
    grids: dict[str, Grid] = {}
    faults: list[InputError] = []
    for sheet in sorted(candidates, key=hidden.__contains__):
        progress("Reading", 0)
        try:
            grid = _sheet_grid(file, book, sheet, options, wanted, progress)
        except InputError as fault:
            faults.append(fault)
            continue
        if grid:
            grids[sheet] = grid
            if all(_likeness(grid, wanted)):
                break
    if faults and not grids:
        raise faults[0]
    return max(grids.items(), key=lambda found: _likeness(found[1], wanted), default=None)


def _sheet_grid(
    file: BinaryIO,
    book: CalamineWorkbook,
    name: str,
    options: ReadOptions,
    wanted: Sequence[str],
    progress: Progress,
) -> Grid | None:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        sheet, merged = (
            book.get_sheet_by_name(name, load_merged_cells=False),
            merged_cells(file, name),
        )
    if sheet.start is None:
        return None
    check_width(sheet.width)
    margin = sheet.start[1]
    filled = _filled_rows(sheet, progress)
    lines = list(filled)
    # A value merged over several rows belongs to each of them.
    for (top, left), (bottom, _) in merged:
        if top + 1 in filled and 0 <= (place := left - margin) < sheet.width:
            for line in lines[bisect(lines, top + 1) : bisect(lines, bottom + 1)]:
                filled[line][place] = filled[top + 1][place]
    rows = []
    for line, cells in filled.items():
        if line > 1 and line - 1 not in filled:
            rows.append(Row(line - 1, []))  # One empty row stands for any number of them.
        rows.append(Row(line, cells))
    return grid_of_rows(rows, None, options.header, wanted, progress, margin)


def _likeness(grid: Grid, wanted: Sequence[str]) -> tuple[bool, ...]:
    names = {name.casefold() for name in grid.header or ()}
    values = sorted(sum(is_value(str(c)) for c in cells) for cells in grid.sample.columns)
    second = values[-2] if len(values) > 1 else 0
    asked = all(name.casefold() in names or name.isdecimal() for name in wanted)
    return asked, second > 1, second > 2, values[-1] > 2


def _named(asked: str, names: list[str]) -> str:
    positions = {str(position): name for position, name in enumerate(names, 1)}
    spellings = positions | {name.casefold(): name for name in names}
    if found := asked if asked in names else spellings.get(asked.casefold()):
        return found
    raise InputError(
        f"There is no sheet {asked}. The sheets are: {listed(names)}.",
        "sheet",
        {name: plain(name) for name in names},
        fix="Give --sheet one of them.",
    )


def _filled_rows(sheet: CalamineSheet, progress: Progress) -> dict[int, list[str]]:
    """The rows that hold anything, by their line."""
    rows = {}
    for index, cells in enumerate(sheet.iter_rows()):
        if index % 20_000 == 0:
            progress("Reading", index / (sheet.total_height + 1))
        if cells.count("") < len(cells):
            rows[index + 1] = [_text(cell) for cell in cells]
    return rows


def _text(cell: object) -> str:
    if isinstance(cell, timedelta):
        return duration_text(cell)
    return Stored(exact(cell)) if isinstance(cell, float) else str(cell)
