import pytest

from tests.lab.combinations import drawn, opened, tried


@pytest.mark.parametrize("first", [100, 120, 140])
def test_the_steps_are_the_textbooks_before_and_after_saving(first, tmp_path):
    outcomes = [tried("numbers", seed, tmp_path) for seed in range(first, first + 20)]
    assert outcomes.count("compared") >= 10


@pytest.mark.parametrize("seed", [*range(12), 124, 271, 288])
def test_a_verdict_comes_true_and_its_advice_keeps_its_promise(seed, tmp_path):
    tried("verdict", seed, tmp_path)


@pytest.mark.parametrize("seed", [*range(8), 48, 121, 136, 177, 256, 332, 605, 1519])
def test_with_only_a_model_a_loss_and_a_penalty_descent_converges(seed, tmp_path):
    tried("arrival", seed, tmp_path)


@pytest.mark.parametrize("seed", [349, 2193])
def test_a_classifying_curve_whose_parameters_run_off_has_no_optimum(seed):
    """On a grid of b, with the other parameters fitted, these losses fall as far as it goes."""
    case = drawn(seed, plain=True)
    case.request |= {"rate": 1e-9, "start": [1] * case.size}
    assert opened(case).objective.optimum.kind == "none"


def test_a_curve_that_runs_off_starts_where_whitening_keeps_its_digits(tmp_path):
    assert tried("numbers", 1859, tmp_path) == "compared"


def test_a_raw_rate_cannot_shrink_whitened_weights(tmp_path):
    assert tried("numbers", 632, tmp_path) == "refused"


def test_a_penalised_curve_is_followed_to_the_bottom_of_its_valley(tmp_path):
    assert tried("numbers", 202, tmp_path) == "compared"
