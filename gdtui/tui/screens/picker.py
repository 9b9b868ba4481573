"""A list to choose from, narrowed by typing: the file browser and every question."""

from collections.abc import Sequence
from typing import ClassVar

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalGroup
from textual.content import Content
from textual.widgets import Input, Label, OptionList
from textual.widgets.option_list import Option

from gdtui.tui.dialogs import Item, Picker
from gdtui.tui.keys import Hint
from gdtui.tui.panes.editor import Field
from gdtui.tui.screens.modal import MOVES, DialogScreen, answer, moved, text

_MOST_LISTED = 500  # a folder may hold far more, and each is laid out at every key
_SHORT = 6
_TEXT_HINTS = (
    Hint("0-9", "type"),
    Hint("Enter", "answer", "enter"),
    Hint("Esc", "cancel", "escape"),
)


class PickerScreen(DialogScreen):
    AUTO_FOCUS = "Field"
    BINDINGS: ClassVar[list[BindingType]] = [
        *MOVES,
        Binding("tab", "complete", priority=True),
        Binding("enter", "take", priority=True),
    ]
    HINTS: tuple[Hint, ...] = (
        Hint("↑↓", "move", "down"),
        Hint("type", "to narrow"),
        Hint("Enter", "choose", "enter"),
        Hint("Esc", "cancel", "escape"),
    )

    def __init__(self, picker: Picker) -> None:
        super().__init__(picker.title)
        self.picker = picker
        if picker.takes_text:
            self.HINTS = _TEXT_HINTS
        self._items: list[Item] = []
        self._field, self._list = Field(), OptionList(compact=True)
        self._list.can_focus = False

    def contents(self) -> ComposeResult:
        with VerticalGroup(id="asking"):
            if self.picker.text:
                yield Label(text(self.picker.text), id="question")
            yield Horizontal(Label("› ", classes="prompt"), self._field, classes="row")
        yield self._list

    def on_mount(self) -> None:
        self.box.set_class(self.picker.tall, "-tall")
        self.set_class(self.picker.in_corner, "-corner")
        self._search("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._search(event.value)

    def on_option_list_option_selected(self) -> None:
        self.action_take()

    def action_move(self, step: int) -> None:
        if self._items:
            self._list.highlighted = moved(self._list.highlighted or 0, step, len(self._items))

    def action_take(self) -> None:
        if (item := self._item()) and item.act:
            answer(self, item.act)
        else:
            self.action_complete()

    def action_complete(self) -> None:
        if (item := self._item()) and item.completion:
            self._field.value = item.completion
            self._field.action_end()
        else:
            self.action_move(1)

    def _item(self) -> Item | None:
        return self._items[self._list.highlighted or 0] if self._items else None

    def _search(self, typed: str) -> None:
        found = self.picker.search(typed)
        self._items = found[:_MOST_LISTED]
        # A short list needs no narrowing, so its field shows only once it is used.
        is_short = not callable(self.picker.items) and len(self.picker.items) <= _SHORT
        self.set_class(is_short and not typed, "-short")
        nothing = [Option(text("Nothing matches."), disabled=True)]
        self._list.set_options(listed(self._items, self.inner_width) or nothing)
        self._list.highlighted = 0 if found else None
        cut = len(found) > _MOST_LISTED
        self.box.border_subtitle = (
            f"{_MOST_LISTED} of {len(found):,}; type to narrow" if cut else ""
        )


def listed(items: Sequence[Item], width: int) -> list[Content]:
    """Give a line for each item, with the details in a column."""
    longest = max((cell_len(item.label) for item in items), default=0)
    room = width - 14 if any(item.detail for item in items) else width
    label = min(longest, max(room, width // 2, 1))
    return [
        Content.assemble(
            text(item.label).truncate(label, ellipsis=True, pad=True),
            text(f"  {item.detail}", "$ink-faint") if item.detail else "",
        )
        for item in items
    ]
