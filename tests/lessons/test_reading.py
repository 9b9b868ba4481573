from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from gdtui.cli.commands import gdtui
from gdtui.lab.opening import open_lab
from gdtui.lessons.catalogue import built_in, find_lesson
from gdtui.lessons.facts import Situation, known_names
from gdtui.lessons.goals import Goal
from gdtui.lessons.lesson import LessonError
from gdtui.lessons.reading import read_lesson
from gdtui.lessons.setting_up import open_lesson
from gdtui.lessons.wording import Wording

DOCS = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text(encoding="utf-8")
GOOD = """\
# Week 1
- data: game-time

## Guess
Get below 15.
You are at {best.loss}.
- goal: best.loss < 15
- hint: Try
  harder.
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def learn(*words):
    return CliRunner().invoke(gdtui, ["learn", *words])


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("# Week 1", "Week 1", 1, "begins with #"),
        ("- data: game-time", "", 1, "Name the data"),
        ("game-time", "gone.csv", 2, "gone.csv"),
        ("game-time", "lab.json", 2, "not a saved lab"),
        ("time\n\n", "time\n- rate: fast\n", 3, "'fast' is not a number"),
        ("time\n\n", "time\n- goal: step = 1\n", 3, "belongs in a step"),
        ("time\n\n", "time\n- test: other.csv\n", 2, "other.csv"),
        ("## Guess", "# Guess", 4, "one title"),
        ("Get below 15.\nYou are at {best.loss}.", "\n", 4, "no text"),
        ("{best.loss}", "{best.loss", 6, "no partner"),
        ("{best.loss}", "{best.los}", 6, "Did you mean best.loss?"),
        ("{best.loss}", "{guess.c}", 6, "no name guess.c"),
        ("{best.loss}", "{2 * verdict}", 6, "verdict is a word"),
        ("goal:", "gaol:", 7, "Did you mean goal?"),
        ("best.loss < 15", "", 7, "is empty"),
        ("best.loss < 15", "best.loss", 7, "not one comparison"),
        ("best.loss < 15", "1 < step < 3", 7, "Join several with and"),
        ("best.loss < 15", "(step < 3", 7, "never closed"),
        ("best.loss < 15", "verdict = done", 7, "not one of diverging"),
        ("best.loss < 15", "answer = 3", 7, "an item ask"),
        ("best.loss < 15", "__import__('os') = 1", 7, "cannot have this character"),
        ("- hint: Try", "- goal: step = 1", 8, "already on line 7"),
        ("  harder.", "harder.", 9, "Indent"),
        ("  harder.", "- chart: Pie", 9, "not one of Fit"),
        ("  harder.", "- ask: yes", 9, "list different choices"),
        ("  harder.", "- data: /etc/hosts", 9, "or an example"),
        ("  harder.", "- start: 1, 2, 3", 9, "the model needs 2"),
        ("  harder.", "- y: height", 9, "height"),
    ],
)
def test_a_mistake_is_reported_by_its_line(old, new, line, words):
    Path("week1.md").write_text(GOOD.replace(old, new))
    result = learn("week1.md", "--list")
    assert result.exit_code == 2
    assert result.stderr.startswith(f"gdtui: week1.md, line {line}: ") and words in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_a_lesson_in_japanese_reads_as_windows_saves_it(encoding):
    text = GOOD.replace("Get below 15.", "直線を予想して、誤差を\n小さくしてください。")
    Path("週.md").write_text(text, encoding, newline="\r\n")
    step = find_lesson("週.md")[0].steps[0]
    assert step.text.pieces[0].startswith("直線を予想して、誤差を小さくしてください。 You")
    assert step.hint.pieces == ("Try harder.",)


def test_data_that_could_be_read_two_ways_asks_for_an_item():
    Path("d.tsv").write_text("x\ty\n1,200\t1\n2,500\t3\n3,100\t4\n")
    Path("week1.md").write_text(GOOD.replace("game-time", "d.tsv"))
    item = learn("week1.md", "--list").stderr.rpartition("such as ")[2]
    Path("week1.md").write_text(GOOD.replace("game-time\n", f"d.tsv\n{item}"))
    assert item.startswith("- decimal: ") and len(open_lesson("week1.md").model.data) == 3


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ("exams", {"optimizer": "newton"}),
        ("overfit", {"l1": 0.01, "rate": "0.1/(1+t)"}),
        ("rosenbrock", {"optimizer": "line-search"}),
        ("cooling", {"blind": True, "batch": 2}),
    ],
)
def test_every_name_can_be_shown_for_any_kind_of_lab(data, options):
    lab = open_lab(data, options)
    names = known_names(lab.model.names)
    shown = {name: Wording.read(f"{{{name}}}").filled(Situation(lab)) for name in names}
    assert (shown["step"], shown["best.loss"]) == ("0", "?") and all(shown.values())
    assert float(shown["start.loss"].replace(",", "")) > 0


def test_what_is_no_lesson_is_refused_by_its_cause():
    Path("long.md").write_text(GOOD + " " * 100_000)
    Path("many.md").write_text(GOOD + "## Next\nText\n" * 100)
    Path("folder.md").mkdir()
    Path("empty.md").touch()
    causes = {"long.md": "limit", "many.md": "at most 100", "folder.md": "not a file"}
    causes |= {"empty.md": "empty", "gone.md": "No such file", "10": "There are guessing, step"}
    for name, cause in causes.items():
        assert cause in learn(name, "--list").stderr


def test_the_list_names_every_lesson_within_80_columns():
    lines = learn("--list").stdout.splitlines()
    assert [line.split()[1] for line in lines[:9]] == list(built_in())
    assert max(map(len, lines)) < 80
    assert learn().stdout.splitlines() == lines and "ssh -t" in learn().stderr
    assert "  3 Predict\n  4 See for yourself (goal)" in learn("1", "--list").stdout


def test_the_manual_has_a_lesson_that_opens_and_names_every_name():
    Path("week1.md").write_text(DOCS.split("```markdown\n")[1].split("```")[0], "utf-8")
    assert open_lesson("week1.md").blind
    options = set(open_lab("line", {}).options.__annotations__)
    for name in set(known_names([])) - options:
        assert all(part in DOCS for part in name.split("."))


@pytest.mark.parametrize(
    ("goal", "is_met"),
    [
        ("guess.loss = 20.6 and best.loss == 14.8 + 5.8", True),
        ("guess.loss ~ 20.5 and guess.a ≤ 1/2 and guess.b ≠ 3", True),
        ("guess.loss ~ 20.3", False),
        ("step > 0 or best.excess = 20.6 - 14.14", True),
        ("step > 0 and rows = 5 or rows = 4", False),
        ("slope.a = -1052 and rate.b = 0.2 and descent.mse = 266.8", True),
        ("verdict = Converging and optimizer != adam and chart = loss", True),
        ("chart = Slice", False),
        ("optimum.test_loss != 0", False),
        ("1/step < 1 or log(-rows) != 0", False),
    ],
)
def test_a_goal_is_judged_on_the_lab(goal, is_met):
    now = Situation(open_lab("game-time", {"guess": ["0.5,2"]}), ["Fit", "Loss"])
    assert Goal.read(goal).is_met(now) is is_met


def test_the_text_of_a_blind_lesson_keeps_the_secret():
    wording = Wording.read("{best.loss} {optimum.a} {best.excess} {{a}} {blind} {slope.a}")
    request = {"guess": ["0.5,2"]}
    assert (
        wording.filled(Situation(open_lab("game-time", request))) == "20.6 0.41 6.46 {a} no -1,052"
    )
    blind = open_lab("game-time", request | {"blind": True})
    assert wording.filled(Situation(blind)) == "20.6 ? ? {a} yes ?"


LINES = [line for path in built_in().values() for line in path.read_text("utf-8").split("\n")]
SCRAPS = ["#", "## ", "- ", ":", "{", "}", "`", "|", " and ", " or ", "<", "=", "(", "\n", "\r"]
SCRAPS += ["\x1b[2J", "\u2028", "1e999", "answer", "chart", "- data: ", "- function: a^2\n", "　"]
CHANGES = st.tuples(
    st.integers(0, 4000),
    st.integers(0, 30),
    st.sampled_from(SCRAPS) | st.sampled_from(LINES).map("\n{}\n".format) | st.text(max_size=4),
)


@settings(max_examples=400, deadline=None, derandomize=True, database=None)
@given(st.sampled_from(list(built_in().values())), st.lists(CHANGES, min_size=1, max_size=3))
def test_a_garbled_lesson_is_usable_or_refused_by_a_line(path, changes):
    text = path.read_text("utf-8")
    for place, length, scrap in changes:
        place %= len(text)
        text = text[:place] + scrap + text[place + length :]
    try:
        lesson = read_lesson(text, "garbled.md")
    except LessonError as error:
        assert 1 <= error.line <= 1 + text.count("\n") + text.count("\r")
        assert "\x1b" not in str(error)
        return
    now = Situation(open_lab("game-time", {}))
    for step in lesson.steps:
        assert not step.goal or step.goal.is_met(now) in (True, False)
        assert "\x1b" not in "".join(each.filled(now) for each in (step.text, step.hint, step.then))
