"""The optimum of a loss on the rows: where it is, what kind it is, and how sure."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from gdtui.core.data import Floats
from gdtui.core.losses.loss import Loss
from gdtui.core.models.model import Model, OptimumKind, Point, Rows, Scaling
from gdtui.core.objective import Optimum
from gdtui.core.optima.lasso import is_alone
from gdtui.core.optima.newton import best_move
from gdtui.core.optima.proximal import MOST_ROUNDS, Tangent, least_on_tangent
from gdtui.core.penalty import Penalty, Pull
from gdtui.text.errors import InputError
from gdtui.text.progress import Progress

_HEAT, _HEAT_AT_CORNERS = 50, 8  # tangents; each of the latter takes many stages
_ROUNDS_TO_A_LANDMARK = 5
_REWEIGHTINGS = 6


class RowSearch:
    """It goes to the least on the model's tangent, again and again.

    `rows` are in the scaling's coordinates, and `score` gives a point's loss with any penalty.
    """

    def __init__(
        self,
        loss: Loss,
        penalty: Penalty | None,
        scaling: Scaling,
        rows: Rows,
        score: Callable[[Point], float],
        progress: Progress,
    ) -> None:
        self._loss, self._penalty, self._scaling, self._rows = loss, penalty, scaling, rows
        self._model, self._score, self._progress = scaling.model, score, progress
        size = len(self._model.names)
        self._pull = penalty.on(scaling) if penalty else Pull(np.zeros((size,) * 2), np.zeros(size))
        self._is_linear = self._model.is_linear
        # Otherwise it is a loss of the errors alone, whose optimum is near that of least squares.
        self._goes_far = bool(penalty) or loss.classifies
        self._settled = True

    @np.errstate(all="ignore")
    def optimum(self) -> tuple[Optimum, float]:
        """Give it with the least loss seen."""
        # A start that leads nowhere can creep for long, so only the best goes on to the end.
        heat = _HEAT_AT_CORNERS if self._loss.has_corner else _HEAT
        found = [self._descend(start, heat) for start in self._starts()]
        here, best = min(found, key=lambda pair: self._score(pair[1]))
        if not self._is_linear:
            best = min([best, *map(self._model.point, self._model.leads)], key=self._score)
            here, best = self._descend(best, 4 * heat)
        least, kind = self._score(best), self._kind(here, best)
        if kind == "none" and self._is_linear:
            best = self._scaling.point(self._least(self._tangent(0 * here), _ROUNDS_TO_A_LANDMARK))
        elif kind == "none" and self._loss.classifies:
            best = self._model.least_squares  # The scalings suit this point, and no wild one.
        errors = None
        if self._loss.classifies and not self._penalty and kind != "none":
            errors = self._standard_errors(here)
        return Optimum(**vars(best), kind=kind, standard_errors=errors), least

    def _starts(self) -> Iterator[Point]:
        model = self._model
        if self._is_linear and self._goes_far:
            yield model.point(model.blank)
            return
        yield model.least_squares
        if not self._goes_far:
            return
        # A penalty can favour the mirror image, such as a falling growth in place of a decay.
        mirrored = -model.least_squares.values
        others = [*map(model.point, [*model.other_minima, np.array(model.blank), mirrored])]
        if self._loss.classifies:
            others += _fits_to_logits(model, self._loss)
        yield from (point for point in others if math.isfinite(self._score(point)))

    def _descend(self, point: Point, tangents: int) -> tuple[Floats, Point]:
        scaling, here = self._scaling, self._scaling.from_working @ point.working
        if self._is_linear and self._goes_far:
            here, self._settled = least_on_tangent(
                self._loss, self._pull, self._tangent(here), self._progress
            )
            return here, scaling.point(here)
        # A linear model is its own tangent. A wild point costs the least-squares errors digits,
        # though, which a second search gets back.
        tangents = 2 if self._is_linear else tangents
        overshot = False
        for attempt in range(tangents if point.mse or self._goes_far else 0):
            here = here if self._goes_far else scaling.from_working @ point.working
            if (move := self._move(here, point, overshot)) is None:
                break
            if (not attempt or not self._is_linear) and move @ move <= 1e-26 * point.mse:
                break
            allowed = math.inf if self._is_linear else self._score(point) * (1 + 1e-14)
            tries = (here + move / 2**halving for halving in range(30))
            better = next((t for t in tries if self._score(scaling.point(t)) <= allowed), None)
            if better is None:
                break
            overshot |= not np.array_equal(better, here + move)
            here, point = better, scaling.point(better)
        return here, point

    def _move(self, here: Floats, point: Point, overshot: bool) -> Floats | None:
        tangent, model = self._tangent(here), self._model
        if not np.isfinite(np.einsum("ij,ij", tangent.design, tangent.design)):
            return None
        if self._goes_far:
            if overshot and self._penalty:
                tangent = replace(tangent, bend=self._bend(tangent))
            return self._least(tangent, 1 if self._loss.classifies else MOST_ROUNDS) - here
        predicted = model.data.in_sigmas(model.predict(point, model.data.x))
        return best_move(self._loss, tangent.design, predicted, tangent.y, self._progress)

    def _bend(self, tangent: Tangent) -> Floats | None:
        """A penalty leaves large errors, and then the model's own upward curvature counts too."""
        here, rows = tangent.point, self._rows
        slopes = self._loss.slope(tangent.predicted, tangent.y) / self._loss.divisor(len(rows.y))
        sizes = np.maximum(abs(here), 1e-3 * abs(here).max())
        nudged = (rows.linearise(here + nudge)[1] for nudge in np.diag(1e-7 * sizes))
        bend = 1e7 * np.array([(design - tangent.design) @ slopes for design in nudged]) * sizes
        if not np.isfinite(bend).all() or not sizes.all():
            return None
        curvatures, directions = np.linalg.eigh((bend + bend.T) / 2)
        directions /= sizes[:, None]
        return np.asarray((directions * np.maximum(curvatures, 0)) @ directions.T)

    def _least(self, tangent: Tangent, rounds: int) -> Floats:
        return least_on_tangent(self._loss, self._pull, tangent, self._progress, rounds)[0]

    def _tangent(self, here: Floats) -> Tangent:
        return Tangent(here, *self._rows.linearise(here), self._rows.y)

    def _kind(self, here: Floats, best: Point) -> OptimumKind:
        """On a linear model the least is alone if the loss curves up every way there."""
        loss, tangent = self._loss, self._tangent(here)
        if loss.classifies and not self._penalty:
            if not self._is_linear:
                # If the tangent still has much to give, the search is on its way to infinity.
                goal, settled = least_on_tangent(loss, self._pull, tangent, self._progress)
                promised = loss.value(tangent.predicted + (goal - here) @ tangent.design, tangent.y)
                self._settled = settled and promised.mean() > self._score(best) - 1e-5
            if not self._settled:
                return "none"
            return "unique" if self._is_linear else "best-found"
        if not self._is_linear:
            return "best-found" if self._penalty else self._model.kind
        if loss.has_corner:
            alone = not self._penalty and _is_a_sharp_corner(tangent, len(self._scaling.to_round))
            return "unique" if alone else "best-found"
        # A row on the very edge of Huber's δ curves on one side only.
        widened = tangent.predicted + 1e-6 * (tangent.predicted - tangent.y)
        hessian = (tangent.design * loss.curvature(widened, tangent.y)) @ tangent.design.T
        if not self._penalty:
            alone = bool(np.linalg.matrix_rank(hessian) >= len(self._scaling.to_round))
            return "unique" if alone else "best-found"
        divisor, pull = loss.divisor(len(tangent.y)), self._pull
        gradient = self._rows.total_gradient(loss, here) / divisor + pull.hessian @ here
        alone = is_alone(hessian / divisor + pull.hessian, gradient, pull.costs)
        return "unique" if alone else "best-found"

    def _standard_errors(self, here: Floats) -> Floats | None:
        """The loss is a log-likelihood, so its Hessian's inverse is the covariance."""
        scaling, tangent = self._scaling, self._tangent(here)
        design = scaling.from_round.T @ tangent.design
        hessian = (design * self._loss.curvature(tangent.predicted, tangent.y)) @ design.T
        try:
            root = np.linalg.inv(np.linalg.cholesky(hessian))
        except np.linalg.LinAlgError:
            return None
        errors = np.linalg.norm(scaling.to_distinct @ scaling.from_round @ root.T, axis=1)
        if (usual := self._model.standard_errors) is not None:
            errors[np.isnan(usual)] = np.nan
        return np.asarray(errors)


def _fits_to_logits(model: Model, loss: Loss) -> list[Point]:
    """Take Newton's steps as weighted least-squares fits, from logits of 0.

    Those fits can pass where tangents cannot, as when a decay straightens and bends the other way.
    """
    data, fitted, logits, found = model.data, model, np.zeros(len(model.data)), []
    with suppress(InputError):
        for _ in range(_REWEIGHTINGS):
            weights = np.maximum(loss.curvature(logits, data.y), 1e-6)
            aims = logits - loss.slope(logits, data.y) / weights
            fitted = fitted.on(replace(data, y=aims, sigma=weights**-0.5))
            found.append(model.point(fitted.least_squares.values))
            logits = fitted.predict(fitted.least_squares, data.x)
    return found[:1] + found[1:][-1:]


def _is_a_sharp_corner(tangent: Tangent, rank: int) -> bool:
    """Whether the rows that the line runs through can balance the others with force to spare."""
    misses = tangent.predicted - tangent.y
    through = abs(misses) <= 1e-9 * abs(misses).mean() + 1e-14 * abs(tangent.y).max()
    others = tangent.design[:, ~through] @ np.sign(misses[~through])
    forces, _, found, _ = np.linalg.lstsq(tangent.design[:, through], others)
    return bool(found >= rank and abs(forces).max() < 1 - 1e-9)
