"""Options that do not go together, and a rate formula that gives no rate."""

import math

from gdtui.core.descent.optimizers import OPTIMIZERS
from gdtui.core.descent.schedule import Schedule
from gdtui.core.descent.settings import Settings
from gdtui.lab.data.study import Study
from gdtui.lab.options.specs import Options
from gdtui.text.errors import InputError
from gdtui.text.numbers import number
from gdtui.text.words import listed


def check_together(study: Study, options: Options, settings: Settings) -> None:
    model, optimizer = study.problem.model, settings.optimizer
    for name, scale in (("scale", options.scale), ("penalty-scale", settings.penalty_scale)):
        if scale and scale not in model.scales:
            raise InputError(f"{name}: this model can be {listed(model.scales)}, but not {scale}.")
    if options.steps is not None and options.epochs is not None:
        raise InputError("Steps and epochs each say when to stop. Give only one of them.")
    if OPTIMIZERS[optimizer].guided and settings.batch:
        raise InputError(f"{optimizer} looks at the loss on every row, so it takes no batch.")
    if optimizer == "line-search" and settings.l1:
        raise InputError(
            "line-search keeps to the gradient's line, on which l1 cannot hold a weight at 0. "
            "Choose another optimiser, such as newton."
        )
    if settings.penalty_scale == "whiten" and study.design.writing:
        raise InputError(
            "Whitening mixes a formula's parameters, so a penalty cannot be in its units.",
            fix="Add --penalty-scale raw.",
        )
    scale = options.scale or ("raw" if options.rate else None)
    if settings.l1 and scale and (scale == "whiten") != (settings.penalty_scale == "whiten"):
        raise InputError(
            "l1 shrinks each weight by itself, so the descent and the penalty must both be "
            "whitened, or neither."
        )


def check_schedule(schedule: Schedule, first: int, limit: int | None) -> None:
    """It must give a rate at each step from the first, as far as any limit."""
    if not (fault := schedule.fault(first)):
        return
    step, value = fault
    if step > first and limit is not None and step >= limit:
        return
    state = f"turns negative, {number(value, 3)}," if -math.inf < value < 0 else "is not defined"
    fix = f"Or stop by then, with --steps {step}." if step > first else ""
    raise InputError(
        f"rate: {schedule.text} {state} at t = {step:,}. Keep it at 0 or above.", fix=fix
    )
