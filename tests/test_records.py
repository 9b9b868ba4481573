"""Records against the frozen dataclasses that they stand in for."""

from dataclasses import asdict, dataclass, replace

import pytest

from gdtui.records import frozen, frozen_value


def behaviour(decorate):
    @decorate
    class Pair:
        first: int
        second: tuple = ()

    @decorate
    class Triple(Pair):
        third: str = ""

    one = Pair(1, (2,))
    others = [one, Pair(1, (2,)), Pair(1), Triple(1, (2,)), (1, (2,)), None]
    return (
        [one == other for other in others],
        len(set(others)),
        asdict(replace(Triple(1), third="x")),
        repr(one).rpartition(".")[2],
    )


@pytest.mark.parametrize(("ours", "eq"), [(frozen, False), (frozen_value, True)])
def test_it_compares_hashes_and_prints_as_a_frozen_dataclass_does(ours, eq):
    assert behaviour(ours) == behaviour(dataclass(frozen=True, eq=eq))
