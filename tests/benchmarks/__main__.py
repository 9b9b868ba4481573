"""python -m tests.benchmarks [NAME ...] prints the tables of docs/performance.md."""

import compileall
import os
import sys
import sysconfig
import tempfile
from pathlib import Path

import gdtui
from tests.benchmarks import answers, app, course, crowded, curves, fitting, reading
from tests.benchmarks.measuring import FOLDER

BENCHMARKS = (
    *(app.step, app.large, app.first_frame, app.charts, app.slow_link),
    *(crowded.other_models, crowded.guesses, crowded.rate_changes, crowded.copies),
    *(fitting.command, reading.reading, fitting.loading, fitting.steps, fitting.row_steps),
    *(curves.curves, course.course_commands, course.logistic_steps),
    *(app.actions, answers.answers),
)

FOLDER.mkdir(mode=0o700, exist_ok=True)
for folder in (Path(gdtui.__file__).parent, sysconfig.get_path("purelib")):
    compileall.compile_dir(folder, quiet=2)
print("| What | gdtui | Against | Ratio |\n|---|---|---|---|")
for benchmark in BENCHMARKS:
    if benchmark.__name__ in sys.argv[1:] or not sys.argv[1:]:
        with tempfile.TemporaryDirectory() as home:
            os.environ["XDG_STATE_HOME"] = os.environ["XDG_CONFIG_HOME"] = home
            benchmark()
