"""From what was typed for x, y, σ and the formula to the columns and expressions meant."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import reduce

from gdtui import formula as language
from gdtui.core.models.written import Writing
from gdtui.formula import CURVES, Formula, FormulaError, parse, parse_equation, readable, substitute
from gdtui.formula.tree import apply
from gdtui.lab.options.specs import ModelSpec
from gdtui.records import frozen_value
from gdtui.tables.choose import ColumnChoice, choose_columns, find_column
from gdtui.tables.table import Table
from gdtui.text.errors import InputError
from gdtui.text.words import listed

_SIGNS = frozenset("+-*/^()`×·²³−")


@frozen_value
class Variable:
    """A column or an expression: an amount, times the 0/1 terms of any categories."""

    text: str  # as it is shown
    amount: Formula | None
    categories: tuple[str, ...] = ()

    @property
    def uses(self) -> tuple[str, ...]:
        return (*(language.names(self.amount) if self.amount else ()), *self.categories)


@frozen_value
class Design:
    x: tuple[Variable, ...]
    y: Variable
    sigma: Variable | None
    intercept: bool
    writing: Writing | None  # for a formula
    choice: ColumnChoice  # the columns that the x are made of, and the first that y is
    columns: tuple[int, ...]  # the places of all those in use, with that of y last
    pinned: ModelSpec  # what asks for the same again, whatever the defaults become


def design_of(table: Table, spec: ModelSpec) -> Design:
    x = list(dict.fromkeys(_variable(table, text) for text in spec.x))
    y = None if spec.y is None else _variable(table, spec.y)
    sigma = None if spec.sigma is None else _variable(table, spec.sigma)
    right: Formula | None = None
    named: list[str] = []
    if spec.formula is not None:
        _check_alone(spec)
        left, right, named = _equation(table, spec.formula)
        if left and y and left.amount is not y.amount:
            raise InputError(f"The formula has {left.text} on its left, but y is {y.text}.")
        y = left or y
    takes_x = right is None or ("x" in right.uses and (bool(x) or "x" not in named))
    named = [name for name in named if name != "x" or not takes_x]
    if right and x and (len(x) > 1 or not takes_x):
        if {name for each in x for name in each.uses} - set(named) or takes_x:
            problem = "one x" if takes_x else "no x"
            raise InputError(f"The formula has {problem}, but x is {listed(v.text for v in x)}.")
        x = []
    x, y, choice = _with_defaults(table, x, y, sigma, named, takes_x, lone_x=right is not None)
    pinned = replace(spec, x=spec.x or tuple(each.text for each in x), y=spec.y or _typed(y))
    writing = None
    if right:
        variables = (*(["x"] if takes_x else []), *named)
        writing = Writing(right, variables, _shown(right, variables, x[0] if takes_x else None))
        x = [*x, *(_column(table, find_column(table, name)) for name in named)]
        _check_formula(writing, x, spec.formula or "")
    # A column of two words may be y by itself.
    for variable in filter(None, (y if y.amount or len(y.categories) > 1 else None, sigma)):
        if variable.categories:
            raise InputError(f"{variable.categories[0]} holds text, so it cannot be in y or σ.")
    x_places, (y_place, *more) = _places(table, x), _places(table, [y, *filter(None, [sigma])])
    columns = (*(place for place in dict.fromkeys((*x_places, *more)) if place != y_place), y_place)
    choice = replace(choice, x=x_places, y=y_place)
    return Design(tuple(x), y, sigma, spec.intercept, writing, choice, columns, pinned)


def blank_design(table: Table, spec: ModelSpec) -> Design:
    """Choose between the two columns of a table that has no rows to judge them by."""
    y = int(spec.y != table.columns[0].name)
    x_variable, y_variable = _column(table, 1 - y), _column(table, y)
    writing = None
    if spec.formula is not None:
        right = _equation(table, spec.formula)[1]
        writing = Writing(right, ("x",), right)
    choice, pinned = ColumnChoice((1 - y,), y), replace(spec, x=(), y=None)
    return Design(
        (x_variable,), y_variable, None, spec.intercept, writing, choice, (1 - y, y), pinned
    )


def _with_defaults(
    table: Table,
    x: list[Variable],
    y: Variable | None,
    sigma: Variable | None,
    named: Sequence[str],
    takes_x: bool,
    lone_x: bool,
) -> tuple[list[Variable], Variable, ColumnChoice]:
    """Choose what was left open, among the columns that have no part yet."""
    x_names = [name for each in x for name in each.uses] if takes_x else list(named)
    y_name = y.uses[0] if y else None
    if y and not (y.amount and y.amount.name):
        # An expression may well share a column with x, as in y/x against x.
        own = [name for name in y.uses if name not in x_names]
        y_name = own[0] if own else y_name
    taken = {*named, *(y.uses if y else ()), *(sigma.uses if sigma else ())} - {*x_names, y_name}
    if sigma and len(table.columns) - len(taken) < 2:  # σ may be worked out from x or y.
        taken -= set(sigma.uses) - set(named)
    free = replace(table, columns=tuple(each for each in table.columns if each.name not in taken))
    for column in table.columns:
        if column.name in taken and column.doubt:
            raise column.doubt
    choice = choose_columns(free, x_names, y_name)
    if takes_x and not x:
        if lone_x and len(choice.x) > 1:
            first, chosen_y = (free.columns[place].name for place in (choice.x[0], choice.y))
            choice = replace(choose_columns(free, [first], chosen_y), alternatives=True)
        x = [_column(free, place) for place in choice.x]
    return x, y or _column(free, choice.y), choice


def _column(table: Table, place: int) -> Variable:
    column = table.columns[place]
    if column.kind == "text":
        return Variable(column.name, None, (column.name,))
    return Variable(column.name, language.name(column.name))


def _variable(table: Table, text: str) -> Variable:
    """A column's own name, or its position, wins over an expression."""
    try:
        return _column(table, find_column(table, text))
    except InputError:
        if _SIGNS.isdisjoint(text):
            raise
    return _expression(table, parse(text, _names(table)), text)


def _expression(table: Table, formula: Formula, text: str) -> Variable:
    if not formula.uses:
        raise InputError(f"{text} uses no column. The columns are: {listed(_names(table), 30)}.")
    places = {name: find_column(table, name) for name in language.names(formula)}
    own_names = {name: language.name(table.columns[place].name) for name, place in places.items()}
    formula = substitute(formula, own_names)
    texts = {column.name for column in table.columns if column.kind == "text"}
    factors = _factors(formula)
    categories = tuple(dict.fromkeys(each.name for each in factors if each.name in texts))
    amounts = [each for each in factors if each.name not in texts]
    if misused := [name for each in amounts for name in language.names(each) if name in texts]:
        raise InputError(f"{misused[0]} holds text, so in {text} it can only multiply the rest.")
    amount = reduce(lambda left, right: apply("*", left, right), amounts) if amounts else None
    return Variable(formula.name or readable(formula), amount, categories)


def _factors(formula: Formula) -> list[Formula]:
    factors = []
    while formula.kind == "*":
        formula, last = formula.operands
        factors.append(last)
    return [formula, *reversed(factors)]


def _equation(table: Table, text: str) -> tuple[Variable | None, Formula, list[str]]:
    """Read its left, its right, and the columns that its right names."""
    if curve := CURVES.get(text.strip().lower()):
        return None, parse(curve), []
    names = _names(table)
    left, right = parse_equation(text, names)
    # A letter or two is more likely a parameter than a column's name in another case.
    by_case = {name.casefold(): name for name in names if len(name) > 2}
    respelt = {
        word: language.name(by_case[word.casefold()])
        for word in right.uses
        if word not in names and word.casefold() in by_case
    }
    right = substitute(right, respelt)
    named = [word for word in language.names(right) if word in names]
    if not named and "x" not in right.uses:
        raise _no_column(text, right, names)
    if left and "y" in left.uses and "y" not in names:
        reduced = replace(table, columns=tuple(c for c in table.columns if c.name not in named))
        y = table.columns[choose_columns(table, named).y] if named else None
        y = y or reduced.columns[choose_columns(reduced).y]
        left = substitute(left, {"y": language.name(y.name)})
    return _expression(table, left, readable(left)) if left else None, right, named


def _no_column(text: str, formula: Formula, names: list[str]) -> InputError:
    words = language.names(formula)
    if text.strip() in words and not get_close_matches(text.strip(), names, 1):
        return InputError(f"There is no curve {text.strip()}. The curves are: {listed(CURVES)}.")
    for word in words:
        if (alike := get_close_matches(word, names, 1, 0.7)) and (start := text.find(word)) >= 0:
            mistake, cure = "The formula uses no column", f"Did you mean {alike[0]}?"
            return FormulaError(mistake, text, start, start + len(word), cure)
    return InputError(f"The formula uses no column. Write x, or one of: {listed(names, 30)}.")


def _shown(formula: Formula, variables: Sequence[str], x: Variable | None) -> Formula:
    """Write out what x stands for, unless a parameter has the same name."""
    if not x or not x.amount or x.amount.uses & (formula.uses - set(variables)):
        return formula
    return substitute(formula, {"x": x.amount})


def _check_alone(spec: ModelSpec) -> None:
    if (spec.degree or 1) > 1 or not spec.intercept:
        raise InputError(
            "A formula has its own powers and intercept.",
            fix="Leave out --degree and --no-intercept.",
        )


def _check_formula(writing: Writing, x: Sequence[Variable], text: str) -> None:
    if not writing.parameters:
        raise InputError(f"{text} has no parameter to fit: every name in it is a column.")
    if texts := [name for each in x for name in each.categories]:
        raise InputError(
            f"{texts[0]} holds text, and a formula needs numbers. "
            "Give the file a column of 0 and 1 in its place."
        )


def _places(table: Table, variables: Iterable[Variable]) -> tuple[int, ...]:
    names = dict.fromkeys(name for each in variables for name in each.uses)
    return tuple(map(_names(table).index, names))


def _typed(variable: Variable) -> str:
    plain = not variable.amount or variable.amount.name
    return variable.text if plain or not variable.amount else language.pasteable(variable.amount)


def _names(table: Table) -> list[str]:
    return [column.name for column in table.columns]
