import copy
import json
import re
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from pytest import approx

from gdtui.lab.changes.data import with_edits
from gdtui.lab.data.edits import Edit
from gdtui.lab.opening import open_lab
from gdtui.lab.results.result import result_of
from gdtui.lab.storage.data import writing
from gdtui.lab.storage.data.columns import with_all_columns
from gdtui.lab.storage.loading import load
from gdtui.lab.storage.saving import save
from gdtui.text.errors import InputError
from tests.core.references import exact_fit, mse_gradient
from tests.lab.labs import exported

FORMAT_1 = Path(__file__).parents[1] / "fixtures/format-1.json"
SMALLEST = {"gdtui_lab": 2, "data": {"example": "game-time"}}
# The fixture's rows after its edits: hours, days since the first, and whether the group is b.
X = [[1, 0, 0], [2.5, 3, 1], [4, 10, 1], [6, 21, 1], [7, 30, 0], [8, 31, 1], [9, 40, 0]]
Y = [3, 8, 9.5, 16, 15, 30, 21]


def opened(tmp_path, content):
    path = tmp_path / "lab.json"
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return load(path)


def test_format_1_opens_with_its_data_guesses_and_mode():
    lab = load(FORMAT_1)
    result = result_of(lab)
    assert result.terms == ("hours", "day", "group=b", "1")
    assert lab.model.least_squares.values == approx(exact_fit(X, Y).values, rel=1e-14)
    assert [guess.mse for guess in result.guesses] == approx([186.25 / 7, 100.25 / 7])
    assert (len(lab.all_guesses), lab.guess.number, lab.revealed_after) == (3, 3, 2)
    assert (result.data.dropped, lab.step, lab.active) == (1, 25, 0)
    assert lab.task == "Fit the scores.\nWhich row is wild?"
    assert lab.history.undone_edits == (Edit("set", 0, 3, "4"),)
    assert result.predictions[0].y == approx(np.dot([5, 12, 1, 1], exact_fit(X, Y).values))


def test_format_1_replays_its_change_of_rate_like_a_plain_loop():
    rows, values = np.c_[X, np.ones(7)], np.array([1.0, 0, 0, 2])
    for rate in [0.0005] * 10 + [np.array([0.002, 0.0002, 0.05, 0.05])] * 15:
        values -= rate * np.array(mse_gradient(rows, Y, values))
    assert result_of(load(FORMAT_1)).descent.values == approx(values, rel=1e-12)


def test_format_1_replays_its_race_to_the_numbers_it_was_saved_with():
    batches, huber = result_of(load(FORMAT_1)).other_runs
    assert batches.values == approx(
        [-34.3230261437, 7.43205047983, 37.4070667234, 35.8779084237], rel=1e-9
    )
    assert huber.values == approx(
        [-16.8267037967, 3.82568672641, 19.4779069995, 19.0852531223], rel=1e-9
    )


@pytest.mark.parametrize("version", [1, 2])
def test_a_lab_written_by_hand_needs_only_its_data(tmp_path, version):
    smallest = SMALLEST | {"gdtui_lab": version}
    assert opened(tmp_path, smallest).run.rates.latest == (0.0002, 0.2)
    columns = [{"name": "x", "values": [1, 2, 3]}, {"name": "y", "values": [3, 5, 7]}]
    lab = opened(
        tmp_path, smallest | {"data": {"columns": columns}, "guesses": [{"values": [2, 0]}]}
    )
    assert result_of(lab).guesses[0].mse == 1


def test_the_labs_in_the_manual_open(tmp_path):
    page = (FORMAT_1.parents[2] / "docs/lab-format.md").read_text(encoding="utf-8")
    smallest, blind = re.findall(r"```json\n(.*?)```", page, re.DOTALL)
    assert json.loads(smallest) == SMALLEST
    result = result_of(opened(tmp_path, blind.encode()))
    assert (result.optimum, result.guesses[0].mse) == (None, (1 + 9 + 9 + 25) / 4)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "truncated"),
        ('{"gdtui_lab": 1, "task": "é'.encode()[:-1], "truncated"),
        (b'{"gdtui_lab": 1, "task": "}}}", "blind": tr', "truncated"),
        (b'{"gdtui_lab": 1,, "task": "{{{"}', "damaged at line 1"),
        (b"\x80\x81 binary", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        ([1, 2], "not a gdtui lab"),
        (SMALLEST | {"gdtui_lab": 3, "future": 1}, "newer gdtui"),
        (SMALLEST | {"bilnd": True}, "no setting 'bilnd'"),
        (SMALLEST | {"data": {"example": "game"}}, "not one of game-time"),
        (SMALLEST | {"step": 10**7 + 1}, "10,000,000"),
        (SMALLEST | {"model": {"degree": 21}}, "limit of 20"),
        (SMALLEST | {"runs": [{}] * 7}, "limit of 6"),
        (SMALLEST | {"runs": [{"options": {"rate": -1}}]}, "damaged: rate"),
        (SMALLEST | {"predictions": json.loads("[" * 600 + "]" * 600)}, "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_lab_gets_its_own_message(tmp_path, content, message):
    with pytest.raises(InputError) as raised:
        opened(tmp_path, content)
    assert message in str(raised.value).replace(str(tmp_path), "")


def test_a_lab_cut_anywhere_is_called_truncated(tmp_path):
    whole = FORMAT_1.read_bytes().rstrip()
    for length in range(0, len(whole), 23):
        with pytest.raises(InputError, match="is truncated"):
            opened(tmp_path, whole[:length])


def places(node, path=()):
    """Every value in a document, taking only the first two of a list."""
    children = dict(enumerate(node[:2])) if isinstance(node, list) else node
    for key, child in children.items() if isinstance(children, dict) else ():
        yield (*path, key)
        yield from places(child, (*path, key))


def old_document(folder):
    document = json.loads(FORMAT_1.read_bytes())
    return document | {"runs": document["runs"][:1]}


def new_document(folder, private=False):
    (folder / "data.csv").write_text("kind,z,x,y\na,0,1,2\nb,0,2,3\na,1,4,9\nb,5,5,9\n")
    lab = with_edits(open_lab(folder / "data.csv", {"x": ["kind", "x"]}), [Edit("set", 1, 3, "4")])
    save(lab, folder / "new.json", private)
    document = json.loads((folder / "new.json").read_bytes())
    return {key: document[key] for key in ("gdtui_lab", "fitted", "edits", "data")}


def document_with_anchors(folder):
    with patch.object(writing, "MOST_ROWS_INSIDE", 2):
        document = new_document(folder)
    document["data"]["anchors"]["sha256"] = "other rows"
    return document


def document_with_packed_rows(folder):
    with patch.multiple(writing, MOST_ROWS_INSIDE=2, is_on_disk=lambda source: False):
        return new_document(folder)


def document_with_stored_rows(folder):
    with patch.object(writing, "_MOST_CELLS_AUTOSAVED", 2):
        return new_document(folder, private=True)


DOCUMENTS = [
    old_document,
    new_document,
    document_with_anchors,
    document_with_packed_rows,
    document_with_stored_rows,
]


@pytest.mark.parametrize("make", DOCUMENTS)
@pytest.mark.parametrize("odd", [None, -1, 1e300, "\x1b\ud800\0", [[]], {}], ids=ascii)
def test_no_changed_value_gives_a_traceback_or_steers_the_terminal(tmp_path, odd, make):
    document = make(tmp_path)
    assert opened(tmp_path, document).study.edits
    for *parents, key in places(document):
        node = changed = copy.deepcopy(document)
        for parent in parents:
            node = node[parent]
        node[key] = odd
        try:
            lab = opened(tmp_path, changed)
            shown = lab.task + exported(lab, "working") + "".join(lab.study.notes)
            save(lab, tmp_path / "again.json")
            with_all_columns(lab)
        except InputError as error:
            shown = str(error)
        assert b"\x1b" not in shown.encode()


@pytest.mark.parametrize(
    ("cells", "terms"),
    [(["2025/4", "2026/1", "2026/2"], 3), (["202511", "202512", "202601"], 2)],
)
def test_format_1_reads_its_file_as_it_did_even_after_a_save(tmp_path, cells, terms):
    rows = "".join(f"{cell},{y}\n" for y, cell in enumerate(cells * 2))
    (tmp_path / "rows.csv").write_text("month,y\n" + rows)
    document = {"gdtui_lab": 1, "model": {"x": ["month"]}, "data": {"path": "rows.csv"}}
    with patch.object(writing, "MOST_ROWS_INSIDE", 0):
        save(opened(tmp_path, document), tmp_path / "again.json")
    study = load(tmp_path / "again.json").study
    assert study.source.table.columns[0].kind != "date"
    assert len(study.problem.model.terms) == terms
