"""Categories and dates: their terms, their guesses through edits, and predictions at them."""

import numpy as np
import pytest
from pytest import approx

from gdtui.lab.changes.data import with_edits
from gdtui.lab.data.edits import Edit
from gdtui.lab.opening import open_lab
from gdtui.lab.results.result import result_of
from gdtui.lab.storage.loading import load
from gdtui.lab.storage.saving import save
from gdtui.text.errors import InputError
from tests.core.references import exact_fit
from tests.lab.labs import example

ROWS = [("north", 2, 4.1), ("south", 5, 9.7), ("west", 7, 13.2), ("north", 11, 22.9)]
ROWS += [("south", 13, 25.4), ("west", 18, 37.3), ("north", 21, 41.6)]
SHOPS = ("shop,hours,sales\n" + "".join(f"{s},{h},{y}\n" for s, h, y in ROWS)).encode()
DAYS = b"date,level\n20260102,4\n20260105,10\n20260107,14\n20260112,24\n"
EFFECTS = {"north": 0, "south": 0.5, "west": -1, "east": 0}


def shops(**request):
    return open_lab(SHOPS, {"x": ["shop", "hours"], "y": "sales"} | request)


def test_without_an_intercept_every_value_of_a_category_has_a_term():
    x = [[shop == each for each in ("north", "south", "west")] + [hours] for shop, hours, _ in ROWS]
    expected = exact_fit(np.array(x, float), [y for *_, y in ROWS], intercept=False).values
    assert shops(intercept=False).model.least_squares.values == approx(expected)


@pytest.mark.parametrize(
    ("edits", "rows"),
    [
        ([Edit("leave-out", 0)], ROWS[1:]),
        ([Edit("delete", 0)], ROWS[1:]),
        ([Edit("delete", row) for row in (0, 3, 6)], [ROWS[row] for row in (1, 2, 4, 5)]),
        ([Edit("delete", 1), Edit("delete", 4)], [ROWS[row] for row in (0, 2, 3, 5, 6)]),
        ([Edit("set", 0, 0, "east")], [("east", 2, 4.1), *ROWS[1:]]),
    ],
)
def test_a_guess_on_a_category_keeps_its_meaning_through_edits(edits, rows, tmp_path):
    lab = with_edits(shops(guess=["0.5,-1,2,0.25"]), edits)
    errors = [y - (EFFECTS[shop] + 2 * hours + 0.25) for shop, hours, y in rows]
    save(lab, tmp_path / "lab.json")
    for each in (lab, load(tmp_path / "lab.json")):
        assert result_of(each).guesses[0].mse == approx(np.mean(np.square(errors)))


def test_an_earlier_date_does_not_move_the_origin_under_a_guess():
    lab = open_lab(DAYS, {"guess": ["2,4"]})
    earlier = [Edit("add"), Edit("set", 4, 0, "2025-12-31"), Edit("set", 4, 1, "0")]
    assert result_of(with_edits(lab, earlier)).guesses[0].mse == 0


@pytest.mark.parametrize("typed", ["20260210", "2026-02-10", "Feb 10, 2026"])
def test_a_date_is_predicted_as_the_file_writes_it(typed):
    (prediction,) = result_of(open_lab(DAYS, {"predict": [typed]})).predictions
    assert (prediction.x, prediction.y) == ((typed,), approx(4 + 2 * 39))


def test_a_category_is_predicted_by_its_name_in_any_case():
    result = result_of(shops(predict=["West,10", "north, 10"]))
    _, west, slope, intercept = result.optimum.values
    expected = [west + 10 * slope + intercept, 10 * slope + intercept]
    assert [each.y for each in result.predictions] == approx(expected)


@pytest.mark.parametrize(
    ("data", "request_", "message"),
    [
        (DAYS, {"predict": ["2027"]}, "date"),
        (SHOPS, {"x": ["shop", "hours"], "predict": ["east,1"]}, "north, south, west"),
        (SHOPS, {"x": ["shop", "hours"], "predict": ["0,1,10"]}, "needs 2: shop, hours"),
    ],
)
def test_a_prediction_that_is_no_cell_of_its_column_is_refused(data, request_, message):
    with pytest.raises(InputError, match=message):
        open_lab(data, request_)


def test_only_an_x_far_outside_the_data_gets_a_note():
    notes = result_of(example(predict=[60, 600])).notes
    assert notes == ("The prediction at 600 is far outside the data.",)


@pytest.mark.parametrize(
    ("options", "idle"),
    [
        ({"optimizer": "rmsprop", "momentum": 0.5}, "momentum"),
        ({"delta": 1}, "delta"),
        ({"h": 0.1}, "h"),
        ({"seed": 3}, "seed"),
        ({"batch": 5}, "batch"),
        ({"data_file": "other.csv"}, "--data-file"),
        ({"optimizer": "nesterov", "momentum": 0.5, "batch": 2, "seed": 1}, None),
    ],
)
def test_an_option_that_has_no_effect_is_named(options, idle):
    notes = result_of(example(**options)).notes
    assert [note.split()[2] for note in notes] == ([idle] if idle else [])
