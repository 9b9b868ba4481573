"""The inputs: each value of the guess and of the start, and the rate."""

import math
from typing import NamedTuple

from rich.cells import cell_len
from textual.geometry import Region

from gdtui.charts.drawing.canvas import Canvas, Span, clipped, to_left
from gdtui.charts.picture import look
from gdtui.lab.lab import Lab, Subject
from gdtui.report.text import method, units
from gdtui.text.numbers import exact, fitted, number
from gdtui.text.words import plain
from gdtui.tui.panes.base import Drawn, Pane, Spot, titled
from gdtui.tui.panes.columns import more, scrolled
from gdtui.tui.view import Input, Scene, Typing, View, input_rows, input_values

_LABEL, _COMMON_RATE = 7, 13  # cells


class _Field(NamedTuple):
    row: Input
    place: int
    name: str
    region: Region
    is_common: bool = False  # to all the parameters


class ParametersPane(Pane):
    def draw(self, scene: Scene, size: tuple[int, int]) -> Drawn:
        lab, view = scene.lab, scene.view
        names, room = lab.model.names, size[0] - _LABEL
        # Long numbers come with many features.
        least = max(map(cell_len, names)) + (13 if _typing(view) and len(names) > 3 else 8)
        shown = scrolled(view.parameter, len(names), max(room // least, 1))
        width = min(max(room // len(shown), 1), least + 8)
        title = titled("Parameters") + more(shown, len(names), view.focus == "parameters")
        drawn = Drawn(Canvas(*size), title, _foot(lab))
        first = min(cell_len(names[shown[0]]), max(width - 8, 3))
        for down, row in enumerate(input_rows(lab)):
            ink = look(Subject("guess") if row == "guess" else Subject("run", lab.active)).ink
            drawn.canvas.write(1, down, row, ink)
            if row == "rate" and (len(input_values(lab, row) or ()) < len(names) or _formula(lab)):
                is_long = _formula(lab) or (view.typing and view.typing.input == row)
                # It ends where a field above it does.
                columns = len(shown) if is_long else math.ceil(_COMMON_RATE / width)
                region = Region(_LABEL, down, min(columns * width, room), 1)
                _draw_field(drawn, scene, _Field(row, 0, to_left("α", first), region, True))
                continue
            prime = "′" if row == "rate" and lab.run.settings.scale != "raw" else ""
            for column, place in enumerate(shown):
                region = Region(_LABEL + column * width, down, width, 1)
                _draw_field(drawn, scene, _Field(row, place, names[place] + prime, region))
        return drawn


def _draw_field(drawn: Drawn, scene: Scene, field: _Field) -> None:
    view, canvas, typing = scene.view, drawn.canvas, _typing(scene.view)
    x, down, width, _ = field.region
    begin = canvas.write(x, down, f"{clipped(field.name, max(width - 8, 3))} ", "dim")
    room = max(x + width - begin - 1, 1)
    drawn.spots.append(Spot(field.region, "input", (field.row, field.place)))
    at_cursor = view.input == field.row and (field.is_common or field.place == view.parameter)
    if here := view.active == "parameters" and at_cursor:
        drawn.cursor = down
    if not typing or typing.input != field.row or field.place >= len(typing.texts):
        text, ink = _text(scene.lab, field, room)
        paper = "cursor" if here and not typing else "field"
        canvas.write(begin, down, to_left(text, room), ink, paper)
    elif field.place == typing.place:
        drawn.editing = Region(begin, down, room, 1)
    else:
        canvas.write(begin, down, to_left(typing.texts[field.place], room), "text", "field")


def _text(lab: Lab, field: _Field, room: int) -> tuple[str, str]:
    """Give what a field shows while it is not being typed, and its ink."""
    if field.row == "rate" and (formula := _formula(lab)):
        return formula, "text"
    if values := input_values(lab, field.row):
        return _value(values[field.place], room), "text"
    return "press g" if field.region.x == _LABEL and room > 6 else "", "dim"


def _formula(lab: Lab) -> str:
    schedule = lab.run.rates.schedule_at(lab.step)
    return plain(schedule.text) if schedule else ""


def _typing(view: View) -> Typing | None:
    return view.typing if view.typing and view.typing.input != "cell" else None


def _value(value: float, width: int) -> str:
    return exact(value) if len(exact(value)) <= min(width, 12) else fitted(value, width)


def _foot(lab: Lab) -> list[Span]:
    if not lab.runs:
        return [("descent waits until you reveal", "dim", "")]
    run = lab.run
    facts = [units(run), *method(run)]
    if (share := run.theory.share_of_limit) is not None and lab.step >= run.rates.since:
        amount = (
            f"{number(100 * share, 3 if share > 0.99 else 2)}%"
            if share < 2
            else f"{number(share, 3)}×"
        )
        limit = "rate limit" if len(" · ".join(facts)) < 15 else "limit"
        facts.append(f"{amount} {'of' if share < 2 else 'the'} {limit}")
    return [(" · ".join(facts), "bad" if run.theory.unstable else "dim", "")]
