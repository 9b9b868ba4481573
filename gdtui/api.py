"""The Python call: the same Lab and result as the app and the command, from arrays or a frame."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from numbers import Real
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from gdtui.checking.report import Check, check_history
from gdtui.core.data import Floats
from gdtui.lab.changes.data import finished
from gdtui.lab.data.source import Source, empty_source
from gdtui.lab.lab import Lab
from gdtui.lab.opening import open_lab
from gdtui.lab.options.specs import MODEL_TEXTS, RUN_SETTINGS
from gdtui.lab.results.predictions import features_at, values_in, x_columns
from gdtui.lab.results.result import Result, result_of
from gdtui.records import frozen_value
from gdtui.report.text import report
from gdtui.tables.formats.arrays import column_of, columns_of, is_frame, table_of
from gdtui.tables.table import Column
from gdtui.text.errors import InputError
from gdtui.text.words import count, listed

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Check", "Fit", "InputError", "Result", "check", "fit"]

_TEST_ROWS = "test rows"
_OPTIONS = (
    *("degree", "intercept", "guess", "predict"),
    *(spec.name for spec in MODEL_TEXTS.values()),
    *RUN_SETTINGS,
)


@frozen_value
class Fit(Result):
    """The result, with what is too large for the JSON. It prints as the report does."""

    @classmethod
    def of(cls, lab: Lab) -> "Fit":
        result = result_of(lab)
        made = cls(*(getattr(result, field.name) for field in fields(result)))
        vars(made)["_lab"] = lab
        return made

    @property
    def residuals(self) -> Floats:
        """This is y less the optimum's prediction, for each row given; NaN for one not fitted."""
        lab = self._with_rows()
        data, rows = lab.model.data, lab.study.dataset.rows
        residuals = np.full(lab.study.listed_rows, np.nan)
        predicted = lab.model.predict(lab.objective.optimum, data.x)
        errors = lab.loss.target(data.y) - lab.loss.response(predicted)
        residuals[slice(None) if rows is None else rows] = errors
        return residuals

    @property
    def path(self) -> Floats:
        """These are the descent's parameters in the data's units, as (steps + 1, parameters)."""
        lab: Lab = vars(self)["_lab"]
        path = lab.run.scaling.unscale(lab.run.path[: lab.step + 1])
        path[0] = lab.run.start.values
        return path

    def predict(self, x: Any) -> Floats:
        """Give the optimum's y, or a probability, for each row of x, laid out as when fitted."""
        lab = self._with_rows()
        wanted = x_columns(lab.study)
        if is_frame(x):
            given = {column.name: column for column in columns_of(x)}
            if missing := [column.name for column in wanted if column.name not in given]:
                raise InputError(f"x has no column {listed(missing)}.")
            columns = [given[column.name] for column in wanted]
        else:
            one_row = np.ndim(x) == 0 or (np.ndim(x) == 1 and len(wanted) > 1)
            rows = np.array([x] if one_row else x, None if len(wanted) == 1 else object)
            parts = rows.reshape(len(rows), -1).T
            if len(parts) != len(wanted):
                names = listed(column.name for column in wanted)
                raise InputError(
                    f"x has {count(len(parts), 'column')}, but the model needs {names}."
                )
            columns = [column_of(own.name, part) for own, part in zip(wanted, parts, strict=True)]
        values = [values_in(lab.study, *pair) for pair in zip(wanted, columns, strict=True)]
        predicted = lab.model.predict(lab.objective.optimum, features_at(lab.study, values))
        return np.where(np.isnan(values).any(axis=0), np.nan, lab.loss.response(predicted))

    def figure(self, chart: str | None = None) -> "Figure":
        """Draw a chart, named as for --chart, as a matplotlib figure. It needs gdtui[pictures]."""
        from gdtui.charts import pictures

        return pictures.figure(vars(self)["_lab"], chart)

    def __str__(self) -> str:
        return report(vars(self)["_lab"])

    def _with_rows(self) -> Lab:
        lab: Lab = vars(self)["_lab"]
        if not lab.study.has_rows or lab.objective.optimum.kind == "none":
            raise InputError("That needs an optimum on data, and this fit has none.")
        return lab


def fit(x: Any = None, y: Any = None, *, data: Any = None, **options: Any) -> Fit:
    """Fit y on x, and run the descent.

    x is one value a row, one row of features a row, or a data frame. With `data`, a data frame or
    a dict of columns, x and y are names or expressions, as for the command. The options are those
    of `gdtui fit`; `guess` and `predict` hold one entry for each repeat, and `test` may also be a
    data frame or a pair (x, y). Rows with NaN or infinity are dropped, with a note. Bad input
    raises InputError.
    """
    return Fit.of(finished(_opened(x, y, data, options)))


def check(
    history: Any,
    x: Any = None,
    y: Any = None,
    *,
    data: Any = None,
    columns: Sequence[str] | None = None,
    **options: Any,
) -> Check:
    """Compare the history that your own loop kept with the true descent, as `gdtui check` does.

    It has one entry a step: a loss, the parameters, both, or a dict of them. `columns` says what
    each number is, should that be unclear. The other arguments are those of `fit`.
    """
    return check_history(_opened(x, y, data, options), history, columns)


def _opened(x: Any, y: Any, data: Any, options: Mapping[str, Any]) -> Lab:
    if unknown := options.keys() - set(_OPTIONS):
        raise InputError(
            f"There is no option {min(unknown)!r}. The options are {listed(_OPTIONS, 99)}."
        )
    request = _request(options)
    if "function" in request and x is None and y is None and data is None:
        return open_lab(empty_source("function"), request)
    if data is None and is_frame(x) and (y is None or isinstance(y, str)):
        x, data = None, x
    if data is None:
        columns = _from_arrays(x, y, request)
    else:
        columns = columns_of(data)
        request |= {"x": [x] if isinstance(x, str) else list(() if x is None else x), "y": y}
        if not all(isinstance(name, str) for name in (*request["x"], y if y is not None else "")):
            raise InputError("Beside data, x and y are the names of its columns.")
    if "sigma" in request and not isinstance(request["sigma"], str):
        columns.append(column_of(_free_name("sigma", columns), request["sigma"]))
        request["sigma"] = columns[-1].name
    source = Source("arrays", table_of(columns))
    if not isinstance(request.get("test", ""), str | Real | PathLike):
        source = replace(source, test=Source(_TEST_ROWS, table_of(_test_columns(request))))
        request["test"] = _TEST_ROWS
    return open_lab(source, request)


def _test_columns(request: Mapping[str, Any]) -> list[Column]:
    test = request["test"]
    if is_frame(test):
        return columns_of(test)
    if not isinstance(test, tuple) or len(test) != 2:
        raise InputError("test must be a share, a file's name, a data frame, or a pair (x, y).")
    return _from_arrays(test[0], test[1], {})


def _request(options: Mapping[str, Any]) -> dict[str, Any]:
    request = {name: each for name, each in options.items() if each is not None}
    for name in request.keys() & {"guess", "predict"}:
        if not np.iterable(request[name]) or isinstance(request[name], str | Mapping):
            request[name] = [request[name]]
    guess = options.get("guess")
    if isinstance(guess, Sequence | np.ndarray) and len(guess) and isinstance(guess[0], Real):
        request["guess"] = [guess]  # It is one guess, not in a list of its own.
    return request


def _from_arrays(x: ArrayLike, y: ArrayLike, request: dict[str, Any]) -> list[Column]:
    """Make the columns, and name them in the request."""
    if x is None or y is None:
        raise InputError("Give x and y, or a data frame, or a function.")
    columns = columns_of(x) if is_frame(x) else columns_of(x, "x")
    targets = columns_of(y, _free_name("y", columns))
    if len(targets) != 1:
        raise InputError(f"y must be one column, but it has {len(targets)}.")
    if (rows := len(columns[0].values)) != len(targets[0].values):
        raise InputError(
            f"x and y must be of equal length, but x has {count(rows, 'row')} and y has "
            f"{count(len(targets[0].values), 'row')}."
        )
    # A formula on several columns names those that it wants.
    if "model" not in request or len(columns) == 1:
        request["x"] = [column.name for column in columns]
    request["y"] = targets[0].name
    return [*columns, *targets]


def _free_name(name: str, columns: Sequence[Column]) -> str:
    while any(column.name == name for column in columns):
        name += "_"
    return name
