"""Advice that has been tried. A cure is offered only once its own run is seen to do better.

Each cure leads to a better verdict or to at most half the steps, so following advice ends. A
decaying rate only gets nearer, and no advice follows it.
"""

import numpy as np

from gdtui.core.data import Floats
from gdtui.core.descent.run import Run
from gdtui.core.descent.settings import Settings, rounded
from gdtui.core.diagnosis.causes import why_diverging
from gdtui.core.diagnosis.cures import Suspect, Suspects
from gdtui.core.diagnosis.fate import HORIZON, Fate, fate, look_further
from gdtui.records import frozen_value
from gdtui.text.numbers import number
from gdtui.text.progress import Progress
from gdtui.text.words import count

_TASK = "Trying cures"


@frozen_value
class Cure:
    """Other settings to start again with, and the fate that they were seen to have."""

    cause: str
    change: str
    settings: Settings
    promise: Fate
    steps: int | None = None  # With these, the promise is an excess of at most `within` by then.
    within: float = 0.0

    @property
    def text(self) -> str:
        if self.steps:
            return f"{self.change} gets within {number(self.within)}"
        if self.promise.arrival is not None:
            return f"{self.change} needs {self.promise.arrival:,}"
        if self.promise.verdict == "converging":
            return f"{self.change} converges"
        return f"{self.change} {'hovers' if self.promise.verdict == 'hovering' else 'is stable'}"

    @property
    def sentence(self) -> str:
        """This is the text with its unit, for where there is room."""
        if self.steps or self.promise.arrival is None:
            return self.text
        return f"{self.change} needs {count(self.promise.arrival, 'step')}"


class Adviser:
    """It tries one run's suspects in turn, until one helps."""

    def __init__(self) -> None:
        self.why_diverging = "the loss grows without bound"
        self.cure: Cure | None = None

    def work(self, run: Run, ahead: Fate, progress: Progress) -> None:
        if ahead.verdict == "diverging":
            self.why_diverging = why_diverging(run, progress)
        tried = set()
        for suspect in Suspects(run, progress).of(ahead.verdict):
            if suspect.settings in tried:
                continue
            tried.add(suspect.settings)
            progress(_TASK, 0)
            trial = Run(run.problem, suspect.settings, progress=progress)
            if suspect.steps:
                self.cure = _if_nearer(suspect, suspect.steps, trial, run, progress)
            elif _is_better(trial, found := _final_fate(trial, progress), run, ahead):
                self.cure = Cure(suspect.cause, suspect.change, suspect.settings, found)
            if self.cure:
                return


def _final_fate(trial: Run, progress: Progress) -> Fate:
    while (found := fate(trial, 0)).provisional:
        progress(_TASK, trial.history.last / HORIZON)
        look_further(trial, 0)
    return found


def _is_better(trial: Run, found: Fate, run: Run, ahead: Fate) -> bool:
    if found.verdict == "diverging" or not found.is_known:
        return False
    if ahead.verdict == "diverging":
        return True
    if ahead.verdict == "converging":
        needs = ahead.arrival or ahead.forecast or 0
        return found.arrival is not None and 2 * found.arrival < needs
    if found.verdict == "hovering" and ahead.verdict != "endless":
        return (run.theory.is_noisy or ahead.verdict == "crawling") and _hovers_at_its_best(trial)
    return found.verdict in ("converging", "converged")


def _if_nearer(
    suspect: Suspect, steps: int, trial: Run, run: Run, progress: Progress
) -> Cure | None:
    """Make a cure of a trial that ends far nearer than the run hovers."""
    while trial.history.last < steps and trial.can_grow:
        progress(_TASK, trial.history.last / steps)
        trial.grow(steps - trial.history.last)
    if trial.history.last < steps:
        return None
    worst = float(_late_excesses(trial, steps).max())
    usual = np.median(_late_excesses(run, run.monitor.hovering_at or run.history.last))
    if not 5 * worst < usual:
        return None
    excess = max(trial.objective.excess(trial.point(steps)), worst)
    (within,) = rounded([1.5 * excess], 1)  # Rounding never takes off a third.
    return Cure(suspect.cause, suspect.change, suspect.settings, Fate("crawling"), steps, within)


def _hovers_at_its_best(trial: Run) -> bool:
    """Whether it soon gets as near as its batches or its differences allow."""
    theory = trial.theory
    held_back = theory.is_noisy or theory.bias > 0
    return held_back and not theory.overshoots and (theory.forecast or 0) <= HORIZON


def _late_excesses(run: Run, last: int) -> Floats:
    late = run.path[last - min(last // 10, 200) : last + 1]
    return run.objective.sketch(run.scaling.working(late))
