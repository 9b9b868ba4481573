"""Where a run is heading from a step: by taking the steps if that is cheap, else by theory."""

import time
from typing import Literal
from weakref import WeakKeyDictionary

from gdtui.core.descent.monitor import PATIENCE
from gdtui.core.descent.run import Run
from gdtui.core.diagnosis.resting import Rest, resting_place
from gdtui.records import frozen_value

Verdict = Literal[
    "diverging", "stuck", "crawling", "hovering", "endless", "converging", "converged"
]

HORIZON = 10_000  # steps
_MICROSECONDS_IN_ALL = 1_000_000
_rests: WeakKeyDictionary[Run, Rest | None] = WeakKeyDictionary()


@frozen_value
class Fate:
    verdict: Verdict
    arrival: int | None = None  # the step at which it converges, where that has been seen
    forecast: int | None = None  # or else theory's estimate of that step
    provisional: bool = False  # Looking further ahead may change the answer.

    @property
    def is_known(self) -> bool:
        """Where steps are costly and theory is silent, converging only means no fault so far."""
        return self.verdict != "converging" or (self.arrival or self.forecast) is not None


def look_ahead(run: Run, step: int, seconds: float = 0.03) -> None:
    """Work out more of the run, for about so long."""
    stop = run.history.last + 1e6 * seconds / run.stepper.cost
    # The cost is an estimate for a quick machine, so the clock has the last word.
    deadline = time.thread_time() + 1.5 * seconds
    while run.history.last < stop and time.thread_time() < deadline and fate(run, step).provisional:
        look_further(run, step)


def look_further(run: Run, step: int) -> None:
    """Work out a few milliseconds' more of a run whose fate is provisional."""
    last = run.history.last
    run.grow(min(max(256, last - step), _worth_seeing(run, step) - last))


def fate(run: Run, step: int) -> Fate:
    """Judge from the steps that have been worked out so far."""
    history, monitor = run.history, run.monitor
    if run.theory.unstable:
        return Fate("diverging")
    if history.converged[step]:
        return Fate("converged", history.first_converged(0, step))
    arrival = history.first_converged(step, step + HORIZON)
    if arrival is not None and arrival <= (monitor.hovering_at or monitor.blown_up_at or arrival):
        return Fate("converging", arrival)
    endless = not run.objective.has_optimum
    if monitor.blown_up_at or (
        run.overflowed and not (endless and monitor.best_at == history.last)
    ):
        return Fate("diverging")
    if endless:
        unseen = history.last < min(_worth_seeing(run, step), run.rates.since + PATIENCE)
        return Fate("endless", provisional=unseen and run.can_grow)
    if history.last >= run.last_rated and not monitor.hovering_at:
        return Fate("hovering")
    if monitor.hovering_at and rest_of(run):
        return Fate("stuck")
    if monitor.hovering_at:
        # A step too small to change a float is the slowest of crawls.
        never_moved = is_stalled(run) and monitor.best_at == run.rates.since
        return Fate("crawling" if never_moved and run.settings.gradient == "exact" else "hovering")
    verdict, forecast = _foreseen(run, step)
    return Fate(verdict, None, forecast, history.last < _worth_seeing(run, step) and run.can_grow)


def rest_of(run: Run) -> Rest | None:
    """Say where a run that has stopped gaining is stuck, if it is."""
    if run not in _rests and (step := run.monitor.hovering_at):
        _rests[run] = resting_place(run, step)
    return _rests.get(run)


def is_stalled(run: Run) -> bool:
    """Whether a hovering run's steps have become too small to change a float."""
    if not (step := run.monitor.hovering_at):
        return False
    before, after = run.scaling.working(run.path[step - 1 : step + 1])
    return bool(
        abs(after - before).max() <= 1e-15 * abs(after - run.objective.optimum.working).max()
    )


def _worth_seeing(run: Run, step: int) -> int:
    """Give the last step that is worth working out to judge this one."""
    affordable = int(_MICROSECONDS_IN_ALL / run.stepper.cost)
    foretold = run.objective.bowl and not run.settings.batch
    known_slow = foretold and (run.theory.forecast or 0) > step + 1.2 * HORIZON
    if known_slow or affordable < 1000:
        return step
    return step + min(HORIZON, affordable)


def _foreseen(run: Run, step: int) -> tuple[Verdict, int | None]:
    """Judge by theory, where the steps so far show no end."""
    theory, forecast = run.theory, run.theory.forecast
    if theory.overshoots:
        return "diverging" if run.objective.bowl else "hovering", None
    seen_enough = run.history.last >= step + HORIZON
    is_timid = run.rates.since + theory.fewest_steps > step + HORIZON
    slow = (seen_enough or is_timid) if forecast is None else forecast - step > HORIZON
    if theory.is_noisy and theory.schedule and theory.schedule.levels_off_at > step + HORIZON:
        return "crawling", None
    if theory.is_noisy or theory.bias:
        return "crawling" if slow else "hovering", None
    if seen_enough:
        return "crawling", forecast if slow and run.objective.bowl else None
    return "crawling" if slow else "converging", forecast
