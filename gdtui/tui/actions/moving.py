"""The arrows, Enter and Delete, which act on the pane that has the focus."""

from dataclasses import replace

from gdtui.charts.kinds.window import pair_of
from gdtui.lab.changes.guessing import with_guess, without_guess
from gdtui.lab.changes.runs import without_run
from gdtui.lab.guesses import nudge_size, nudged
from gdtui.lab.results.comparison import entries, selected_entry
from gdtui.text.errors import InputError
from gdtui.text.numbers import exact, number
from gdtui.text.words import listed
from gdtui.tui.actions import editing, stepping, typing
from gdtui.tui.layout import chart_in
from gdtui.tui.session import Session
from gdtui.tui.view import input_rows

FAR = 10**9
_TURN = 15  # degrees


def move(session: Session, across: int = 0, down: int = 0) -> None:
    lab, view = session.lab, session.view
    if view.focus == "compare" and view.turned:
        across, down = down, across
    if view.focus == "data":
        view.column += across
        view.row = min(view.row + down, lab.study.listed_rows - (down > 1))
    elif view.focus in ("fit", "loss", "chart"):
        _on_chart(session, across, down)
    elif across:
        view.parameter += across
    elif view.focus == "parameters":
        rows = input_rows(lab)
        view.input = rows[min(max(rows.index(view.input) + down, 0), len(rows) - 1)]
    elif view.focus == "log":
        stepping.go_to(session, view.furthest) if down == FAR else stepping.step(session, down)
    elif selected := selected_entry(lab):
        compared = entries(lab)
        place = min(max(compared.index(selected) + down, 0), len(compared) - 1)
        session.show(lab.selecting(compared[place].subject))
    session.settle()


def page(session: Session, way: int) -> None:
    move(session, down=way * session.view.page)


def enter(session: Session) -> None:
    view = session.view
    if view.focus == "data":
        typing.begin_cell(session)
    elif view.focus == "parameters":
        typing.begin(session, view.input, view.parameter)
    elif view.focus == "log":
        stepping.ask_step(session)
    elif view.focus == "compare" or session.lab.selected.kind == "guess":
        typing.begin(session, "guess")
    else:  # A spare Enter must not open a field, which would swallow the next keys.
        session.say("Press g to type a guess, or Tab to go to a table.")


def delete(session: Session) -> None:
    lab = session.lab
    entry = selected_entry(lab)
    if session.view.focus == "data":
        editing.delete_row(session)
    elif entry and entry.subject.kind == "guess":
        session.show(without_guess(lab, entry.subject.number))
        values = listed(map(number, entry.point.values))
        session.say(f"Deleted {entry.label}: {values}. u undoes this.")
    elif entry and entry.subject.kind == "run":
        session.show(without_run(lab, entry.subject.number))
        session.say(f"Deleted the run {entry.label}. u undoes this.")
    else:
        raise InputError("Select a guess or a run in Compare, or a row in Data, to delete it.")


def _on_chart(session: Session, across: int, down: int) -> None:
    lab, view = session.lab, session.view
    if across and chart_in(view.focus, lab, view) == "Surface":
        view.charts = replace(view.charts, angle=(view.charts.angle + _TURN * across) % 360)
    elif abs(down) < FAR:
        model, guess, pair = lab.model, lab.guess, pair_of(lab, view.charts)
        parameter = pair[0 if across else 1]
        values = list(guess.values if guess else model.blank)
        values[parameter] = nudged(values[parameter], nudge_size(model, parameter), across - down)
        session.show(with_guess(lab, tuple(values), guess.number if guess else None))
        moved = f"{model.names[parameter]} = {exact(values[parameter])}"
        first, second = (model.names[place] for place in pair)
        arrows = f"←→ move {first}, and ↑↓ move {second}." if first != second else ""
        session.say(f"Moved guess {session.lab.in_hand} to {moved}. {arrows}".strip())
