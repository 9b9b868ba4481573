"""Inputs, and the ways of timing that the benchmarks share."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

from tests.pseudo_terminal import GDTUI, Paint, Terminal

FOLDER = Path(tempfile.gettempdir()) / f"gdtui-benchmarks-{os.getuid()}"
SIZES = [(80, 24), (160, 48)]


def row(what, ours, against, ratio):
    print(f"| {what} | {ours} | {against} | {ratio} |", flush=True)


@cache
def data(rows, coefficients="2.5,-7"):
    path = FOLDER / f"{rows}-{coefficients}.csv"
    if not path.exists():
        recipe = ["--rows", str(rows), "--coefficients", coefficients, "--range", "0,900"]
        with path.with_suffix(".part").open("w") as file:
            subprocess.run([GDTUI, "sample", *recipe, "--noise", "40"], stdout=file, check=True)
        path.with_suffix(".part").rename(path)
    return str(path)


@cache
def usual_app():
    python = FOLDER / "usual" / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", python.parent.parent], check=True)
        needs = ["numpy", "textual==8.2.8", "textual-plotext==1.0.1"]
        subprocess.run([python, "-m", "pip", "install", "-q", *needs], check=True)
    return [str(python), str(Path(__file__).with_name("usual_app.py"))]


def opened(command, size=(80, 24), **options):
    terminal = Terminal(command, size, **options)
    terminal.first_frame = terminal.wait_for("step 0", timeout=300)
    terminal.read(wait=0.5)
    return terminal


def presses(terminal, keys, times=30):
    """The median bytes and milliseconds from a key to the end of its paint."""
    names = keys.split()
    paints = [_whole_paint(terminal, names[k % len(names)]) for k in range(times)]
    return (
        statistics.median(paint.size for paint in paints),
        1000 * statistics.median(paint.seconds for paint in paints),
    )


def _whole_paint(terminal, key):
    begun = time.perf_counter()
    paint = terminal.press(key, quiet=0.15)
    while "Esc stop" in terminal.text:  # the work goes on behind a progress bar
        paint = Paint(paint.size + terminal.read(quiet=0.15).size, terminal.last_byte - begun)
    return paint


def process(command):
    """Seconds, and peak megabytes."""
    begun = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = status
    assert status == 0, command
    return time.perf_counter() - begun, usage.ru_maxrss / 1024


def in_turn(first, second, times):
    """The median of each measurement, taken alternately so that both meet the same machine."""
    first(), second()
    pairs = [(first(), second()) for _ in range(times)]
    return tuple(statistics.median(side) for side in zip(*pairs, strict=True))


def seconds(work):
    begun = time.perf_counter()
    work()
    return time.perf_counter() - begun
