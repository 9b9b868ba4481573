"""Lists every chart by its name, and says which of them a lab can show."""

from collections.abc import Callable

from gdtui.charts import rows
from gdtui.charts.description import Chart
from gdtui.charts.kinds import fit, landscape, loss, overfit, residuals, response, slice, surface
from gdtui.charts.memo import remembered
from gdtui.charts.picture import ChartView
from gdtui.lab.lab import Lab
from gdtui.text.errors import InputError
from gdtui.text.words import listed

CHARTS: dict[str, Callable[[Lab, ChartView], Chart]] = {
    "Fit": fit.describe,
    "Loss": loss.describe,
    "Landscape": landscape.describe,
    "Slice": slice.describe,
    "Surface": surface.describe,
    "Response": response.describe,
    "Residuals": residuals.describe,
    "Overfit": overfit.describe,
}


def available(lab: Lab) -> list[str]:
    if not lab.study.fitted:
        return ["Fit"]
    lacking = remembered(lab, "lacking", lambda: _lacking(lab))
    return [name for name in CHARTS if name not in lacking]


def chosen(lab: Lab, name: str | None) -> str:
    """Return the chart of that name in any case or, given none, the one that tells most."""
    lab.study.require_fit()
    names, lacking = available(lab), _lacking(lab)
    if name is None:
        name = next((each for each in ("Fit", "Landscape", "Slice") if each in names), "Slice")
    chart = str(name).capitalize()
    if chart not in names:
        why = f": it {lacking[chart]}" if chart in lacking else ""
        others = f" This has {listed(map(str.lower, names), len(names))}." if names else ""
        raise InputError(f"There is no {name} chart{why}.{others}")
    return chart


def _lacking(lab: Lab) -> dict[str, str]:
    """Say why each chart that the lab cannot show does not apply."""
    lacking = {}
    if lab.study.dataset.test is None:
        lacking["Overfit"] = "needs held-out rows"
    if not rows.has_two_x(lab) or not lab.study.has_rows:
        lacking["Response"] = "needs two x columns"
    if len(lab.model.names) < 2:
        lacking |= dict.fromkeys(("Landscape", "Surface"), "needs two parameters")
    if not lab.study.has_rows:
        lacking |= dict.fromkeys(("Fit", "Residuals"), "needs data")
    if lab.blind:
        hidden = ("Loss", "Landscape", "Slice", "Surface", "Overfit")
        lacking |= dict.fromkeys(hidden, "would show the optimum, which is hidden")
    return lacking
