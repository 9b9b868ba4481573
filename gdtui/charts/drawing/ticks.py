"""Chooses round ticks for an axis, and their labels."""

import math
from typing import NamedTuple

from gdtui.charts.axes import STRETCH, Axis, round_above
from gdtui.charts.drawing.dates import date_ticks
from gdtui.text.numbers import number, round_below

_SILL = 0.3  # of a row, beneath an axis's floor


class Ticks(NamedTuple):
    labels: dict[float, str]
    name: str  # The axis's name ends with whatever all the labels leave out.


def ticks(axis: Axis, most: int) -> Ticks:
    low, high = axis.ticked or (axis.low, axis.high)
    if axis.labels:
        return Ticks(dict(axis.labels[:: math.ceil(len(axis.labels) / most)]), axis.name)
    if axis.log:
        return Ticks(_log_ticks(low, high, most), axis.name)
    if (origin := axis.date_origin) is not None:
        labels, shared = date_ticks(origin + low, origin + high, most)
        labels = {day - origin: text for day, text in labels.items() if low <= day - origin <= high}
        if labels:
            name = f"{axis.name} ({shared})" if shared else axis.name
            return Ticks(labels, name)
    values = _round_values(low, high, most)
    if abs(low) < 1e4 * (high - low) or not values:
        largest = max(map(abs, values), default=0)
        return Ticks({value: _label(value, largest) for value in values}, axis.name)
    # Labels such as timestamps differ only in their last digits, so the rest goes in the name.
    first = values[0]
    name = f"{axis.name} {'+' if first < 0 else '−'} {number(abs(first), 15)}"
    return Ticks({value: number(value - first, 2) for value in values}, name)


def on_whole_rows(axis: Axis, rows: int, most: int) -> Axis:
    """Grow an elastic axis until its ticks are evenly spaced, each in the middle of a row."""
    if axis.floor is not None:
        # A marker fills its row, and would seem to be beneath a floor that ran through the top.
        sill = (axis.floor / axis.high) ** (_SILL / (rows - _SILL))
        return axis._replace(low=axis.floor * sill or axis.low)
    span = axis.high - axis.low
    for count in range(most, 1, -1) if axis.elastic and axis.date_origin is None else ():
        labels, name = ticks(axis, count)
        values = list(labels)
        step = values[1] - values[0] if len(values) > 2 else 0
        apart = math.floor(step / span * rows)
        if apart < 2 or step / apart * rows > (1 + STRETCH) * span:
            continue
        row, slack = step / apart, 0.035 * span  # The slack comes out of the axis's margins.
        lowest = (1 - rows) * row / 2 if axis.low == -axis.high else axis.low + slack
        low = row * (math.floor(lowest / row - 0.499) + 0.5)
        if low <= axis.low + slack and low + row * rows >= axis.high - slack:
            return Axis(low, low + row * rows, name, labels=tuple(labels.items()))
    return axis


def _label(value: float, largest: float) -> str:
    """One axis has one notation, which its largest value decides."""
    if largest < 1e5 or not value:
        return number(value, 8)
    unit, letter = (1e3, "k") if largest < 1e6 else (1e6, "M")
    return number(value / unit, 8) + letter if largest < 1e9 else _short(value)


def _short(value: float) -> str:
    mantissa, exponent = f"{value:.6e}".split("e")
    return min(number(value, 7), f"{float(mantissa):g}e{int(exponent)}", key=len)


def _round_values(low: float, high: float, most: int) -> list[float]:
    step = round_below((high - low) / max(most, 2))
    while math.floor(high / step) - math.ceil(low / step) >= max(most, 2):
        step = round_above(step)
    return [step * k for k in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _log_ticks(low: float, high: float, most: int) -> dict[float, str]:
    first, last = math.log10(low), math.log10(high)
    if last - first < 0.8:
        return {value: _short(value) for value in _round_values(low, high, most) if value > 0}
    decades = range(math.floor(first), math.floor(last) + 1)
    stride = int(round_above((last - first) / most)) or 1
    for leads in ((1, 2, 5), (1, 3), (1,)):
        values = [
            float(f"{lead}e{power}") for power in decades if power % stride == 0 for lead in leads
        ]
        values = [value for value in values if low <= value <= high]
        if len(values) <= most and (stride == 1 or leads == (1,)):
            break
    return {value: _short(value) for value in values}
