"""Finding the table among titles, boxes, summaries and other tables."""

import math
import statistics

import pytest

from gdtui.tables.read import read_table
from gdtui.tables.table import ReadOptions
from gdtui.text.errors import InputError

X, Y = [2, 5, 7, 11], [4.1, 9.7, 13.2, 22.9]
XY = {"x": X, "y": Y}


def rows(form="{x},{y}"):
    return "".join(
        form.format(x=x, y=y, n=n) + "\n" for n, (x, y) in enumerate(zip(X, Y, strict=True), 1)
    )


def read(text, wanted=(), **options):
    return read_table(text.encode(), ReadOptions(**options), wanted=wanted)


def numbers(table):
    return {
        column.name: [None if math.isnan(value) else value for value in column.values]
        for column in table.columns
        if column.kind == "number" and column.named
    }


REPORT = """Spring bench
Data:   1 Response (y)
        4 Observations

      Start   Value   Error
  k1 =  0.1    1.25    0.31
  k2 =  1.0    2.07    0.02

Sum of Squares:   4.9E-04

"""


@pytest.mark.parametrize(
    "text",
    [
        REPORT + "Data:   y     x\n" + rows("     {y:4} {x:5}"),
        REPORT + "Data: y x\n" + rows("{y} {x}"),
        "readings x y\n" + rows("{x} {y}"),
        "Data:,x,y\n" + rows(),
        "x,y\n" + rows("{n},{x},{y}"),
        '"x";"y"\n' + rows('"car {n}";{x};{y}'),
        "    x    y\n" + rows("{n} {x:3} {y:4}"),
        "'x','y'\n" + rows(),
        "# set 1 to 20 of 3 runs\n" * 40 + "# x;y\n" + rows("{x};{y}"),
        "gain,offset\n2,0.5\n\nx,y\n" + rows(),
        "gain,offset\n2,0.5\nx,y\n" + rows(),
        "low,1,2\nhigh,3,4\nname,x,y\n" + rows("p{n},{x},{y}"),
        "a,b,c,d\n1,2,3,4\n5,6,7,8\n\nResults\nx,y\n" + rows(),
        "x,y\n" + rows() + "\nu,v\n1,100\n2,50\n",
        "x,y\n" + rows() + "u,v\n1,100\n2,50\n",
        "x,y\n" + rows() + "\nu,v,w\n1,100,3\n2,50,4\n",
        "x y\n" + rows("{x} {y}") + "x z\n1 100\n",
        "# x y\n" + rows("{x} {y}") + "\n# x z\n1 100\n",
        "Run A\nx,y\n" + rows() + "\nRun B\nx,y\n1,100\n2,50\n",
        "n,x,y\n" + rows("p{n},{x},{y}") + "\n2.1,0.3\n0.9,0.1\n",
        "x,y\ns,m\n2,4.1\n5,9.7\nx,y\ns,m\n7,13.2\n11,22.9\n",
        "x,y\n2,4.1\n5,9.7\n\nx,y\n7,13.2\n\npaused\n11,22.9\n",
        "x,y\n" + rows() + "SD,7.9\nMax,22.9\n",
    ],
)
def test_the_table_is_the_main_block_under_its_header(text):
    assert numbers(read(text)) == XY


@pytest.mark.parametrize(
    "box", ["Term,Value\nk0,1.25\nk1,2.07\n\n", "SITE,7,north\nDEPTHS,2,4,6\n"]
)
def test_a_box_does_not_name_a_table_without_a_header(box):
    table = read(box + rows())
    assert [(column.named, column.values.tolist()) for column in table.columns] == [
        (False, X),
        (False, Y),
    ]


def test_the_other_table_is_named_and_can_be_had():
    text = "x,y\n" + rows() + "\nu,v,w\n1,100,3\n2,50,4\n"
    other = {"u": [1, 2], "v": [100, 50], "w": [3, 4]}
    assert "--header 7" in read(text).notes[-1]
    assert numbers(read(text, header=7)) == numbers(read(text, wanted=["v"])) == other
    assert numbers(read("u,v,w\n1,100,3\n2,50,4\n\nx,y\n" + rows(), header=1)) == other


@pytest.mark.parametrize("length", [1500, 400_000])
@pytest.mark.parametrize("other", ["u,v\n" + "7,7.5\n" * 900, "u,v,w\n" + "7,7.5,1\n" * 900])
def test_a_second_table_far_down_is_not_merged(length, other):
    table = read("x,y\n" + "1,2.5\n3,4.5\n" * (length // 2) + "\n" + other)
    assert (len(table), table.columns[1].values.max()) == (length, 4.5)


def test_a_row_of_faulty_cells_does_not_end_the_table():
    table = read("n,x,y\na,1,2\nb,3,4\nc,absent,ill\nd,5,6\n\ne,lost,lost\nf,7,8\n")
    assert numbers(table)["x"] == [1, 3, None, 5, None, 7]


@pytest.mark.parametrize(
    "text",
    [
        "x     y     z\n1    31****\n" + rows("{x:<2} {y:5}   {n}"),
        "x,y\n1,oops\n" + rows(),
        "1,oops\n" + rows(),
        "3..1,4\n" + rows(),
    ],
)
def test_a_spoilt_first_row_stays_to_be_counted(text):
    x, y = read(text).columns[:2]
    assert (x.values[1:].tolist(), y.values[1:].tolist()) == (X, Y)
    assert math.isnan(x.values[0] + y.values[0])


def test_a_year_beside_a_name_is_no_spoilt_row():
    assert numbers(read("2019,change\n" + rows())) == {"2019": X, "change": Y}


@pytest.mark.parametrize("form", ["{n},{x},5", "{n},{y},ok"])
def test_a_cell_too_many_is_a_label_only_if_it_can_be_nothing_else(form):
    with pytest.raises(InputError, match="3 cells on line 2"):
        read("x,y\n" + rows(form))
    assert numbers(read("x,y\n" + rows(form.replace("{n}", '"{n}"'))))["x"] in (X, Y)


@pytest.mark.parametrize(
    ("label", "figure"),
    [
        ("SD", statistics.stdev),
        ("Std. dev.", statistics.pstdev),
        ("Max", max),
        ("minimum:", min),
        ("Median", statistics.median),
        ("n", len),
    ],
)
def test_summary_rows_are_passed_over(label, figure):
    text = "name,x,y\n" + rows("p{n},{x},{y}") + f"{label},{figure(X):.2f},{figure(Y):.1f}\n"
    for table in read(text), read(text + "Mean,6.3,12.5\n"):
        assert numbers(table) == XY
        assert "summary row" in table.notes[0]


@pytest.mark.parametrize("more", ["", "Mean,5.6,11.2\nMax,11,22.9\n"])
def test_a_person_named_max_is_data(more):
    table = read("name,x,y\n" + rows("p{n},{x},{y}") + "Max,3,6\n" + more)
    assert numbers(table) == {"x": [*X, 3], "y": [*Y, 6]}


def test_a_category_of_statistics_is_data():
    assert len(read("stat,x,y\n" + "min,1,2\nmean,2,3\nmax,3,4\n" * 3)) == 9


def test_aligned_cells_may_hold_spaces_or_nothing():
    table = read(
        "Club        Games won  Score Zone\n"
        "North End           2    4.1 A\n"
        "Old Mill            5    9.7 A\n"
        "Town                    13.2 B\n"
        "Far East Bay       11   22.9\n"
    )
    assert numbers(table) == {"Games won": [2, 5, None, 11], "Score": Y}
    assert table.columns[0].levels == ("North End", "Old Mill", "Town", "Far East Bay")


def test_a_late_name_with_a_space():
    table = read("Club       Won\n" + "Albion       2\nRovers       3\n" * 600 + "Old Mill     5\n")
    assert (table.columns[0].levels[-1], table.columns[1].values[-1]) == ("Old Mill", 5)


@pytest.mark.parametrize("header", ["'body mass' 'hat size'", "body mass   hat size"])
def test_names_with_spaces_over_ragged_columns(header):
    assert numbers(read(f"{header}\n" + rows("{x} {y}"))) == {"body mass": X, "hat size": Y}


@pytest.mark.parametrize(
    "beside",
    [
        ["", "", ",Mean,12.5", ",SD,7.9"],
        [",slope", ",2.1", ",Average", ",12.5"],
        [",Rows,Sum of y", ",a,49.9", ",Grand Total,49.9", ""],
    ],
)
def test_a_summary_beside_the_table_costs_no_row(beside):
    lines = [f"{x},{y},{more}" for x, y, more in zip(X, Y, beside, strict=True)]
    assert numbers(read("\n".join(["x,y,,,", *lines]))) == XY


def test_a_total_may_be_labelled_on_its_right():
    assert numbers(read("x,y,note\n" + rows("{x},{y},") + "25,49.9,Total\n")) == XY


@pytest.mark.parametrize("header", ["", "when,a,b\n"])
@pytest.mark.parametrize("stamp", ["10:0{}", "2026-01-0{}"])
@pytest.mark.parametrize("spoilt", [0, 2])
def test_a_spoilt_row_with_its_time_is_data(header, stamp, spoilt):
    cells = ["1.5,2", "2.5,7", "4.5,3", "5.5,9", "6.5,4"]
    cells[spoilt] = "ERR,OVER"
    table = read(header + "".join(f"{stamp.format(n)},{c}\n" for n, c in enumerate(cells, 1)))
    assert table.columns[2].name == ("b" if header else "column 3")
    assert [math.isnan(value) for value in table.columns[2].values] == [
        row == spoilt for row in range(5)
    ]


@pytest.mark.parametrize("second", ["Run 2\n2,40\n5,90\n", "2021,2022\n3,40\n4,90\n"])
def test_a_second_table_with_no_header_of_words(second):
    table = read("x,y\n" + rows() + "\n" + second)
    assert numbers(table) == XY
    assert "Stopped at line 7" in table.notes[0]


@pytest.mark.parametrize("more", ["12,40\n15,90\n", "5,40\n2,90\n", "after lunch\n12,40\n15,90\n"])
def test_a_table_goes_on_after_an_empty_line(more):
    assert numbers(read("x,y\n" + rows() + "\n" + more))["y"] == [*Y, 40, 90]


def test_the_axis_of_a_matrix_is_its_header():
    axis = ",0.4,0.5,0.6,0.8,1.2\n"
    table = read(axis + "1,9,7,4,3,1\n2,8,8,5,2,2\n3,7,6,6,1,3\n")
    assert numbers(table)["0.5"] == [7, 8, 6]
    assert len(read(axis + "1,1,2,3,4,5\n2,2,3,4,5,7\n3,1,3,5,7,9\n")) == 4


@pytest.mark.parametrize("under", ["#-------\n", "# s m\n", "# s m\n# ---\n"])
def test_a_commented_header_above_units_or_a_rule(under):
    assert numbers(read("# x y\n" + under + rows("{x} {y}"))) == XY


def test_names_that_differ_beat_a_line_that_repeats_one():
    assert numbers(read(",x,y\n,rain,rain\n" + rows("2026-01-0{n},{x},{y}"))) == XY
