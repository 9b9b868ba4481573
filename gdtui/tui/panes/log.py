"""Every step, and beneath them the next update with its numbers filled in."""

from functools import cache

from rich.cells import cell_len
from textual.geometry import Region

from gdtui.charts.drawing.canvas import Canvas, clipped, to_right
from gdtui.charts.picture import look
from gdtui.core.descent.run import Run
from gdtui.lab.lab import Subject
from gdtui.lab.race import run_labels
from gdtui.lab.results.steps import step_of
from gdtui.report.figures import column
from gdtui.report.update import Update
from gdtui.report.worked_table import score_label
from gdtui.text.numbers import number
from gdtui.tui.panes.base import Drawn, Pane, Spot, titled
from gdtui.tui.panes.columns import more, packed, scrolled, shared, wrapped
from gdtui.tui.view import Scene

_LEAST, _COMFORTABLE = 8, 10  # cells for a column of numbers


class LogPane(Pane):
    def draw(self, scene: Scene, size: tuple[int, int]) -> Drawn:
        lab, view = scene.lab, scene.view
        run, step, names, label = lab.run, lab.step, lab.model.names, score_label(lab)
        ink, update = look(Subject("run", lab.active)).ink, Update(run, step)
        last = max(step, min(view.furthest, run.history.last, lab.race.last_of(run)))
        counter = max(len(str(last)) + 1, 5)
        shown = _parameters(view.parameter, names, label, size[0] - counter - 1)
        working, worked = _working(update, view.parameter, names, size)
        steps = scrolled(step, last + 1, size[1] - 1 - len(working))
        header, *rows = _table(run, label, steps, shown, size[0] - counter - 1)
        drawn = Drawn(Canvas(*size), titled("Log"))
        canvas = drawn.canvas
        canvas.write(0, 0, "step".rjust(counter) + header, "dim")
        for down, (each, row) in enumerate(zip(steps, rows, strict=True), 1):
            paper = "cursor" if each == step and view.focus == "log" else ""
            shade = "strong" if each == step else "text" if each < step else "dim"
            canvas.write(0, down, str(each).rjust(counter) + row, shade, paper)
            if run.rates.changes_at(each):
                canvas.write(0, down, "α", "warn", paper)
            if each == step:
                drawn.cursor = down
            drawn.spots.append(Spot(Region(0, down, size[0], 1), "step", each))
        margin = 1 if max(map(len, working)) < size[0] else 0
        for down, line in enumerate(working, size[1] - len(working)):
            canvas.write(margin, down, clipped(line, size[0]), ink)
        if len(lab.runs) > 1:
            drawn.title += [(": ", "dim", ""), (run_labels(lab.runs)[lab.active], ink, "")]
        drawn.title += more(
            shown if len(shown) < len(names) else worked, len(names), view.focus == "log"
        )
        drawn.foot = [(_foot(update), "dim", "")]
        return drawn


def _parameters(cursor: int, names: tuple[str, ...], label: str, room: int) -> range:
    """Where the parameters must take turns anyway, each keeps all its digits."""
    longest = max(map(cell_len, names)) + 1
    if len(names) * max(longest, _LEAST) + max(len(label) + 1, _LEAST) <= room:
        return range(len(names))
    return scrolled(cursor, len(names), max((room - _COMFORTABLE) // max(longest, _COMFORTABLE), 1))


def _table(run: Run, label: str, steps: range, parameters: range, room: int) -> list[str]:
    """Write the heading and each step's row. The run's two ends keep the points from moving."""
    objective, start = run.objective, step_of(run, 0)
    headings = [*(objective.model.names[j] for j in parameters), label]
    widths = shared(room, headings, _LEAST)
    rows = [step_of(run, step) for step in steps]
    columns = [
        column(
            [row.values[j] for row in rows],
            width,
            anchors=(start.values[j], objective.optimum.values[j]),
        )
        for j, width in zip(parameters, widths, strict=False)
    ]
    columns.append(column([row.score for row in rows], widths[-1], anchors=[start.score]))
    header = (f" {to_right(name, width - 1)}" for name, width in zip(headings, widths, strict=True))
    return ["".join(header), *map("".join, zip(*columns, strict=True))]


def _working(
    update: Update, cursor: int, names: tuple[str, ...], size: tuple[int, int]
) -> tuple[list[str], range]:
    """Work out as many parameters as leave the steps room, each with its way back from scaling."""
    width, room = size[0], max(size[1] // 2, 3)
    ways_back = update.ways_back() if update.scaled else []

    @cache
    def update_of(parameter: int) -> list[str]:
        # A long name takes another line, and no digits.
        lines = update.lines(parameter, width + max(len(names[parameter]) - 3, 0))
        return [part for line in lines for part in wrapped(line, width)]

    for count in range(min(max(room // len(update_of(cursor)), 1), len(names)), 0, -1):
        worked = scrolled(cursor, len(names), count)
        lines = [line for parameter in worked for line in update_of(parameter)]
        for line in packed(ways_back[worked.start : worked.stop], width):
            lines += wrapped(line, width)
        if len(lines) <= room:
            break
    # Where even one is too long, an optimiser's memory gives way first, and then the way back.
    most = max(size[1] - 2, 1)
    first = min(max(len(lines) - most, 0), max(len(update_of(cursor)) - 2, 0))
    return lines[first : first + most], worked


def _foot(update: Update) -> str:
    rates, step = update.run.rates, update.step
    if rates.changes_at(step):
        return f"α: rate {number(rates.at(step)[0], 3)} from here"
    if batch := update.batch():
        return batch
    if update.scaled:
        return "′ marks scaled units"
    if update.run.settings.optimizer == "gd":
        return "next = now − rate × slope"
    return "the next step, worked out"
