"""What a column's cells mean once all of them are known."""

from dataclasses import replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from gdtui.core.data import Floats
from gdtui.tables.table import Column, ReadOptions
from gdtui.tables.values.cells import CURRENCIES, DATE_ORDERS, DECIMALS, same_unit
from gdtui.tables.values.clock import read_clock, unwound
from gdtui.tables.values.codes import without_codes
from gdtui.tables.values.columns import MAX_LEVELS, ColumnReader
from gdtui.tables.values.dates import (
    in_one_century,
    unless_days_of_a_month,
    with_date_digits,
    with_format_1_digits,
)
from gdtui.tables.values.notations import Notation, doubted, noted, written
from gdtui.tables.values.scan import Scan
from gdtui.text.numbers import exact

_FEWEST_FOR_A_DOUBT = 4
_T = TypeVar("_T", np.float64, np.bool_)


def as_read(blank: Column, reader: ColumnReader) -> Column:
    """The column with each cell read by itself."""
    column = replace(blank, values=reader.values)
    if reader.is_empty:
        return replace(column, kind="text")
    if reader.kind == "clock":
        return replace(column, clock=True)
    return replace(column, kind=reader.kind, levels=tuple(reader.levels))


def interpreted(
    blank: Column, found: Scan, place: int, options: ReadOptions, totals: list[int]
) -> Column:
    """The column without the totals' rows, and with its cells read in the light of each other."""
    reader, plan = found.readers[place], found.plan
    column = as_read(blank, reader)
    column = replace(column, values=_without(column.values, totals))
    marked = _without(reader.marked, totals)
    if options.format_1 and (column.kind == "text" or column.clock):
        return column
    if column.kind == "text":
        return _as_category(column)
    if column.clock:
        return _as_times(column, reader.units)
    settlement = plan.date_order if column.kind == "date" else plan.decimal
    column = replace(column, doubt=settlement.doubts.get(place))
    if column.kind == "date":
        order = DATE_ORDERS[settlement.way] if settlement.firm else ""
        column = written(column, order=order)
        column = column if options.format_1 else in_one_century(column, marked)
        if reader.units:
            column = unless_days_of_a_month(column, reader.units["month"])
        return without_codes(column, options.missing)
    if place in settlement.notes:
        column = noted(column, settlement.notes[place])
    notation = Notation(decimal=DECIMALS[settlement.way], grouped=reader.grouped)
    column = without_codes(replace(column, notation=str(notation)), options.missing)
    if reader.units:
        with_unit = _with_unit(column, reader.units, marked)
        return replace(with_unit, doubt=column.doubt) if options.format_1 else with_unit
    return with_format_1_digits(column) if options.format_1 else with_date_digits(column)


def _without(values: NDArray[_T], rows: list[int]) -> NDArray[_T]:
    length = len(values) - len(rows)
    # The last rows go without a copy.
    return np.delete(values, rows) if rows and rows[0] != length else values[:length]


def _as_category(column: Column) -> Column:
    first = column.values[:MAX_LEVELS]
    filled = first[~np.isnan(first)].tolist()
    if len(filled) < _FEWEST_FOR_A_DOUBT or len(set(filled)) <= 0.8 * len(filled):
        return column
    return doubted(
        column,
        f"{column.name} holds text that differs in nearly every row, such as "
        f"{column.levels[0]:.40}, so it is neither a number nor a category. "
        "Write it as plain numbers, or choose another column.",
    )


def _as_times(column: Column, forms: dict[str, str]) -> Column:
    first, *others = forms.values()
    if others:  # beside 1:02:10, 59:30 may be minutes and seconds or hours and minutes
        return doubted(
            column, f"{column.name} mixes {first} and {others[0]}. Write all as h:mm:ss."
        )
    values, period = unwound(column.values)
    if cell := read_clock(first):
        column = noted(
            column, f"Read times in {column.name} as numbers: {first} is {cell.values[0]:g}."
        )
    if period:
        column = noted(
            written(column, period=period),
            f"The times in {column.name} pass {period}:00 and are counted on, "
            f"so 1:00 after it is {period + 1}.",
        )
    return replace(column, values=values)


def _with_unit(column: Column, units: dict[str, str], marked: NDArray[np.bool_]) -> Column:
    (unit, first), *_ = units.items()
    other = next((cell for each, cell in units.items() if not same_unit(each, unit)), None)
    # Accounts put the currency on the first row alone, and zero is the same in any unit.
    bare: Floats = column.values[~marked & np.isfinite(column.values) & (column.values != 0)]
    if not other and len(bare) and unit not in CURRENCIES:
        other = exact(float(bare[0]))
    if other:
        return doubted(
            column, f"{column.name} mixes units, as in {first} and {other}. Write all in one."
        )
    if unit == "%":
        note = f"Read percentages in {column.name}, such as {first}, as fractions of 1."
    else:
        note = f"Read cells in {column.name}, such as {first}, without their unit."
    return noted(written(column, unit=unit), note)
