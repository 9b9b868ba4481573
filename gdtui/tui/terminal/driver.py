"""Textual's driver, with the output's diff on the way out and the sieve on the way in."""

import asyncio
import os
import select
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from copy import copy

from textual.driver import Driver
from textual.drivers.linux_driver import LinuxDriver

from gdtui.tui.terminal.output import Output
from gdtui.tui.terminal.sieve import Sieve

_NO_FRAME = 0.3  # seconds after which input is taken to have changed nothing


def thrifty_driver(output: Output, on_lost_terminal: Callable[[], None]) -> type[Driver]:
    class ThriftyDriver(LinuxDriver):
        def start_application_mode(self) -> None:
            self.event_loop = asyncio.get_running_loop()
            super().start_application_mode()  # type: ignore[no-untyped-call]
            output.connect(super().write)
            self.event_loop.call_soon_threadsafe(output.send_frame)

        def stop_application_mode(self) -> None:
            output.connect(None)
            super().stop_application_mode()

        def write(self, data: str) -> None:
            if rest := output.take(data):
                super().write(rest)

        def run_input_thread(self) -> None:
            """Textual's own loop reads a pipe, which the sieve fills from the terminal."""
            reader = copy(self)
            reader.fileno, sifted = os.pipe()
            sifter = threading.Thread(target=self.sift, args=(sifted,), daemon=True)
            sifter.start()
            try:
                LinuxDriver.run_input_thread(reader)
            finally:
                os.close(reader.fileno)
                sifter.join()

        def sift(self, pipe: int) -> None:
            sieve = Sieve(lambda: self.event_loop.call_soon_threadsafe(output.answered))
            with suppress(BrokenPipeError), os.fdopen(pipe, "wb") as sifted:
                while not self.exit_event.is_set():
                    if select.select([self.fileno], [], [], 0.02 if sieve.is_waiting else 0.1)[0]:
                        text = sieve.feed(self.read(), time.monotonic())
                    else:
                        text = sieve.tick(time.monotonic(), output.link.awaits_answer)
                    if text:
                        self.await_frame()
                    sifted.write(text.encode())
                    sifted.flush()

        def await_frame(self) -> None:
            """The loop may be busy with an earlier frame. Some input leads to none at all."""
            loop = self.event_loop
            output.await_frame()
            loop.call_soon_threadsafe(loop.call_later, _NO_FRAME, output.send_frame)

        def read(self) -> bytes:
            with suppress(OSError):
                if data := os.read(self.fileno, 1 << 16):
                    return data
            on_lost_terminal()
            return b""

    return ThriftyDriver
