"""Dates that only a whole column can show: 20260130, 202412, 46052 and years of two digits."""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gdtui.core.data import Floats
from gdtui.tables.table import Column
from gdtui.tables.values.cells import FIRST_SHORT_YEAR, MICROSECONDS_A_DAY, date_text
from gdtui.tables.values.notations import doubted, noted, written

SERIAL_OF_1970, SERIALS = 25_569, (18_264, 73_050)  # a spreadsheet's days, 1950 to 2099
_DATE_NAME = re.compile(
    r"date|day|datum|fecha|jour|ymd|yymm|\b(?:tag|dt|data)\b|дата|日|날짜|일자", re.I
)
_MONTH_NAME = re.compile(r"month|monat|mois|period|\b(?:mes|ym)\b|месяц|月|월", re.I)
_PART_OF_A_YEAR = re.compile(r"week|woche|semaine|semana|quart|\b(?:kw|wk|qtr)\b|週|四半期", re.I)
# Ordinary amounts look like serial dates, so for those the name must say "date" and no more.
_ONLY_DATE = re.compile("date|datum|fecha|дата|日付|年月日|日期|날짜", re.I)
_YEARS, _MONTHS = (1800, 2199), (1, 12)
_LAST_SHORT_YEAR = 2049
_SAMPLED = 20


def with_date_digits(column: Column) -> Column:
    """A column of numbers as the dates that they spell, if they do."""
    if _PART_OF_A_YEAR.search(column.name) and _years_crossed(column.values):
        return doubted(
            column,
            f"{column.name} joins a year and a part of it, as in {np.nanmin(column.values):.0f}, "
            "so it jumps at each new year. Write it as dates, such as 2026-01-30.",
        )
    if (_DATE_NAME.search(column.name) or _MONTH_NAME.search(column.name)) and (
        cell := _dotted_month(column.values)
    ):
        return doubted(
            column,
            f"{column.name} has cells such as {cell}, which could be months or numbers. "
            "Write months as 2026-01.",
        )
    found = _as_compact(column) or _as_months(column)
    if not found and _ONLY_DATE.fullmatch(column.name):
        found = _as_serial(column) or _as_short_compact(column)
    return found or column


def with_format_1_digits(column: Column) -> Column:
    """The same for a lab of format 1, which knew only 20260130 and serial dates."""
    if _DATE_NAME.search(column.name) and (days := compact_days(column.values)) is not None:
        return _dated(column, days, "compact")
    return (_as_serial(column) if _ONLY_DATE.fullmatch(column.name) else None) or column


def _dated(column: Column, days: Floats, digits: str) -> Column:
    return written(replace(column, values=days, kind="date"), digits=digits)


def _as_compact(column: Column) -> Column | None:
    # With twelve digits or more, chance would hardly make every number a valid time.
    for digits in (8, 10, 12, 14) if _DATE_NAME.search(column.name) else (12, 14):
        if (days := compact_days(column.values, digits)) is not None:
            return _dated(column, days, "compact")
    return None


def _as_months(column: Column) -> Column | None:
    values, name = column.values, column.name
    if (days := compact_days(values, 6)) is None:
        return None
    # Few other numbers skip from 12 to 01 just where their first four digits step.
    skips = _years_crossed(values) and len(np.unique(values[~np.isnan(values)])) > 2
    if not (skips or _DATE_NAME.search(name) or _MONTH_NAME.search(name)):
        return None
    note = f"Read {name} as years and months, each at its first day."
    return _dated(noted(column, note), days, "compact")


def _as_serial(column: Column) -> Column | None:
    if not _within(column.values, *SERIALS):
        return None
    note = f"Read the numbers in {column.name} as a spreadsheet's serial dates."
    return _dated(noted(column, note), column.values - SERIAL_OF_1970, "serial")


def _as_short_compact(column: Column) -> Column | None:
    """Six digits are YYMMDD for certain only where the first two are too large for a day."""
    values = column.values
    if not _within(values, 101, 99_12_31) or (last := np.nanmax(values)) < 10_00_00:
        return None
    if last >= 32_00_00 and (days := short_compact_days(values)) is not None:
        return in_one_century(_dated(column, days, "short"), ~np.isnan(days))
    return doubted(
        column,
        f"{column.name} has cells such as {last:.0f}, which could be several dates. "
        "Write them as 2026-01-30.",
    )


def short_compact_days(values: Floats) -> Floats | None:
    """Days since 1970, where every number is valid as YYMMDD."""
    centuries = np.where(values < FIRST_SHORT_YEAR * 10**4, 20, 19)
    return compact_days(values + centuries * 10**6) if _within(values, 101, 99_12_31) else None


def compact_days(values: Floats, digits: int = 8) -> Floats | None:
    """Days since 1970, where every number is valid as the first `digits` of YYYYMMDDhhmmss."""
    scale = 10 ** (digits - 4)
    if not _within(values, _YEARS[0] * scale, (_YEARS[1] + 1) * scale):
        return None
    filled = ~np.isnan(values)
    if (values[filled] % 1).any():
        return None
    whole = values[filled].astype(np.int64) * 10 ** (14 - digits)
    month, day, hour, minute, second = (whole // 10**place % 100 for place in (8, 6, 4, 2, 0))
    months = ((whole // 10**10 - 1970) * 12 + month - 1).astype("datetime64[M]")
    dates = months.astype("datetime64[D]") + (day - 1 if digits > 6 else 0)
    valid = (month >= 1) & (month <= 12) & (dates.astype("datetime64[M]") == months)
    if not (valid & (hour < 24) & (minute < 60) & (second < 60)).all():
        return None
    days = values.copy()
    days[filled] = (dates.astype(np.int64) * 86_400 + hour * 3600 + minute * 60 + second) / 86_400
    return days


def in_one_century(column: Column, short: NDArray[np.bool_]) -> Column:
    """Gives the years of two digits, in the `short` rows, the centuries that keep them together."""
    short = short & ~np.isnan(column.values) if short.any() else short
    if not short.any():
        return column
    years = years_of(column.values[short])
    distinct = np.unique(years)
    # On a dial of a hundred years, the dates start after the widest gap.
    gaps = np.diff(distinct, prepend=distinct[-1] - 100)
    start = int(distinct[gaps.argmax()])
    if gaps.max() < 5:
        return doubted(
            column,
            f"The years in {column.name} fill a century, so {start % 100:02} could be in "
            "either of two. Write them with four digits.",
        )
    meant = start + (years - start) % 100
    if meant.max() > _LAST_SHORT_YEAR:
        meant -= 100
    if (meant == years).all():
        return column
    values = column.values.copy()
    values[short] = moved(values[short], meant - years)
    first, last = (date_text(end)[:4] for end in (values[short].min(), values[short].max()))
    note = f"Read the two-digit years in {column.name} as {first} to {last}."
    return noted(replace(column, values=values), note)


def unless_days_of_a_month(column: Column, cell: str) -> Column:
    """Mar-25 is a month if the rows step through months, or if some year is too large for a day."""
    days = np.unique(column.values[~np.isnan(column.values)])
    could_be_days = ((years_of(days) - 1) % 100 < 31).all()
    if not could_be_days or (len(days) > 2 and np.diff(days).max() < 300):
        return column
    return doubted(column, f"{cell} in {column.name} could be a month or a day. Add the full year.")


def years_of(days: Floats) -> NDArray[np.int64]:
    return np.floor(days).astype("datetime64[D]").astype("datetime64[Y]").astype(np.int64) + 1970


def moved(days: Floats, years: NDArray[np.int64]) -> Floats:
    """The same dates and times, so many years later."""
    months = np.floor(days).astype("datetime64[D]").astype("datetime64[M]")
    shift = (months + 12 * years).astype("datetime64[D]") - months.astype("datetime64[D]")
    microseconds = np.rint(days * MICROSECONDS_A_DAY) + shift.astype(np.int64) * MICROSECONDS_A_DAY
    return np.asarray(microseconds / MICROSECONDS_A_DAY)


def _dotted_month(values: Floats) -> str | None:
    """The least cell, if all spell a month and a year about a point, as 01.1990 or 1990.01 do."""
    for wholes, parts, digits in ((_MONTHS, _YEARS, 4), (_YEARS, _MONTHS, 2)):
        if _within(values, wholes[0], wholes[1] + 1):
            filled = values[~np.isnan(values)]
            after = (filled % 1 * 10**digits).round(6)
            if len(filled) > 2 and _within(after, *parts) and not (after % 1).any():
                return f"{filled.min():07.{digits}f}"
    return None


def _years_crossed(values: Floats) -> bool:
    """Whether the numbers are a year and a count of one or two digits, over several years."""
    for scale, most in ((10, 4), (100, 53)):
        if _within(values, _YEARS[0] * scale, _YEARS[1] * scale):
            years, counts = np.divmod(values[~np.isnan(values)], scale)
            return bool(np.ptp(years) and counts.max() <= most and not (counts % 1).any())
    return False


def _within(values: Floats, low: float, high: float) -> bool:
    # The first rows spare nearly every large column a pass over the whole.
    if any(((part < low) | (part > high)).any() for part in (values[:_SAMPLED], values)):
        return False
    return not np.isnan(values).all()
