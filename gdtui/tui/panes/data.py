"""The data table, with the selected line's working."""

import math

import numpy as np
from rich.cells import cell_len
from textual.geometry import Region

from gdtui.charts.drawing.canvas import Canvas, Span, clipped, to_right
from gdtui.charts.picture import look
from gdtui.lab.data.edits import cell_text
from gdtui.lab.results.comparison import selected_entry
from gdtui.report.figures import column
from gdtui.report.worked_table import WorkedColumn, WorkedTable
from gdtui.tables.table import Column
from gdtui.text.numbers import number
from gdtui.text.words import count
from gdtui.tui.panes.base import Drawn, Pane, Spot, entry_title
from gdtui.tui.panes.columns import packed, scrolled, shared, wrapped
from gdtui.tui.panes.function import draw_function
from gdtui.tui.view import Scene

_LEAST, _COMFORTABLE = 7, 8  # cells for a worked column
_FEWEST_ROWS = 5  # The sums and formulas beneath leave room for this many.
_DATE = 11  # cells for a whole date, since its start alone is alike in every row
_HELD_OUT = "○"
_SLOPES_FROM = 150  # On a screen this wide the pane has room for the slopes without zooming.


class DataPane(Pane):
    def draw(self, scene: Scene, size: tuple[int, int]) -> Drawn:
        if not scene.lab.study.has_rows:
            return draw_function(scene.lab, size)
        return _Table(scene, size).draw()

    def wanted_height(self, scene: Scene) -> int:
        lab, (width, height) = scene.lab, scene.view.size
        if not lab.study.has_rows:
            return 4 * len(lab.model.names) + 6
        beneath = 0
        if width >= _SLOPES_FROM and lab.runs:
            beneath = 3 if lab.run.settings.scale == "raw" and not lab.objective.penalty else 7
        return min(lab.study.listed_rows + 4 + beneath, height)


class _Table:
    """It plans on the rows that could be in view, since they decide how wide the cells are."""

    def __init__(self, scene: Scene, size: tuple[int, int]) -> None:
        self.lab, self.view, self.size = scene.lab, scene.view, size
        study = self.lab.study
        self.entry, self.focused = selected_entry(self.lab), self.view.focus == "data"
        self.ink = look(self.entry.subject).ink if self.entry else "text"
        self.sources = [study.sheet.table.columns[place] for place in study.columns]
        # With the focus here, one more row waits to be typed into.
        self.listed = study.listed_rows + self.focused
        self.places = scrolled(self.view.row, self.listed, size[1] - 1)
        self.rows = self.view.table_rows(study, self.places.start, self.places.stop)
        self.table = WorkedTable(self.lab, self.entry, self.rows)
        self.cells, self.worked = self._share_the_width(self.table.columns())
        self.left = sum(self.cells.values())
        self.sum_labels = self._sum_labels()
        self.parameters = self._parameters_with_room()
        if self.parameters:
            self.worked += self.table.slopes(self.parameters)

    def draw(self) -> Drawn:
        drawn = Drawn(Canvas(*self.size), entry_title("Data", self.entry), self._mean())
        notes = self._notes()
        beneath = len(self.sum_labels) + len(notes) if self.parameters else 0
        places = scrolled(self.view.row, self.listed, self.size[1] - 1 - beneath)
        first = places.start - self.places.start
        rows = self.rows[first : first + len(places)].tolist()
        absences = [self._absence(first + down) for down in range(len(places))]
        self._draw_cells(drawn, places, rows, absences)
        self._draw_working(drawn.canvas, first, absences)
        for down, note in enumerate(notes, len(places) + 1 + len(self.sum_labels)):
            drawn.canvas.write(1, down, clipped(note, self.size[0] - 1), "dim")
        drawn.title += self._remarks(places, rows)
        if self.focused:
            drawn.cursor = self.view.row - places.start + 1
        return drawn

    def _share_the_width(
        self, columns: list[WorkedColumn]
    ) -> tuple[dict[int, int], list[WorkedColumn]]:
        """One x and y come first, then the expressions, the other x, and any steps between."""
        width = self.size[0]
        kept = {place for place, each in enumerate(columns) if not each.spare}
        widths = _widths(self.sources, self.rows.tolist(), width - _LEAST * len(kept))
        pair = sum(_fitting(widths, self.view.column, 0).values())
        expressions = [place for place, each in enumerate(columns) if each.spare and each.given]
        kept.update(expressions[: max((width - pair) // (_LEAST - 1) - len(kept), 0)])
        cells = _fitting(widths, self.view.column, width - _LEAST * len(kept))
        others = [place for place in range(len(columns)) if place not in kept]
        kept.update(others[: max((width - sum(cells.values())) // _COMFORTABLE - len(kept), 0)])
        return cells, [columns[place] for place in sorted(kept)]

    def _parameters_with_room(self) -> range:
        """Choose the parameters whose slopes are worked out. One of several would mislead."""
        if not self.lab.runs or self.size[1] < 1 + _FEWEST_ROWS + len(self.sum_labels):
            return range(0)
        room = (self.size[0] - self.left) // _COMFORTABLE - len(self.worked)
        total = len(self.lab.model.names)
        enough = room >= min(total, 2) or (room > 0 and self.view.zoomed)
        return scrolled(self.view.parameter, total, room) if enough else range(0)

    def _notes(self) -> list[str]:
        if not self.parameters:
            return []
        notes = packed(self.table.slope_formulas(self.parameters), self.size[0] - 1)
        notes += self.table.scaled_slopes(self.parameters)
        room = self.size[1] - 1 - len(self.sum_labels) - min(self.listed, _FEWEST_ROWS)
        lines: list[str] = []
        for note in notes:
            if len(longer := lines + wrapped(note, self.size[0] - 1)) > room:
                break
            lines = longer
        return lines

    def _absence(self, index: int) -> str:
        """Say why a row has no working, if it has none."""
        if index >= len(self.rows):
            return "new row"
        if self.rows[index] in self.lab.study.sheet.left_out:
            return "left out"
        return "dropped" if self.entry and math.isnan(self.table.worked.predicted[index]) else ""

    def _draw_cells(
        self, drawn: Drawn, places: range, rows: list[int], absences: list[str]
    ) -> None:
        view, x = self.view, 0
        for at, width in self.cells.items():
            source = self.sources[at]
            drawn.canvas.write(x + 1, 0, to_right(source.name, width - 1), "dim")
            texts = [*_cells(source, rows, width - 1), ""]
            for down, (place, text, absence) in enumerate(
                zip(places, texts, absences, strict=False), 1
            ):
                here = self.focused and (place, at) == (view.row, view.column)
                drawn.spots.append(Spot(Region(x, down, width, 1), "cell", (place, at)))
                if here and view.typing and view.typing.input == "cell":
                    drawn.editing = Region(x + 1, down, width - 1, 1)
                else:
                    ink, paper = "dim" if absence else "text", "cursor" if here else ""
                    drawn.canvas.write(x + 1, down, to_right(text, width - 1), ink, paper)
            x += width

    def _draw_working(self, canvas: Canvas, first: int, absences: list[str]) -> None:
        held_out = np.broadcast_to(self.table.worked.held_out, len(self.rows)).tolist()
        held_out = [*held_out, False][first : first + len(absences)]
        inks = ["dim" if held else self.ink for held in held_out]
        inks += [self.ink] * (len(self.sum_labels) - 1) + ["strong"]
        widths = shared(self.size[0] - self.left, [each.name for each in self.worked], _LEAST)
        x, sums_from = self.left, 0
        for each, width in zip(self.worked, widths, strict=True):
            name = each.name if cell_len(each.name) < width else each.short or each.name
            canvas.write(x + 1, 0, to_right(name, width - 1), "dim")
            values = [
                None if absence or math.isnan(each.values[index]) else float(each.values[index])
                for index, absence in enumerate(absences, first)
            ]
            if sums := self._sums(each):
                sums_from = sums_from or x
            gap = 1 if width > _COMFORTABLE else 0  # A second space is worth a digit.
            for down, text in enumerate(column([*values, *sums], width - gap, enough=1, even=True)):
                canvas.write(x + gap, down + 1, text, "text" if each.given else inks[down])
            x += width
        for down, (absence, held) in enumerate(zip(absences, held_out, strict=True), 1):
            canvas.write(self.left + 2, down, absence, "dim")
            if held:
                canvas.write(0, down, _HELD_OUT, "dim")
        for down, label in enumerate(self.sum_labels if sums_from else [], len(absences) + 1):
            canvas.write(0, down, to_right(label, sums_from), "dim")

    def _sum_labels(self) -> list[str]:
        if not self.entry:
            return []
        labels = [f"sum of {count(len(self.lab.model.data), 'row')}"]
        if self.table.divisor > 1:
            labels.append(f"sum / {self.table.divisor:,}")
        return labels if self.entry.penalty is None else [*labels, "+ penalty", "total"]

    def _sums(self, worked: WorkedColumn) -> list[float]:
        """Give the numbers that go with those labels."""
        mean, divisor = worked.mean, self.table.divisor
        if not self.parameters or mean is None:
            return []
        sums = [mean * divisor, mean] if divisor > 1 else [mean]
        return sums if worked.penalty is None else [*sums, worked.penalty, worked.total]

    def _remarks(self, places: range, rows: list[int]) -> list[Span]:
        view, listed, remarks = self.view, self.lab.study.listed_rows, []
        if view.order is not None:
            remarks.append("sorted")
        if np.any(self.table.worked.held_out):
            remarks.append(f"{_HELD_OUT} held out")
        if len(self.cells) < len(self.sources):
            arrows = "←→" if self.focused else "shown"
            remarks.append(f"{len(self.cells) - 1} of {len(self.sources) - 1} x {arrows}")
        if self.focused and view.row < listed and len(places) < listed and rows:
            remarks.append(f"row {rows[view.row - places.start] + 1:,}")
        if 0 < len(self.parameters) < len(self.lab.model.names):
            remarks.append(f"{len(self.parameters)} of {len(self.lab.model.names)} slopes")
        return [(f" · {remark}", "dim", "") for remark in remarks]

    def _mean(self) -> list[Span]:
        """Write the score's sum, with as much of its working as fits."""
        if not (entry := self.entry):
            return []
        label, rows, score = self.lab.loss.label, self.table.divisor, number(entry.score)
        misfit = self.table.misfit(entry)
        is_divided = rows > 1 and math.isfinite(misfit * rows)
        division = f"{number(misfit * rows)} / {rows:,}" if is_divided else number(misfit)
        forms = [f"{label} = {division} = " if is_divided else f"{label} = ", f"{label} = "]
        if entry.penalty is not None:
            penalty = f" + penalty {number(entry.penalty, 4)} = "
            forms = [
                f"{label} {division} + penalty {number(entry.penalty)} = ",
                f"{label} {number(misfit, 4)}{penalty}",
                f"{number(misfit, 4)}{penalty}",
            ]
        fitting = (form for form in forms if len(form + score) <= self.size[0] - 2)
        return [(next(fitting, forms[-1]), "text", ""), (score, self.ink, "")]


def _cells(source: Column, rows: list[int], width: int) -> list[str]:
    """Write the cells as the file has them, with any decimal points in line where that fits."""
    texts = [cell_text(source, row) or "–" for row in rows]
    if source.kind != "number":
        return texts
    parts = [text.partition(".") for text in texts]
    right = max((len(point + decimals) for _, point, decimals in parts), default=0)
    lined = [whole + (point + decimals).ljust(right) for whole, point, decimals in parts]
    if all(len(text) <= width for text in lined):
        return lined
    values = [float(source.values[row]) for row in rows]
    figures = column([value if math.isfinite(value) else None for value in values], width + 1)
    return [
        figure[1:] if math.isfinite(value) else text
        for value, figure, text in zip(values, figures, texts, strict=True)
    ]


def _widths(sources: list[Column], rows: list[int], room: int) -> list[int]:
    """Give each column the width that those rows need, with a space before it."""
    widest = min(max(room // min(len(sources), 4) if room > 40 else room // 2, 5), 18)

    def width(source: Column) -> int:
        texts = _cells(source, rows, min(widest - 1, 12))
        longest = max(4, cell_len(source.name), *(cell_len(text.lstrip()) for text in texts))
        return min(longest + 1, max(widest, _DATE) if source.kind == "date" else widest)

    return list(map(width, sources))


def _fitting(widths: list[int], cursor: int, room: int) -> dict[int, int]:
    """Fit in y, the cursor's x, and as many more x as there is room for."""
    last = len(widths) - 1
    kept, cursor = {last: widths[last]}, min(cursor, last - 1)
    for place in (*range(cursor, -1, -1), *range(cursor + 1, last)):
        if len(kept) > 1 and sum(kept.values()) + widths[place] > room:
            break
        kept[place] = widths[place]
    return dict(sorted(kept.items()))
