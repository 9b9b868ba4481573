"""Textual's command palette, fed from the key table."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, cast

from textual.app import ComposeResult
from textual.await_complete import AwaitComplete
from textual.binding import ActiveBinding
from textual.command import CommandList, CommandPalette, Hit, Hits, Provider
from textual.widgets import Input

from gdtui.tui.dialogs import Commands, matching
from gdtui.tui.screens.footer import KeyFooter, footer_bindings
from gdtui.tui.screens.picker import PickerScreen, listed

if TYPE_CHECKING:
    from gdtui.tui.app import GdtuiApp


class CommandsScreen(CommandPalette):
    VERTICAL_BREAKPOINTS = PickerScreen.VERTICAL_BREAKPOINTS

    def __init__(self, commands: Commands) -> None:
        super().__init__([_provider(commands)], placeholder="Type to find a command")
        self.commands = commands

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield KeyFooter()

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        return footer_bindings(self, PickerScreen.HINTS)

    def on_mount(self) -> None:
        self.query_one(Input).cursor_blink = False
        self.query_one("#--input").border_title = "Commands"

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Textual crashes on paging a list that it has had no room to lay out."""
        if action != "command_list":
            return True
        return bool(self.query_one(CommandList).scrollable_content_region)

    def dismiss(self, result: None = None) -> AwaitComplete:
        """The palette closes itself, so the session is told."""
        cast("GdtuiApp", self.app).answer(lambda: None)
        return super().dismiss(result)


def _provider(commands: Commands) -> type[Provider]:
    class KeyTable(Provider):
        async def search(self, query: str) -> Hits:
            items = matching(commands.items, query)
            lines = listed(items, min(self.app.size.width, 80) - 5)
            for place, (item, line) in enumerate(zip(items, lines, strict=True)):
                if item.act:
                    yield Hit(1 / (place + 1), line, partial(self.run, item.act), item.label)

        async def discover(self) -> Hits:
            async for hit in self.search(""):
                yield hit

        def run(self, act: Callable[[], object]) -> None:
            app = cast("GdtuiApp", self.app)
            app.session.attempt(act)
            app.gate.wake()

    return KeyTable
