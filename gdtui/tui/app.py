"""The Textual app: it passes events to the controller, and asks the board to paint."""

import asyncio
import os
import signal
import time

from textual import events
from textual.app import ComposeResult
from textual.timer import Timer

from gdtui.tui.board import Board
from gdtui.tui.controller import Controller
from gdtui.tui.session import Session
from gdtui.tui.terminal.hooks import ThriftyApp
from gdtui.tui.terminal.palette import Depth

_DEPTHS: dict[str | None, Depth] = {"truecolor": "truecolor", "256": "256"}
_LAST_ANSWER = 0.7  # seconds to wait on quitting, lest the terminal's answer land in the shell
_LAST_CHANCE = 3  # seconds for a tidy exit after a signal, should the link be stuck


class GdtuiApp(ThriftyApp):
    ENABLE_COMMAND_PALETTE = False  # the key table has its own, which also works in ASCII
    ALLOW_SELECT = False

    def __init__(self, session: Session) -> None:
        colourless = bool(os.environ.get("NO_COLOR"))
        super().__init__(self._lose_terminal)
        self.session, self.controller = session, Controller(session)
        depth = "none" if colourless else _DEPTHS.get(self.console.color_system, "16")
        self.board = Board(self.controller, depth)
        self._ticker: Timer | None = None
        self._leaving_by: float | None = None

    def compose(self) -> ComposeResult:
        yield self.board

    def on_mount(self) -> None:
        loop = asyncio.get_running_loop()
        self.session.wake = lambda: loop.is_closed() or loop.call_soon_threadsafe(self.board.update)
        if not self.is_headless:
            for number in (signal.SIGHUP, signal.SIGTERM, signal.SIGINT):
                loop.add_signal_handler(number, self._signalled, number)
        self._follow_up()

    async def on_event(self, event: events.Event) -> None:
        """Input goes straight to the controller, in the order that it came."""
        controller = self.controller
        if isinstance(event, events.Key):
            printable = event.is_printable and event.character != " "
            controller.press(event.character if printable and event.character else event.key)
        elif isinstance(event, events.Paste):
            controller.paste(event.text)
        elif isinstance(event, events.MouseDown):
            controller.click(event.x, event.y)
        elif isinstance(event, events.MouseScrollDown | events.MouseScrollUp):
            controller.scroll(
                event.x, event.y, 1 if isinstance(event, events.MouseScrollDown) else -1
            )
        elif isinstance(event, events.CursorPosition):
            self.link.answered()
            self.send_frame()
            return
        elif isinstance(event, events.Resize):
            self.session.redraw = True
            await super().on_event(event)
        else:
            if not isinstance(event, events.MouseEvent | events.AppFocus | events.AppBlur):
                await super().on_event(event)
            return
        self._follow_up()

    def _tick(self) -> None:
        self._ticker = None
        self.controller.tick()
        self._follow_up()

    def _follow_up(self) -> None:
        session, delay = self.session, self.controller.next_tick()
        if session.quitting:
            self._leaving_by = self._leaving_by or time.monotonic() + _LAST_ANSWER
            if not self.link.awaits_answer or time.monotonic() > self._leaving_by:
                self.exit()
                return
            delay = 0.01
        else:
            if session.to_copy:
                self.copy_to_clipboard(session.to_copy)
            if session.redraw:
                self.forget_the_screen()
            session.to_copy, session.redraw = None, False
            self.board.update()
        if delay and not self._ticker:
            self._ticker = self.set_timer(delay, self._tick)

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
