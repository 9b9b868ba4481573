"""The optimum, the runs and the guesses, each with its score."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from textual.geometry import Region

from gdtui.charts.drawing.canvas import Canvas, Span, to_left, to_right
from gdtui.charts.picture import look
from gdtui.lab.lab import Lab
from gdtui.lab.results.comparison import Entry, entries, selected_entry
from gdtui.lab.results.steps import step_of
from gdtui.report.figures import column
from gdtui.report.worked_table import score_label
from gdtui.text.words import plain
from gdtui.tui.layout import is_wide
from gdtui.tui.panes.base import Drawn, Pane, Spot, titled
from gdtui.tui.panes.columns import more, scrolled, shared, side_by_side
from gdtui.tui.view import Scene

_LEAST = 7  # cells for a space, a sign and a few digits
_LEAST_TURNED = 10
_NO_ARRIVAL = {
    "diverging": "never",
    "endless": "never",
    "hovering": "hover",
    "crawling": ">1e4",
    "stuck": "stuck",
}


class Measure(NamedTuple):
    """A parameter or a score, with a number or a word for each line in view."""

    name: str
    cells: Sequence[float | str | None]
    anchors: Sequence[float] = ()
    spare: bool = False  # A small pane leaves it out.


class ComparePane(Pane):
    def draw(self, scene: Scene, size: tuple[int, int]) -> Drawn:
        scene.lab.study.require_fit()
        table = _Table(scene, size)
        self.is_turned = table.needs_turning()
        drawn = table.turned() if self.is_turned else table.upright()
        drawn.foot = table.foot()
        return drawn

    def wanted_height(self, scene: Scene) -> int:
        lab = scene.lab
        lines = len(lab.runs) + len(lab.guesses) + 4
        if_turned = 0
        if lab.study.fitted:
            if_turned = len(lab.model.names) + (5 if lab.study.dataset.test is None else 6)
        if is_wide(lab, scene.view):
            return max(lines + 1, if_turned)
        return max(lines, min(if_turned, 9), 8)  # More would leave Data too few rows.


class _Table:
    def __init__(self, scene: Scene, size: tuple[int, int]) -> None:
        self.scene, self.size, self.names = scene, size, scene.lab.model.names
        self.entries, self.selected = entries(scene.lab), selected_entry(scene.lab)
        self.focused = scene.view.focus == "compare"
        self.cursor = self.entries.index(self.selected) if self.selected else 0
        self.label_width = 2 + max((cell_len(entry.label) for entry in self.entries), default=7)
        self.lines = self._in_view(size[1] - 1)

    def _in_view(self, room: int) -> list[int]:
        """The optimum is what the others are compared with, so they scroll past it."""
        if room < 2 or not self.entries or self.entries[0].subject.kind != "optimum":
            return list(scrolled(self.cursor, len(self.entries), room))
        others = scrolled(self.cursor - 1, len(self.entries) - 1, room - 1)
        return [0, *(place + 1 for place in others)]

    def needs_turning(self) -> bool:
        """A race stays upright unless all its runs would still be in view."""
        needed = (*self.names, *(measure.name for measure in self._scores([], 0)))
        if len(self.names) < 2 or _width_of(needed, _LEAST) <= self.size[0] - self.label_width:
            return False
        across = self.size[0] // _LEAST_TURNED - 1
        return len(self.scene.lab.runs) < 2 or len(self.entries) <= across

    def upright(self) -> Drawn:
        """Give each line a row."""
        view, (width, _) = self.scene.view, self.size
        shown = [self.entries[place] for place in self.lines]
        room = width - self.label_width
        scores = self._scores(shown, 0)
        left = room - _width_of((*self.names, *(each.name for each in scores)), _LEAST + 1)
        scores = self._scores(shown, max(left // (_LEAST + 2), 0))
        parameters, _ = side_by_side(
            view.parameter, len(self.names), room - _LEAST * len(scores), _LEAST
        )
        measures = [*self._parameters(shown, parameters), *scores]
        widths = shared(room, [measure.name for measure in measures], _LEAST, len(parameters))
        drawn = Drawn(
            Canvas(*self.size), titled("Compare") + more(parameters, len(self.names), self.focused)
        )
        header = "".join(map(_heading, (measure.name for measure in measures), widths))
        drawn.canvas.write(self.label_width, 0, header, "dim")
        columns = [
            _written(measure.cells, each, 3, measure.anchors)
            for measure, each in zip(measures, widths, strict=True)
        ]
        for down, (entry, *cells) in enumerate(zip(shown, *columns, strict=True), 1):
            marker, own = look(entry.subject)
            ink, paper = self._style(entry)
            label = to_left(f"{marker} {entry.label}", self.label_width)
            drawn.canvas.write_spans(0, down, [(label, own, paper), ("".join(cells), ink, paper)])
            drawn.spots.append(Spot(Region(0, down, width, 1), "subject", entry.subject))
            if entry is self.selected:
                drawn.cursor = down
        if not self.scene.lab.guesses:
            drawn.canvas.write(2, len(shown) + 2, "Press g to add a guess of your own.", "dim")
        return drawn

    def turned(self) -> Drawn:
        """Give each line a column, so that its parameters keep their digits."""
        width, height = self.size
        spare = max(height - 1 - len(self.names) - len(self._scores([], 0)), 0)
        score_names = [measure.name for measure in self._scores([], spare)][: max(height - 3, 1)]
        labels = _labels(self.scene.lab)
        left = min(
            max(map(cell_len, (*labels, *score_names))) + 2,
            max(width - 2 * _LEAST_TURNED - 1, width // 4),
        )
        least = max(self.label_width + 1, _LEAST_TURNED)
        self.lines, each = [], least
        if self.entries:
            fitting, each = side_by_side(self.cursor, len(self.entries), width - left, least)
            self.lines = self._in_view(len(fitting))
        shown = [self.entries[place] for place in self.lines]
        room = height - 1 - len(score_names)
        parameters = scrolled(self.scene.view.parameter, len(self.names), room)
        values = self._parameters(shown, parameters)
        scores = self._scores(shown, spare)[: len(score_names)]
        title = titled("Compare") + more(parameters, len(self.names), self.focused, "↑↓")
        drawn = Drawn(Canvas(*self.size), title)
        for down, name in enumerate((*(labels[j] for j in parameters), *score_names), 1):
            drawn.canvas.write(1, down, to_left(name, left - 1), "dim")
        for across, entry in enumerate(shown):
            x, (marker, own) = left + across * each, look(entry.subject)
            ink, paper = self._style(entry)
            label = f"{marker} {entry.label}"
            if entry is self.selected:
                label = f"▸{label}" if cell_len(label) + 1 < each else f"▸ {entry.label}"
            drawn.canvas.write(x, 0, _heading(label, each), own, paper)
            cells = _written([measure.cells[across] for measure in (*values, *scores)], each, 5)
            for down, cell in enumerate(cells, 1):
                drawn.canvas.write(x, down, cell, ink, paper)
            drawn.spots.append(Spot(Region(x, 0, each, height), "subject", entry.subject))
        return drawn

    def foot(self) -> list[Span]:
        lab, facts = self.scene.lab, []
        if lab.revealed_after is not None:
            facts.append(f"{lab.revealed_after} guessed before the reveal")
        elif lab.runs and lab.objective.optimum.kind == "none":
            facts.append("there is no optimum")
        elif lab.runs and lab.objective.optimum.kind == "best-found":
            facts.append("★ is the best found")
        if len(self.lines) < len(self.entries) and lab.revealed_after is None:
            facts.append(f"{self.cursor + 1} of {len(self.entries)}")
        return [(" · ".join(facts), "dim", "")] if facts else []

    def _style(self, entry: Entry) -> tuple[str, str]:
        if entry is not self.selected:
            return "text", ""
        return "strong", "cursor" if self.focused else ""

    def _parameters(self, shown: list[Entry], parameters: range) -> list[Measure]:
        starts = [run.settings.start for run in self.scene.lab.runs]
        return [
            Measure(
                self.names[j],
                [float(entry.point.values[j]) for entry in shown],
                [start[j] for start in starts],
            )
            for j in parameters
        ]

    def _scores(self, shown: list[Entry], spares: int) -> list[Measure]:
        """Give the score and what goes with it, with so many of those that can be spared."""
        scores = list(self._all_scores(shown))
        dropped = [measure.name for measure in scores if measure.spare][spares:]
        return [measure for measure in scores if measure.name not in dropped]

    def _all_scores(self, shown: list[Entry]) -> Iterator[Measure]:
        lab = self.scene.lab
        racing, classifies = len(lab.runs) > 1, lab.loss.classifies
        tested = lab.study.dataset.test is not None
        first = [step_of(lab.run, 0).score] if lab.runs else []
        yield Measure(score_label(lab), [entry.score for entry in shown], first)
        if lab.race.runs[lab.active].objective.penalty:
            yield Measure("penalty", [entry.penalty for entry in shown], spare=True)
        if classifies:
            right = [_percent(entry.accuracy) for entry in shown]
            yield Measure("accuracy", right, spare=racing)
        if tested:
            yield Measure("test", [entry.test_loss for entry in shown], spare=racing)
        if tested and classifies:
            yield Measure("test acc", [_percent(e.test_accuracy) for e in shown], spare=True)
        if lab.blind:
            records = [entry for entry in self.entries if entry.best_so_far]
            yield Measure("best", ["✓" if entry in records[-1:] else None for entry in shown])
        elif lab.objective.optimum.kind != "none":
            excesses = [None if e.subject.kind == "optimum" else e.excess for e in shown]
            yield Measure("excess", excesses, spare=racing or classifies or tested)
        if racing:
            yield Measure("steps", [self._steps(entry) for entry in shown])

    def _steps(self, entry: Entry) -> str | None:
        if entry.subject.kind != "run":
            return None
        ahead = self.scene.outlooks[entry.subject.number]
        return _NO_ARRIVAL.get(ahead.verdict, "?") if ahead.arrival is None else str(ahead.arrival)


def _percent(share: float | None) -> str | None:
    return None if share is None else f"{share:.1%}"


def _width_of(names: Iterable[str], least: int) -> int:
    return sum(max(cell_len(name) + 1, least) for name in names)


def _heading(name: str, width: int) -> str:
    return f" {to_right(name, width - 1)}"


def _written(
    cells: Sequence[float | str | None], width: int, enough: int, anchors: Sequence[float] = ()
) -> list[str]:
    values = [None if isinstance(cell, str) else cell for cell in cells]
    numbers = column(values, width, enough, anchors)
    return [
        _heading(cell, width) if isinstance(cell, str) else figure
        for cell, figure in zip(cells, numbers, strict=True)
    ]


def _labels(lab: Lab) -> list[str]:
    """The title has no room for a long formula, so name the term that each parameter multiplies."""
    names, terms = lab.model.names, lab.model.terms
    if lab.study.is_written:
        return list(names)
    pairs = zip(names, terms, strict=True)
    return [name if term == "1" else plain(f"{name} {term}") for name, term in pairs]
