"""What only a real pseudo-terminal can show."""

import base64
import json
import os
import random
import re
import signal
import subprocess
import termios
from pathlib import Path

import pytest

from gdtui.lab.storage.autosave import kept_labs, resumable
from tests.pseudo_terminal import GDTUI, Terminal, eventually

LEAVES_ALTERNATE_SCREEN = b"\x1b[?1049l"
JAPANESE = "ゲームプレイ時間,クリアステージ数\n10,4\n20,17\n30,10\n40,20\n50,23\n"


def opened(*args, **options):
    terminal = Terminal([GDTUI, *map(str, args)], **options)
    terminal.wait_for("step ")
    return terminal


def resumed():
    run = subprocess.run([GDTUI, "fit", "--resume", "--json"], capture_output=True, check=True)
    result = json.loads(run.stdout)
    return result["descent"]["steps"], [guess["mse"] for guess in result["guesses"]]


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


def test_the_first_minute():
    with opened() as terminal:
        assert re.search(r"30 +10 +0 +10 +100", terminal.text)
        terminal.press("g 0.5 tab 2 enter")
        terminal.wait_for("MSE = 103 / 5 = 20.6")
        assert re.search(r"30 +10 +17 +-7 +49", terminal.text)
        terminal.press("g 0.3 enter 3 enter")
        terminal.wait_for("MSE = 122 / 5 = 24.4")
        terminal.press("n")
        terminal.wait_for("step 1 ")
        assert "Data: descent" in terminal.text
        assert re.search(r"optimum +0.410* +2.50* +14.14", terminal.text)
        assert re.search(r"guess 1 +0.50* +2(.0*)? +20.60? +6.46", terminal.text)
        assert re.search(r"1 +0.21040* +5.920* +28.70", terminal.text)
        terminal.press("e")
        terminal.wait_for("step 357 · converged")
        assert re.search(r"descent +0.410* +2.50* +14.14", terminal.text)
        terminal.send("q")
        assert terminal.finish() == 0
        assert re.search(
            rb"guess 2 +0.3 +3 +24.4", terminal.output.split(LEAVES_ALTERNATE_SCREEN)[-1]
        )


def test_an_untouched_lab_is_silent_and_writes_nothing(tmp_path):
    with opened() as terminal:
        terminal.press("v")
        terminal.read(wait=0.5)
        assert terminal.read(wait=1.0).size == 0
        terminal.send("ctrl+c")
        assert terminal.finish() == 0
    assert not list(tmp_path.iterdir())


def test_piped_data_leaves_the_keys_working():
    with Terminal(["sh", "-c", f"printf 'u,v\\n1,2\\n2,5\\n3,7\\n' | '{GDTUI}' -"]) as terminal:
        terminal.wait_for("v = a·u + b")
        terminal.press("n")
        terminal.wait_for("step 1 ")


def test_an_ambiguous_file_becomes_a_question(tmp_path):
    (tmp_path / "marks.tsv").write_text("x\ty\n1\t1,200\n2\t2,400\n3\t3,700\n")
    with opened(tmp_path / "marks.tsv") as terminal:
        terminal.wait_for("Which is meant?")
        terminal.press("enter")
        terminal.wait_for("marks.tsv: y = a·x + b  3 rows")


def test_a_held_key_and_stray_bytes_lose_no_step():
    with opened() as terminal:
        terminal.send(b"n" * 150 + b"\xff\xe3" + b"n" * 150)
        terminal.wait_for("step 300 ")


def test_a_paste_a_click_and_a_copy():
    with opened() as terminal:
        terminal.send("\x1b[200~u\tv\r1\t3\r2\t5\r3\t7\x1b[201~")
        terminal.wait_for("v = a·u + b")
        terminal.press("Y")
        terminal.wait_for("clipboard")
        assert b"\x1b]52;c;" + base64.b64encode(b"v = 2*u + 1") in terminal.output
        terminal.press("v v")
        terminal.send("\x1b[<0;60;6M\x1b[<0;60;6m")
        terminal.wait_for("guess 1")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_a_signal_saves_everything_and_restores_the_terminal(number):
    with opened() as terminal:
        terminal.press("g 0.5 tab 2 enter nnn")
        terminal.wait_for("step 3 ")
        terminal.child.kill(number)
        assert terminal.finish() == 128 + number
        assert LEAVES_ALTERNATE_SCREEN in terminal.output
        assert termios.tcgetattr(terminal.child.child_fd)[3] & termios.ECHO
    assert resumed() == (3, [20.6])


@pytest.mark.parametrize("launch", ["exec {}", "trap '' HUP; {}; :"], ids=["plain", "nohup"])
def test_a_lost_terminal_saves_everything_and_leaves_no_process(launch, tmp_path):
    noted = f"""sh -c 'echo $$ > "{tmp_path}/pid"; exec "{GDTUI}"'"""
    with Terminal(["sh", "-c", launch.format(noted)]) as terminal:
        terminal.wait_for("step 0")
        terminal.press("g 0.5 tab 2 enter nnn")
        terminal.wait_for("step 3 ")
        terminal.child.ptyproc.fileobj.close()
        eventually(lambda: not is_running(int((tmp_path / "pid").read_text())))
    assert resumed() == (3, [20.6])


def test_a_killed_app_resumes_and_the_next_start_says_so():
    with opened() as terminal:
        terminal.press("g 0.5 tab 2 enter nnn")
        eventually(lambda: any('"step": 3' in path.read_text() for path in kept_labs()))
        assert resumable() is None
        terminal.child.kill(signal.SIGKILL)
        terminal.finish()
    assert kept_labs()[0].stat().st_mode & 0o077 == 0
    with opened() as terminal:
        terminal.wait_for("gdtui --resume")
    with opened("--resume") as terminal:
        terminal.wait_for("step 3 ")
        terminal.press("n")
        terminal.wait_for("step 4 ")
        terminal.send("q")
        terminal.finish()
    assert resumed() == (4, [20.6])
    assert len(kept_labs()) == 1


def test_two_copies_keep_two_labs():
    with opened() as first, opened() as second:
        for terminal, steps in ((first, 1), (second, 2)):
            terminal.press("n" * steps)
            terminal.wait_for(f"step {steps} ")
        for terminal in (first, second):
            terminal.send("q")
            terminal.finish()
    assert sorted(json.loads(path.read_text())["step"] for path in kept_labs()) == [1, 2]


def test_without_a_terminal_it_prints_the_report():
    run = subprocess.run([GDTUI], capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert (run.returncode, "14.14" in run.stdout, "ssh -t" in run.stderr) == (0, True, True)
    with Terminal([GDTUI], size=(80, 40), TERM="dumb") as terminal:
        assert terminal.finish() == 0
        assert b"14.14" in terminal.output
        assert b"\x1b" not in terminal.output


@pytest.mark.parametrize(("args", "env"), [(["--ascii"], {}), ([], {"LANG": "C"})])
def test_ascii_is_only_ascii(args, env):
    with opened("quadratic", *args, size=(160, 48), **env) as terminal:
        terminal.press("R N v v v ? tab esc S esc , esc o esc")
        assert "step 10" in terminal.text
        assert terminal.output.isascii()


@pytest.mark.parametrize(
    ("env", "forbidden"),
    [
        ({"COLORTERM": ""}, rb"[34]8;2;"),
        ({"COLORTERM": "", "TERM": "xterm"}, rb"[34]8;[25];"),
        ({"NO_COLOR": "1"}, rb"\x1b\[(\d+;)*[349][0-8](;\d+)*m"),
    ],
)
def test_no_more_colours_than_the_terminal_has(env, forbidden):
    with opened(size=(160, 48), **env) as terminal:
        terminal.wait_for("Landscape")
        assert not re.search(forbidden, terminal.output)


@pytest.mark.parametrize("env", [{"COLORTERM": "", "TERM": "xterm"}, {"NO_COLOR": "1"}])
def test_with_few_colours_the_cursor_in_a_list_still_shows(env):
    with opened(**env) as terminal:
        for key, chosen in ((",", "optimizer"), ("o", "stages cleared"), (":", "Step on")):
            terminal.send(key)
            terminal.wait_for(chosen)
            terminal.read(wait=0.3)
            cells = (cell for row in terminal.cells for cell in row)
            assert chosen in "".join(cell.data for cell in cells if cell.underscore), key
            terminal.send("esc")
            terminal.wait_for("q quit")


def test_theme_and_glyphs_are_remembered():
    with opened() as terminal:
        dark = terminal.cells[5][5].bg
        terminal.press("T @")
        terminal.wait_for("+ Data")
    with opened() as terminal:
        terminal.wait_for("+ Data")
        assert terminal.cells[5][5].bg != dark
    assert len(list(Path(os.environ["XDG_CONFIG_HOME"]).rglob("*.*"))) == 1


def visible(terminal):
    """A space's ink is not seen."""
    return [[cell.bg if cell.data == " " else cell for cell in row] for row in terminal.cells]


def test_the_screen_equals_a_full_redraw(tmp_path):
    (tmp_path / "data.csv").write_text(JAPANESE, encoding="utf-8")
    chance = random.Random(0)
    keys = [*"nnnNpvvvz?,cSiRXTs[]g", "esc", "esc", "tab", "tab", "up", "down", "left", "enter"]
    with opened(tmp_path / "data.csv") as terminal:
        for size in [(160, 48), (81, 25), (40, 12), (121, 37)]:
            terminal.resize(*size)
            for key in chance.choices(keys, k=25):
                terminal.send(key)
                terminal.read(quiet=0.02, wait=0.15)
            while terminal.read(wait=0.7).size:
                pass
            drawn_in_steps = visible(terminal)
            terminal.show(b"\x1b[2J")
            terminal.send("ctrl+l")
            terminal.wait_for("step ")
            terminal.read(wait=0.3)
            assert visible(terminal) == drawn_in_steps
