"""From a design and its rows to the model of the right kind."""

from collections.abc import Iterable
from contextlib import suppress

from gdtui.core.data import MAX_PARAMETERS, Data, Values
from gdtui.core.models.model import Model
from gdtui.core.models.written import Writing
from gdtui.formula import linear_parameters, parameters, parse_equation
from gdtui.lab.options.values import Assignment, in_order
from gdtui.records import frozen_value
from gdtui.text.errors import InputError
from gdtui.text.progress import Progress

MOST_CLUES = 1000
MOST_SEARCHED = 20  # parameters of a formula that is not linear in them


@frozen_value
class Clues:
    """The user's start, and any points that may beat what a search finds unaided."""

    start: Assignment | None = None
    trials: tuple[Assignment, ...] = ()


def formula_model(data: Data, writing: Writing, clues: Clues, progress: Progress) -> Model:
    # The search is loaded only here, so that fitting a line does not wait for it.
    from gdtui.core.models.curve import CurveModel
    from gdtui.core.models.curved import Hints
    from gdtui.core.models.linear_formula import LinearFormulaModel

    names = writing.parameters
    if len(linear_parameters(writing.formula, names)) == len(names):
        _check_count(names, MAX_PARAMETERS)
        return LinearFormulaModel(data, writing, progress)
    _check_count(names, MOST_SEARCHED)
    return CurveModel.found(data, writing, Hints(*_in_order(clues, names)), progress)


def function_model(text: str, clues: Clues, progress: Progress) -> Model:
    from gdtui.core.models.curved import Hints
    from gdtui.core.models.function import FunctionModel

    formula = parse_equation(text).right
    _check_count(names := parameters(formula), MOST_SEARCHED)
    return FunctionModel(formula, Hints(*_in_order(clues, names)), progress)


def _check_count(names: tuple[str, ...], most: int) -> None:
    if len(names) > most:
        raise InputError(f"This formula has {len(names)} parameters; the limit is {most}.")


def _in_order(clues: Clues, names: tuple[str, ...]) -> tuple[Values | None, tuple[Values, ...]]:
    start = _suiting([clues.start] if clues.start else [], names)
    return start[0] if start else None, _suiting(clues.trials, names)


def _suiting(points: Iterable[Assignment], names: tuple[str, ...]) -> tuple[Values, ...]:
    """Keep those that are for these parameters. Any fault in one is reported where it is used."""
    suiting = []
    for point in points:
        with suppress(InputError):
            suiting.append(in_order("", point, names))
    return tuple(suiting)
