"""Pages to read: the help, the statistics and the notes."""

from itertools import groupby
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup, VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Markdown, Static

from gdtui.tui.dialogs import Pager
from gdtui.tui.keys import Hint
from gdtui.tui.screens.modal import DialogScreen, text


class Pages(VerticalScroll):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("k", "scroll_up"),
        Binding("j", "scroll_down"),
        Binding("space", "page_down"),
    ]


class PagerScreen(DialogScreen):
    AUTO_FOCUS = "Pages"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab,right,l", "turn(1)", priority=True),
        Binding("shift+tab,left,h", "turn(-1)", priority=True),
        Binding("enter,q,?,f1,i,S", "close", priority=True),
    ]
    HINTS: tuple[Hint, ...] = (
        Hint("↑↓", "scroll", "down"),
        Hint("Tab", "next page", "tab"),
        Hint("Esc", "close", "escape"),
    )

    def __init__(self, pager: Pager) -> None:
        super().__init__("")
        self.pager, self.page = pager, 0
        # A page takes long to lay out, so each waits until it is turned to.
        self._made = {0: _page(next(iter(pager.pages.values())))}
        self._pages = Pages(self._made[0])
        if len(pager.pages) == 1:
            self.HINTS = (self.HINTS[0], self.HINTS[2])

    def contents(self) -> ComposeResult:
        yield self._pages

    def on_mount(self) -> None:
        self._show_page()

    async def action_turn(self, way: int) -> None:
        names = list(self.pager.pages)
        self.page = (self.page + way) % len(names)
        if self.page not in self._made:
            self._made[self.page] = _page(self.pager.pages[names[self.page]])
            with self.app.batch_update():
                await self._pages.mount(self._made[self.page])
        self._show_page()

    def _show_page(self) -> None:
        names = list(self.pager.pages)
        for place, page in self._made.items():
            page.display = place == self.page
        self._pages.scroll_home(animate=False, immediate=True)
        titles = [text(name, "not bold $ink-dim") for name in names]
        titles[self.page] = text(f"[{names[self.page]}]" if len(names) > 1 else names[0])
        self.box.border_title = text(" · ", "not bold $ink-dim").join(titles)


def _page(page: str | list[str]) -> Widget:
    if isinstance(page, str):
        return Markdown(page, open_links=False)
    blocks = []
    for is_heading, lines in groupby(page, lambda line: line[:1] not in ("", " ")):
        block = Content("\n").join(text(line.removeprefix("  ") or " ") for line in lines)
        blocks.append(Static(block, classes="heading" if is_heading else "body"))
    return VerticalGroup(*blocks)
