"""The one table of keys. The bindings, help, footer and command palette are made from it."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from textual import events
from textual.binding import Binding

from gdtui.records import frozen_value
from gdtui.tui.actions import (
    editing,
    exporting,
    learning,
    modelling,
    moving,
    opening,
    runs,
    settings,
    stepping,
    typing,
    undoing,
    viewing,
)
from gdtui.tui.dialogs import Commands, Item, Pager
from gdtui.tui.explanations import explanation
from gdtui.tui.layout import is_single
from gdtui.tui.lesson_card import BACK_KEY, LESSON_KEY
from gdtui.tui.session import Session

_NAMES = {"escape": "Esc", "up": "↑", "down": "↓", "left": "←", "right": "→", "space": "space"}
_NAMES |= {"pageup": "PgUp", "pagedown": "PgDn", "delete": "Del"}
_EVERYWHERE = ("ctrl+c", "ctrl+l", "ctrl+z")  # in every dialog and field too


@frozen_value
class Action:
    keys: str  # separated by spaces; none if it is only in the palette
    help: str
    run: Callable[[Session], object]
    label: str = ""  # in the footer
    anytime: bool = False  # it leaves the lab alone, so it need not wait for a job

    @property
    def shown_keys(self) -> list[str]:
        return [_NAMES.get(key, key.title() if len(key) > 1 else key) for key in self.keys.split()]


class Hint(NamedTuple):
    """An entry in the footer."""

    shown: str
    label: str
    key: str = "ignore"  # what a click on it presses


def show_help(session: Session) -> None:
    sections = []
    for group, actions in GROUPS.items():
        lines = (f"`{' '.join(each.shown_keys) or 'under :':11}` {each.help}" for each in actions)
        sections.append(f"## {group}\n\n" + "\\\n".join(lines))
    primer = Path(__file__).with_name("primer.md").read_text(encoding="utf-8")
    title, page = explanation(session.lab, session.view)
    if not session.lab.lesson:
        page += (
            f"\n\nNew to all this? Press `Esc`, and then `{LESSON_KEY}` for short lessons. Later, "
            "`a` sets the rate, `R` races, `o` opens your data, `w` saves, and `:` finds any key."
        )
    session.dialog = Pager(
        {title: page, "Keys": "\n\n".join(sections), "What gradient descent does": primer}
    )


def show_palette(session: Session) -> None:
    def item(action: Action) -> Item:
        return Item(action.help, " ".join(action.shown_keys), partial(action.run, session))

    session.dialog = Commands(
        [item(action) for action in ACTIONS if action.run is not show_palette]
    )


def leave(session: Session) -> None:
    typing.withdraw(session)
    session.request = "quit"


def suspend(session: Session) -> None:
    session.request = "suspend"


def redraw(session: Session) -> None:
    session.request = "redraw"


def enter(session: Session) -> None:
    """Once a lesson's step is done, Enter goes on, unless the user has moved to a table."""
    if learning.waits_to_go_on(session) and session.view.focus == "chart":
        learning.press(session)
    else:
        moving.enter(session)


def cancel(session: Session) -> None:
    session.playback.stop()
    session.view.zoomed = False


GROUPS = {
    "Descend": (
        Action("n", "Step on", partial(stepping.step, steps=1), "step"),
        Action("p", "Step back", partial(stepping.step, steps=-1), "back"),
        Action("space", "Play or pause", stepping.play_or_pause, "play"),
        Action("e", "Run to the end", stepping.to_the_end, "end"),
        Action("r", "Reset to step 0, keeping the guesses", stepping.reset, "reset"),
        Action("N", "Ten steps on", partial(stepping.step, steps=10)),
        Action("P", "Ten steps back", partial(stepping.step, steps=-10)),
        Action("G", "Go to a step", stepping.ask_step),
        Action("+", "Play faster", partial(stepping.change_pace, notches=1)),
        Action("-", "Play slower", partial(stepping.change_pace, notches=-1)),
    ),
    "Guess": (
        Action(
            "g",
            "New guess: type each value, then Enter",
            partial(typing.begin, row="guess", new=True),
            "guess",
        ),
        Action("b", "Begin the descent from the guess", runs.start_from_selected, "start here"),
        Action("!", "Reveal the optimum, when guessing blind", viewing.reveal, "reveal"),
    ),
    "Change the descent": (
        Action("[", "Halve the rate", partial(stepping.scale_rate, factor=0.5)),
        Action("]", "Double the rate", partial(stepping.scale_rate, factor=2.0)),
        Action(
            "a", "Type the rate α, or a formula of the step t", partial(typing.begin, row="rate")
        ),
        Action("s", "Start again with scaling on or off", runs.switch_scaling),
        Action("f", "Fix the run as the line below the panes advises", stepping.apply_cure),
        Action(",", "Settings: optimiser, loss, penalty, scale, batch", settings.edit_settings),
        Action(
            "K",
            "Keep this run, and race it against another",
            partial(settings.edit_settings, keeping=True),
        ),
        Action("R", "Race the six optimisers that take a rate", runs.race_optimizers),
        Action("", "Race descent, line search and Newton's method", runs.race_guided_optimizers),
        Action("L", "Race a ladder of rates", runs.race_rates),
        Action("X", "End the race, keeping the selected run", runs.leave_race, "end race"),
    ),
    "Look": (
        Action("v", "Next chart", partial(viewing.next_chart, way=1), "chart", anytime=True),
        Action("V", "Previous chart", partial(viewing.next_chart, way=-1), anytime=True),
        Action("tab", "Next pane", partial(viewing.next_pane, way=1), "pane", anytime=True),
        Action("shift+tab", "Previous pane", partial(viewing.next_pane, way=-1), anytime=True),
        Action("z", "Zoom the pane in or out", viewing.zoom, "zoom", anytime=True),
        Action("y", "Loss axis: log, linear or excess", viewing.switch_loss_axis),
        Action("t", "Landscape in scaled or the data's units", viewing.switch_units),
        Action("d", "Choose the two parameters to draw and nudge", viewing.choose_pair),
        Action("S", "Statistics, and the closed form worked out", viewing.show_statistics),
        Action("=", "Predict y at a new x", viewing.predict),
        Action("i", "Notes on the data, and the task", viewing.show_notes),
    ),
    "In a pane": (
        Action(
            "up k", "Move up; on a chart, nudge the guess's b up", partial(moving.move, down=-1)
        ),
        Action("down j", "Move down; on a chart, nudge b down", partial(moving.move, down=1)),
        Action(
            "left h", "Move left; nudge a down; turn the surface", partial(moving.move, across=-1)
        ),
        Action(
            "right l", "Move right; nudge a up; turn the surface", partial(moving.move, across=1)
        ),
        Action("pageup", "A page up", partial(moving.page, way=-1)),
        Action("pagedown", "A page down", partial(moving.page, way=1)),
        Action("home", "To the first row", partial(moving.move, down=-moving.FAR)),
        Action("end", "To the last row", partial(moving.move, down=moving.FAR)),
        Action("enter", "Edit the cell, the field or the guess", enter, "edit"),
        Action("x delete", "Delete the row, the guess or the run", moving.delete, "delete"),
        Action("escape", "Cancel, stop, or zoom out", cancel),
    ),
    "Data": (
        Action("o", "Open an example, a file or a lab", opening.browse, "open"),
        Action("c", "Choose the columns and the model", modelling.choose_model, "model"),
        Action("I", "Insert a row", editing.add_row),
        Action("m", "Leave the row out, or take it back", editing.leave_out_row, "leave out"),
        Action("O", "Sort the rows by error, worst first", editing.sort_by_error, "sort"),
        Action("u", "Undo an edit, or what was just deleted or replaced", undoing.undo, "undo"),
        Action("U", "Redo an edit", undoing.redo),
        Action("F", "Draw a fresh sample of a generated example", editing.draw_fresh_sample),
    ),
    "Take out": (
        Action("w", "Save the lab to a file", exporting.save_lab),
        Action("E", "Export as CSV or JSON", exporting.export),
        Action("Y", "Copy the fitted equation", exporting.copy_equation),
    ),
    "The app": (
        Action("? f1", "Help", show_help, "help", anytime=True),
        Action(LESSON_KEY, "Lessons; in one, answer, get a hint or go on", learning.press),
        Action(BACK_KEY, "In a lesson, put the lab back as the step began", learning.go_back),
        Action(": ctrl+p", "Command palette", show_palette),
        Action("T", "Dark or light theme", viewing.switch_theme, anytime=True),
        Action("@", "ASCII or Unicode glyphs", viewing.switch_glyphs, anytime=True),
        Action("ctrl+l", "Redraw the screen", redraw, anytime=True),
        Action("ctrl+z", "Suspend, until fg in the shell", suspend, anytime=True),
        Action("q ctrl+c", "Quit", leave, "quit", anytime=True),
    ),
}

ACTIONS = [action for actions in GROUPS.values() for action in actions]
BY_KEY = {key: action for action in ACTIONS for key in action.keys.split()}

_USUAL_FOOTER = "g n p space e v tab r c z o"
_RACE_FOOTER = "space n e v X tab r p x"
_FOOTERS = {
    "data": "enter x m O u tab z n p",
    "parameters": "enter tab n p space e r g",
    "compare": "enter b x g tab n p space",
}


_WHILE_BUSY = [Hint("Esc", "stop", "escape"), Hint("q", "quit", "q")]
_WHILE_TYPING = [
    Hint("0-9", "type"),
    Hint("←→", "move"),
    Hint("↑↓", "nudge", "up"),
    Hint("Tab", "next", "tab"),
    Hint("Enter", "accept", "enter"),
    Hint("Esc", "cancel", "escape"),
]


def bindings() -> Iterator[Binding]:
    """They have priority, so that each runs within its key's turn at the gate."""
    for key, action in BY_KEY.items():
        yield from Binding.make_bindings(
            [
                Binding(
                    "comma" if key == "," else key,
                    f"press({key!r})",
                    action.label,
                    priority=True,
                    tooltip=action.help,
                    id=key,
                )
            ]
        )


_BY_TEXTUALS_NAME = {binding.key: BY_KEY[str(binding.id)] for binding in bindings()}
_TEXTUALS_NAME = {binding.id: binding.key for binding in bindings()}


def action_for(event: events.Event) -> Action | None:
    return _BY_TEXTUALS_NAME.get(event.key) if isinstance(event, events.Key) else None


def explain_stray(session: Session, character: str) -> None:
    """Answer a character that is no command, lest the app look frozen."""
    if not character.isascii():
        session.say(f"{character} is not a key here. If an input method is on, switch it off.")
    elif character in typing.NUMBER_CHARACTERS:
        session.say("To type a guess, press g first.")
    else:
        session.say(f"{character} is not a key here. Press : to find a command, or ? for help.")


def works_everywhere(event: events.Event) -> bool:
    return isinstance(event, events.Key) and event.key in _EVERYWHERE


def footer(session: Session) -> list[Hint]:
    view = session.view
    if session.job or session.playback.goal:
        return _WHILE_BUSY
    if view.typing:
        return _WHILE_TYPING
    is_racing = view.focus == "compare" and len(session.lab.runs) > 1
    keys = (_RACE_FOOTER if is_racing else _FOOTERS.get(view.focus, _USUAL_FOOTER)).split()
    if session.lab.blind:
        keys = [
            key for key in ("g", "!", *keys) if BY_KEY[key] not in GROUPS["Descend"] and key != "b"
        ]
    if is_single(view):
        keys.insert(1, "tab")
    if view.zoomed:
        keys.insert(0, "z")
    labels = {key: BY_KEY[key].label for key in (*keys, "?", "q")}
    if view.zoomed:
        labels["z"] = "unzoom"
    if session.playback.playing and "space" in labels:
        labels["space"] = "pause"
    return [
        Hint(BY_KEY[key].shown_keys[0], label, _TEXTUALS_NAME[key]) for key, label in labels.items()
    ]
