"""Newton's method for a loss on a linear model, with any penalty, or classes that may lie apart."""

import numpy as np

from gdtui.core.data import Floats
from gdtui.core.losses.loss import Loss
from gdtui.core.optima.lasso import least_on_bowl
from gdtui.core.optima.newton import turning_point
from gdtui.core.penalty import Pull
from gdtui.records import frozen_value
from gdtui.text.progress import Progress

MOST_ROUNDS = 100


@frozen_value
class Tangent:
    """A model as linear about a point. `design` is (coordinates, rows)."""

    point: Floats
    predicted: Floats
    design: Floats
    y: Floats
    bend: Floats | None = None  # more curvature about the point, for the model's own


@np.errstate(all="ignore")
def least_on_tangent(
    loss: Loss, pull: Pull, tangent: Tangent, progress: Progress, rounds: int = MOST_ROUNDS
) -> tuple[Floats, bool]:
    """Give the point reached, and whether the search came to rest there."""
    point, design, settled, taken = tangent.point, tangent.design, False, 0
    divisor, sizes = loss.divisor(len(tangent.y)), np.einsum("ij,ij->i", design, design)
    can_run_off = loss.classifies and not pull.hessian.any() and not pull.costs.any()
    lean = np.zeros_like(point)
    if tangent.bend is not None:
        pull, lean = Pull(pull.hessian + tangent.bend, pull.costs), -tangent.bend @ point
    for stage, origin, y in loss.stages(tangent.predicted, tangent.y):
        for _ in range(rounds):
            progress("Finding the optimum", 1 - 0.8**taken)
            taken += 1
            here = Tangent(point, origin + (point - tangent.point) @ design, design, y)
            goal = _goal(stage, pull, lean, here, divisor, sizes)
            change = (goal - point) @ design
            size = float(abs(here.predicted).max())
            unit = stage.delta or max(size, 1 if loss.classifies else float(abs(y).max()))
            if settled := bool(abs(change).max() <= 1e-9 * unit + 1e-15 * size):
                point = goal
                break
            if can_run_off and _parts_the_classes(stage, here, change):
                return goal, False
            share = _share(stage, pull, lean, here, goal - point, change, divisor)
            if settled := not share:
                break
            point = goal if share == 1 else point + share * (goal - point)
    return point, settled


def _goal(
    loss: Loss, pull: Pull, lean: Floats, here: Tangent, divisor: int, sizes: Floats
) -> Floats:
    """Find the least of the local bowl, which a little damping closes where it is flat."""
    slopes, curvatures = loss.slope(here.predicted, here.y), loss.curvature(here.predicted, here.y)
    steepest = curvatures.max() or abs(slopes).max() / abs(here.predicted - here.y).max()
    damping = (1e-11 if loss.delta else 1e-15) * np.nan_to_num(steepest) * sizes
    hessian = ((here.design * curvatures) @ here.design.T + np.diag(damping)) / divisor
    gradient = here.design @ slopes / divisor + pull.hessian @ here.point + lean
    return least_on_bowl(hessian + pull.hessian, gradient, here.point, pull.costs)


def _share(
    loss: Loss, pull: Pull, lean: Floats, here: Tangent, step: Floats, change: Floats, divisor: int
) -> float:
    """Find how much of the step leads down."""

    def slope(share: float) -> float:
        point = here.point + share * step
        # At a zero, the side that counts is the one within the step.
        signs = np.where(point == 0, np.sign(step) * (-1 if share else 1), np.sign(point))
        of_rows = loss.slope(here.predicted + share * change, here.y) @ change / divisor
        return float(of_rows + (pull.hessian @ point + lean + pull.costs * signs) @ step)

    return turning_point(slope, 1e-9 if loss.delta else 1e-3, most=1)


def _parts_the_classes(loss: Loss, here: Tangent, change: Floats) -> bool:
    """Whether some direction harms no row, so that the loss falls along it for ever."""
    better = -np.sign(loss.slope(np.zeros_like(here.y), here.y))
    gains = better * change
    return bool(gains.min() >= -1e-11 * gains.max() or (better * here.predicted).min() > 0)
