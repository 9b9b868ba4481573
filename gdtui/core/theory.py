"""What the curvature says of a run before it is taken: the stable limit and the steps it needs."""

import math

import numpy as np

from gdtui.core.data import Floats
from gdtui.core.losses import Loss
from gdtui.core.optimizers import OPTIMIZERS, Knobs
from gdtui.core.scaling import Frame, squared_distance
from gdtui.core.settings import Settings, Values

_DOUBLINGS = 40  # past 2⁴⁰ steps, a float no longer tells the slowest decay from none
FARTHEST_FORECAST = 1 << _DOUBLINGS


def steepest(hessian: Floats, rate: Values | None = None) -> float:
    """The largest eigenvalue of D^½·H·D^½. Checking each rate alone would miss their coupling."""
    roots = np.sqrt(rate or 1.0) * np.ones(len(hessian))
    with np.errstate(all="ignore"):
        scaled = hessian * roots * roots[:, None]
    return float(np.linalg.eigvalsh(scaled)[-1]) if np.isfinite(scaled).all() else math.inf


def share_of_limit(
    frame: Frame, loss: Loss, settings: Settings, rate: Values | None
) -> float | None:
    """The rate, or else 1, over the largest stable one. None where theory gives no limit."""
    stable_below = OPTIMIZERS[settings.optimizer].stable_below
    if not stable_below or not loss.quadratic or settings.batch:
        return None
    return steepest(loss.hessian(frame), rate) / stable_below(settings.momentum)


def step_matrix(hessian: Floats, settings: Settings, rate: Values) -> Floats:
    """M such that, on a bowl centred at zero, a linear optimiser's next state is M·state."""
    optimizer, size = OPTIMIZERS[settings.optimizer], len(hessian)
    units = np.hsplit(np.identity(size * (1 + len(optimizer.memory))), 1 + len(optimizer.memory))
    knobs = Knobs(np.array(rate), settings.momentum)
    return np.ascontiguousarray(np.hstack(optimizer.update(knobs, 1, units[0] @ hessian, *units)).T)


def forecast(frame: Frame, loss: Loss, settings: Settings, rate: Values, state: Floats) -> int:
    """About how many steps a linear optimiser needs from that state, by repeated squaring."""
    size = len(frame.gram)

    def arrived(offset: Floats) -> bool:
        values = loss.optimum.values + frame.unscale(offset[:size])
        return bool(loss.converged(values, squared_distance(frame.whiten(offset[:size]), origin)))

    origin = np.zeros(size)
    with np.errstate(all="ignore"):
        offset = state.flatten()
        offset[:size] -= frame.from_white @ loss.optimum.white
        if arrived(offset):
            return 0
        powers = [step_matrix(loss.hessian(frame), settings, rate)]
        while not arrived(powers[-1] @ offset):
            if len(powers) > _DOUBLINGS:
                return FARTHEST_FORECAST
            powers.append(powers[-1] @ powers[-1])
        steps = 1
        for doubling, power in reversed(list(enumerate(powers[:-1]))):
            if not arrived(later := power @ offset):
                offset, steps = later, steps + (1 << doubling)
    return steps
