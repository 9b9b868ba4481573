import tracemalloc

import numpy as np
import pytest
from pytest import approx

from gdtui.core.least_squares import stretches
from gdtui.lab.changes.data import with_edits
from gdtui.lab.changes.runs import new_lab
from gdtui.lab.changes.undoing import redo, undo
from gdtui.lab.data.dataset import extract
from gdtui.lab.data.edits import Edit, cell_text, edited
from gdtui.lab.data.source import empty_source, open_source
from gdtui.lab.data.study import Study
from gdtui.lab.opening import open_lab
from gdtui.lab.options.specs import ModelSpec, Options
from gdtui.tables.table import Column, ReadOptions, Table
from gdtui.text.errors import InputError
from tests.core.references import STAGES, TIME, exact_fit
from tests.lab.labs import example

EDITS = [
    (Edit("set", 0, 1, "1e100"), TIME, [1e100, 17, 10, 20, 23]),
    (Edit("leave-out", 0), TIME[1:], STAGES[1:]),
    (Edit("delete", 2), [20, 40, 50], [17, 20, 23]),
    (Edit("add"), [20, 40, 50], [17, 20, 23]),
    (Edit("set", 5, 0, "60"), [20, 40, 50], [17, 20, 23]),
    (Edit("set", 5, 1, "−3"), [20, 40, 50, 60], [17, 20, 23, -3]),
    (Edit("set", 0, 1, "5"), [20, 40, 50, 60], [17, 20, 23, -3]),
    (Edit("take-back", 0), [10, 20, 40, 50, 60], [5, 17, 20, 23, -3]),
]


def assert_fits(lab, x, y):
    assert lab.model.least_squares.values == approx(exact_fit(x, y).values, rel=1e-14)


def test_each_edit_undo_and_redo_fits_the_rows_that_are_left():
    lab = example()
    for edit, x, y in EDITS:
        assert_fits(lab := with_edits(lab, [edit]), x, y)
    for _, x, y in reversed(EDITS):
        assert_fits(lab, x, y)
        lab = undo(lab)[0]
    assert_fits(lab, TIME, STAGES)
    for _, x, y in EDITS:
        assert_fits(lab := redo(lab)[0], x, y)


def test_a_new_edit_ends_what_could_be_redone():
    lab = with_edits(undo(with_edits(example(), [Edit("delete", 0)]))[0], [Edit("delete", 1)])
    with pytest.raises(InputError, match="nothing to redo"):
        redo(lab)[0]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (Edit("set", 0, 1, "many"), "stages: 'many'"),
        (Edit("set", 0, 0, "1e200"), "too large"),
        (Edit("delete", 5), "no row 6"),
    ],
)
def test_a_bad_edit_is_named_and_changes_nothing(edit, message):
    lab = example()
    with pytest.raises(InputError, match=message):
        with_edits(lab, [edit])
    assert [each.values.tolist() for each in lab.study.source.table.columns] == [TIME, STAGES]


def test_a_date_is_edited_as_a_date():
    lab = open_lab(b"day,y\n2026-01-01,1\n2026-01-02,2\n2026-01-03,4\n", {})
    assert_fits(with_edits(lab, [Edit("set", 2, 0, "2026-02-01")]), [0, 1, 31], [1, 2, 4])


def test_a_table_typed_from_nothing_is_fitted_from_its_first_whole_row():
    lab = new_lab(Study.of(empty_source(), ModelSpec()), Options())
    lab = with_edits(with_edits(lab, [Edit("add")]), [Edit("set", 0, 0, "1")])
    assert not lab.study.fitted
    assert with_edits(lab, [Edit("set", 0, 1, "3")]).model.least_squares.values.tolist() == [0, 3]


@pytest.mark.parametrize(("text", "value"), [("25%", 0.25), ("0.125", 0.125), ("1e-2", 0.01)])
def test_a_cell_is_typed_as_the_file_writes_it_or_as_the_screen_shows_it(text, value):
    lab = open_lab(b"share,y\n10%,1\n20%,2\n40%,4\n", {})
    assert_fits(with_edits(lab, [Edit("set", 1, 0, text)]), [0.1, value, 0.4], [1, 2, 4])


def test_the_values_of_a_column_that_no_edit_needs_are_not_read():
    unread = Column("unread", None)
    table = Table((Column("x", np.array([1.0, 2])), unread, Column("y", np.array([3.0, 4]))))
    assert edited(table, [Edit("set", 0, 0, "5"), Edit("delete", 1)]).table.columns[1] is unread
    x, _, y = edited(table, [Edit("add"), Edit("set", 2, 0, "5")]).table.columns
    assert [cell_text(x, 2), cell_text(y, 1), cell_text(y, 2)] == ["5", "4", ""]


def test_a_category_of_many_values_takes_no_column_of_memory_for_each():
    rows = 20_000
    text = "site,y\n" + "".join(f"s{row % 100},{row % 7}\n" for row in range(rows))
    study = Study.of(open_source(text.encode(), ReadOptions()), ModelSpec(x=("site",), y="y"))
    tracemalloc.start()
    try:
        data = extract(study.sheet.table, study.design, study.origins, left_out=[3]).data
        kept = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert data.x[2][:5].tolist() == [0, 0, 0, 0, 0]
    assert data.x[3][:5].tolist() == [0, 0, 0, 1, 0]
    assert kept < 40 * rows


def test_edits_among_many_stretches_of_rows_give_the_exact_fit_of_what_is_left(monkeypatch):
    monkeypatch.setattr(stretches, "STRETCH_ROWS", 4)
    chance = np.random.default_rng(0)
    rows = dict(enumerate(chance.integers(100, size=(30, 2)).tolist()))
    lab = open_lab("\n".join(f"{x},{y}" for x, y in rows.values()).encode(), {})
    for kind, row in zip(["set", "delete", "leave-out"] * 5, chance.permutation(30), strict=False):
        before = lab.model.basis._summed.stretches
        lab = with_edits(lab, [Edit(kind, int(row), 1, "1e9")])
        if kind == "set":
            rows[row][1] = 10**9
        else:
            del rows[row]
        expected = np.polyfit(*np.array(list(rows.values()), float).T, 1)
        assert lab.model.least_squares.values == approx(expected, rel=1e-9)
        after = lab.model.basis._summed.stretches
        assert len(set(map(id, after)) - set(map(id, before))) <= 1
