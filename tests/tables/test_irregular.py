"""Files that are not one even table: several parts, wrapped records and stray words."""

import pytest

from gdtui.text.errors import InputError
from tests.tables.test_structure import XY, X, Y, numbers, read, rows


@pytest.mark.parametrize(
    "rest",
    [
        "\n1 40\n4 90\n",
        "&\n1 40\n4 90\n",
        "\n# the second run\n1 40\n4 90\n",
        "\n# the moons\n# a b c\n1 2 3\n4 5 6\n",
        "\n1 2 3\n",
        "x y\n\nu v\n20 1\n30 2\n",
    ],
)
def test_what_follows_a_gap_is_not_merged(rest):
    table = read("x y\n" + rows("{x} {y}") + rest)
    assert numbers(table) == XY
    assert table.notes


def test_labelled_series_and_the_lines_of_a_surface_are_one_table():
    assert len(read("x,y,run\n" + rows("{x},{y},1") + "\n" + rows("{x},{y},2"))) == 8
    assert len(read("\n".join([rows("{x} {y}")] * 5))) == 20


def test_one_wide_row_among_the_data_stops_the_reading():
    with pytest.raises(InputError, match="3 cells on line 7"):
        read("x,y\n" + rows() + "\n1,2,3\n12,4\n")


@pytest.mark.parametrize("record", ["{x} {y} 3 4\n{y} 1", "{n}\n{x},{y},3\n{y},1,{x}"])
def test_records_of_several_lines_are_refused(record):
    with pytest.raises(InputError, match="Each record seems to run over"):
        read(rows(record))


def test_a_cell_that_every_other_row_lacks_makes_no_record():
    assert len(read("t,a,b\n" + rows("{n},{x},{y}\n{n}.5,{x}"))) == 8


@pytest.mark.parametrize("separator", ",\t")
def test_a_header_that_stops_early_names_the_first_columns(separator):
    text = "n,x,y\n" + rows("{n},{x},{y}" + ",{n}" * 8)
    assert numbers(read(text.replace(",", separator))) == {"n": [1, 2, 3, 4], **XY}


def test_words_after_a_row_between_spaces_are_a_remark():
    assert numbers(read("x y\n2 4.1\n5 9.7 <- by eye\n7 13.2\n11 22.9\n")) == XY


def test_tabs_may_only_pad():
    assert numbers(read("x\ty\n2\t\t4.1\n5    9.7\n7\t13.2\n11\t22.9\n")) == XY


@pytest.mark.parametrize("top", ["@type xy\n", "# two words\nhere come the data\n"])
def test_commands_and_far_comments_name_nothing(top):
    x, y = read(top + rows("{x} {y}")).columns
    assert (x.named, x.values.tolist(), y.values.tolist()) == (False, X, Y)


@pytest.mark.parametrize(
    "top",
    [
        "Detector A\n4 0 0 1 4\n0 0\n3 (F5.1) wide\n",
        "1e8 3.5 0 4.8 C\nMask: none at all\n",
        "; made by a logger\n; x y\n",
        "! a b c\n",
        '#U1 From "A long\n#U2 title", page 4\n',
    ],
)
def test_an_instrument_may_put_anything_above_its_rows(top):
    x, y = read(top + rows("{x} {y}") * 4).columns
    assert (x.values.tolist(), y.values.tolist()) == (X * 4, Y * 4)


def test_a_tag_before_commented_names():
    assert numbers(read("#N 2\n#L x  y\n" + rows("{x} {y}"))) == XY


def test_every_row_may_end_in_a_comment():
    assert numbers(read("x y\n" + rows("{x} {y} # run {n} of 4"))) == XY


@pytest.mark.parametrize(
    ("top", "separator"),
    [
        ("Lamp test run\nUser: lab\nPixels in all: 4\nScans to add: 1\n>> Begin here <<\n", " "),
        ("KIND\tSCAN\nUNITS\tVOLT\nFIRST\t2\nLAST\t11\nPOINTS\t4\nDATA\n", "\t"),
    ],
)
def test_a_setting_is_no_header(top, separator):
    x, y = read(top + rows("{x}" + separator + "{y}") * 4).columns
    assert (x.named, x.values.tolist(), y.values.tolist()) == (False, X * 4, Y * 4)


@pytest.mark.parametrize(
    "top", ["Made\tby me\nRate\tfast\nCount\t4\t\nx\ty\tComment\n", "x\ty\nVolts\tDeg C\n"]
)
def test_a_logger_names_its_columns(top):
    table = read(top + rows("{x}\t{y}"))
    assert numbers(table) == XY
    assert "too few" not in "".join(table.notes)


def test_dates_may_be_names():
    table = read("shop,Jan-24,Feb-24\n" + rows("s{n},{x},{y}"))
    assert numbers(table) == {"Jan-24": X, "Feb-24": Y}


def test_semicolons_within_cells_are_no_separator():
    text = "x,y,sizes\n" + rows("{x},{y},a;{n};{x}") + "13,26,b;c;d\n"
    assert numbers(read(text))["x"] == [*X, 13]


def test_a_quotation_above_the_table_may_run_over_lines():
    assert numbers(read('From  "A study of\n  some springs".\n\nx y\n' + rows("{x} {y}"))) == XY


def test_commented_names_line_up_from_the_right():
    assert numbers(read("# x,y,y\n" + rows("{n},{x},{y},0.5")))["y"] == Y


def test_a_plate_under_settings_is_headed_by_its_numbers():
    settings = "Shake,,,on,now,,,,,\n" + "Mode,,,fast,,,,,,\n" * 3
    plate = "Well,1,2,3,4,5,6,7,8,9\n" + "".join(f"{row},5,2,7,1,8,3,3,9,4\n" for row in "ABC")
    table = read(settings + plate + "\n" + plate)
    assert (table.columns[0].name, numbers(table)["3"]) == ("Well", [7, 7, 7])


@pytest.mark.parametrize("between", ["blank,0.1\n" * 3, "North,\nEast,\nFar,\n"])
def test_a_header_holds_over_odd_first_rows(between):
    table = read("Assay\nx,y\n" + between + rows() * 2)
    assert numbers(table)["y"][-4:] == Y


def test_a_wider_and_longer_table_under_comments_is_the_main_one():
    table = read("u,v\n1,2\n3,5\n\n# the results\n# n,x,y\n" + rows("{n},{x},{y}"))
    assert numbers(table) == {"n": [1, 2, 3, 4], **XY}


def test_a_header_that_has_slipped_keeps_one_name_a_column():
    body = "".join(f"{n}       {n}     {n + 4}  {n}.5   0\n" for n in range(1, 5))
    table = read("Obs    group visit size hit\n" + body)
    assert [column.name for column in table.columns] == ["Obs", "group", "visit", "size", "hit"]


def test_the_names_that_r_quotes_may_be_numbers():
    table = read('"15"\t"30"\n' + rows('"gene{n}"\t{x}\t{y}'))
    assert numbers(table) == {"15": X, "30": Y}


def test_a_few_series_under_years_are_turned():
    table = read(",2000,2005,2010,2020\nsales,4,7,9,15\n")
    assert numbers(table) == {"year": [2000, 2005, 2010, 2020], "sales": [4, 7, 9, 15]}


@pytest.mark.parametrize("names", [("0h", "24h"), ("24h", "yield")])
def test_amounts_with_a_unit_may_be_names(names):
    table = read(f"strain,{','.join(names)}\n" + rows("s{n},{x},{y}"))
    assert numbers(table) == dict(zip(names, (X, Y), strict=True))
