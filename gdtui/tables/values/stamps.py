"""A logger's date and its time of day, which stand in two columns but are one moment."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gdtui.tables.table import Column, LazyColumn
from gdtui.tables.values.notations import noted
from gdtui.text.progress import Progress


def with_times_of_day(columns: Sequence[Column]) -> tuple[Column, ...]:
    """Adds to a column of dates the times beside it, where those put a day's rows in order."""
    joined = list(columns)
    for place, date in enumerate(columns):
        beside = (*columns[place + 1 : place + 2], *columns[max(place - 1, 0) : place])
        if clock := next((each for each in beside if _belong_together(date, each)), None):
            joined[place] = _stamps(date, clock)
    return tuple(joined)


def _belong_together(date: Column, clock: Column) -> bool:
    if date.kind != "date" or not clock.clock or clock.head.doubt:
        return False
    days, moments = date.sample, _joined(date.head, clock.head).sample
    steps = np.diff(moments[~np.isnan(moments)])
    days = days[~np.isnan(days)]
    # Summer time may set the clock back once or twice.
    in_order = min((steps < 0).sum(), (steps > 0).sum()) <= len(steps) // 100
    return bool(in_order and len(set(days.tolist())) < len(days) and not (days % 1).any())


def _stamps(date: Column, clock: Column) -> Column:
    if date.head is date and clock.head is clock:
        # Within one day the times will do, and they count in hours.
        return _joined(date, clock) if np.nanmin(date.values) < np.nanmax(date.values) else date

    def read(progress: Progress) -> Column:
        date.fetch(progress)
        clock.fetch(progress)
        return _stamps(date, clock)

    return LazyColumn.like(_joined(date.head, clock.head), date.length, read)


def _joined(date: Column, clock: Column) -> Column:
    """Gives as many rows as both columns have at hand."""
    rows = min(len(date.values), len(clock.values))
    hours = clock.values[:rows]
    # A day may end at 24:00, but other times past it were counted on through midnight.
    ends_a_day = (hours % 24 == 0) & (hours > 0) & (np.diff(date.values[:rows], prepend=0) == 0)
    values = date.values[:rows] + np.where(ends_a_day, 24, hours % 24) / 24
    column = replace(date, values=values, doubt=date.doubt or clock.doubt)
    return noted(column, f"Added the times in {clock.name} to the dates in {date.name}.")
