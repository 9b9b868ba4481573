"""What may be wrong with a run, and the settings that would put each thing right.

These are only suspicions: `advice.py` tries each before anything is said. A verdict's reason and
its cure share one line of the screen, so each is a few words.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gdtui.core.data import Values
from gdtui.core.descent.run import Run
from gdtui.core.descent.schedule import Schedule
from gdtui.core.descent.settings import Settings, condensed, rounded
from gdtui.core.descent.theory import share_of_limit
from gdtui.core.diagnosis.automatic import Automatic, plain_descent, roundest_scale
from gdtui.core.diagnosis.causes import is_held_by_bias
from gdtui.core.diagnosis.fate import HORIZON, Verdict
from gdtui.core.diagnosis.first_rate import usable
from gdtui.core.diagnosis.starts import automatic_start
from gdtui.text.numbers import exact, number
from gdtui.text.progress import Progress

_PENALTIES = ((0.01, "raw"), (0.01, "standard"), (1.0, "standard"))  # each with its units
_USUAL_MOMENTUM = Settings.momentum
_SCALINGS = {"standard": "Scaling the data", "whiten": "Whitening"}


class Suspect(NamedTuple):
    cause: str  # It completes a sentence about the steps that the run needs.
    change: str  # It is the subject of a sentence about the cure.
    settings: Settings
    steps: int | None = None  # With these, it is judged by how near it is after so many.


class Suspects:
    """Each is worked out when its turn comes, since choosing its settings may take a while."""

    def __init__(self, run: Run, progress: Progress) -> None:
        self._run, self._automatic = run, Automatic(run.problem, progress)
        # A cure starts the run again, so it starts at the rate now in use.
        self._settings = run.settings.at_rate(run.rates.schedule or run.rates.latest)

    def of(self, verdict: Verdict) -> Iterator[Suspect]:
        theory = self._run.theory
        if verdict == "diverging":
            yield from self._for_diverging()
        elif verdict == "hovering":
            yield from self._for_hovering()
            yield from self._from_elsewhere()
        elif verdict == "stuck":
            yield from self._from_elsewhere()
        elif verdict == "endless":
            yield from self._penalised()
        elif verdict == "converging":
            yield from self._for_slowness()
        elif verdict == "crawling" and not (theory.is_noisy and theory.schedule):
            yield from self._for_slowness()
            yield from self._from_elsewhere()

    def _for_diverging(self) -> Iterator[Suspect]:
        run, rate, theory = self._run, self._settings.rate, self._run.theory
        if theory.unstable and theory.share_of_limit:
            # One rate that is far too large must not drag the others down with it.
            alone = (share_of_limit(run.stepper, tuple(each)) or 0 for each in np.diag(rate))
            capped = tuple(
                each / max(2 * share, 1) for each, share in zip(rate, alone, strict=True)
            )
            rate = capped if len(set(rate)) > 1 else rate
            share = share_of_limit(run.stepper, rate) or 1
            halfway = tuple(each / share / 2 for each in rate)
            common = ((theory.rate_limit or 1) / 2,) * len(rate)
            yield self._at_rate(halfway if all(halfway) else common)
        yield from self._at_lower_automatic_rate()
        yield from self._exact_gradient()
        if not run.objective.model.is_linear or run.stepper.optimizer.guided:
            yield self._at_a_tenth_of_the_rate()
            yield from self._from_elsewhere()

    def _for_hovering(self) -> Iterator[Suspect]:
        run, theory = self._run, self._run.theory
        if theory.is_noisy:
            yield from self._for_noise()
        elif run.objective.loss.has_corner or theory.schedule:
            yield from self._afresh()
        else:
            if is_held_by_bias(run):
                yield Suspect("", "Central", replace(self._settings, gradient="central"))
            yield from self._exact_gradient()
            yield self._at_a_tenth_of_the_rate()
            yield from self._at_lower_automatic_rate()
            if theory.overshoots:  # A rate that is low enough may only crawl on this scale.
                for suspect in self._rescaled(self._settings, ""):
                    yield suspect._replace(change="Rescaling")

    def _for_noise(self) -> Iterator[Suspect]:
        """No fixed rate settles, but noise can hide that a run is also slow or overshoots."""
        theory = self._run.theory
        if theory.overshoots:
            yield self._at_rate(self._automatic_rate())
        elif not theory.schedule:
            if (theory.forecast or 0) > HORIZON:
                yield from self._for_slowness()
            yield from self._decaying()

    def _for_slowness(self) -> Iterator[Suspect]:
        """Yield the single changes first, so that the first to help names the real cause."""
        run, settings = self._run, self._settings
        if run.objective.loss.has_corner:
            yield from self._afresh()
            return
        calm = settings
        if run.stepper.optimizer.uses_momentum and settings.momentum > _USUAL_MOMENTUM:
            calm = replace(settings, momentum=_USUAL_MOMENTUM)
            yield Suspect("as momentum swings it", f"μ {_USUAL_MOMENTUM}", calm)
        rate = self._automatic_rate()
        if settings.schedule:
            yield self._at_rate(rate, "as the rate decays")
        elif rate[0] > 1.5 * max(settings.rate):
            yield self._at_rate(rate, "as the rate is small")
        elif rate[0] < min(settings.rate) / 1.5:
            yield self._at_rate(rate, "as the rate is large")
        distance = max(run.start.excess, 0) ** 0.5
        if settings.delta and distance > 20 * settings.delta and not run.stepper.optimizer.stride:
            (delta,) = rounded([distance], 1)
            yield Suspect(
                "as δ caps the slope", f"δ {number(delta)}", replace(settings, delta=delta)
            )
        yield from self._rescaled(settings, "along a narrow valley")
        if calm is not settings:
            yield from self._rescaled(calm, "by a valley and momentum")
        if run.objective.strays and not settings.batch:
            newton = self._automatic.rate(replace(settings, optimizer="newton"))
            yield Suspect("along a narrow valley", "Newton's method", newton)

    def _rescaled(self, settings: Settings, cause: str) -> Iterator[Suspect]:
        for scale, change in _SCALINGS.items():
            allowed = scale in ("standard", roundest_scale(settings))
            if allowed and settings.scale not in (scale, "whiten"):
                yield Suspect(cause, change, self._automatic.rate(replace(settings, scale=scale)))

    def _from_elsewhere(self) -> Iterator[Suspect]:
        """Off a bowl, a run may have started where no rate can help."""
        objective, automatic = self._run.objective, self._automatic
        if objective.model.is_linear and not objective.loss.classifies:
            return
        if (start := automatic_start(automatic, self._settings)) != self._settings.start:
            moved = automatic.scale_and_rate(replace(self._settings, start=start))
            yield Suspect("from this start", "Another start", moved)

    def _penalised(self) -> Iterator[Suspect]:
        """A penalty gives the weights somewhere to stop."""
        problem = self._run.problem
        if problem.model.own_objective():
            return
        for l2, units in _PENALTIES:
            priced = replace(self._settings, l2=l2, penalty_scale=units)
            for settings in (priced, plain_descent(problem, priced)):
                chosen = self._automatic.method(settings, may_switch=True)
                yield Suspect("", f"L2 penalty {number(l2)}", chosen)

    def _decaying(self) -> Iterator[Suspect]:
        """Halve the rate in the time that the slowest direction takes to settle, and so on."""
        run, settings = self._run, self._settings
        steps = min(HORIZON // 2, int(500_000 / run.stepper.cost))
        if len(set(settings.rate)) > 1 or steps < 100:
            return
        (rate,), (steps_taken,) = rounded(settings.rate[:1], 2), rounded([steps], 1)
        for half_life in (max((run.theory.forecast or 0) / 5, 10), steps / 20, steps / 200):
            text = f"{exact(rate)}/(1+{exact(rounded([1 / half_life], 1)[0])}*t)"
            decaying = settings.at_rate(Schedule(text, len(settings.start)))
            yield Suspect("", "Decay", decaying, int(steps_taken))

    def _afresh(self) -> Iterator[Suspect]:
        """Leave the rate, and then the scale too, to the automatic choice."""
        settings = self._settings
        if settings.optimizer == "line-search":
            settings = replace(settings, optimizer="gd")
        for choose in (self._automatic.rate, self._automatic.scale_and_rate):
            chosen = choose(settings)
            change = "A fading rate" if chosen.schedule else "A steady rate"
            yield Suspect("at this rate", change, chosen)

    def _exact_gradient(self) -> Iterator[Suspect]:
        if self._settings.gradient != "exact":
            yield Suspect("", "Exact", replace(self._settings, gradient="exact"))

    def _at_lower_automatic_rate(self) -> Iterator[Suspect]:
        if (rate := self._automatic_rate())[0] < max(self._settings.rate):
            yield self._at_rate(rate)

    def _at_a_tenth_of_the_rate(self) -> Suspect:
        return self._at_rate(tuple(each / 10 for each in self._settings.rate))

    def _at_rate(self, rate: Values, cause: str = "") -> Suspect:
        rate = tuple(map(usable, rounded(rate, 2)))
        shown = condensed(rate)
        change = f"Rate {number(shown[0])}" if len(shown) == 1 else "A lower rate"
        return Suspect(cause, change, self._settings.at_rate(rate))

    def _automatic_rate(self) -> Values:
        return self._automatic.rate(self._settings).rate
