import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner

import gdtui
from gdtui.charts import pictures
from gdtui.charts.catalogue import available
from gdtui.charts.figures import style
from gdtui.cli.commands import gdtui as command
from tests.charts.test_charts import LABS
from tests.sitting import Sitting

JAPANESE = "時間 $t$,価格 ($)\n1,2\n2,5\n3,5\n"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


def fit(words, piped=None):
    return CliRunner().invoke(command, ["fit", *words.split()], piped, catch_exceptions=False)


def texts_in(name):
    return {each.text for each in ElementTree.parse(name).findall(".//{*}text")}


def files():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize(
    "name", ["overflow", "wild guess", "plane", "limited domain", "flat", "classes"]
)
def test_every_chart_makes_a_picture_with_named_axes(name):
    lab = LABS[name]()
    for chart in available(lab):
        figure = pictures.figure(lab, chart)
        figure.draw_without_rendering()
        assert figure.axes[0].get_xlabel() and figure.axes[0].get_ylabel()


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("a.SVG", b"<?xml"), ("a.pdf", b"%PDF")]
)
def test_the_name_chooses_the_format_and_the_report_is_the_same(name, start):
    assert fit(f"--plot {name} --chart landscape").stdout == fit("").stdout
    assert Path(name).read_bytes().startswith(start)
    assert files() == [name]


def test_the_python_result_gives_the_figure():
    x, y = [1, 2, 3, 4], [2, 5, 5, 9]
    figure = gdtui.fit(x, y).figure("fit")
    data, optimum, _ = figure.axes[0].lines
    assert data.get_ydata().tolist() == y
    assert optimum.get_ydata() == pytest.approx(
        np.polyval(np.polyfit(x, y, 1), optimum.get_xdata())
    )
    assert [each.get_text() for each in figure.legends[0].texts] == ["optimum", "descent", "data"]


def test_names_come_out_as_written():
    Path("$_^$.csv").write_text(JAPANESE, encoding="utf-8")
    fit("$_^$.csv --steps 1 --plot a.svg")
    assert {"時間 $t$", "価格 ($)", "価格 ($) = 1.5·時間 $t$ + 1"} <= texts_in("a.svg")
    assert "$_^$.csv · optimum's MSE 0.5 · step 1" in texts_in("a.svg")


@pytest.mark.parametrize("output", ["--json", "--log -"])
def test_a_written_file_is_named_apart_from_the_output(output):
    result = fit(f"{output} --plot a.svg")
    assert (result.stdout, result.stderr) == (fit(output).stdout, "Wrote a.svg.\n")


def test_an_axis_has_no_numbers_in_a_programmers_notation():
    assert style.typeset(["-2e5", "0", "1.5e6"]) == ["−200000", "0", "1500000"]
    assert style.typeset(["1e-10", "1", "2.5e3"]) == ["10⁻¹⁰", "1", "2.5×10³"]


def test_an_installed_font_draws_japanese():
    if style.fonts_for(JAPANESE)[1]:
        pytest.skip("No font here has Japanese.")
    # matplotlib warns of a missing letter, and a warning fails a test.
    frame = {"時間": [1, 2, 3], "価格": [2, 5, 5]}
    gdtui.fit(data=frame).figure().savefig("a.png")
    assert Path("a.png").stat().st_size


def test_letters_that_no_font_has_are_refused_and_not_drawn_as_boxes(monkeypatch):
    monkeypatch.setattr(style.font_manager, "findSystemFonts", list)
    assert "No font on this computer has the letters" in fit("- --plot a.png", JAPANESE).stderr
    assert fit("- --plot a.svg", JAPANESE).exit_code == 0
    assert files() == ["a.svg"]


def test_blind_mode_holds():
    fit("--blind --guess 0.5,2 --plot a.svg")
    assert {"guess 1", "stages = a·time + b", "game-time"} <= texts_in("a.svg")
    assert not {"optimum", "descent"} & texts_in("a.svg")
    for target in ("b.svg", "-"):
        refused = fit(f"--blind --plot {target} --chart landscape")
        assert (refused.stdout, "hidden" in refused.stderr) == ("", True)
    assert files() == ["a.svg"]


def test_a_file_is_replaced_only_when_asked():
    Path("a.png").write_text("mine")
    assert "--force" in fit("--plot a.png").stderr
    assert Path("a.png").read_text() == "mine"
    fit("--plot a.png --force")
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--plot a.jpg", ".png, .svg or .pdf"),
        ("--plot a.png --chart pie", "There is no pie chart. This has fit, loss"),
        ("--plot a.png --chart response", "needs two x columns"),
        ("rosenbrock --steps 1 --plot a.png --chart fit", "needs data"),
        ("--chart loss", "Add --plot"),
        ("--plot - --json", "under the report"),
        ("--plot nowhere/a.png", "Cannot write"),
    ],
)
def test_bad_input_names_its_cause_and_leaves_no_file(words, cause):
    result = fit(words)
    assert (result.exit_code, cause in result.stderr, files()) == (2, True, [])


def test_without_matplotlib_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "pip install 'gdtui[pictures]'" in fit("--plot a.png").stderr
    report, drawn = fit("").stdout, fit("--plot -").stdout
    assert drawn.startswith(report)
    assert drawn.removeprefix(report).count("●") == 5 + 1  # The legend has one too.


def test_matplotlib_is_loaded_only_for_a_picture():
    code = "import sys, gdtui.api, gdtui.cli.commands, gdtui.tui.app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert (b"numpy" in loaded, b"matplotlib" in loaded) == (True, False)


def test_the_app_exports_the_chart_in_view_and_asks_before_replacing():
    sitting = Sitting()
    try:
        assert "A picture of the Loss chart" in sitting.press("n v E")
        assert "Wrote game-time-loss.png" in sitting.press("up enter enter")
        assert "already exists" in sitting.press("E up enter enter")
    finally:
        sitting.close()
    assert Path("game-time-loss.png").read_bytes().startswith(b"\x89PNG")
