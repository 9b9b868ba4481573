"""The closed form worked out, and the statistics of the optimum and each guess."""

from gdtui.lab.lab import Lab
from gdtui.lab.results.classes import class_names, stated
from gdtui.lab.results.comparison import entries
from gdtui.lab.results.inference import parameter_tests, whole_test
from gdtui.lab.results.predictions import predictions_of, x_columns
from gdtui.lab.results.result import log_likelihood, optimum_of
from gdtui.text.numbers import number
from gdtui.text.widths import aligned

_DIALOG_WIDTH = 74
FURTHER_SCORES = {
    "penalty": "penalty",
    "accuracy": "accuracy",
    "test_loss": "test loss",
    "test_mse": "test MSE",
    "test_accuracy": "test accuracy",
}
"""Their titles, by their names in an Entry and in the JSON."""


def shown(value: float | None, digits: int = 6) -> str:
    return "–" if value is None else number(value, digits)


def statistics(lab: Lab) -> list[str]:
    """Headings start in the first column."""
    model, loss = lab.model, lab.loss
    lines = [
        f"The optimum of {loss.label}, δ = {number(loss.delta)}" if loss.delta else "The optimum",
        *optimum_lines(lab, with_t=True),
    ]
    if loss.classifies:
        return [*lines, *_of_classes(lab), *predictions(lab)]
    lines += [
        "",
        "How least squares is found" if lab.study.has_rows else "How it is found",
        *(f"  {line.replace('−', '-')}" for line in model.derivation()),
    ]
    if not lab.study.has_rows:
        return lines
    rows = [["", "MSE", "RMSE", "R²", "log-likelihood"]]
    for entry in entries(lab):
        point = entry.point
        figures = (point.mse, point.mse**0.5, model.r_squared(point), model.log_likelihood(point))
        rows.append([entry.label, *map(shown, figures)])
    return [
        *lines,
        "",
        "How well each line fits",
        *aligned(rows),
        "  Under normal noise, the least MSE is the greatest likelihood.",
        *predictions(lab),
    ]


def _of_classes(lab: Lab) -> list[str]:
    rows = [["", "log-likelihood", "accuracy"]]
    for entry in entries(lab):
        rows.append([entry.label, shown(log_likelihood(lab, entry.point)), shown(entry.accuracy)])
    return [
        "",
        "How it is found",
        "  A row's probability is p = 1 / (1 + exp(-logit)).",
        "  Its loss is -ln p if its class counts as 1, and else -ln(1 - p).",
        "  There is no closed form, so Newton's method finds the optimum.",
        "",
        "How well each line fits",
        *aligned(rows),
        "  The least log loss is the greatest likelihood.",
    ]


def optimum_lines(lab: Lab, with_t: bool = False) -> list[str]:
    model, optimum, best = lab.model, optimum_of(lab), lab.objective.optimum
    if optimum.kind == "none":
        return ["  There is none: the loss can always fall further."]
    lines = [f"  {stated(lab, form)}" for form in model.equations(best) if lab.study.has_rows]
    rows = _coefficients(lab, with_t)
    table = aligned(rows)
    if with_t and len(rows[0]) > 2 and len(table[0]) > _DIALOG_WIDTH:
        # A table that wraps cannot be read, so its last column goes beneath.
        table = aligned([row[:-1] for row in rows]) + aligned([[row[0], row[-1]] for row in rows])
    lines += table
    figures = {
        "MSE": optimum.mse,
        "RMSE": optimum.rmse,
        "χ²": optimum.chi_squared,
        "R²": optimum.r_squared,
        "adjusted R²": optimum.adjusted_r_squared if with_t else None,
        "log-likelihood": None if with_t else optimum.log_likelihood,
        lab.loss.label: lab.objective.misfit(best) if optimum.penalty is not None else optimum.loss,
    }
    further = {title: getattr(optimum, name) for name, title in FURTHER_SCORES.items()}
    if penalty := lab.objective.penalty:
        further = {
            penalty.label: further.pop("penalty"),
            "with the penalty": optimum.loss,
        } | further
    if optimum.test_loss == optimum.test_mse:
        del further["test loss"]
    for group in (figures, further):
        known = [f"{name} {number(value)}" for name, value in group.items() if value is not None]
        if known:
            lines.append(f"  {'   '.join(known)}")
    if with_t and (test := whole_test(lab)):
        freedoms = "{:,} and {:,} degrees of freedom".format(*test.freedoms)
        lines.append(f"  F {number(test.f)} on {freedoms}, p {_chance(test.p_value)}")
    if not model.is_linear:
        lines.append("  This is the best of those that a search found.")
    return lines


def _coefficients(lab: Lab, with_t: bool) -> list[list[str]]:
    model, tests = lab.model, parameter_tests(lab)
    rows, widest = [["", "value"]], max(map(len, model.names))
    for name, term, value in zip(
        model.names, model.terms, lab.objective.optimum.values, strict=True
    ):
        # A formula says itself what each parameter is.
        meaning = "intercept" if term == "1" else term
        rows.append(
            [name if lab.study.is_written else f"{name:{widest}}  {meaning}", number(value)]
        )
    if tests:
        rows[0] += [
            "standard error",
            *(["z" if lab.loss.classifies else "t"] if with_t else []),
            "p",
            "95% interval",
        ]
    for row, test in zip(rows[1:], tests, strict=False):
        row.append(shown(test.standard_error if test else None))
        if with_t:
            row.append(shown(test.t if test else None, 4))
        row += [_chance(test.p_value), _span(test.interval)] if test else ["–", "–"]
    return rows


def _chance(p: float | None) -> str:
    return "<1e-300" if p is not None and p < 1e-300 else shown(p, 2)


def _span(interval: tuple[float, float] | None) -> str:
    if not interval:
        return "–"
    digits = next((n for n in range(4, 16) if len({number(end, n - 1) for end in interval}) > 1), 4)
    return f"{number(interval[0], digits)} to {number(interval[1], digits)}"


def predictions(lab: Lab) -> list[str]:
    predicted = predictions_of(lab)
    if not predicted or lab.blind:
        return []
    rows = [
        [*(column.name for column in x_columns(lab.study)), "optimum", "95% of new rows", "descent"]
    ]
    for each in predicted:
        cells = (cell if isinstance(cell, str) else number(cell, 12) for cell in each.x)
        rows.append([*cells, shown(each.y), _span(each.interval), shown(each.descent)])
    title = f"Predictions of {lab.model.data.y_name}"
    if names := class_names(lab):
        title = f"Probabilities that {lab.model.data.y_name} is {names[1]}"
        rows = [[*row[:-2], row[-1]] for row in rows]
    return ["", title, *aligned(rows)]
