"""Tables as people save them give the right values, or an error that names the remedy."""

from random import Random

import numpy as np
import pandas as pd
import pytest

from helpers import read_table

NAN = float("nan")
X, Y = [0.25, 1.5, 2.0], [10.1, 20.2, 30.3]
ROWS = "0.25,10.1\n1.5,20.2\n2.0,30.3\n"
TABS, SPACES = ROWS.replace(",", "\t"), ROWS.replace(",", "   ")
COMMAS = ROWS.replace(",", ";").replace(".", ",")
XY, NUMBERED = ["x", "y"], ["column 1", "column 2"]


def notes(table):
    return " ".join(table.attrs["notes"])


# The text, the names it should give, and what the notes must own up to.
LAYOUTS = {
    "tabs": ("x\ty\n" + TABS, XY, ""),
    "spaces": (" x   y\n" + SPACES, XY, ""),
    "spaced names over tabs": ("x y\n" + TABS, XY, ""),
    "uneven tabs": ("x\t\ty\n0.25\t10.1\n1.5\t\t20.2\n2.0  30.3\n", XY, ""),
    "decimal commas": ("x;y\n" + COMMAS, XY, "commas in column 'y' as decimal"),
    "decimal commas and spaces": ("x y\n" + COMMAS.replace(";", " "), XY, "decimal"),
    "quoted commas": ('x,y\n"0,25","10,1"\n"1,5","20,2"\n2,"30,3"\n', XY, "decimal"),
    "padding": (" x , y \n" + ROWS.replace(",", " , "), XY, ""),
    "old line ends": ("x,y\r" + ROWS.replace("\n", "\r"), XY, ""),
    "doubled line ends": ("x,y\r\r\n" + ROWS.replace("\n", "\r\r\n"), XY, ""),
    "sep line": ("sep=;\nx;y\n" + COMMAS, XY, "decimal"),
    "markdown": ("|x|y|\n|---|---|\n|0.25|10.1|\n|1.5|20.2|\n|2|30.3|\n", XY, "line 2"),
    "title": ("Trial 2, by the window\n\nx,y\n" + ROWS, XY, "line 1 (above the table): 'Trial 2"),
    "settings": ("Rate,50\nDay,2024-03-01\nGain,2.5\n" * 9 + "x,y\n" + ROWS, XY, "lines 1–27"),
    "wide settings": ("Range,0,10,V\nGain,1,2,dB\nx,y\n" + ROWS, XY, "lines 1–2 (above"),
    "settings in words": ("Rate: 50\nGain: 2\nRuns: 3\nx;y\n" + COMMAS, XY, "lines 1–3"),
    "year as title": ("2024\nx,y\n" + ROWS, XY, "line 1 (above"),
    "comments": ("# a, b\nx,y\n0.25,10.1\n#1.5,9\n1.5,20.2\n2,30.3\n", XY, "line 4"),
    "commented names": ("# run 4\n# x y\n" + SPACES, XY, "line 1 (above"),
    "remark under names": ("x,y\nafter warming up\n" + ROWS, XY, "line 2 (above"),
    "units": ("x,y\ns,m/s\n" + ROWS, ["x (s)", "y (m/s)"], "line 2 as units"),
    "dashes for units": ("x,y\n-,-\n" + ROWS, XY, "line 2 as units"),
    "one dash for units": ("x,y\n,-\n" + ROWS, XY, "line 2 as units"),
    "commented units": ("# x y\n# (s) (m)\n" + SPACES, ["x (s)", "y (m)"], "line 2"),
    "one name like a unit": ("Bench,left\nt,V\n" + ROWS, ["t", "V"], "line 1 (above"),
    "full-width commas": (("x,y\n" + ROWS).replace(",", "，"), XY, ""),
    "spaced titles": ("Run 3 of 5\n2024-01-05\nx  y\n" + SPACES, XY, "lines 1–2 (above"),
    "one unit": ("x,y\n[furlong],\n" + ROWS, ["x [furlong]", "y"], "line 2 as units"),
    "names like units": ("Trial,\nm,F\n" + ROWS, ["m", "F"], "line 1 (above"),
    "spaced units": ("x (s) y (m)\n" + SPACES, ["x (s)", "y (m)"], ""),
    "spaced names": ("fall time   top speed\n" + SPACES, ["fall time", "top speed"], ""),
    "broken name": ('"x\n(s)",y\n' + ROWS, ["x (s)", "y"], ""),
    "odd names": ('<b>$x_1$,"=""50%"""\n' + ROWS, ["<b>$x_1$", '="50%"'], ""),
    "sign names": ("# of turns,% yield\n" + ROWS, ["# of turns", "% yield"], ""),
    "percent first": ("% yield,y\n" + ROWS, ["% yield", "y"], ""),
    "repeated name": ("x,x\n" + ROWS, ["x", "x (2)"], "repeats a name"),
    "missing name": (",y\n" + ROWS, ["column 1", "y"], ""),
    "no names": (SPACES, NUMBERED, "No line of names"),
    "title and no names": ("Trial 2\n" + SPACES, NUMBERED, "line 1 (above"),
    "empty edges": (",,,\n,x,y,\n,0.25,10.1,\n,,,\n,1.5,20.2,\n,2,30.3,\n,,,", XY, "line 4 (empty"),
    "names again": ("x,y\n0.25,10.1\nx,y\n1.5,20.2\n2,30.3\n", XY, "line 3 (not a"),
    "names again, last": ("x,y\n" + ROWS + "x,y\n", XY, "line 5 (below"),
    "footer": ("x,y\n" + ROWS + "Mean,20.2\n\nEnd of run\n", XY, "lines 5, 7 (below"),
    "statistics": ("x,y\n" + ROWS + "slope,2\nMax,30.3\n", XY, "lines 5–6 (below"),
}


@pytest.mark.parametrize(("text", "names", "note"), LAYOUTS.values(), ids=LAYOUTS)
def test_layouts(text, names, note):
    table = read_table(text)
    assert table.to_dict("list") == dict(zip(names, [X, Y], strict=True))
    assert note in notes(table) if note else not notes(table)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("1,234.5|950|12,000", [1234.5, 950, 12000]),
        ("1.234,5|950|12.000", [1234.5, 950, 12000]),
        ("1\u202f234,5|2 000|3", [1234.5, 2000, 3]),
        ("1'234.5|2|3", [1234.5, 2, 3]),
        ("1,234,567|1,234|3", [1234567, 1234, 3]),
        ("0,125|1,234|3", [0.125, 1.234, 3]),
        ("−1.5|１２．５|+2E3", [-1.5, 12.5, 2000]),
        ("45%|50 %|7.5%", [45, 50, 7.5]),
        ("$1,200.50|-$3|$-4", [1200.5, -3, -4]),
        ("1.5 cm|2 cm|3cm", [1.5, 2, 3]),
        ("1.5||NA|n/a|-|#DIV/0!|NULL|2", [1.5, *[NAN] * 6, 2]),
        ("NA|1.5|2", [NAN, 1.5, 2]),
        ("1.5|-inf|2", [1.5, -np.inf, 2]),
        ("9007199254740993|2|3", [9007199254740993, 2, 3]),
        ("0.00000000000000000016|0.5", [1.6e-19, 0.5]),
    ],
)
def test_spellings_of_numbers(cells, expected):
    table = read_table("x;y\n" + "".join(f"7;{cell}\n" for cell in cells.split("|")))
    np.testing.assert_equal(table.y.tolist(), expected)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("x;y\n1;1,234\n2;2,500\n", {"decimal": ","}, [[1, 1.234], [2, 2.5]]),
        ("x;y\n1;1,234\n2;2,500\n", {"decimal": "."}, [[1, 1234], [2, 2500]]),
        ("x;y\n0,5;1.234\n2;2.500\n", {}, [[0.5, 1234], [2, 2500]]),
        ("x\ty\n1\t1.234\n2\t2.500\n", {}, [[1, 1.234], [2, 2.5]]),
        ("y\n1,5\n2,5\n", {"decimal": ","}, [[1.5], [2.5]]),
        ("Trial\n1,5\n2,5\n", {"separator": ","}, [[1, 5], [2, 5]]),
        ("1,5\n2,5\n", {}, [[1, 5], [2, 5]]),
        ("fall time\n1.5\n2.5\n", {}, [[1.5], [2.5]]),
        ("x,y\n1,2\n", {}, [[1, 2]]),
        ("x,y\n1,2\n3\nNA,NA\n5,6\n", {}, [[1, 2], [3, NAN], [NAN, NAN], [5, 6]]),
        ("1.5,\n2,3\n4,5\n", {}, [[1.5, NAN], [2, 3], [4, 5]]),
        (
            "1.5  2.5\n     3.5\n4.5\n5.5  6.5\n",
            {},
            [[1.5, 2.5], [NAN, 3.5], [4.5, NAN], [5.5, 6.5]],
        ),
        ("dose,2023,2024\n1,2,3\n4,5,6\n", {}, [[1, 2, 3], [4, 5, 6]]),
        ("10,20\n1,2\n3,4\n", {"header_line": 1}, [[1, 2], [3, 4]]),
    ],
)
def test_shapes_and_options(text, options, expected):
    np.testing.assert_equal(read_table(text, **options).to_numpy().tolist(), expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,2\n\n3,4..5\n6,7\n", r"Line 4, column 'y': '4\.\.5'. This is not a number"),
        ("x,y\n1,2..1\n3,4\n6,7\n", "Line 2, column 'y'"),
        ("x,y\nabout 1,2\n3,4\n6,7\n", "Line 2, column 'x'"),
        ("x,y\n1,2\n3,4\nsix,7\n", "Line 4, column 'x'"),
        ("x,y\n1,2\n3,4\n6,O.7\n", "Line 4, column 'y'"),
        ("1..5,2\n3,4\n6,7\n", "Line 1, column 'column 1'"),
        ("about 1.5,2\n3,4\n6,7\n", "Line 1, column 'column 1'"),
        ("y\n1..5\n2\n3\n", "Line 2, column 'y'"),
        ("y\n1\n2\nbroken\n", "Line 4, column 'y'"),
        ('"x\n(s)",y\n1,2\n3,4\n5,<6\n', "Line 5, column 'y'"),
        (
            "x;y\n1;1.5\n2;2,5\n3;3.5\n",
            "Line 3.*'2,5'. This is not a number written like the others",
        ),
        ("x,y\n1,1 cm\n2,2 mm\n3,3 cm\n", "Line 3.*'2 mm'"),
        ("x,y\n1,1\n2,10²\n3,3\n", "Line 3"),
        (
            "x;y\n1;1,234\n2;2,500\n",
            r"Line 2.*'1,234'. This is ambiguous.*decimal='\.'.*decimal=','",
        ),
        ('x,y\n1,950\n2,"2,500"\n', "Line 3.*ambiguous"),
        ("x\ty\n1\t950\n2\t2.500\n", "Line 3.*ambiguous"),
        ("x\ty\n1\t0.5\n2\t1,234\n3\t1.5\n", "Line 3.*ambiguous"),
        ("y\n1,5\n2,5\n", "one number or two.*decimal=','.*separator=','"),
        ("x,y\n1,2.5\n3,4,5\n6,7.5\n", "Line 3 has more values"),
        ("x,y\n0,5,12,1\n1,0,14,3\n", "Line 2 has more values"),
        ("x y z\n1 2 3\n4 6\n7 8 9\n", "Line 3 lacks a value"),
        ('x,y,note\n1,2,"a\n3,4,b\n5,6,c"\n', "Line 2 opens a quotation mark"),
        ("x,y\n1,2\n3,4\n\nu,v\n5,6\n7,8\n", "lines 6–7"),
        ("t,y\n01/02/2024,1\n03/02/2024,2\n", "Line 2.*day or the month.*dayfirst=True"),
        ("t,y\n13/02/2024,1\n14/02/2024,2\n02/15/2024,3\n", "Line 4.*not a date"),
        ("t,y\n2024-02-28,1\n2024-02-30,2\n", "Line 3.*not a date"),
        ("x,y\n1,2\n3;4\n5,6\n", "Line 3, column 'x'"),
        ("x,y\n", "No rows of numbers"),
        ("", "empty"),
    ],
)
def test_errors_name_the_line_and_the_remedy(text, message):
    with pytest.raises(ValueError, match=message):
        read_table(text)


@pytest.mark.parametrize(
    "cells",
    [
        "2024-02-01|2024-02-13",
        "01/02/2024|13/02/2024",
        "2/1/24|2/13/24",
        "01.02.2024|13.02.2024",
        "2024/2/1|2024/2/13",
        "1 Feb 2024|February 13, 2024",
        "2024年2月1日|2024年2月13日",
        "2/1/2024 12:00 AM|2/13/2024 0:00:00",
        "2024-02-01 00:00:00 UTC|2024-02-13 00:00:00 UTC",
        "2024-02-01T08:00+08:00|2024-02-13T00:00Z",
    ],
)
def test_dates(cells):
    first, second = cells.split("|")
    table = read_table(f"t;y\n{first};1\n;2\n{second};3\n")
    assert table.t.tolist() == [pd.Timestamp(2024, 2, 1), pd.NaT, pd.Timestamp(2024, 2, 13)]
    assert "is 2024-02-01" in notes(table)


@pytest.mark.parametrize(("dayfirst", "month"), [(True, 2), (False, 1)])
def test_dayfirst_settles_the_order(dayfirst, month):
    assert read_table("t,y\n01/02/2024,1\n", dayfirst=dayfirst).t[0].month == month


def test_a_date_and_its_time_stay_together_among_spaces():
    table = read_table("t y\n2024-02-01 10:30 1\n2024-02-01 10:45 2\n")
    assert table.t.dt.minute.tolist() == [30, 45]


def test_labels_stay_as_typed():
    table = read_table("id,salt,ok,y\n#1,Na,TRUE,1\n#2,None,false,2\n#3,K,TRUE,3,spilt\nSum,,,6\n")
    assert table.iloc[:, :3].to_dict("list") == {
        "id": ["#1", "#2", "#3"],
        "salt": ["Na", "None", "K"],
        "ok": ["TRUE", "false", "TRUE"],
    }
    assert table["column 5"][2] == "spilt"
    assert "'Sum,,,6'" in notes(table)


def test_a_first_row_with_only_its_label_is_kept():
    assert read_table("cell,y\nA,\nB,2\nC,3\n").cell.tolist() == ["A", "B", "C"]


def test_labels_may_hold_a_space_among_wider_gaps():
    table = read_table("metal  x  y\ncast iron  1  2\nmild steel  3  4\ntin  5  6\n")
    assert table.to_dict("list") == {
        "metal": ["cast iron", "mild steel", "tin"],
        "x": [1, 3, 5],
        "y": [2, 4, 6],
    }


def test_labels_that_look_like_numbers_can_be_kept():
    text = "group,y\n01,1\n02,2\ncontrol,3\n"
    with pytest.raises(ValueError, match=r"text=\['group'\]"):
        read_table(text)
    assert read_table(text, text=["group"]).group.tolist() == ["01", "02", "control"]


def test_rows_far_below_the_top_get_the_same_care():
    top = "x,y\n" + "1.5,2\n" * 2000
    table = read_table(top + "# pause\n3,-\n4,5,late\n")
    assert table.shape == (2002, 3)
    assert "line 2002 (a comment" in notes(
        table
    ) and "'y' has no value on these lines: 2003" in notes(table)
    with pytest.raises(ValueError, match="Line 2002, column 'y'"):
        read_table(top + "3,4..5\n")
    with pytest.raises(ValueError, match=r"Line 1001.*ambiguous"):
        read_table("n;y\n" + "".join(f"{n:,};2\n".replace(",", ".") for n in range(1, 1200)))


@pytest.mark.parametrize(
    "option", [{"decimal": ";"}, {"separator": "ab"}, {"header_line": -1}, {"dayfirst": "no"}]
)
def test_a_bad_option_is_named(option):
    with pytest.raises(ValueError, match=f"{next(iter(option))} must be"):
        read_table("x,y\n" + ROWS, **option)


def saved_table(rng):
    """Draw a table, and its bytes under any combination of quirks."""

    def maybe():
        return rng.random() < 0.5

    def number():
        most = 10 ** rng.randint(0, 8)
        return rng.randint(-most, most) / 100

    width = rng.randint(2, 4)
    values = np.array([[number() for _ in range(width)] for _ in range(rng.randint(4, 9))])
    if maybe():
        values[rng.randrange(len(values)), rng.randrange(width)] = NAN
    separator = rng.choice([",", ";", "\t", "  "])
    spaced = separator == "  "
    marks = str.maketrans(".,", ",." if maybe() else ".,")
    form, gap = ",.2f" if maybe() else ".2f", "NA" if spaced or maybe() else ""
    rows = [[gap if np.isnan(v) else format(v, form).translate(marks) for v in r] for r in values]
    if maybe():
        rows = [[*cells, "treated"] for cells in rows]

    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "gbk", "cp1252"])
    chinese = encoding == "gbk" or (encoding != "cp1252" and maybe())
    words = "时间 温度 电压 电流 组别" if chinese else "Zeit Höhe Stärke Druck Gruppe"
    names = words.split()[: len(rows[0])] if maybe() else []
    if names:
        units = [["(kg)"] * len(names)] if maybe() else []
        rows = [names, *units, *rows]
        names = [f"{name} (kg)" if units else name for name in names]
        if maybe():
            rows = [["Rate", "50"], ["Day", "2024-03-01"], *rows]
    if maybe():
        rows = [["Trial 2"], *rows]
    quote, edge = maybe() and not spaced, separator * maybe()
    lines = [
        separator.join(f'"{c}"' if quote or separator in c else c for c in cells) + edge
        for cells in rows
    ]
    for extra in rng.choices(["", separator, "# checked at 9"], k=rng.randint(0, 3)):
        lines.insert(rng.randint(0, len(lines)), extra)
    return rng.choice(["\n", "\r\n"]).join(lines).encode(encoding), names, values


@pytest.mark.parametrize("seed", range(10))
def test_any_combination_of_quirks_reads_back(seed):
    rng = Random(seed)
    for _ in range(100):
        assert_reads_back(*saved_table(rng))


def test_a_quoted_title_is_no_name_and_a_comment_does_not_part_names_from_units():
    assert_reads_back(b'"Trial 2"\n"0.10","0.25"\n"0.20","0.45"', [], [[0.1, 0.25], [0.2, 0.45]])
    assert_reads_back(b"t  U\n# at 9\n(s)  (V)\n1  2\n3  5", ["t (s)", "U (V)"], [[1, 2], [3, 5]])


def assert_reads_back(content, names, values):
    # Below a gap, a last row with no x looks like a sum, so the reader would ask.
    table = read_table(content, summaries="keep" if np.isnan(values[-1][0]) else None)
    np.testing.assert_allclose(table.select_dtypes("number"), values, rtol=1e-15)
    assert list(table) == (names or [f"column {j + 1}" for j in range(table.shape[1])])


@pytest.mark.parametrize(
    "text",
    [
        "g,y\nA,oops\nB,2\nC,3\n",
        "g,y\nA,no reading\nB,oops\nC,3\nD,4\nE,5\n",
        "y\tg\noops\tA\n2\tB\n3\tC\n",
        "g,x,y\nA,bad,bad\nA,1,2\nB,3,4\n",
        "g,x,y\nA,absent,\nB,1,2\nC,3,4\n",
        "g,sign,y\nA,-,oil\nB,T,2\nC,d,3\n",
        "y\n<0.01\n2\n3\n",
        "y\nabout 1.5\n2\n3\n",
    ],
)
def test_a_spoilt_first_row_is_not_taken_for_the_names(text):
    with pytest.raises(ValueError, match=r"Line 2, column '[xy]'.*not a number"):
        read_table(text)


@pytest.mark.parametrize(
    ("top", "options"),
    [
        ("Operator:,me\ng,y", {}),
        ("Run 4\nRate,50\nDay,2024-03-01\n\ng,y", {}),
        ("Bench,left\n\ng,y", {}),
        ("Bench,left\ng,y (m)", {}),
        ("Bench,left\ng,y", {"header_line": 2}),
    ],
)
def test_a_setting_is_not_taken_for_the_names(top, options):
    assert read_table(top + "\nA,1\nB,2\nC,3\n", **options).g.tolist() == ["A", "B", "C"]


@pytest.mark.parametrize(
    "text",
    [
        '"x" "y"\n"1" 1.5 2\n"2" 2.5 3\n',
        '"x"\t"y"\n"old car"\t1.5\t2\n"new car"\t2.5\t3\n',
        '"","x","y"\n"1",1.5,2\n"2",2.5,3\n',
        "    x y\n1 1.5 2\n2 2.5 3\n",
    ],
)
def test_row_names_from_r_get_a_column_of_their_own(text):
    table = read_table(text).drop(columns="column 1")
    assert table.to_dict("list") == {"x": [1.5, 2.5], "y": [2, 3]}


@pytest.mark.parametrize(
    ("top", "names"),
    [
        ("land,2019,2020", ["land", "2019", "2020"]),
        ("Source,census\nland,2019,2020", ["land", "2019", "2020"]),
        (",0,1", ["column 1", "0", "1"]),
    ],
)
def test_years_and_counters_can_be_names(top, names):
    table = read_table(top + "\nA,1.5,2\nB,2.5,3\n")
    assert list(table) == names and len(table) == 2
    assert "header_line=0" in notes(table)


def test_years_can_be_data():
    assert len(read_table("A,1990,2000\nB,1995,2010\n")) == 2


@pytest.mark.parametrize(
    ("footer", "kept"),
    [
        ("Mean (s),2\nStandard deviation,1\nMax,3\nN,2\n", []),
        ("\nMin,1\nMax,2\n", []),
        ("Max,3\n", ["Max"]),
        ("N,7\nTotal,10\n", ["N"]),
    ],
)
def test_closing_statistics_are_told_from_labels(footer, kept):
    assert read_table("g,y\nA,1\nB,2\n" + footer).g.tolist() == ["A", "B", *kept]


@pytest.mark.parametrize("code", ["007", "12345678901234567891"])
def test_digits_that_a_code_loses_are_noted(code):
    text = f"id,y\n{code},1\n12,2\n"
    assert "text=['id']" in notes(read_table(text))
    assert read_table(text, text=["id"]).id[0] == code


def test_a_quoted_line_break_is_not_an_empty_line():
    table = read_table('x,note\n1,"a\nb"\n2,c\n')
    assert table.to_dict("list") == {"x": [1, 2], "note": ["a b", "c"]}
    assert "empty" not in notes(table)


def test_repeated_cells_keep_their_rows():
    table = read_table("t;y\n13/1/24;2 m\n;-\n14/1/24;3 m\n13/1/24;\n14/1/24;2 m\n")
    np.testing.assert_equal(table.t.dt.day.tolist(), [13, NAN, 14, 13, 14])
    np.testing.assert_equal(table.y.tolist(), [2, NAN, 3, NAN, 2])
    with pytest.raises(ValueError, match="Line 5, column 'y'"):
        read_table("x,y\n1,2\n1,2\n1,2\n1,2..\n1,2..\n")


def test_labels_that_repeat_are_read_like_any_others():
    table = read_table("g,day,y\n" + 'B ,13/1/24,1\nB,,2\nNA,14/1/24,3\n" ",13/1/24,4\nA,-,5\n' * 9)
    assert table.g.fillna("?").tolist() == ["B", "B", "?", "?", "A"] * 9
    assert table.g.dtype == read_table("g,y\nA,1\nB,2\n").g.dtype
    typed = read_table("ok,id,y\n" + "TRUE,007,1\n" * 9, text=["id"])
    assert (typed.ok[8], typed.id[8]) == ("TRUE", "007")
    np.testing.assert_equal(table.day.dt.day.tolist(), [13, NAN, 14, 13, NAN] * 9)
    with pytest.raises(ValueError, match="Line 11, column 'day': '41/1/24'"):
        read_table("day,y\n" + "13/1/24,1\n" * 9 + "41/1/24,1\n31/2/24,1\n")
