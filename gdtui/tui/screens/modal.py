"""What the dialogs' screens share: a titled box over the panes, a footer, and Esc."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, cast

from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen, Screen

from gdtui.text.words import plain
from gdtui.tui.keys import Hint
from gdtui.tui.panes.status import MessageLine
from gdtui.tui.screens.footer import KeyFooter, footer_bindings
from gdtui.tui.session import Message

if TYPE_CHECKING:
    from gdtui.tui.app import GdtuiApp

_LEAST_ROWS = 18


def text(words: str, style: str = "") -> Content:
    """Users' text goes into a widget through here, so that it is neither markup nor codes."""
    return Content.styled(plain(words), style) if style else Content(plain(words))


def answer(screen: Screen[Any], act: Callable[[], object] = lambda: None) -> None:
    cast("GdtuiApp", screen.app).answer(act)


class DialogScreen(ModalScreen[None], inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", priority=True)]
    VERTICAL_BREAKPOINTS = [(0, "-cramped"), (30, "-roomy")]  # noqa: RUF012
    HINTS: tuple[Hint, ...]

    def __init__(self, title: str) -> None:
        super().__init__()
        self.line = MessageLine()  # a long complaint about an answer goes over the box
        self.line.display = False
        self.box = Vertical(classes="dialog")
        self.box.border_title = text(title)

    def compose(self) -> ComposeResult:
        stage = Vertical(id="stage")
        # A lesson stays in view, since it says what to do in the dialog.
        lesson_ends = cast("GdtuiApp", self.app).main.lesson_ends
        if (top := min(lesson_ends, self.app.size.height - _LEAST_ROWS)) > 4:
            stage.styles.margin = (top, 0, 1, 0)
        with stage, self.box:
            yield from self.contents()
        yield self.line
        yield KeyFooter()

    def show(self, message: Message | None) -> None:
        self.line.display = bool(message)
        if message:
            self.line.show(message)

    def contents(self) -> ComposeResult:
        raise NotImplementedError

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        return footer_bindings(self, self.HINTS)

    @property
    def inner_width(self) -> int:
        return min(self.app.size.width, 80) - 5

    def on_mount(self) -> None:
        self.call_next(self.refresh_bindings)

    def action_close(self) -> None:
        answer(self)


def moved(cursor: int, step: int, total: int) -> int:
    """One step goes round the ends of a list, and a page stops at them."""
    return (cursor + step) % total if abs(step) == 1 else min(max(cursor + step, 0), total - 1)


MOVES: list[BindingType] = [
    Binding("up,shift+tab", "move(-1)", priority=True),
    Binding("down", "move(1)", priority=True),
    Binding("pageup", "move(-10)", priority=True),
    Binding("pagedown", "move(10)", priority=True),
]
