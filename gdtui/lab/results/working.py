"""The working, row by row: what a line predicts, its error, and that row's part of the loss."""

from dataclasses import replace

import numpy as np

from gdtui.core.data import Data, Flags, Floats, Indices
from gdtui.core.losses.logistic import sigmoid
from gdtui.core.losses.loss import Loss
from gdtui.core.models.model import Model, Point
from gdtui.lab.data.study import Study
from gdtui.records import frozen
from gdtui.text.progress import Progress, quiet

# Below this share of the numbers it comes from, a difference is only a float's rounding.
_ROUNDING = 4e-16
_BLOCK = 1 << 15


@frozen
class WorkedRows:
    """Each array holds NaN where a row is neither fitted nor held out."""

    y: Floats
    predicted: Floats
    sigma: Floats | float = 1.0
    held_out: Flags | bool = False  # These rows are worked out too, but are no part of the loss.

    @property
    def probability(self) -> Floats:
        """This is of the class that counts as 1, where the prediction is a logit."""
        return sigmoid(self.predicted)

    @property
    def error(self) -> Floats:
        return self.y - self.predicted

    def losses(self, loss: Loss) -> Floats:
        with np.errstate(all="ignore"):
            return loss.value(self.predicted / self.sigma, self.y / self.sigma)


def worked_rows(study: Study, point: Point | None, rows: Indices) -> WorkedRows:
    """Work out those rows of the table."""
    if not point or not study.fitted or not study.has_rows:
        return WorkedRows(
            blank := np.full(len(rows), np.nan), blank, 1.0, np.zeros(len(rows), bool)
        )
    dataset, model = study.dataset, study.problem.model
    fitted = _worked(model, model.data, dataset.rows, point, rows)
    if dataset.test is None or dataset.test_rows is None:
        return replace(fitted, held_out=np.zeros(len(rows), bool))
    tested = _worked(model, dataset.test, dataset.test_rows, point, rows)
    held_out = ~np.isnan(tested.y)
    return WorkedRows(
        np.where(held_out, tested.y, fitted.y),
        np.where(held_out, tested.predicted, fitted.predicted),
        np.where(held_out, tested.sigma, fitted.sigma),
        held_out,
    )


def _worked(
    model: Model, data: Data, fitted_rows: Indices | None, point: Point, rows: Indices
) -> WorkedRows:
    """`fitted_rows` are the table's rows that the data holds."""
    places, used = rows, np.ones(len(rows), bool)
    if fitted_rows is not None:
        places = np.searchsorted(fitted_rows, rows).clip(max=len(data) - 1)
        used = fitted_rows[places] == rows
    y, predicted = data.y[places], model.predict(point, [x[places] for x in data.x])
    with np.errstate(all="ignore"):
        predicted[np.isnan(predicted)] = np.inf
        rounding = _ROUNDING * (abs(predicted) + model.height(point))
        predicted[abs(predicted) < rounding] = 0
        predicted = np.where(abs(y - predicted) < rounding, y, predicted)
    sigma = 1.0 if data.sigma is None else data.sigma[places]
    return WorkedRows(np.where(used, y, np.nan), np.where(used, predicted, np.nan), sigma)


def by_error(
    study: Study, point: Point, loss: Loss | None = None, progress: Progress = quiet
) -> Indices:
    """Order the listed rows, the worst fitted first. A classifier goes by its loss."""
    rows = study.rows_at(np.arange(study.listed_rows))
    keys = np.empty(len(rows))
    for first in range(0, len(rows), _BLOCK):
        progress("Sorting", first / len(rows) / 2)
        worked = worked_rows(study, point, rows[first : first + _BLOCK])
        misses = worked.losses(loss) if loss and loss.classifies else abs(worked.error)
        # Rows with no error go last. A single NaN would make the sort twice as slow.
        keys[first : first + _BLOCK] = np.where(np.isnan(misses), 1, -misses)
    return rows[np.argsort(keys)]
