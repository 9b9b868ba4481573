"""A sign of life in the screen's corner, while the app is too busy with a key to paint."""

import threading
from collections.abc import Callable
from itertools import cycle

_PATIENCE, _TURN = 0.035, 0.06  # seconds
_HOME = "\x1b[H"


class Spinner:
    """It has a thread of its own, since laying out a dialog holds up Textual's loop."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._stopped: threading.Event | None = None
        self._has_shown = False

    def start(self, send: Callable[[str], None]) -> None:
        with self._lock:
            if not self._stopped:
                self._stopped = threading.Event()
                threading.Thread(target=self._spin, args=(send, self._stopped), daemon=True).start()

    def stop(self) -> bool:
        """Return whether it has written over the corner."""
        with self._lock:
            if self._stopped:
                self._stopped.set()
            shown, self._has_shown, self._stopped = self._has_shown, False, None
        return shown

    def _spin(self, send: Callable[[str], None], stopped: threading.Event) -> None:
        glyphs, pause = cycle("/-\\|"), _PATIENCE
        while not stopped.wait(pause):
            with self._lock:
                if not stopped.is_set():
                    send(_HOME + next(glyphs))
                    self._has_shown, pause = True, _TURN
