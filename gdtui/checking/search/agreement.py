"""Whether a log agrees with a trial, and where it first does not."""

from typing import NamedTuple

import numpy as np

from gdtui.checking.log.readings import Column, Reading
from gdtui.checking.search.loops import Trial
from gdtui.checking.search.replay import (
    DOUBLE,
    SINGLE,
    Arithmetic,
    Convention,
    Replay,
    conventions,
    shown,
)
from gdtui.core.data import Flags, Floats
from gdtui.records import frozen

_FITTED_SLACK = 2.0  # A start that was fitted to rounded numbers is off by about their rounding.
_GUARDED_LOG = 1e-4  # Loops add a little to a probability, so as not to take the log of 0.


class Agreement(NamedTuple):
    """How one column compares."""

    rows: int  # that agree, from the first on
    convention: Convention | None
    expected: Floats
    noise: Floats


@frozen
class Comparison:
    trial: Trial
    reading: Reading
    columns: list[Agreement]
    single: bool  # whether it took float32's rounding to agree so far

    @property
    def rows(self) -> int:
        return min(column.rows for column in self.columns)

    @property
    def matches(self) -> bool:
        return self.rows == len(self.reading.steps)


def compare(trial: Trial, reading: Reading) -> Comparison:
    """Compare ever more of the first rows, so that a wrong idea costs only a few."""
    rows = 3 if trial.loop.jumps or reading.steps[:3][-1] - trial.origin < 100 else 1
    # A float32 loop may well work out its loss in doubles.
    telling = reading.parameters or reading.columns
    single = all(column.printed.could_be_single for column in telling)
    kinds = [None, DOUBLE, SINGLE] if single else [None, DOUBLE]
    ways = list(conventions(trial.loop, reading))
    while True:
        replay = Replay(trial, reading, reading.steps[:rows])
        # The noise takes a second replay to know, and most right logs agree without it.
        for floats in kinds:
            columns = [_agreement(replay, column, ways, floats) for column in reading.columns]
            comparison = Comparison(trial, reading, columns, floats is SINGLE)
            if comparison.rows == len(replay.steps):
                break
        if comparison.matches or comparison.rows < len(replay.steps):
            return comparison
        kinds = kinds[kinds.index(floats) :]
        rows = (
            (8 if rows > 2 else 2) * rows
            if 32 * rows < len(reading.steps) or rows < 100
            else len(reading.steps)
        )


def _agreement(
    replay: Replay, column: Column, ways: list[Convention], floats: Arithmetic | None
) -> Agreement:
    """Judge a parameter, or the loss under the convention that agrees for longest."""
    if column.parameter is not None:
        return _under(replay, column, None, floats)
    if floats and len(ways) > 3:
        # Noise is costly to find, and makes no match of a convention that is far off.
        ways = sorted(ways, key=lambda way: distance(replay, column, way))[:3]
    tries: list[Agreement] = []
    for way in ways:
        if len(replay.steps) > 1000 and distance(replay, column, way) > 1 and tries:
            continue
        tries.append(_under(replay, column, way, floats))
        if tries[-1].rows == len(replay.steps):
            break
    return max(tries, key=lambda agreement: agreement.rows)


def distance(replay: Replay, column: Column, way: Convention) -> float:
    """Measure how far a convention is from the log's first losses, as a share of them."""
    points = replay.points(way.early)[:4]
    expected = shown(replay.trial.loop, replay.reading, column, way, points)
    values, rounding = column.printed.values[: len(points)], column.printed.rounding[: len(points)]
    known = np.isfinite(values) & (replay.steps[:4] - way.early >= replay.trial.origin)
    shares = np.fmin(abs(expected - values) / (abs(values) + rounding), 2)[known]
    # The first counts most, since the loop itself may go wrong after it.
    return float(shares @ 0.1 ** np.arange(len(shares)))


def _under(
    replay: Replay, column: Column, way: Convention | None, floats: Arithmetic | None
) -> Agreement:
    trial, expected = replay.trial, replay.expected(column, way)
    trial.loop.effort.spent += (500 if floats else 80) + len(expected) / 8
    noise = np.zeros(len(expected))
    excused = _both_overflow(replay, column, expected, floats or DOUBLE)
    if floats:
        noise = replay.filled(replay.thinned.noise(column, way, floats))
        excused |= replay.filled(_swamped(replay.thinned, floats))
    if way:
        unset = ~np.isfinite(column.printed.values[: len(expected)])
        # The first row may hold a placeholder, or a loss from before anything that is replayed.
        excused |= (replay.steps == 0) & unset
        excused |= trial.start_is_fitted & way.early & (replay.steps == trial.origin)
        if trial.loop.objective.loss.classifies:
            excused |= unset
            noise += _GUARDED_LOG * abs(way.factor) if floats else 0
    slack = _FITTED_SLACK if trial.start_is_fitted else 1
    agrees = column.printed.agrees(expected, noise, slack) | excused
    return Agreement(len(agrees) if agrees.all() else int(agrees.argmin()), way, expected, noise)


def _both_overflow(replay: Replay, column: Column, expected: Floats, floats: Arithmetic) -> Flags:
    """The step at which a loop overflows, and to which of inf and nan, depends on its sums."""
    huge = ~(abs(column.printed.values[: len(expected)]) < floats.ceiling**0.25)
    if not huge.any():
        return np.asarray(huge)
    blown_up = ~(abs(replay.points(False)).max(axis=1) < floats.step_ceiling)
    return np.asarray(huge & (blown_up | ~(abs(expected) < floats.ceiling)))


def _swamped(replay: Replay, floats: Arithmetic) -> Flags:
    """Mark where an unstable run is all rounding error, as one that starts at the optimum is."""
    drift, size = replay.drift(floats, False).sum(axis=1), abs(replay.points(False)).sum(axis=1)
    lost = np.isfinite(drift) & (drift > np.maximum.accumulate(size)) & (size > 0)
    return np.asarray(np.logical_or.accumulate(lost))
