"""Rows to fill in: the settings, the columns, or one value to type."""

from itertools import groupby
from typing import ClassVar, NamedTuple

from rich.cells import cell_len
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Label, OptionList

from gdtui.tui.dialogs import Form, Row
from gdtui.tui.keys import Hint
from gdtui.tui.panes.editor import Field
from gdtui.tui.screens.modal import MOVES, DialogScreen, answer, moved, text


class Home(NamedTuple):
    """Where a row is shown."""

    line: Widget
    control: Field | OptionList
    place: int = 0


class FormScreen(DialogScreen):
    """Listed rows share an OptionList, since a file may have thousands of columns."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        *MOVES,
        Binding("tab", "leave_list", priority=True),
        Binding("enter", "submit", priority=True),
    ]
    HINTS: tuple[Hint, ...] = (
        Hint("↑↓", "row", "down"),
        Hint("←→", "choose", "right"),
        Hint("Enter", "apply", "enter"),
        Hint("Esc", "cancel", "escape"),
    )

    def __init__(self, form: Form) -> None:
        super().__init__(form.title)
        self.form = form
        self.homes: dict[Row, Home] = {}
        self.rows = VerticalScroll(can_focus=False, id="rows")
        self.help = Label(id="help")
        self._drawn = {row: row.text for row in form.rows}
        if not any(row.choices for row in form.rows):
            self.HINTS = FormScreen.HINTS[2:]

    @property
    def row(self) -> Row:
        return self.form.rows[self.form.cursor]

    def contents(self) -> ComposeResult:
        longest = max(cell_len(row.label) for row in self.form.rows)
        self.label_width = min(longest + 1, max(self.inner_width // 3, 2))
        with self.rows:
            for listed, group in groupby(self.form.rows, lambda row: row.listed):
                rows = list(group)
                if listed:
                    yield self._list(rows).add_class("listed")
                else:
                    yield from (self._list([r]) if r.choices else self._typed_row(r) for r in rows)
        yield self.help

    def on_mount(self) -> None:
        self.set_class(len(self.form.rows) == 1, "-one-row")
        self._follow_rows()
        self.go_to(self.row)
        # A form that comes back after a refusal is to be mended, not typed afresh.
        if self.form.submitted and isinstance(field := self.homes[self.row].control, Field):
            field.select_on_focus = False
            field.action_end()

    def go_to(self, row: Row) -> None:
        self.form.cursor = self.form.rows.index(row)
        line, control, place = self.homes[row]
        if isinstance(control, OptionList):
            control.highlighted = place
        self.set_focus(control, scroll_visible=False)
        self.rows.scroll_to_widget(line, animate=False, immediate=True)
        self._describe()

    def action_move(self, step: int) -> None:
        shown = [row for row in self.form.rows if row.shown]
        self.go_to(shown[moved(shown.index(self.row), step, len(shown))])

    def action_leave_list(self) -> None:
        """Go to the next row, passing over the rest of a list."""
        if self.row.listed:
            self.go_to([row for row in self.form.rows if row.listed][-1])
        self.action_move(1)

    def action_submit(self) -> None:
        self.form.submitted = True
        answer(self, lambda: self.form.submit([row.text for row in self.form.rows]))

    def change(self, row: Row, value: str) -> None:
        row.text = value
        self.form.changed(row)
        self._follow_rows()
        self._describe()

    def on_input_changed(self, event: Input.Changed) -> None:
        if (row := self._row_at(event.input)).text != event.value:
            self.change(row, event.value)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        """Follow a click on a field."""
        if isinstance(event.widget, Field) and event.widget is self.focused:
            self.go_to(self._row_at(event.widget))

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        options = event.option_list
        if options is self.focused and options.highlighted is not None:
            self.go_to(self._row_at(options, options.highlighted))

    on_option_list_option_selected = on_option_list_option_highlighted

    def on_key(self, event: events.Key) -> None:
        if self.row.choices and (chosen := _chosen(self.row, event)) != self.row.text:
            self.change(self.row, chosen)

    def _row_at(self, control: Widget, place: int = 0) -> Row:
        return next(row for row, home in self.homes.items() if home[1:] == (control, place))

    def _follow_rows(self) -> None:
        for row, (line, control, place) in self.homes.items():
            if line.display != row.shown:
                line.display = row.shown
            if isinstance(control, OptionList) and row.text != self._drawn[row]:
                self._drawn[row] = row.text
                control.replace_option_prompt_at_index(place, self._choices(row))

    def _describe(self) -> None:
        self.help.update(text(self.row.help), layout=len(self.form.rows) == 1)
        home = self.homes[self.row]
        counted = ""
        if isinstance(home.control, OptionList) and home.control.option_count > 6:
            counted = f"{home.place + 1} of {home.control.option_count:,}"
        self.box.border_subtitle = text(counted)

    def _label(self, row: Row) -> Content:
        width = self.label_width - 1
        return text(row.label).truncate(width, ellipsis=True, pad=True) + " "

    def _list(self, rows: list[Row]) -> OptionList:
        options = OptionList(*map(self._choices, rows), compact=True)
        self.homes |= {row: Home(options, options, place) for place, row in enumerate(rows)}
        return options

    def _typed_row(self, row: Row) -> Horizontal:
        field = Field(row.text, f"such as {row.example}" if row.example else row.detail)
        line = Horizontal(Label(self._label(row) + " "), field, classes="row")
        self.homes[row] = Home(line, field)
        return line

    def _choices(self, row: Row) -> Content:
        """Show the choices from the first on, less any that would push the chosen one out."""
        chosen, room = row.choices.index(row.text), self.inner_width + 1 - self.label_width
        words = [text(each, "$ink-faint") for each in row.choices]
        words[chosen] = text(f"[{row.text}]", "bold $ink-strong")
        # With room for each one's brackets, none moves as the choice does.
        steady = Content().join(word if word is words[chosen] else word.pad(1, 1) for word in words)
        kept, first = words, 0
        while first < chosen and _spaced(kept[: kept.index(words[chosen]) + 1]).cell_length > room:
            first += 1
            kept = [text("…", "$ink-faint"), *words[first:]]
        shown = steady if steady.cell_length <= room else _spaced(kept)
        detail = text(f"  {row.detail}" if row.detail else "", "$ink-faint")
        return Content.assemble(self._label(row), shown, detail)


def _spaced(words: list[Content]) -> Content:
    return Content(" ").join(words)


def _chosen(row: Row, event: events.Key) -> str:
    """The arrows go round the choices; a letter takes the next that begins with it."""
    place = row.choices.index(row.text)
    onward = [*row.choices[place + 1 :], *row.choices[: place + 1]]
    if event.key == "left":
        return row.choices[place - 1]
    if event.key in ("right", "space"):
        return onward[0]
    letter = event.character or "\n"
    return next((each for each in onward if each.startswith(letter)), row.text)
