"""Why a run diverges or hovers, in the few words that fit on a line beside its cure."""

import numpy as np

from gdtui.core.descent.run import Run
from gdtui.core.diagnosis.automatic import Automatic
from gdtui.core.diagnosis.fate import is_stalled
from gdtui.text.numbers import number
from gdtui.text.progress import Progress

BATCH_NOISE = "batch noise"


def why_diverging(run: Run, progress: Progress) -> str:
    theory, settings = run.theory, run.settings
    if failure := _failure(run):
        return f"{failure} after step {run.history.last:,}"
    if theory.unstable and theory.share_of_limit and theory.rate_limit:
        if len(set(run.rates.latest)) > 1:
            return f"the rates are {number(theory.share_of_limit, 3)}× the limit"
        return f"the rate is past the limit of {number(theory.rate_limit, 3)}"
    automatic = Automatic(run.problem, progress)
    if theory.share_of_limit is None and automatic.rate(settings).rate[0] < max(run.rates.latest):
        return "the rate is too large for a batch" if settings.batch else "the rate is too large"
    if settings.gradient != "exact":
        return "the quotient has a huge error"
    return "the numbers outgrow a float"


def why_hovering(run: Run) -> str:
    theory, settings, adaptive = run.theory, run.settings, run.stepper.optimizer.stride
    if theory.schedule and _is_spent(run):
        return "a rate that dies out too soon"
    if run.objective.loss.has_corner and not theory.is_noisy:
        return "the corners of |err|"
    if theory.is_noisy and not theory.overshoots:
        return BATCH_NOISE
    if is_held_by_bias(run):
        return f"a bias of h/2 = {number(settings.h / 2, 2)}"
    keeps_moving = (adaptive or theory.overshoots) and not is_stalled(run)
    if settings.gradient != "exact" and not keeps_moving:
        return "the quotient's error"
    if adaptive:
        return "a fixed adaptive rate"
    if run.stepper.optimizer.guided and not (is_stalled(run) and run.objective.bowl):
        return "steps that the curvature misleads"
    if is_stalled(run) or (run.objective.bowl and not settings.batch):
        return "float rounding"
    return "a rate that overshoots"


def is_held_by_bias(run: Run) -> bool:
    """Whether the bias is enough to keep it from the optimum, and as far off as it hovers."""
    if not run.theory.bias:
        return False
    if not (step := run.monitor.hovering_at):
        return not run.theory.overshoots
    gap = run.objective.model.gap(run.point(step).working, run.objective.optimum.working)
    return bool(gap / 1000 <= run.theory.bias)


def _is_spent(run: Run) -> bool:
    last = run.history.last
    return last >= run.last_rated or run.rates.at(last)[0] < 1e-6 * run.rates.latest[0]


def _failure(run: Run) -> str | None:
    """Name the part of a formula that the step after the last could not work out."""
    if not run.overflowed or run.monitor.blown_up_at:
        return None
    last, model = run.history.last, run.objective.model
    gradient, state = run.update(last)
    places = (run.path[last], state[0])
    with np.errstate(all="ignore"):
        failures = [model.why_undefined(run.scaling.unscale(place)) for place in places]
    # A negative number has a whole power, but no slope along that power.
    no_slope = not model.is_linear and np.isnan(gradient).any() and not last
    return next(filter(None, failures), "the slope is undefined" if no_slope else None)
