"""The commands. The app is loaded only to open it."""

import gc
import os


def main() -> None:
    # These matrices are too small to share out, and a class would start a pool each on one server.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing makes only lasting objects, so looking among them for garbage just delays the start.
    gc.disable()
    from gdtui.cli.commands import gdtui

    gc.freeze()
    gc.enable()
    gdtui(prog_name="gdtui")
