"""The search for a loop that reproduces a whole log. The simplest explanation is tried first."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, permutations

import numpy as np

from gdtui.core.checking.agreement import Comparison, compare, far_off
from gdtui.core.checking.fitting import fitted_rates, fitted_starts
from gdtui.core.checking.loops import Loop, Sequential, WrongParameter
from gdtui.core.checking.readings import Reading
from gdtui.core.gradients import GRADIENTS
from gdtui.core.optimizers import OPTIMIZERS
from gdtui.core.problem import Problem
from gdtui.core.regression import Regression
from gdtui.core.scaling import SCALES
from gdtui.messages import InputError

Trial = tuple[Loop, Reading]

_PATIENCE = 4e6  # of effort


def trials(loops: Iterable[Loop], readings: Sequence[Reading]) -> Iterator[Trial]:
    for loop in loops:
        for reading in readings:
            yield loop, reading
            if loop.settings.scale != "raw" and reading.parameters:
                yield loop, replace(reading, in_scaled_units=True)


def closest(loop: Loop, readings: Sequence[Reading]) -> Comparison:
    """Under the reading that agrees for longest."""
    tries = []
    for trial in trials([loop], readings):
        tries.append(compare(*trial))
        if tries[-1].matches:
            break
    return max(tries, key=_nearness)


def _nearness(comparison: Comparison) -> tuple[int, int, bool]:
    reading = comparison.reading
    pairs = zip(reading.columns, comparison.columns, strict=True)
    parameters = [agreement.rows for column, agreement in pairs if column.parameter is not None]
    # A first row that is not the start is more likely the first step than another start.
    after_the_start = not comparison.rows and reading.steps[0] > 0
    return comparison.rows, min(parameters, default=0), bool(after_the_start)


def first_match(true: Loop, candidates: Iterable[Trial]) -> Comparison | None:
    limit = true.effort.spent + _PATIENCE
    for trial in candidates:
        if not far_off(*trial) and (comparison := compare(*trial)).matches:
            return comparison
        if true.effort.spent > limit:
            break
    return None


def other_rates(true: Loop, readings: Sequence[Reading]) -> Iterator[Trial]:
    """The true loop at any rate: in proportion to its own, or else one for all parameters."""
    rate = true.settings.rate
    loops = [true, true.at_rate(np.array(min(rate)))] if len(set(rate)) > 1 else [true]
    return _at_any_rate(loops, readings)


def explanations(true: Loop, readings: Sequence[Reading]) -> Iterator[Trial]:
    """Loops with one thing changed, then with a second as well."""
    rate, rows = np.array(true.settings.rate), len(true.problem.regression.data)
    factors = (0.5, true.settings.batch or rows, -1, 2, rows / 2, -0.5, -0.25)
    yield from trials((true.at_rate(factor * rate) for factor in factors), readings)
    variants = [*_sequential(true), *_rescaled(true), *_without_first_row(true)]
    yield from trials(chain(variants, _wrong_parameters(true)), readings)
    yield from other_rates(true, readings)
    restarted = _restarted(true, readings)
    yield from trials([*restarted, *_other_methods(true)], readings)
    for loop, reading in trials([true], readings):
        yield from ((each, reading) for each in fitted_starts(loop, reading))
    yield from trials((variant.at_rate(rate / 2) for variant in variants), readings)
    for loop in restarted:
        yield from trials(chain(_sequential(loop), _wrong_parameters(loop)), readings)
        yield from other_rates(loop, readings)
    for loop, reading in trials([true, *restarted], readings):
        yield from ((each, reading) for each in fitted_rates(loop, reading, each_its_own=True))
    for variant in chain(variants, _wrong_parameters(true)):
        yield from other_rates(variant, readings)


def _at_any_rate(loops: Iterable[Loop], readings: Sequence[Reading]) -> Iterator[Trial]:
    for loop, reading in trials(loops, readings):
        # Trying the loop itself lets the search see the effort of fits that find nothing.
        yield loop, reading
        yield from ((each, reading) for each in fitted_rates(loop, reading))


def _sequential(true: Loop) -> list[Loop]:
    *slopes, last = order = tuple(range(len(true.settings.start)))
    orders = dict.fromkeys([order, (last, *slopes), order[::-1]]) if slopes else {}
    return [replace(true, slip=Sequential(order)) for order in orders]


def _wrong_parameters(true: Loop) -> Iterator[Loop]:
    pairs = permutations(range(len(true.settings.start)), 2)
    # A slip of copy and paste is mostly from the line above.
    for target, source in sorted(pairs, key=lambda pair: abs(pair[0] - pair[1] - 0.5)):
        for from_new in (True, False):
            yield replace(true, slip=WrongParameter(target, source, from_new))


def _rescaled(true: Loop) -> Iterator[Loop]:
    start = np.array(true.settings.start)
    for scale in SCALES:
        if scale != true.settings.scale:
            yield true.changed(scale=scale)
        if scale != "raw" and start.any():
            # A loop on scaled data takes its start to be in scaled units.
            unscaled = true.problem.frame(scale).unscale(start)
            yield true.changed(scale=scale, start=tuple(unscaled.tolist()))


def _without_first_row(true: Loop) -> Iterator[Loop]:
    whole = true.problem.regression
    data = whole.data
    if len(data) > 1:
        with suppress(InputError):  # the other rows may leave nothing to fit
            rest = replace(data, x=tuple(x[1:] for x in data.x), y=data.y[1:])
            if (regression := Regression(rest, whole.model)).terms == whole.terms:
                yield replace(true, problem=Problem(regression))


def _restarted(true: Loop, readings: Sequence[Reading]) -> list[Loop]:
    """From the log's first row, from zeros and from ones."""
    size = len(true.settings.start)
    starts = []
    for reading in readings:
        first = {column.parameter: float(column.printed.values[0]) for column in reading.columns}
        start = tuple(first.get(parameter, np.nan) for parameter in range(size))
        if reading.steps[0] == 0 and np.isfinite(start).all():
            starts.append(start)
    others = dict.fromkeys([(0.0,) * size, (1.0,) * size, *starts[:1]])
    return [true.changed(start=start) for start in others if start != true.settings.start]


def _other_methods(true: Loop) -> Iterator[Loop]:
    settings = true.settings
    yield from (true.changed(gradient=name) for name in GRADIENTS if name != settings.gradient)
    yield from (true.changed(optimizer=name) for name in OPTIMIZERS if name != settings.optimizer)
