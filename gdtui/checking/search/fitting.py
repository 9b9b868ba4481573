"""Filling in what a log leaves unsaid, its start and its rate, by least squares on its rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from gdtui.checking.log.printed import HUGE
from gdtui.checking.log.readings import Column, Reading
from gdtui.checking.search.agreement import Comparison, compare, distance
from gdtui.checking.search.loops import Loop, Trial
from gdtui.checking.search.replay import Convention, Replay, conventions, shown
from gdtui.core.data import Floats, Indices, Numbers
from gdtui.records import frozen

_NEAR = 6.0  # times the room that a number has; a fit that ends further off is given up
_ROUGHLY = 1e-4  # of each number: room for any arithmetic, until a replay has shown its noise
_ROUNDS = 10
_LONG_WALK = 1e5  # of effort
_DAMPINGS = np.array([0, 1e-6, 1e-4, 1e-2, 0.3])


@frozen
class Sample:
    """Some rows of a log, and the room that each of their numbers has."""

    reading: Reading
    columns: Sequence[Column]
    way: Convention | None
    rows: Indices
    values: Floats  # (columns, rows)
    room: Floats

    @classmethod
    def of(
        cls, reading: Reading, way: Convention | None, rows: Indices, noise: Floats | None = None
    ) -> "Sample":
        """Without a convention, the loss is left out."""
        columns = reading.columns if way else reading.parameters
        values = np.array([column.printed.values[rows] for column in columns])
        values[~(abs(values) < HUGE)] = np.nan
        if noise is None:
            sizes = np.nan_to_num(abs(values))
            noise = _ROUGHLY * (sizes + _ROUGHLY * np.maximum(sizes.max(axis=0), sizes[:, :1]))
        room = np.array([column.printed.truncation[rows] / 2 for column in columns]) + noise
        return cls(reading, columns, way, rows, values, room)

    def expected(self, trial: Trial, starts: Floats, rates: Floats) -> Floats:
        """Replay that trial from other starts and at other rates, as (trials, columns, rows)."""
        loop, steps = trial.loop, self.reading.steps[self.rows] - trial.origin
        points = before = loop.paths(starts, rates, steps)
        if self.way and self.way.early:
            before = loop.paths(starts, rates, np.maximum(steps - 1, 0))
        found = np.empty((len(starts), *self.values.shape))
        for place, column in enumerate(self.columns):
            way, at = (self.way, before) if column.parameter is None else (None, points)
            found[:, place] = shown(loop, self.reading, column, way, at)
            if way and way.early:
                found[:, place, steps == 0] = self.values[place, steps == 0]
        return found

    def misses(self, trial: Trial, starts: Floats, rates: Floats) -> Floats:
        """Give each number's miss over its room. A wild one counts by its logarithm."""
        size = abs(self.values) + self.room
        shares = np.arcsinh((self.expected(trial, starts, rates) - self.values) / size)
        misses = np.nan_to_num(shares, nan=800, posinf=800, neginf=-800) * size / self.room
        return np.asarray(misses[:, np.isfinite(size)])


def fitted(
    seed: Trial, reading: Reading, rates: Floats, ways_to_move: Floats
) -> Iterator[Comparison]:
    """Yield the trials that come near the log, from each of those rates or the best of them.

    The rate is free to move along `ways_to_move`, and the start if the seed says that it is fitted.
    Each round fits a sample of the rows, and the first row that then differs joins the sample.
    """
    free = seed.start_is_fitted or len(ways_to_move) > 0
    for trial, sample in _promising(seed, reading, rates, ways_to_move):
        for way in _likely_conventions(trial, sample):
            current, rows = trial, sample.rows[:0]
            for _ in range(_ROUNDS):
                yield (comparison := compare(current, reading))
                if (
                    not free
                    or comparison.matches
                    or comparison.rows in rows
                    or seed.loop.effort.is_used_up
                ):
                    break
                rows = np.union1d(rows, _spread(len(comparison.columns[0].noise)))
                rows = np.union1d(rows, [comparison.rows])
                noise = np.array([column.noise[rows] for column in comparison.columns])
                more = Sample.of(reading, way, rows, noise)
                current, miss = _polished(current, more, ways_to_move)
                if miss > _NEAR:
                    break


def refitted(trial: Trial, reading: Reading) -> Comparison | None:
    """Make that trial reproduce the log at its own rate, if its start can be moved to do so."""
    tries = fitted(trial, reading, trial.rate[None], np.empty((0, len(trial.rate))))
    return next((each for each in tries if each.matches), None)


def could_fit(seed: Trial, reading: Reading, rates: Floats, ways_to_move: Floats) -> bool:
    """Take a quick look at the first rows."""
    return any(_promising(seed, reading, rates, ways_to_move))


def from_first_row(loop: Loop, reading: Reading, start: Floats, rate: Floats) -> Trial:
    """Make a trial whose start is to be fitted, beginning with what the log's first row shows."""
    values: Numbers = start.copy() if reading.in_scaled_units else loop.scaling.unscale(start)
    for column in reading.parameters:
        if np.isfinite(first := column.printed.values[0]):
            values[column.parameter] = first
    if not reading.in_scaled_units:
        values = np.linalg.lstsq(loop.scaling.to_data, values)[0]
    return Trial(loop, values, rate, int(reading.steps[0]) if loop.forgets else 0, True)


def has_modes(loop: Loop, reading: Reading) -> bool:
    """Whether a log of losses alone is a sum of the bowl's modes, each dying away by itself."""
    return loop.is_affine and not (loop.slip or loop.rows_an_update or reading.parameters)


def _promising(
    seed: Trial, reading: Reading, rates: Floats, ways_to_move: Floats
) -> Iterator[tuple[Trial, Sample]]:
    """Find the trials that come near the log's first rows."""
    loop, size = seed.loop, len(seed.start)
    by_modes = seed.start_is_fitted and has_modes(loop, reading)
    unknowns = size * seed.start_is_fitted + len(ways_to_move)
    first = 2 + (unknowns + 1) // max(len(reading.parameters), 1)
    if _walking(seed, reading.steps[:first]) > _LONG_WALK:
        first = 2
    rows = _spread(len(reading.steps)) if by_modes else np.arange(min(first, len(reading.steps)))
    for way in [None] if reading.parameters else conventions(loop, reading):
        sample = Sample.of(reading, way, rows)
        starts = np.tile(seed.start, (len(rates), 1))
        for place in range(len(rates)) if by_modes else ():
            starts[place] = _modal_start(replace(seed, rate=rates[place]), sample)
        if each := _walking(seed, reading.steps[rows]):
            # Each rate is a walk of its own, so only as many are tried as can be afforded.
            affordable = 1 + int(max(loop.effort.limit - loop.effort.spent, 0) / each)
            starts, rates = starts[:affordable], rates[:affordable]
        misses = sample.misses(seed, starts, rates)
        worst, total = abs(misses).max(axis=1, initial=0), np.square(misses).sum(axis=1)
        best = total.argsort()[: 2 if len(ways_to_move) and loop.is_affine else 1]
        for place in dict.fromkeys([*np.flatnonzero(worst <= _NEAR)[:6], *best]):
            trial, miss = replace(seed, start=starts[place], rate=rates[place]), worst[place]
            if unknowns and miss > 1:
                trial, miss = min(
                    (trial, miss), _polished(trial, sample, ways_to_move), key=lambda it: it[1]
                )
            if miss <= _NEAR:
                yield trial, sample


def _walking(trial: Trial, steps: Indices) -> float:
    """Give the effort of walking one trial to the last of those steps, if it has to walk."""
    return 0 if trial.loop.is_affine else float(trial.loop.step_cost * (steps[-1] - trial.origin))


def _likely_conventions(trial: Trial, sample: Sample) -> Sequence[Convention | None]:
    reading, loss = sample.reading, sample.reading.loss
    if sample.way or not loss:
        return [sample.way]
    replay = Replay(trial, reading, reading.steps[:4])
    ways = sorted(conventions(trial.loop, reading), key=lambda way: distance(replay, loss, way))
    # Where the parameters have few digits, the loss before a step is as near as the one after.
    return ways[:3] if trial.start_is_fitted else ways[:1]


def _spread(rows: int) -> Indices:
    """Pick rows from all over, and more from the beginning, where most happens."""
    places = np.append(np.geomspace(1, rows, 24), np.linspace(1, rows, 24))
    return np.unique(places.round().astype(np.intp)) - 1


def _polished(trial: Trial, sample: Sample, ways_to_move: Floats) -> tuple[Trial, float]:
    """Fit by Levenberg and Marquardt's method, and say how far off the worst number is left."""
    size, effort = len(trial.start), trial.loop.effort
    walks = size + len(_DAMPINGS)
    if walks * _walking(trial, sample.reading.steps[sample.rows]) > effort.limit - effort.spent:
        effort.gave_up = True
        return trial, np.inf
    if trial.start_is_fitted and has_modes(trial.loop, sample.reading):
        trial = replace(trial, start=_modal_start(trial, sample))
    reach = abs(trial.start) + 1e-3 * (abs(trial.start).max() or 1)
    of_start = np.diag(np.append(reach, reach))[: size if trial.start_is_fitted else 0]
    of_rate = np.hstack([np.zeros_like(ways_to_move), ways_to_move * abs(trial.rate).max()])
    nudges = 1e-7 * np.vstack([np.zeros(2 * size), of_start, of_rate])

    def misses(points: Floats) -> Floats:
        return sample.misses(trial, points[:, :size], points[:, size:])

    point, slow = np.append(trial.start, trial.rate), 0
    for _ in range(25):
        found = misses(point + nudges)
        miss, jacobian = found[0], (found[1:] - found[0]).T
        if abs(miss).max(initial=0) < 0.5 or not np.isfinite(jacobian).all():
            break
        lengths = np.linalg.norm(jacobian, axis=0) + 1e-300
        left, strengths, right = np.linalg.svd(jacobian / lengths, full_matrices=False)
        # Where even the linear model leaves most of the miss, more steps are in vain.
        if np.square(miss @ left).sum() < 0.05 * (miss @ miss) and abs(miss).max() > 5 * _NEAR:
            break
        shares = strengths / (strengths**2 + _DAMPINGS[:, None] ** 2 + 1e-24)
        moved = point - (shares * (miss @ left)) @ right / lengths @ nudges[1:]
        after = misses(moved)
        totals, before = np.square(after).sum(axis=1), miss @ miss
        if totals.min() < before:
            point, miss = moved[totals.argmin()], after[totals.argmin()]
        slow += totals.min() > 0.7 * before
        if slow > 2 or effort.is_used_up or not totals.min() < 0.99 * before:
            break
    return replace(trial, start=point[:size], rate=point[size:]), abs(miss).max(initial=0)


def _modal_start(trial: Trial, sample: Sample) -> Floats:
    """Find a start for a log of losses alone, which is L* + Σ cᵢ·modeᵢ(t) with each cᵢ ≥ 0."""
    loop, known = trial.loop, np.isfinite(sample.values[0])
    if not (sample.way and known.any() and trial.rate.all()) or sample.way.base == "mae":
        return trial.start
    scaling, roots = loop.scaling, np.sqrt(abs(trial.rate))
    curvatures, modes = np.linalg.eigh(loop.objective.hessian(scaling) * roots * roots[:, None])
    real = curvatures > 1e-15 * curvatures[-1]
    values, room = sample.values[0, known], sample.room[0, known]
    modes = (modes[:, real] / np.sqrt(curvatures[real])).T * roots * np.sqrt(abs(values[0]) or 1)
    optimum = scaling.from_working @ loop.objective.optimum.working
    starts = optimum + np.vstack([np.zeros(len(roots)), modes])
    losses = sample.expected(trial, starts, np.broadcast_to(trial.rate, starts.shape))[:, 0, known]
    if sample.way.power != 1:
        losses, values, room = losses**2, values**2, room * (2 * values + room)
    least = losses[0, 0]
    terms = ((losses[1:] - least) / room).T
    if not np.isfinite(terms).all():
        return trial.start
    loop.effort.spent += 150 * len(modes)
    return np.asarray(optimum + np.sqrt(_not_negative(terms, (values - least) / room)) @ modes)


def _not_negative(terms: Floats, target: Floats) -> Floats:
    """Solve least squares with no negative weight, by Lawson and Hanson's method."""
    lengths = abs(terms).max(axis=0) + 1e-300
    terms, weights = terms / lengths, np.zeros(len(lengths))
    for _ in range(3 * len(weights)):
        pulls = np.where(weights > 0, 0, (target - terms @ weights) @ terms)
        if not pulls.max() > 1e-9:
            break
        used = (weights > 0) | (pulls == pulls.max())
        while used.any():
            wanted = np.zeros_like(weights)
            wanted[used] = np.linalg.lstsq(terms[:, used], target)[0]
            if not (blocked := used & (wanted <= 0)).any():
                weights = wanted
                break
            shares = np.where(blocked, weights / (weights - wanted + 1e-300), np.inf)
            weights = weights + shares.min() * (wanted - weights)
            weights[shares.argmin()], used[shares.argmin()] = 0, False
    return np.asarray(weights.clip(0) / lengths)
