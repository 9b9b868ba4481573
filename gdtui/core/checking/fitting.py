"""The rate or the start that a log was made with, worked back from its numbers."""

from collections.abc import Callable, Iterator

import numpy as np

from gdtui.core import theory
from gdtui.core.checking.agreement import growing
from gdtui.core.checking.loops import Loop
from gdtui.core.checking.readings import Reading
from gdtui.core.checking.replay import Replay
from gdtui.core.data import Floats

Family = Callable[[Floats], Loop]
Misses = Callable[[Floats], Floats]

# A loss alone looks the same for a step that falls short and for one that overshoots.
_SHARES_OF_THE_LIMIT = (1e-7, 0.9, 1.1)
_TIMES_THE_RATE = (1e-3, 1.0)
_MOST_ROWS = 2000
_HOPELESS = 30  # times the rounding


def fitted_rates(loop: Loop, reading: Reading, each_its_own: bool = False) -> Iterator[Loop]:
    """Loops like this one that may reproduce the log, the roundest rate first."""
    rate = np.array(loop.settings.rate)
    unknown = rate if each_its_own else rate[:1]
    shape = 1.0 if each_its_own else rate / rate[0]
    if reading.evidence < 2 * len(unknown):
        return
    share = theory.share_of_limit(loop.frame, loop.loss, loop.settings, loop.settings.rate)
    for times in [each / share for each in _SHARES_OF_THE_LIMIT] if share else _TIMES_THE_RATE:
        found = _fit(lambda values: loop.at_rate(values * shape), unknown * times, reading, 0.0)
        if found is not None:
            yield from (loop.at_rate(_to_digits(each * shape, 15)) for each in _roundings(found))


def fitted_starts(loop: Loop, reading: Reading) -> Iterator[Loop]:
    def starting(values: Floats) -> Loop:
        return loop.changed(start=tuple(values.tolist()))

    start, regression = np.array(loop.settings.start), loop.problem.regression
    shown = {column.parameter for column in reading.columns}
    if reading.evidence < 2 * len(start) or not shown.issuperset(range(len(start))):
        return
    size = regression.reach * regression.mean_square**0.5
    if (found := _fit(starting, start, reading, size)) is not None:
        yield from map(starting, _roundings(np.where(abs(found) < 1e-9 * size, 0.0, found)))


def first_step_rate(loop: Loop, reading: Reading) -> Loop | None:
    """At the common rate that comes nearest to the log's first step, if that goes downhill."""
    rows = int((reading.steps == 0).sum()) + 1
    small = np.array([1e-7 / theory.steepest(loop.loss.hessian(loop.frame))])
    rate = _solve(lambda rate: _misses(loop.at_rate(rate), reading, rows), small, 0.0)
    return loop.at_rate(_to_digits(rate, 3)) if rate[0] > small[0] else None


def _fit(family: Family, values: Floats, reading: Reading, size: Floats | float) -> Floats | None:
    """A few rows first, where the problem is nearly linear; each answer starts the next."""
    first = int((reading.steps == 0).sum()) + -(-len(values) // len(reading.columns)) + 1
    for rows in growing(min(len(reading.steps), _MOST_ROWS), first):

        def misses(values: Floats, rows: int = rows) -> Floats:
            return _misses(family(values), reading, rows)

        values = _solve(misses, values, size)
        if not abs(misses(values)).max() < _HOPELESS:
            return None
    return values


def _misses(loop: Loop, reading: Reading, rows: int) -> Floats:
    """Each cell's distance from the loop's value, in units of its rounding."""
    replay, columns = Replay(loop, reading, rows), []
    for column in reading.columns:
        values = column.printed.values[:rows]
        # Late rows are given room for the float errors that gather in them.
        rounding = column.printed.rounding[:rows] + 1e-7 * replay.steps * abs(values)
        ways = [
            np.where(abs(values) < 1e100, (replay.expected(column, way) - values) / rounding, 0.0)
            for way in replay.conventions(column)
        ]
        columns.append(min(ways, key=_size))
    return np.concatenate(columns)


def _solve(misses: Misses, values: Floats, size: Floats | float) -> Floats:
    """Gauss-Newton, with each move cut back until it helps."""
    now = misses(values)
    for _ in range(25):
        nudges = 1e-5 * (abs(values) + size)
        slopes = np.column_stack([misses(values + nudge) - now for nudge in np.diag(nudges)])
        if not np.isfinite(slopes).all():
            break
        move = nudges * np.linalg.lstsq(slopes, -now)[0]
        for share in (1, 0.3, 0.03, 1e-3):
            if _size(then := misses(values + share * move)) < _size(now):
                break
        else:
            break
        settled = _size(then) > 0.99 * _size(now) or _size(then) < 1e-3
        values, now = values + share * move, then
        if settled:
            break
    return values


def _size(misses: Floats) -> float:
    size = float(misses @ misses)
    return size if size < np.inf else np.inf


def _roundings(values: Floats) -> Iterator[Floats]:
    return map(np.array, dict.fromkeys(tuple(_to_digits(values, n)) for n in range(1, 10)))


def _to_digits(values: Floats, digits: int) -> Floats:
    return np.array([float(f"{value:.{digits}g}") for value in values])
