"""Where a run is heading from a given step, why, and what would help."""

from dataclasses import dataclass, replace
from typing import Literal
from weakref import WeakKeyDictionary

from gdtui.core.automatic import QUICK, automatic_rate, plain_steps
from gdtui.core.run import Run
from gdtui.core.settings import Values
from gdtui.core.theory import FARTHEST_FORECAST, forecast
from gdtui.messages import count, number

Verdict = Literal["converged", "converging", "crawling", "diverging", "hovering"]

HORIZON = 10_000  # steps
_LOOK_AHEAD_MICROSECONDS = 250_000


@dataclass(frozen=True)
class Cure:
    """A remark, and the option that acts on it."""

    text: str
    option: str
    value: str


@dataclass(frozen=True)
class Outlook:
    verdict: Verdict
    reason: str
    cure: Cure | None = None
    arrival: int | None = None  # the step at which it converges, where that is known exactly


_speed_ups: WeakKeyDictionary[Run, tuple[str, Cure, int] | None] = WeakKeyDictionary()


def outlook(run: Run, step: int) -> Outlook:
    """Found by taking the steps where that is cheap, and from the curvature otherwise."""
    if run.unstable:
        return _diverging(run, step)
    history = run.history
    if history.converged[step]:
        first = history.first_converged(0, step) or 0
        reason = f"Converged after {count(first, 'step')}: it agrees with the optimum to 6 digits."
        return Outlook("converged", reason, arrival=first)
    arrival, seen_enough = _look_ahead(run, step)
    if run.blown_up_at or run.overflowed:
        return _diverging(run, step)
    if arrival is not None and arrival <= (run.hovering_at or arrival):
        return _on_its_way(run, "converging", count(arrival - step, "more step"), arrival, step)
    if run.hovering_at or run.settings.batch:
        return _hovering(run, step)
    if run.arrival is None or (run.arrival <= step + HORIZON and seen_enough):
        if seen_enough:
            return _on_its_way(run, "crawling", f"Over {HORIZON:,} more steps", None, step)
        return Outlook("converging", "On its way; there are too many rows to look far ahead.")
    left = max(run.arrival - step, 1)
    amount = f"About {int(float(f'{left:.2g}')):,} more steps"
    if left > 1e7:
        amount = f"{'Over' if run.arrival >= FARTHEST_FORECAST else 'About'} {left:.0e} more steps"
    verdict: Verdict = "crawling" if left > HORIZON else "converging"
    return _on_its_way(run, verdict, amount.replace("e+0", "e").replace("e+", "e"), None, step)


def _look_ahead(run: Run, step: int) -> tuple[int | None, bool]:
    """The next converged step within the horizon, and whether the whole horizon was seen."""
    history = run.history
    affordable = int(_LOOK_AHEAD_MICROSECONDS / run.step_cost)
    if affordable < 100 or (run.loss.quadratic and (run.arrival or 0) > step + 1.2 * HORIZON):
        affordable = 0
    last = step + min(HORIZON, affordable)
    while (arrival := history.first_converged(step, last)) is None:
        if history.last >= last or not run.can_grow or run.hovering_at or run.blown_up_at:
            break
        run.grow(min(max(256, history.last - step), last - history.last))
    return arrival, affordable >= HORIZON


def _on_its_way(run: Run, verdict: Verdict, amount: str, arrival: int | None, step: int) -> Outlook:
    if run not in _speed_ups:
        _speed_ups[run] = _speed_up(run)
    if speed_up := _speed_ups[run]:
        cause, cure, needs = speed_up
        if arrival is None or 2 * needs < arrival - step:
            return Outlook(verdict, f"{amount}, {cause}.", cure, arrival)
    whitened = " (the terms are whitened)" * (run.settings.scale == "whiten")
    return Outlook(verdict, f"{amount} to the optimum{whitened}.", None, arrival)


def _speed_up(run: Run) -> tuple[str, Cure, int] | None:
    """What holds the run back, its cure, and the steps that the cure leaves."""
    problem, settings = run.problem, run.settings
    if not run.loss.quadratic and run.start.excess > (20 * (run.loss.delta or 0)) ** 2:
        cure = Cure("Start nearer, or raise delta", "delta", number(run.start.excess**0.5, 1))
        return "as Huber's slope is capped", cure, QUICK
    if run.optimizer.stride and settings.scale != "raw":
        return None
    if run.share_of_limit is not None and run.share_of_limit < 0.25:
        rate = _rounded(automatic_rate(problem, settings))
        needs = forecast(run.frame, run.loss, settings, rate, run.history.states[0])
        if needs <= QUICK and rate[0] > 1.5 * max(run.rate):
            cure = Cure(f"{number(rate[0])} needs {needs}", "rate", number(rate[0]))
            return "as the rate is small", cure, needs
    for scale, name in (("standard", "Scaling the data"), ("whiten", "Whitening")):
        if settings.scale in (scale, "whiten"):
            continue
        if (needs := plain_steps(problem, settings.start, scale)) <= QUICK:
            plain = settings.optimizer == "gd" and run.loss.quadratic
            cure = Cure(f"{name} needs {needs}" if plain else f"{name} helps", "scale", scale)
            return "along a narrow valley", cure, needs
    return None


def _diverging(run: Run, step: int) -> Outlook:
    rate, share = run.rate, run.share_of_limit
    if share is None or not run.unstable:
        works = automatic_rate(run.problem, replace(run.settings, rate=rate))
        cause = "for such small batches" if run.settings.batch else "for a float"
        reason = f"The steps grow too large {cause}."
    else:
        works = tuple(each / share / 2 for each in rate)
        if len(set(rate)) > 1 and all(works):
            reason = f"Together the rates are {number(share, 3)}× the stable limit."
        else:
            works = ((run.rate_limit or 0) / 2,)
            reason = f"The rate is past this data's limit of {number(run.rate_limit or 0, 3)}."
    if run.overflowed and step == run.history.last:
        reason = f"The next step overflows. {reason}"
    value = ",".join(map(number, _rounded(works if len(set(works)) > 1 else works[:1])))
    return Outlook("diverging", reason, Cure(f"{value} works", "rate", value))


def _hovering(run: Run, step: int) -> Outlook:
    settings = run.settings
    lower = Cure("A lower rate gets closer", "rate", number(max(run.rate) / 10, 2))
    cure: Cure | None = lower
    if settings.batch:
        cause = "batch noise"
    elif settings.gradient == "forward":
        cause = f"a bias of about h/2 = {number(settings.h / 2, 3)}"
        cure = Cure("Central has none", "gradient", "central")
    elif run.optimizer.stride:
        cause = "a fixed adaptive rate"
    elif settings.gradient == "central":
        cause, cure = "rounding in the differences", Cure("Exact has none", "gradient", "exact")
    elif not run.loss.quadratic:
        cause = "a rate that overshoots"
    else:
        cause, cure = "float rounding", None
    if not run.hovering_at:
        return Outlook("hovering", f"It will not settle on the optimum: {cause}.", cure)
    gap = number(float(run.loss.sketch(run.line(run.hovering_at).white)), 2)
    verb = "Hovers" if step >= run.best_at else "Will hover"
    return Outlook("hovering", f"{verb} {gap} above the optimum: {cause}.", cure)


def _rounded(rate: Values) -> Values:
    return tuple(float(f"{each:.2g}") for each in rate)
