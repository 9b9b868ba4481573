"""Turns a function of x into a line with as few points as show its true shape."""

from collections.abc import Callable
from random import Random

import numpy as np

from gdtui.charts.axes import STRETCH, Axis
from gdtui.core.data import Floats

_INTERVALS = 2048
_STRIDES = (_INTERVALS, 32, 16, 8)
_STRIPS = 128
_CLOSE = 0.004  # of the chart's height, which is less than a terminal can show
# Evenly spaced samples would show a fast wave as a slow one.
_SHARES = np.arange(_INTERVALS + 1.0)
_CHANCE = Random(0)  # Importing numpy's would add about 1 MB to each copy of the app.
_SHARES[1:-1] += [_CHANCE.uniform(-0.4, 0.4) for _ in range(_INTERVALS - 1)]
_SHARES /= _INTERVALS


def traced(
    function: Callable[[Floats], Floats], x_axis: Axis, y_axis: Axis, fine: bool = False
) -> tuple[Floats, Floats]:
    x = x_axis.low + _SHARES * (x_axis.high - x_axis.low)
    with np.errstate(all="ignore"):
        y = function(x)
        kept = slice(None) if fine else _enough(y, y_axis)
    return broken_at_poles(x[kept], y[kept], y_axis)


def broken_at_poles(x: Floats, y: Floats, y_axis: Axis) -> tuple[Floats, Floats]:
    """Break the line where it leaps against its run on both sides, as 1/x does at 0."""
    with np.errstate(all="ignore"):
        rises = np.diff(y)
        signs = np.sign(rises)
        steady = (signs[:-4] == signs[1:-3]) & (signs[3:-1] == signs[4:])
        against = (signs[2:-2] == -signs[1:-3]) & (signs[2:-2] == -signs[3:-1])
        large = abs(rises[2:-2]) > (y_axis.high - y_axis.low) / 2
    leaps = 3 + np.flatnonzero(steady & against & large)
    return (np.insert(x, leaps, x[leaps]), np.insert(y, leaps, np.nan)) if leaps.size else (x, y)


def zero_line(x: Floats, y: Floats, values: Floats) -> Floats:
    """Return where values on a grid cross zero, as strokes with NaN between, in shape (2, n).

    Each square is two triangles, and the line crosses a triangle once or not at all.
    """
    grid = np.array([x, y, values])
    corners = [grid[:, :-1, :-1], grid[:, :-1, 1:], grid[:, 1:, 1:], grid[:, 1:, :-1]]
    triangles = np.concatenate([corners[:3], [*corners[2:], corners[0]]], axis=2).reshape(3, 3, -1)
    above = (triangles[:, 2] >= 0).sum(axis=0)
    crossed = (above % 3 > 0) & np.isfinite(triangles[:, 2]).all(axis=0)
    begins = triangles[:, :, crossed].transpose(2, 0, 1)
    ends = np.roll(begins, 1, axis=1)
    sides = (begins[..., 2] >= 0) != (ends[..., 2] >= 0)
    begins, ends = begins[sides], ends[sides]
    with np.errstate(all="ignore"):
        crossings = begins + begins[:, 2:] / (begins[:, 2:] - ends[:, 2:]) * (ends - begins)
    strokes = crossings[:, :2].reshape(-1, 2, 2)
    return np.asarray(np.insert(strokes, 2, np.nan, axis=1).reshape(-1, 2).T)


def _enough(y: Floats, y_axis: Axis) -> slice | np.ndarray:
    """Choose every so many samples or, if none of those will do, each strip's top and bottom."""
    span = y_axis.high - y_axis.low
    ends = y_axis.low - STRETCH * span, y_axis.high + STRETCH * span
    seen = y.clip(*ends)
    for stride in _STRIDES:
        drawn = np.interp(_SHARES, _SHARES[::stride], y[::stride]).clip(*ends)
        # A few samples may be lost where the function's domain ends.
        lost = (np.isnan(drawn) & np.isfinite(y)).sum()
        if lost <= 8 and not (abs(drawn - seen) > _CLOSE * span).any():
            return slice(None, None, stride)
    strips = y[:-1].reshape(_STRIPS, -1)
    firsts = np.arange(_STRIPS) * strips.shape[1]
    extremes = [firsts + strips.argmin(axis=1), firsts + strips.argmax(axis=1)]
    return np.unique(np.concatenate([[0, _INTERVALS], *extremes]))
