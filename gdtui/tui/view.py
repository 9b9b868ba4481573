"""How the lab is being looked at. None of this is saved."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from gdtui.charts.picture import ChartView
from gdtui.core.data import Indices, Values
from gdtui.core.descent.settings import condensed
from gdtui.core.diagnosis.verdict import Outlook
from gdtui.lab.data.study import Study
from gdtui.lab.lab import Lab

Pane = Literal["data", "parameters", "compare", "fit", "loss", "chart", "log"]
Input = Literal["guess", "start", "rate", "cell"]

PARAMETER_ROWS: tuple[Input, ...] = ("guess", "start", "rate")


@dataclass
class Typing:
    """A row of values being typed: one for each parameter, or one cell of the table."""

    input: Input
    texts: list[str]
    place: int = 0
    number: int | None = None  # of the guess that is being moved; None for a new one
    values: Values = ()  # as they last read as numbers

    @property
    def text(self) -> str:
        return self.texts[self.place]


@dataclass
class View:
    size: tuple[int, int] = (80, 24)  # of the terminal
    page: int = 2  # the rows that PgDn moves in the focused pane
    turned: bool = False  # The focused pane has its lines across, and its parameters down.
    focus: Pane = "chart"
    zoomed: bool = False
    chart: str = "Fit"
    charts: ChartView = field(default_factory=ChartView)
    row: int = 0  # the cursor in the data table, among the rows listed
    column: int = 0
    order: Indices | None = None  # the table's rows, once sorted by error
    input: Input = "guess"  # the cursor in Parameters
    parameter: int = 0  # also scrolls Compare and the log sideways
    furthest: int = 0  # the last step that the log lists
    typing: Typing | None = None
    hinted: int = 0  # the lesson's step whose hint has been asked for
    last_setting: str = ""  # the one last changed in the settings
    untouched: bool = True  # Nothing has been done yet with this data and model.

    @property
    def active(self) -> Pane:
        """The keys go to the focused pane, unless a parameter is being typed."""
        return "parameters" if self.typing and self.typing.input != "cell" else self.focus

    def table_rows(self, study: Study, first: int, last: int) -> Indices:
        """Give the table's rows that are listed from one place up to another."""
        places = np.arange(first, min(last, study.listed_rows))
        return study.rows_at(places) if self.order is None else self.order[places]


class Scene(NamedTuple):
    """All that the panes draw from. It is worked out beforehand, so that drawing only reads."""

    lab: Lab
    view: View
    outlooks: tuple[Outlook, ...]  # one for each of the lab's runs


def input_rows(lab: Lab) -> tuple[Input, ...]:
    return PARAMETER_ROWS if lab.runs else PARAMETER_ROWS[:1]


def input_values(lab: Lab, row: Input) -> Values | None:
    """A rate that all parameters share is one value."""
    if row == "guess":
        return lab.guess.values if lab.guess else None
    if row == "start":
        return lab.run.settings.start
    return condensed(lab.run.rates.at(lab.step))
