"""Changes to a table, kept as a list beside it: the user's file is never written to."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal

import numpy as np

from gdtui.core.data import Floats
from gdtui.lab.options.values import finite
from gdtui.records import frozen, frozen_value
from gdtui.tables.table import Column, LazyColumn, Table
from gdtui.tables.values.cells import date_text
from gdtui.tables.values.typed import read_typed
from gdtui.text.errors import InputError
from gdtui.text.numbers import exact
from gdtui.text.progress import Progress
from gdtui.text.words import plain

EditKind = Literal["set", "add", "delete", "leave-out", "take-back"]


@frozen_value
class Edit:
    """Rows keep their numbers, from 0: a deleted one is only hidden, and a new one goes last."""

    kind: EditKind
    row: int = 0
    column: int = 0
    text: str = ""


@frozen
class EditedTable:
    table: Table
    left_out: frozenset[int]
    deleted: frozenset[int]


def edited(table: Table, edits: Sequence[Edit]) -> EditedTable:
    rows, added = len(table), sum(edit.kind == "add" for edit in edits)
    columns = [_lengthened(column, rows, added) if added else column for column in table.columns]
    for place in {edit.column for edit in edits if edit.kind == "set"} & set(range(len(columns))):
        columns[place] = replace(table.columns[place], values=_padded(table.columns[place], added))
    left_out: set[int] = set()
    deleted: set[int] = set()
    for edit in edits:
        if edit.kind == "add":
            rows += 1
        elif not (0 <= edit.row < rows and 0 <= edit.column < len(columns)):
            raise InputError(f"The table has no row {edit.row + 1} in column {edit.column + 1}.")
        elif edit.kind == "set":
            columns[edit.column] = _with_cell(columns[edit.column], edit.row, edit.text)
        elif edit.kind == "take-back":
            left_out.discard(edit.row)
        else:
            (deleted if edit.kind == "delete" else left_out).add(edit.row)
    changed = replace(table, columns=tuple(columns))
    return EditedTable(changed, frozenset(left_out - deleted), frozenset(deleted))


def cell_text(column: Column, row: int) -> str:
    """Return the cell as it would be typed, with every digit."""
    value = float(column.values[row])
    if not math.isfinite(value):
        return ""
    if column.kind == "text":
        return column.levels[int(value)]
    return date_text(value) if column.kind == "date" else exact(value)


def _with_cell(column: Column, row: int, text: str) -> Column:
    text = plain(text).strip()
    if not text:
        value = math.nan
    elif column.kind == "text":
        if text not in column.levels:
            column = replace(column, levels=(*column.levels, text))
        value = column.levels.index(text)
    else:
        value = typed_value(column, text)
    column.values[row] = value
    return column


def typed_value(column: Column, text: str) -> float:
    """Read a cell as the screen shows it or, failing that, as the file writes it."""
    with suppress(InputError):
        if column.kind == "number":
            return finite(text)
        return read_typed(replace(column, notation=""), text)
    return read_typed(column, text)


def _lengthened(column: Column, rows: int, added: int) -> Column:
    """Add empty rows, but copy the values only if something reads them."""

    def read(progress: Progress) -> Column:
        column.fetch(progress)
        return replace(column, values=_padded(column, added))

    return LazyColumn.like(column, rows + added, read)


def _padded(column: Column, added: int) -> Floats:
    return np.append(column.values, np.full(added, math.nan))
