"""What the names in x, y, σ and a formula are taken to mean."""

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
from tests.lab.labs import state_of

U, V = np.array([1.0, 2, 4, 5, 7, 9, 12]), np.array([3.0, 1, 8, 2, 6, 5, 4])
OUT, KIND = np.array([2.5, 3, 9, 6.5, 14, 15, 21]), np.array([0, 1, 0, 1, 1, 0, 1])
ROWS = zip(U, V, KIND, OUT, strict=True)
TABLE = "u,wind speed,kind,u*v,out\n" + "".join(
    f"{u},{v},{'AB'[kind]},{(7 * u) % 5},{out}\n" for u, v, kind, out in ROWS
)


def opened(**request):
    return open_lab(TABLE.encode(), request)


@pytest.mark.parametrize(
    ("request_", "x", "y"),
    [
        ({"x": ["log(U)", "u*`wind speed`"], "y": "sqrt(out)"}, [np.log(U), U * V], OUT**0.5),
        ({"x": ["u*v"]}, [(7 * U) % 5], OUT),
        ({"x": ["u", "kind", "kind*u"]}, [U, KIND, U * KIND], OUT),
        ({"x": ["u"], "y": "out/u"}, [U], OUT / U),
        ({"model": "log(y) = a*u + b"}, [U], np.log(OUT)),
        ({"model": "u = a*out + b"}, [OUT], U),
        ({"model": "k2*u + k10*`wind speed` + z"}, [U, V], OUT),
        ({"model": "logarithm", "x": ["2*u"]}, [np.log(2 * U)], OUT),
    ],
)
def test_expressions_and_linear_formulas_are_fitted_exactly_and_saved(request_, x, y, tmp_path):
    lab = opened(**request_)
    assert lab.objective.optimum.kind == "exact"
    assert lab.objective.optimum.values == approx(exact_fit(np.transpose(x), y).values, rel=1e-12)
    save(lab, tmp_path / "lab.json")
    reopened = result_of(load(tmp_path / "lab.json"))
    assert (reopened.optimum, reopened.data) == (result_of(lab).optimum, result_of(lab).data)


def test_a_prediction_takes_the_columns_that_an_expression_is_made_of():
    result = result_of(opened(x=["log(u)", "kind*u"], predict=["3,B"]))
    assert result.predictions[0].y == approx(np.dot(result.optimum.values, [np.log(3), 3, 1]))


def test_the_column_of_sigma_is_no_default_and_is_saved(tmp_path):
    lab = open_lab(b"x,height,spread\n1,2,1\n2,5,2\n3,5,1\n4,9,3\n", {"sigma": "spread"})
    assert (lab.model.data.x_names, lab.model.data.y_name) == (("x",), "height")
    save(lab, tmp_path / "lab.json")
    assert state_of(load(tmp_path / "lab.json")) == state_of(lab)


def test_a_named_curves_parameters_are_not_taken_for_columns_of_the_same_name():
    lab = open_lab(b"a,b\n1,2\n2,4\n3,8\n", {"model": "growth"})
    assert lab.model.least_squares.values == approx([1, np.log(2)])


def test_a_parameter_that_looks_like_a_misspelt_column_gets_a_note():
    assert "Did you mean the column kind?" in " ".join(opened(model="a*u + kinds").study.notes)


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"model": "a*exp(b*outt)"}, "»outt«.*Did you mean out"),
        ({"model": "decai"}, "no curve decai.*decay"),
        ({"model": "2*u"}, "no parameter"),
        ({"model": "a*kind"}, "kind holds text"),
        ({"model": "a*log(u - 2)"}, "log\\(u − 2\\) is not defined on line 2, where u is 1"),
        ({"model": "exp(a)*log(x - 2)", "x": ["u"]}, "log\\(u − 2\\) is not defined on line 2"),
        ({"x": ["1/(u - 4)"]}, "not defined on line 4"),
        ({"x": ["log(kind)"]}, "kind holds text"),
        ({"x": ["log(w)"]}, "no column w"),
        ({"x": ["u"], "sigma": "u - 1"}, "σ must be above 0.* on line 2"),
        ({"model": "decay", "x": ["u", "wind speed"]}, "one x"),
        ({"model": "decay", "degree": 2}, "own powers"),
        ({"model": "u = a*out", "y": "wind speed"}, "on its left"),
        ({"model": "decay", "scale": "minmax"}, "not minmax"),
        ({"model": "a*sqrt(b - u)", "start": "1,0"}, "start: sqrt"),
        ({"function": "a^2"}, "takes no data"),
    ],
)
def test_a_mistake_is_named(request_, message):
    with pytest.raises(InputError, match=message):
        opened(**request_)


def test_an_edit_that_leaves_an_expression_undefined_is_refused():
    with pytest.raises(InputError, match="log\\(u\\) is not defined on line 3"):
        with_edits(opened(x=["log(u)"]), [Edit("set", 1, 0, "0")])


@pytest.mark.parametrize(
    ("typed", "values"), [("1/4,2^3", (0.25, 8)), ("(max(1,2), -pi)", (2, -np.pi))]
)
def test_a_typed_number_may_be_arithmetic(typed, values):
    assert opened(x=["u"], guess=[typed]).guess.values == values
