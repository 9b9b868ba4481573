"""A log that cannot be judged gets one message, and exit status 2."""

from pathlib import Path

import pytest

from tests.check.textbook import GAME, run


@pytest.mark.parametrize(
    ("log", "words"),
    [
        ("", "is empty"),
        ("a,b\n", "no rows"),
        ("Nothing was printed\n", "no rows"),
        (bytes(range(32)) * 9, "binary"),
        ("a,b\n0,0\n", "only the start"),
        ("a=0.4823, b=0.0345\n", "--steps N"),
        ("1~0.1052,0.0030\n2~0.1872,0.0053\n", "'2~0.1872' where one number"),
        ("step 1: a 0 -> 0.1052, b 0 -> 0.003\n", "Log each once"),
        ("step\n1\n2\n", "parameters are a, b"),
        ("0.1,0.2,0.3,0.4,0.5\n0.2,0.3,0.4,0.5,0.6\n", "5 columns"),
        ("w1,w2,b\n0.1,0.2,0.3\n0.2,0.3,0.4\n", "3 parameters"),
        ("step,a,b\n1,0.1,0.2\n2.5,0.2,0.3\n", "The piped log has a step in row 2"),
        ("step,a,b\n1,0.1,0.2\n5,0.2,0.3\n2,0.2,0.3\n", "step 2 follows step 5"),
        ("step,a,b\n1,0.1,0.2\n1e30,0.2,0.3\n", "limit"),
    ],
)
def test_logs_that_cannot_be_judged(log, words):
    outcome = run("check", "-", *GAME, piped=log)
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert words in outcome.stderr and outcome.stderr.count("\n") == 1


def test_a_missing_log(tmp_path: Path):
    outcome = run("check", str(tmp_path / "log.csv"))
    assert outcome.exit_code == 2 and "no file" in outcome.stderr


def test_two_pipes():
    outcome = run("check", "-", "-", piped="1,2\n")
    assert outcome.exit_code == 2 and "cannot both" in outcome.stderr


def test_a_blind_lab_keeps_its_secret(tmp_path: Path):
    lab = str(tmp_path / "lab.json")
    run("fit", "--blind", "--save", lab)
    outcome = run("check", "-", lab, piped="a,b\n0.1,0.2\n")
    assert (outcome.exit_code, outcome.stdout) == (2, "") and "hides" in outcome.stderr
