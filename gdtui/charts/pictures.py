"""The way in for a picture: from a chart's name and a lab to a matplotlib figure, or a file."""

from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from gdtui.charts.catalogue import CHARTS, chosen
from gdtui.charts.description import Chart
from gdtui.charts.picture import ChartView, loss_name
from gdtui.lab.lab import Lab
from gdtui.lab.results.classes import stated
from gdtui.lab.storage.files import check_not_the_data, replacing
from gdtui.tables.values.cells import date_text
from gdtui.text.errors import InputError
from gdtui.text.numbers import number
from gdtui.text.words import plain

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_KINDS = ("png", "svg", "pdf")
_LONGEST_EQUATION = 180


def check(path: Path) -> None:
    """Refuse a picture that cannot be made, before any work is spent on it."""
    if _kind_of(path) not in _KINDS:
        raise InputError(f"A picture's name ends in .png, .svg or .pdf, but {path} does not.")
    _require_matplotlib()


def figure(lab: Lab, name: str | None = None, view: ChartView | None = None) -> "Figure":
    _require_matplotlib()
    from gdtui.charts.figures.figure import figure_of

    return figure_of(*_described(lab, name, view))


def save(lab: Lab, path: Path, name: str | None = None, view: ChartView | None = None) -> None:
    """Write the file whole or not at all. The caller asks before replacing one."""
    check(path)
    check_not_the_data(path, lab.study.source)
    from gdtui.charts.figures.figure import encoded

    content = encoded(*_described(lab, name, view), _kind_of(path))
    with replacing(path) as file:
        file.buffer.write(content)


def _kind_of(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")


def _require_matplotlib() -> None:
    if not find_spec("matplotlib"):
        raise InputError(
            "Pictures need matplotlib. Install it with: pip install 'gdtui[pictures]'",
            fix="(or draw in the terminal with --plot -)",
        )


def _described(lab: Lab, name: str | None, view: ChartView | None) -> tuple[Chart, str, str]:
    """Give the chart, its title, and the small print beneath that."""
    name = chosen(lab, name)
    chart = CHARTS[name](lab, replace(view or ChartView(), fine=True))
    title = stated(lab, lab.model.formula)
    facts = [lab.study.source.name] if lab.study.has_rows else []
    if name == "Fit" and lab.runs and (optimum := lab.objective.optimum).kind != "none":
        title = stated(lab, lab.model.equations(optimum)[-1])
        facts.append(f"optimum's {loss_name(lab.objective)} {number(lab.objective.least, 4)}")
    if lab.runs:
        facts.append(f"step {lab.race.step:,}")
    if (origin := chart.backdrop.x.date_origin) is not None:
        facts.append(f"dates count days since {date_text(origin)}")
    if not any("-" in name for name in (lab.model.data.y_name, *lab.model.data.x_names)):
        title = title.replace(" -", " −")
    # Half of an equation would mislead.
    title = title if len(title) <= _LONGEST_EQUATION else ""
    return chart, plain(title), plain(" · ".join(facts))
