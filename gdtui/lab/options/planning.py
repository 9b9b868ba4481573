"""From what the user asked to a run's full settings, and the ready-made races."""

import math
from dataclasses import fields, replace
from typing import Any

import numpy as np

from gdtui.core.descent.optimizers import OPTIMIZERS
from gdtui.core.descent.rates import Rate
from gdtui.core.descent.run import Run
from gdtui.core.descent.schedule import Schedule
from gdtui.core.descent.settings import Settings, condensed, rounded
from gdtui.core.descent.stepper import Stepper
from gdtui.core.descent.theory import share_of_limit
from gdtui.core.diagnosis.advice import Cure
from gdtui.core.diagnosis.automatic import Automatic
from gdtui.core.diagnosis.first_rate import usable
from gdtui.core.diagnosis.starts import automatic_start
from gdtui.core.losses import LOSSES
from gdtui.core.objective import Objective
from gdtui.formula import parse, pasteable
from gdtui.lab.data.study import Study
from gdtui.lab.options.conflicts import check_schedule, check_together
from gdtui.lab.options.specs import Options
from gdtui.lab.options.values import Assignment, in_order
from gdtui.text.errors import InputError
from gdtui.text.numbers import exact
from gdtui.text.progress import Progress, quiet

_SHARES_OF_THE_LIMIT = (0.01, 0.05, 0.2, 0.5, 0.95, 1.05)
_TIMES_THE_RATE = (0.01, 0.1, 0.3, 1.0, 10.0, 100.0)
_SETTINGS = {each.name for each in fields(Settings)}
_SET_THE_RATE = {"scale", "loss", "optimizer", "l2", "l1", "penalty_scale"}


def settle(study: Study, options: Options, progress: Progress = quiet) -> Settings:
    """Take the user's choices, then the example's where they still fit, then automatic ones."""
    problem, preset = study.problem, study.preset
    names, settings = problem.model.names, _chosen(study, options)
    check_together(study, options, settings)
    automatic = Automatic(problem, progress)
    objective = problem.objective_of(settings, progress)
    _check_test_classes(study, objective)
    settings = replace(settings, loss=objective.loss.name, delta=objective.loss.delta)
    given = options.start or preset.start
    start = in_order("start", given or automatic_start(automatic, settings), names)
    if not math.isfinite(objective.multiple * problem.point(start).mse):
        fault = problem.model.why_undefined(np.array(start)) or "the loss is too large for a float"
        raise InputError(f"start: {fault} there. Start nearer the data.")
    settings, is_function = replace(settings, start=start), not study.has_rows
    if options.rate:
        rate = rate_for(options.rate, names)
        if isinstance(rate, Schedule):
            check_schedule(rate, 0, step_limit(study, options))
        return settings.at_rate(rate)
    if preset.rate and options.scale in (None, preset.scale):
        own = settings.at_rate(rate_for(preset.rate, names))
        same_method = (own.optimizer, own.batch) == ("gd", None) and not objective.penalty
        same_method &= is_function or own.loss == (preset.loss or "mse")
        if same_method and _still_suits(study, own):
            return own
    if options.scale:
        return automatic.rate(settings)
    return automatic.method(settings, may_switch=options.optimizer is None)


def step_limit(study: Study, options: Options) -> int | None:
    """Count the steps that were asked for, as such or as epochs."""
    if options.epochs is None or not study.fitted:
        return options.steps
    rows = len(study.problem.model.data)
    return options.epochs * math.ceil(rows / (options.batch or rows))


def _chosen(study: Study, options: Options) -> Settings:
    """Take what the user chose, less what has nothing to act on. The start and rate come later."""
    data = study.problem.model.data
    chosen = {name: value for name, value in options.given().items() if name in _SETTINGS}
    loss = options.loss or study.preset.loss or ("log-loss" if data.classes else "mse")
    chosen |= {"start": (), "rate": (), "loss": loss}
    settings = Settings(**chosen)
    if (options.batch or 0) >= len(data):
        settings = replace(settings, batch=None)
    if not study.has_rows or not (settings.l2 or settings.l1):
        return replace(settings, l2=None, l1=None, penalty_scale=None)
    return replace(settings, penalty_scale=options.penalty_scale or options.scale or "raw")


def _check_test_classes(study: Study, objective: Objective) -> None:
    test, classes = study.dataset.test, objective.model.data.y_range
    if objective.loss.classifies and test and len(other := np.setdiff1d(test.y, classes)):
        raise InputError(
            f"In the test rows {test.y_name} is {exact(other[0])}, but the two classes are "
            f"{' and '.join(map(exact, classes))}."
        )


def changed(options: Options, run: Run, **changes: Any) -> Options:
    """Change a run's options, minding that a rate belongs to its scale, loss and optimiser.

    So a change of those lets the rate be chosen again, and a new rate keeps the run's scale.
    """
    if changes.keys() & _SET_THE_RATE:
        changes.setdefault("rate", None)
    if "scale" in changes:
        changes.setdefault("penalty_scale", None)
    if changes.get("rate") and not changes.get("scale"):
        # With no scale named, a rate is a raw one.
        if run.settings.scale != "raw":
            changes = on_scale(options, run, run.settings.scale) | changes
            changes["scale"] = run.settings.scale
        if run.stepper.optimizer.guided and not options.optimizer:
            changes.setdefault("optimizer", run.settings.optimizer)
    return with_changes(options, changes)


def with_changes(options: Options, changes: dict[str, Any]) -> Options:
    """Steps and epochs each take the other's place."""
    if any(changes.get(name) is not None for name in ("steps", "epochs")):
        options = replace(options, steps=None, epochs=None)
    return replace(options, **changes)


def on_scale(options: Options, run: Run, scale: str) -> dict[str, Any]:
    """Give the changes that name a scale for the user, which must not move the optimum."""
    units = run.settings.penalty_scale
    return {"scale": scale, "penalty_scale": options.penalty_scale if units == scale else units}


def cured(study: Study, options: Options, run: Run, cure: Cure) -> Options:
    """Find the plainest options that give exactly the settings that the cure was tried with.

    A promise is about the whole run, so they do not stop it early.
    """
    wanted = cure.settings
    differing = {
        name: value
        for name, value in vars(wanted).items()
        if name not in ("rate", "schedule", "scale", "penalty_scale")
        and value != getattr(run.settings, name)
    }
    plain = replace(options, **differing, steps=cure.steps, epochs=None)
    automatic = replace(plain, rate=None, scale=None, penalty_scale=None)
    units = None if wanted.penalty_scale == wanted.scale else wanted.penalty_scale
    scaled = replace(automatic, scale=wanted.scale, penalty_scale=units)
    rate = wanted.schedule or condensed(wanted.rate)
    tries = (plain, scaled, replace(plain, rate=rate))
    if (wanted.l2, wanted.l1) != (run.settings.l2, run.settings.l1):
        tries = (replace(automatic, optimizer=options.optimizer), automatic, scaled)
    spelt_out = replace(scaled, rate=rate)
    return next((each for each in tries if _gives(study, each, wanted)), spelt_out)


def _gives(study: Study, options: Options, wanted: Settings) -> bool:
    try:
        return settle(study, options) == wanted
    except InputError:
        return False


def rate_for(rate: Assignment | str, names: tuple[str, ...]) -> Rate:
    if isinstance(rate, str):
        return Schedule(rate, len(names))
    if isinstance(rate, tuple) and len(rate) == 1:
        return rate * len(names)
    return in_order("rate", rate, names)


def rate_times(run: Run, step: int, factor: float, digits: int = 6) -> Assignment | str:
    """Scale the rate in force at that step, as numbers or as a formula."""
    if not (schedule := run.rates.schedule_at(step)):
        return tuple(map(usable, rounded((factor * each for each in run.rates.at(step)), digits)))
    formula = parse(f"{exact(factor)}*({schedule.text})", ["t"])
    return schedule.text if factor == 1 else pasteable(formula)


def carried_over(options: Options, study: Study) -> Options:
    """Drop any values for parameters that this model does not have."""
    if not study.fitted:
        return options
    size = len(study.problem.model.names)
    start = options.start if len(options.start or ()) == size else None
    suits = isinstance(options.rate, str) or len(options.rate or ()) in (1, size)
    rate = options.rate if suits else None
    if options.loss and LOSSES[options.loss].classifies and not study.dataset.data.has_two_values:
        options, rate = replace(options, loss=None), None
    return replace(options, start=start, rate=rate)


def other_scale(run: Run) -> str:
    if run.settings.scale != "raw":
        return "raw"
    return Automatic(run.problem).scale(run.settings, ("standard",))


def every_optimizer(options: Options, run: Run) -> list[Options]:
    """Put them on one scale, so that only the update rule differs."""
    names = [name for name, optimizer in OPTIMIZERS.items() if not optimizer.guided]
    return _on_one_scale(options, run, names)


def guided_optimizers(options: Options, run: Run) -> list[Options]:
    """Race plain descent against those that choose their own step, where they can."""
    names = ["gd", "newton"] if run.settings.l1 else ["gd", "line-search", "newton"]
    return _on_one_scale(replace(options, batch=None), run, names)


def _on_one_scale(options: Options, run: Run, names: list[str]) -> list[Options]:
    # A bare function is known by its picture in its own units.
    asked = options.scale or (run.settings.scale if run.problem.model.own_objective() else None)
    scale = asked or Automatic(run.problem).scale(run.settings)
    return [
        changed(options, run, optimizer=name, **on_scale(options, run, scale)) for name in names
    ]


def ladder_of_rates(options: Options, run: Run) -> list[Options]:
    """Go from too small to too large."""
    rate, factors = run.rates.latest, _TIMES_THE_RATE
    if run.rates.schedule:
        return [changed(options, run, rate=rate_times(run, run.rates.since, f)) for f in factors]
    if (share := run.theory.share_of_limit) is not None:
        at_limit = tuple(each / share for each in rate) if 0 < share < math.inf else None
        rate, factors = at_limit or (run.theory.rate_limit or 1,) * len(rate), _SHARES_OF_THE_LIMIT
    rates = [tuple(map(usable, rounded((factor * each for each in rate), 3))) for factor in factors]
    return [changed(options, run, rate=rate) for rate in rates]


def _still_suits(study: Study, settings: Settings) -> bool:
    """An example's rate was chosen for its data, which edits or a fresh sample may have changed."""
    if (share_of_limit(Stepper(study.problem, settings), settings.rate) or 0) >= 1:
        return False
    return not study.edits or Automatic(study.problem).is_quick(replace(settings, gradient="exact"))
