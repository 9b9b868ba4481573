"""The Textual app. It hands input to the screens, and keeps them in line with the session."""

import asyncio
import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from rich.cells import cell_len
from textual import events
from textual.app import App, SuspendNotSupported
from textual.driver import Driver
from textual.widgets import Input

from gdtui.charts import cells
from gdtui.text.words import count, plain
from gdtui.tui import keys
from gdtui.tui.actions import learning, moving, opening, typing
from gdtui.tui.dialogs import Dialog
from gdtui.tui.gate import Gate, caught_up
from gdtui.tui.input_methods import narrowed
from gdtui.tui.screens.main import MainScreen
from gdtui.tui.screens.modal import DialogScreen
from gdtui.tui.session import Session
from gdtui.tui.terminal.driver import thrifty_driver
from gdtui.tui.terminal.output import Output
from gdtui.tui.themes import Depth, Palette, theme_for

_DEPTHS: dict[str | None, Depth] = {"truecolor": "truecolor", "256": "256"}
_LAST_ANSWER = 0.7  # seconds to wait on leaving, lest the terminal's answer land in the shell
_LAST_CHANCE = 3  # seconds for a tidy exit after a signal, should the link be stuck
_DELIBERATE = (events.Key, events.Paste, events.MouseDown)  # these clear the last message


class GdtuiApp(App[None], inherit_bindings=False):
    CSS_PATH = ["app.tcss", "forms.tcss"]  # noqa: RUF012
    ENABLE_COMMAND_PALETTE = False  # the key table opens it, as it does every dialog

    def __init__(self, session: Session) -> None:
        for name in ("COLUMNS", "LINES"):  # Textual would trust them over the terminal
            os.environ.pop(name, None)
        if not os.environ.get("NO_COLOR"):
            os.environ.pop("NO_COLOR", None)
        self.session, self.scene = session, session.scene()
        self.output = Output(self._text_cursor)
        super().__init__(ansi_color="NO_COLOR" in os.environ)
        self.animation_level = "none"
        self.depth = "none" if self.no_color else _DEPTHS.get(self.console.color_system, "16")
        self.gate, self.main = Gate(self), MainScreen(session)
        self._dialog: Dialog | None = None
        self._look = (session.preferences.theme, session.ascii_only)
        # Set before the style sheet is read, which would otherwise be read twice.
        self.set_reactive(App.theme, self._prepare_theme())
        self.ansi_color = self.current_theme.ansi
        self.stylesheet.set_variables(self.get_css_variables())

    def get_driver_class(self) -> type[Driver]:
        return thrifty_driver(self.output, self._lose_terminal)

    def get_default_screen(self) -> MainScreen:
        return self.main

    def on_load(self) -> None:
        self._resize(self.size)

    def on_resize(self, event: events.Resize) -> None:
        self._resize(event.size)

    def on_mount(self) -> None:
        loop = asyncio.get_running_loop()
        self.session.wake = lambda: loop.is_closed() or loop.call_soon_threadsafe(self.gate.wake)
        for number in (signal.SIGHUP, signal.SIGTERM, signal.SIGINT):
            loop.add_signal_handler(number, self._signalled, number)
        self.run_worker(self.gate.run(), "gate", description="gate")

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded:
            self.gate.offer(event)
        elif not isinstance(event, events.Paste):
            await super().on_event(event)

    def on_text_selected(self) -> None:
        """Ctrl+C quits, so selecting copies, as it does in many terminals."""
        if text := self.screen.get_selected_text():
            self.session.to_copy = text
            self.session.say(f"Sent {count(len(text), 'character')} to your terminal's clipboard.")
            self.gate.wake()

    def delay_update(self, delay: float = 0.05) -> None:
        """The palette would hold back the frame after its command, to no purpose here."""

    @contextmanager
    def answering(self) -> Iterator[None]:
        """Show a spinner if the next frame is slow to come. An event may also call for none."""
        self.output.await_frame()
        yield
        self.screen.call_after_refresh(self.output.send_frame)

    async def deliver(self, event: events.Event) -> bool:
        """Give one event its turn. Return whether a widget may still be at work on it."""
        session, in_a_number = self.session, typing.expects_number(self.session)
        if isinstance(event, events.Key) and (in_a_number or not isinstance(self.focused, Input)):
            event = narrowed(event, in_a_number)
        action = keys.action_for(event)
        if action and keys.works_everywhere(event):
            action.run(session)
            return False
        if isinstance(event, _DELIBERATE):
            session.message = None
        if isinstance(event, events.Paste):
            return await self._paste(event.text)
        if isinstance(event, events.Key) and learning.begins_answer(session, event.character):
            learning.press(session)
            await self.follow()
        elif isinstance(event, events.Key) and typing.begins_with(session, event.character):
            if not session.attempt(lambda: moving.enter(session)):
                return False
            await self.follow()
        commanding = not session.dialog and not session.view.typing
        if commanding and not action and isinstance(event, events.Key) and event.is_printable:
            keys.explain_stray(session, event.character or "")
        await super().on_event(event)
        return not (action and commanding)

    async def appear(self) -> None:
        """Paint the tables first, since the charts must wait for plotext's slow import."""
        await self.follow()
        await caught_up(self.screen, painted=True)
        await asyncio.to_thread(cells.load)
        self.main.release_charts()

    def answer(self, act: Callable[[], object]) -> None:
        """Close the dialog once that has worked, unless it has opened the next one."""
        session, dialog = self.session, self.session.dialog
        if session.attempt(act) and session.dialog is dialog:
            session.dialog = None
        self.gate.wake()

    async def follow(self) -> None:
        """Bring the screens and the terminal into line with the session."""
        session = self.session
        if session.to_copy:
            self.copy_to_clipboard(session.to_copy)
            session.to_copy = None
        if session.request == "suspend":
            await self._suspend()
        look = (session.preferences.theme, session.ascii_only)
        if look != self._look or session.request == "redraw":
            self._look = look
            self.theme = self._prepare_theme()
            self._redraw()
        if session.request != "quit":
            session.request = None
        learning.notice(session)
        self.scene = session.scene()
        await self._follow_dialog()
        self.main.show(self.scene)
        if isinstance(self.screen, DialogScreen):
            self.screen.show(session.message)

    async def leave(self) -> None:
        await self._await_last_answer()
        self.exit()

    async def _follow_dialog(self) -> None:
        dialog = self.session.dialog
        if dialog is self._dialog:
            return
        self._dialog = dialog
        if dialog and self.scene.lab.lesson and self.screen is self.main:
            await caught_up(self.main, painted=True)  # It goes beneath the lesson, as laid out.
        self.main.show(self.scene)
        with self.batch_update():
            if self.screen is not self.main:
                await self.pop_screen()
            if dialog:
                from gdtui.tui.screens.catalogue import screen_for  # slow, and seldom needed

                await self.push_screen(screen_for(dialog))
        if dialog:
            await caught_up(self.screen, painted=True)  # keys need its focus and its size

    async def _paste(self, text: str) -> bool:
        session, line = self.session, plain(text.strip())
        if len(text.strip().splitlines()) > 1 or not (session.dialog or session.view.typing):
            session.attempt(lambda: opening.paste_table(session, text))
        elif session.dialog or not typing.paste_all(session, line):
            await super().on_event(events.Paste(line))
            return True
        return False

    def _prepare_theme(self) -> str:
        theme = theme_for(self.session.preferences.theme, self.depth)
        self.register_theme(theme)
        self.main.palette = Palette(self.session.preferences.theme, self.depth)
        return theme.name

    def _resize(self, size: tuple[int, int]) -> None:
        self.session.view.size = (size[0], size[1])
        self.session.settle()
        self._redraw()
        self.gate.wake()

    def _redraw(self) -> None:
        self.output.start_afresh(self.session.view.size, self.session.ascii_only)
        if self.screen_stack:
            self.screen.refresh()

    def _text_cursor(self) -> tuple[int, int] | None:
        field = self.focused if self.screen_stack else None
        if not isinstance(field, Input):
            return None
        before = cell_len(field.value[: field.cursor_position])
        return field.content_region.x + before - field.scroll_offset.x, field.content_region.y

    async def _await_last_answer(self) -> None:
        deadline = time.monotonic() + _LAST_ANSWER
        while self.output.link.awaits_answer and time.monotonic() < deadline:
            await asyncio.sleep(0.01)

    async def _suspend(self) -> None:
        """Stop the whole job, as the terminal would. With no shell to return to, nothing stops."""
        self.session.autosave.flush()
        await self._await_last_answer()
        with suppress(SuspendNotSupported), self.suspend():
            textuals = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
            os.killpg(os.getpgrp(), signal.SIGTSTP)
            signal.signal(signal.SIGTSTP, textuals)

    def _signalled(self, number: int) -> None:
        if not os.isatty(0):
            self._lose_terminal()
        self.session.autosave.flush()
        signal.alarm(_LAST_CHANCE)
        self.exit(return_code=128 + number)

    def _lose_terminal(self) -> None:
        """There is no terminal left to restore, and writing to it would hang."""
        self.session.close()
        os._exit(128 + signal.SIGHUP)
