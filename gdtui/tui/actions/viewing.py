"""Choosing what to look at."""

from dataclasses import replace

from gdtui.charts.kinds.loss import axis_kind, axis_kinds
from gdtui.charts.kinds.window import landscape_frame, pair_of
from gdtui.lab.changes.data import with_prediction
from gdtui.lab.changes.guessing import revealed
from gdtui.lab.results.classes import class_names
from gdtui.lab.results.notes import notes_of
from gdtui.lab.results.predictions import far_predictions, predictions_of, x_columns
from gdtui.report.statistics import statistics
from gdtui.text.errors import InputError
from gdtui.text.numbers import number
from gdtui.text.words import count, listed
from gdtui.tui.dialogs import Form, Item, Pager, Picker, Row, prompt
from gdtui.tui.explanations import caption
from gdtui.tui.layout import PINNED, chart_in, charts_in_turn, shown_panes, tab_order
from gdtui.tui.lesson_card import card_of, place_in
from gdtui.tui.session import Session


def next_pane(session: Session, way: int) -> None:
    view = session.view
    order = tab_order(session.lab, view)
    view.focus = order[(order.index(view.focus) + way) % len(order)]


def next_chart(session: Session, way: int) -> None:
    lab, view = session.lab, session.view
    charts = charts_in_turn(lab, view)
    hidden = "chart" not in shown_panes(lab, view)
    place = charts.index(chart_in("chart", lab, view)) + (0 if hidden else way)
    view.chart, view.focus = charts[place % len(charts)], "chart"
    if lab.runs and not lab.lesson and not session.job:
        session.say(f"{caption(lab, view.chart)} ? explains.", "text")


def zoom(session: Session) -> None:
    lab, view = session.lab, session.view
    if view.focus in (*PINNED, "chart"):
        view.chart, view.focus = chart_in(view.focus, lab, view), "chart"
    view.zoomed = not view.zoomed


def switch_loss_axis(session: Session) -> None:
    kinds = axis_kinds(session.lab)
    kind = kinds[(kinds.index(axis_kind(session.lab, session.view.charts)) + 1) % len(kinds)]
    session.view.charts = replace(session.view.charts, loss_axis=kind)
    _bring_up(session, "Loss")


def switch_units(session: Session) -> None:
    view = session.view
    view.charts = replace(view.charts, other_units=not view.charts.other_units)
    scaled = landscape_frame(session.lab, view.charts).name != "raw"
    session.say("The landscape is in " + ("scaled units." if scaled else "the data's units."))
    _bring_up(session, "Landscape", "Surface")


def choose_pair(session: Session) -> None:
    model, view = session.lab.model, session.view
    names = model.names
    if len(names) < 2:
        raise InputError("This model has only one parameter.")
    helps = ("Across the landscape and the slice; ←→ nudge it.", "Up the landscape; ↑↓ nudge it.")
    rows = [
        Row(label, names[parameter], names, help=f"{help} {model.formula}")
        for label, parameter, help in zip(
            ("across", "up"), pair_of(session.lab, view.charts), helps, strict=True
        )
    ]

    def submit(texts: list[str]) -> None:
        across, up = map(names.index, texts)
        view.charts = replace(
            view.charts, pair=(across, up if up != across else (across + 1) % len(names))
        )
        _bring_up(session, "Landscape", "Surface", "Slice")

    session.dialog = Form("Parameters to draw", rows, submit)


def show_statistics(session: Session) -> None:
    session.dialog = Pager({"Statistics": statistics(session.lab)})


def show_notes(session: Session) -> None:
    lab = session.lab
    lines = ["Task", *(f"  {line}" for line in lab.task.splitlines()), ""] if lab.task else []
    if card := card_of(lab, session.view):
        lines += [card.heading, "  " + card.text.replace("`", ""), ""]
    if example := lab.study.source.example:
        lines += ["Example", f"  {example.about[0].upper()}{example.about[1:]}.", ""]
    if lab.study.fitted:
        lines += ["Model", f"  {lab.model.formula}", ""]
    notes = list(notes_of(lab))
    if aside := len(lab.all_guesses) - len(lab.guesses):
        notes.append(f"Guesses kept aside until their model returns: {aside}.")
    lines += [
        "Notes on the data",
        *(f"  {note}" for note in notes or ["Nothing was dropped or assumed."]),
    ]
    session.dialog = Pager({lab.study.source.name: lines})


def predict(session: Session) -> None:
    session.lab.require_descent()
    if not session.lab.study.has_rows:
        raise InputError("A bare function has no x. A guess gives its value: press g.")
    y_name = session.lab.model.data.y_name
    if classes := class_names(session.lab):
        y_name = f"P({y_name}={classes[1]})"

    def submit(text: str) -> None:
        session.show(with_prediction(session.lab, text))
        made = predictions_of(session.lab)[-1]
        figures = {"the optimum": made.y, "the descent": made.descent}
        said = (f"{number(y)} by {who}" for who, y in figures.items() if y is not None)
        far = far_predictions(replace(session.lab, predictions=session.lab.predictions[-1:]))
        session.say(
            " ".join([f"At {text}, {y_name} is {listed(said)}.", *(far or ["S lists all."])])
        )

    names = [column.name for column in x_columns(session.lab.study)]
    help = f"Type {count(len(names), 'value')}, as the file writes them: {listed(names)}."
    session.dialog = prompt(f"Predict {y_name}", "x", "", help, submit)


def reveal(session: Session) -> None:
    shown = revealed(session.lab)

    def go_ahead() -> None:
        session.show(shown)
        session.say("Compare now shows the optimum, and how far above it each guess is.")

    made = count(len(shown.all_guesses), "guess", "guesses")
    items = [Item("No, keep guessing", "", lambda: None), Item("Yes, reveal it", "", go_ahead)]
    text = f"It cannot be undone. {made} will stay on record."
    if (place := place_in(session.lab, session.view)) and place.has_guessing_ahead:
        text += " The lesson has more guessing to come, which would then not be counted."
    session.dialog = Picker("Reveal the optimum?", items, text)


def switch_theme(session: Session) -> None:
    theme = "light" if session.preferences.theme == "dark" else "dark"
    session.preferences = replace(session.preferences, theme=theme)
    session.preferences.save()


def switch_glyphs(session: Session) -> None:
    session.ascii_only = not session.ascii_only
    session.preferences = replace(
        session.preferences, glyphs="ascii" if session.ascii_only else "unicode"
    )
    session.preferences.save()


def _bring_up(session: Session, *charts: str) -> None:
    """Show the first of the charts, unless one of them is in view."""
    lab, view = session.lab, session.view
    panes = shown_panes(lab, view) & {*PINNED, "chart"}
    if not any(chart_in(pane, lab, view) in charts for pane in panes):
        view.chart, view.focus = charts[0], "chart"
