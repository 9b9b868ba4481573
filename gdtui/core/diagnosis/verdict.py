"""A run's fate in words: the verdict, why, and what would help."""

from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

from gdtui.core.descent.run import Run
from gdtui.core.descent.theory import FARTHEST_FORECAST
from gdtui.core.diagnosis.advice import Adviser, Cure
from gdtui.core.diagnosis.causes import BATCH_NOISE, why_hovering
from gdtui.core.diagnosis.fate import HORIZON, Fate, Verdict, fate, look_ahead, rest_of
from gdtui.core.diagnosis.paced import Paced
from gdtui.records import frozen_value
from gdtui.text.numbers import number
from gdtui.text.progress import Progress, quiet
from gdtui.text.words import count

__all__ = ["MOMENT", "Cure", "Outlook", "Verdict", "final_outlook", "outlook"]

MOMENT = 0.012  # seconds; the runs of a race should share it


@frozen_value
class Outlook:
    verdict: Verdict
    reason: str
    cure: Cure | None = None
    arrival: int | None = None  # the step at which it converges, where that is known exactly
    provisional: bool = False  # Asking again looks further ahead, and may change the answer.


class _Consultation(NamedTuple):
    about: object  # the state of the run that the advice is for
    adviser: Adviser
    work: Paced


_consultations: WeakKeyDictionary[Run, _Consultation] = WeakKeyDictionary()


def outlook(run: Run, step: int, seconds: float = MOMENT) -> Outlook:
    """Look ahead, and then try cures, for about so long each, and say what is known."""
    look_ahead(run, step, seconds)
    ahead, adviser = fate(run, step), Adviser()
    unfinished = ahead.provisional
    if not unfinished and _wants_advice(run, ahead):
        _, adviser, work = _consultation(run, ahead)
        unfinished = not work.go_on(seconds)
    cure = adviser.cure
    # Starting again must save much more than the steps that are left.
    if cure and ahead.verdict == "converging":
        left = (ahead.arrival or ahead.forecast or 0) - step
        cure = cure if 2 * (cure.promise.arrival or 0) < left else None
    if ahead.verdict == "diverging":
        reason = _diverging(run, step, adviser.why_diverging)
    else:
        reason = _reason(run, step, ahead, cure)
    return Outlook(ahead.verdict, reason, cure, ahead.arrival, unfinished)


def final_outlook(run: Run, step: int, progress: Progress = quiet) -> Outlook:
    """Wait for the whole answer, as a report can."""
    while (ahead := outlook(run, step, 5 * MOMENT)).provisional:
        progress("Looking ahead", 0.95)
    return ahead


def _wants_advice(run: Run, ahead: Fate) -> bool:
    """A run that will get there is offered only what is cheap to count."""
    return run.stepper.is_linear if ahead.verdict == "converging" else ahead.verdict != "converged"


def _consultation(run: Run, ahead: Fate) -> _Consultation:
    about = (ahead.verdict, run.overflowed)
    if run not in _consultations or _consultations[run].about != about:
        adviser = Adviser()
        work = Paced(partial(adviser.work, run.so_far(), ahead))
        _consultations[run] = _Consultation(about, adviser, work)
    return _consultations[run]


def _diverging(run: Run, step: int, cause: str) -> str:
    if run.overflowed and step == run.history.last:
        return f"Overflow: {cause}."
    # A formula's part keeps its case.
    return f"T{cause[1:]}." if cause.startswith("the ") else f"{cause}."


def _reason(run: Run, step: int, ahead: Fate, cure: Cure | None) -> str:
    if ahead.verdict == "converged":
        steps = count(ahead.arrival or 0, "step")
        if run.objective.loss.has_corner:
            return f"Converged after {steps}: its loss agrees with the optimum's."
        if run.convergence.is_elsewhere(run.point(step)):
            return f"Converged after {steps}: it ties with the optimum shown."
        return f"Converged after {steps}: it agrees with the optimum to 6 digits."
    if ahead.verdict == "stuck":
        excess = number(run.objective.excess(run.point(run.monitor.hovering_at or step)), 3)
        return f"Stuck {rest_of(run)}, {excess} above the optimum."
    if ahead.verdict == "endless" and run.objective.model.is_linear:
        return "No optimum: the classes can be parted."
    if ahead.verdict == "endless" and cure:
        return "There is no optimum to reach."
    if ahead.verdict == "endless":
        return "There is no optimum to reach: the loss can always fall further."
    if ahead.verdict == "hovering":
        return _hovering(run, step, cure)
    if ahead.verdict == "crawling" and run.theory.is_noisy and run.theory.schedule:
        return "The decay wears the batch noise down, but 6 digits are far off."
    if not ahead.is_known:
        return "On its way, as far as has been worked out."
    if cure:
        return f"{_steps_left(step, ahead)}, {cure.cause}."
    whitened = " (the terms are whitened)" if run.settings.scale == "whiten" else ""
    return f"{_steps_left(step, ahead)} to the optimum{whitened}."


def _steps_left(step: int, ahead: Fate) -> str:
    if ahead.arrival is not None:
        return count(ahead.arrival - step, "more step")
    if ahead.forecast is None:
        return f"Over {HORIZON:,} steps"
    left = max(ahead.forecast - step, 1)
    if left < 10**6:
        return f"About {count(int(float(f'{left:.2g}')), 'step')}"
    roughly = "Over" if ahead.forecast >= FARTHEST_FORECAST else "About"
    return f"{roughly} {number(left, 1)} steps"


def _hovering(run: Run, step: int, cure: Cure | None) -> str:
    objective, cause = run.objective, why_hovering(run)
    if cause == BATCH_NOISE and not cure:
        cause = f"{cause}, which no fixed rate ends"
    if not (at := run.monitor.hovering_at):
        return f"It will not settle: {cause}."
    gap = float(objective.sketch(run.point(at).working))
    verb = "Hovers" if step >= run.monitor.best_at else "Will hover"
    return f"{verb} at excess {number(gap, 2)}: {cause}."
