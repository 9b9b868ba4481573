"""Just past each limit in the manual, the command refuses in one line, under a cap on its means."""

import json
import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from tests.pseudo_terminal import GDTUI

LAB = json.loads((Path(__file__).parent / "fixtures/format-1.json").read_bytes())
MOST_BYTES, MOST_SECONDS = 600 * 10**6, 20


def table(columns, rows=3):
    lines = [",".join(f"c{place}" for place in range(columns))]
    lines += [
        ",".join(str((row + 2) ** place % 1009 + row) for place in range(columns))
        for row in range(rows)
    ]
    return "\n".join(lines)


def features(count):
    return " ".join(f"-x c{place}" for place in range(count)) + f" -y c{count}"


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))


# Each is a command, the text or the size of the file that it reads, and words of its refusal.
PAST = {
    "bytes": ("fit in.csv", 2 * 10**9 + 1, "2 GB"),
    "columns": ("fit in.csv", "a," * 10_000 + "b\n" + ("1," * 10_000 + "2\n") * 3, "10,000"),
    "parameters": (f"fit in.csv {features(100)}", table(101), "100"),
    "degree": ("fit --degree 21", "", "20"),
    "large term": ("fit in.csv --degree 2", "x,y\n1e70,1\n2e70,2\n1.1e75,4\n", "1e150"),
    "small y": ("fit in.csv", "x,y\n1,1e-151\n2,3e-151\n3,9e-151\n", "1e-150"),
    "steps": ("fit --steps 10000001", "", "10,000,000"),
    "history": (f"fit in.csv {features(12)} --steps 9615385", table(13, 20), "1 GB"),
    "runs": ("fit in.json", json.dumps(LAB | {"runs": LAB["runs"][:1] * 7}), "6"),
    "guesses": ("fit" + "".join(f" --guess {n},0" for n in range(1001)), "", "1,000"),
    "characters": ("fit --model " + "a+" * 1000 + "x", "", "2,000"),
    "levels": ("fit --model " + "(" * 51 + "a*x" + ")" * 51, "", "50"),
    "searched": ("fit --model " + "+".join(f"sin(a{n}*x)" for n in range(21)), "", "20"),
    "lesson's steps": ("learn in.md", "# Long\n" + "## Step\nRead.\n" * 101, "100 steps"),
    "lesson's characters": ("learn in.md", "# Long\n## Step\n".ljust(100_001, "a"), "100,000"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux keeps to a cap on memory.")
@pytest.mark.parametrize("limit", PAST)
def test_a_limit_is_named_before_memory_or_time_runs_out(limit, tmp_path):
    command, content, named = PAST[limit]
    words = command.split()
    with (tmp_path / words[1]).open("w") as file:
        file.truncate(content) if isinstance(content, int) else file.write(content)
    done = subprocess.run(
        [GDTUI, *words],
        capture_output=True,
        text=True,
        cwd=tmp_path,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # Each thread reserves its own memory.
        preexec_fn=capped,
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert named in done.stderr and done.stderr.count("\n") == 1, done.stderr
