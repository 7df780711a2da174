"""Readings are found as rectangular blocks, whatever stands around them."""

import numpy as np
import pandas as pd
import pytest

from helpers import read_table
from helpers.tables import sources
from helpers.tables.errors import TableError
from helpers.tables.origin import origin_of

X, Y = [2, 4, 7, 9, 13], [1.5, 3.25, 4.5, 6.75, 8.5]
ROWS = "".join(f"{x},{y}\n" for x, y in zip(X, Y, strict=True))
TABLE = "x,y\n" + ROWS
OTHER = "u,v\n1,20\n3,50\n"
GROUPS = "g,x,y\nA,2,1.5\nB,4,3.25\n{}C,7,4.5\nD,9,6.75\nE,13,8.5\n"
PLAIN = GROUPS.format("")


def beside(left, right, gap=","):
    """Put two tables side by side."""
    left, right = left.splitlines(), right.splitlines()
    pad, height = "," * left[0].count(","), max(len(left), len(right))
    left, right = left + [pad] * height, right + [""] * height
    return "".join(f"{left[i] or pad},{gap}{right[i]}\n" for i in range(height))


def refusal(source, **options):
    with pytest.raises(TableError) as caught:
        read_table(source, **options)
    return caught.value


def padded(text):
    """Fill each line out to the same width, as a spreadsheet does."""
    width = max(line.count(",") for line in text.splitlines())
    return "".join(line + "," * (width - line.count(",")) + "\n" for line in text.splitlines())


SAVINGS = {
    "as typed": str,
    "padded": padded,
    "tabs": lambda text: text.replace(",", "\t"),
    "continental": lambda text: padded(text).replace(",", ";").replace(".", ","),
    "moved": lambda text: "\n" + "".join(f",,{line}\n" for line in padded(text).splitlines()),
}

ONE_TABLE = {
    "count line": "Sweep\n5\n" + ROWS,
    "count line above names": "5\n" + TABLE,
    "count line and a gap": "5\n\n" + ROWS,
    "settings": "Gain,2\nMode,slow\nOffset,0.5\n\n" + TABLE,
    "settings touching": "Model,K2\nGain,2\nOffset,0.5\n" + TABLE,
    "settings with units": "mass,0.2,kg\nlength,1.5,m\n\n" + TABLE,
    "settings under names": "Parameter,Value\nGain,2\nOffset,0.5\n\n" + TABLE,
    "settings in a row": "Model,Rate\nK2,50\n\n" + TABLE,
    "settings for each channel": "Gain,1,1,2\nOffset,0,0,0\n" + TABLE,
    "settings and no names": "Gain,2\nOffset,0.5\n" + ROWS,
    "settings below": TABLE + "\nRoom,21.5\nBench,4\n",
    "settings touching below": TABLE + "Room:,21.5\n",
    "settings to the left": beside("Points,5\nStep,0.1\n\nSource,CH1", ROWS),
    "settings touching the left": beside("Points,5,each\nStep,0.1,s", ROWS, ""),
    "settings to the right": beside(TABLE, "mass,0.2\nlength,1.5"),
    "a result to the right": beside(TABLE, "\n\nslope,0.65"),
    "markers": "Date: today\nPixels: 5\n>>>Begin<<<\n" + ROWS + ">>>End<<<\n",
    "struck out": "x,y\n#1,99\n" + ROWS + "#15,99\n# 16,99\n%17,99\n",
    "sums": TABLE + "\n35,24.5\n",
    "means": TABLE + "\n7,4.9\n",
    "one sum": TABLE + "\n,24.5\n",
    "sums and more": TABLE + "\n\n35,24.5\n7,4.9\n319,150.9\n",
    "sums under names": TABLE + "\nΣx,Σy\n35,24.5\n",
    "sums with a gap above": TABLE.replace("7,", "\n7,") + "\n35,24.5\n",
    "sums and no names": ROWS + "\n35,24.5\n",
    "total among numbers": TABLE.replace("7,", "Subtotal,4.75\n\n7,") + "Total,24.5\n",
    "total first among numbers": "x,y\nTotal,24.5\n" + ROWS,
    "total to the right": TABLE + "35,24.5,Total\n",
    "total to the far right": TABLE + "35,24.5,,Total\n",
    "total to the left": "".join(f",{s}\n" for s in TABLE.splitlines()) + "Σ,35,24.5\n",
    "total first": PLAIN.replace("A,", "Total,35,24.5\nA,"),
    "mean first": PLAIN.replace("A,", "Overall mean,7,4.9\nA,"),
    "class average": PLAIN + "Class average,7,4.9\n",
    "class average and spread": PLAIN + "Class average,7,4.9\nClass SD,4.3,2.78\n",
    "a closing line in Chinese": PLAIN + "注：室温偏高\n",
    "class average and more": PLAIN + "Class average,7,4.9\nHighest,13,8.5\n",
    "totals of one row": "g,x,y\nA,2,1.5\nA Total,2,1.5\n" + PLAIN[14:] + "B Total,33,23\n",
    "a constant below": PLAIN + "\ng (m/s2),9.81\n",
    "a result among labels": PLAIN + "slope,0.65\nintercept,0.3\n",
    "a closing line among labels": PLAIN + "End of run\n",
    "class average in Chinese": PLAIN + "班级平均分,7,4.9\n",
    "subtotals": GROUPS.format("Subtotal,6,4.75\n") + "Subtotal,29,19.75\nTotal,35,24.5\n",
    "named subtotals": GROUPS.format("Total AB,6,4.75\n") + "CDE total,29,19.75\n",
    "means of groups": GROUPS.format("Mean,3,2.38\n\n") + "Mean,9.67,6.58\n",
    "names again below a gap": TABLE.replace("7,", "\nx,y\n7,"),
    "settings in sections": "User,me\nRate,5\nGain,1,2\nUnit,V,A\nX,0,0\ndX,1,1\n**End**\n" + TABLE,
    "settings under numbers": "7,scans,5,long\nDay,3,Hour,9\nRuns,1\nId,Mode,Step\nA,slow,2\n"
    + TABLE,
    "settings of all sorts beside": beside(
        "Source,CH1\nUnit,V\nGain,2\nAxis,s\nForm,Y\nZero,0\nProbe,1\nStep,3", ROWS
    ),
    "settings under a word": "User,me\nRate,50\nProbe,10,10\n\n" + TABLE,
    "names again below one row": PLAIN.replace("B,", "g,x,y\nB,"),
    "settings with a date": "User,me\nDay,2024-03-01\nRate,50\n\n" + TABLE,
    "names on each page": TABLE.replace("7,", "x,y\n7,"),
    "sideways": "x (s),2,4,7,9,13\ny (m),1.5,3.25,4.5,6.75,8.5\n",
    "sideways, no units": "Spring\n\nx,2,4,7,9,13\ny,1.5,3.25,4.5,6.75,8.5\n\nBy hand\n",
    "sideways, with settings": "Bench,left\nmass,2\n\nx,2,4,7,9,13\ny,1.5,3.25,4.5,6.75,8.5\n",
    "sideways, units apart": "x,s,2,4,7,9,13\ny,m,1.5,3.25,4.5,6.75,8.5\n",
    "sideways, with a total": "x/s,2,4,7,9,13,Total\ny/m,1.5,3.25,4.5,6.75,8.5,24.5\n",
    "sideways, a mean": "No.,1,2,3,4,5,Mean\nx/s,2,4,7,9,13,7\ny/m,1.5,3.25,4.5,6.75,8.5,4.9\n",
}


@pytest.mark.parametrize("saved", SAVINGS.values(), ids=SAVINGS)
@pytest.mark.parametrize("text", ONE_TABLE.values(), ids=ONE_TABLE)
def test_only_the_readings_become_rows(text, saved):
    table = read_table(saved(text))
    assert table.select_dtypes("number").iloc[:, -2:].T.to_numpy().tolist() == [X, Y]
    assert table.shape[1] <= 3 and table.attrs["notes"]


SEVERAL = {
    "below": (TABLE + "\n" + OTHER, [(5, 2), (2, 2)]),
    "touching": (TABLE + OTHER, [(5, 2), (2, 2)]),
    "titled": ("Run 1\n" + TABLE + "\nRun 2\n" + OTHER, [(5, 2), (2, 2)]),
    "one row first": ("a,b,c\n1,2,3\n\n" + TABLE, [(1, 3), (5, 2)]),
    "labelled first": ("g,m\nA,1\nB,2\n\n" + TABLE, [(2, 2), (5, 2)]),
    "labelled": ("g,m\nA,1\nB,2\n\nh,n\nC,3\nD,5\nE,9\n", [(2, 2), (3, 2)]),
    "wider, no names": (ROWS + "\n1,2,3\n4,5,6\n", [(5, 2), (2, 3)]),
    "two runs": (TABLE + "\nRun 2\nx,y\n1,2\n3,5\n", [(5, 2), (2, 2), (7, 2)]),
    "a remark between": (TABLE + "cooling\n1,2\n", [(5, 2), (1, 2), (6, 2)]),
    "beside": (beside(TABLE, OTHER), [(5, 2), (2, 2)]),
    "beside, one row short": (beside(TABLE, "u,v\n" + ROWS[6:]), [(5, 2), (4, 2), (5, 4)]),
    "a last group of one": (
        "g,a,b,c\nA,1,2,3\nB,2,3,5\n\nWood\nC,7,5,6\n",
        [(2, 4), (1, 4), (3, 4)],
    ),
    "beside and lower": (beside(TABLE, "\n\n" + OTHER), [(5, 2), (2, 2)]),
    "beside, same names": (beside(TABLE, TABLE), [(5, 2), (5, 2)]),
    "beside and below": (beside(TABLE, OTHER) + "\na,b,c\n1,2,3\n", [(5, 2), (2, 2), (1, 3)]),
    "two sideways": ("U/V,1,2,3\nI/A,2,4,7\n\nt/s,1,2,3,4\nh/m,5,6,7,9\n", [(3, 2), (4, 2)]),
    "perhaps sideways, tall": (
        "m,1,2,3,4\n" + "".join(f"t{k},5,7,{k},9\n" for k in range(4)),
        [(4, 5), (5, 5)],
    ),
    "perhaps sideways": ("Ann,7,3,5,4\nBo,2,8,4,6\n", [(4, 2), (2, 5)]),
}


@pytest.mark.parametrize("saved", SAVINGS.values(), ids=SAVINGS)
@pytest.mark.parametrize(("text", "shapes"), SEVERAL.values(), ids=SEVERAL)
def test_several_blocks_are_offered_and_each_can_be_read(text, shapes, saved):
    error = refusal(saved(text))
    assert error.argument == "block"
    tables = [read_table(saved(text), block=choice.value) for choice in error.choices]
    assert [table.shape for table in tables] == shapes
    for choice, table in zip(error.choices, tables, strict=True):
        assert "{} × {}".format(*table.shape) in choice.label and choice.label in str(error)
        assert origin_of(table).block == choice.value


def test_a_block_has_a_preview_and_must_exist():
    error = refusal(TABLE + "\n" + OTHER, block=3)
    assert error.choices[1].preview == [["u", "v"], ["1", "20"], ["3", "50"]]


@pytest.mark.parametrize(
    "text",
    [
        "test,y\nSodium,140\nTotal protein,7\nAlbumin,4\n",
        "rating,y\npoor,1\ngood,3\naverage,2\npoor,1\naverage,6\ngood,8\naverage,3\n",
        "test,y\nSodium,140\nAlbumin,4\nTotal protein,7\n",
        "x,y,note\n1,2,\n2,4,mean of two\n3,6,\n",
        "x,y\n1,2\n2,4\n3,6\n",
        "term,y\nintercept,1.2\nslope,2.2\n",
        "name,y\nAnn,70\nBo,80\nLi Wei Chen,\n",
        "x,y\n1,2.1\n2,3.9\n\n3,6.2\n",
        "x,y\n1,2\n2,4\n3,6\n4,8\n10,20\n",
        "x,y\n1,2.1\n2,3.9\n3,6.2\n\n4,8.1\n",
        "x,y\n0,0\n0,0\n0,0\n0,0\n\n0,0\n",
        "x,y\n5,2\n\n5,2\n\n5,2\n\n5,2\n",
        "x,y\n1,2\n2,4\n\n3,6\n4,9\n",
        "x,y\n1,2.1\n2,3.9\n3,6.2\n\n1,3.1\n2,5.9\n3,9.2\n",
        TABLE + "\n15,\n",
        PLAIN + "\nUnknown,,5.2\n",
        PLAIN + "\nF,52,118\n",
        PLAIN + "\nF (wet),15,9.5\n",
        PLAIN + "\nF,NA,NA\nG,15,9.5\n",
        GROUPS.format("B,NA,NA\nB,NA,NA\n"),
        "x,y,note\n1,2,ok\n2,5,ok\n4,6,ok\n\n5,9,2\n",
        "x,,y,,note\n1,,2,,late\n2,,5,,\n3,,,,\n",
    ],
)
def test_readings_that_resemble_summaries_stay(text):
    assert len(read_table(text)) == len(text.replace(" ", "").split()) - 1


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize("cells", ["absent,", "absent,absent"])
@pytest.mark.parametrize("row", [2, 3, 4])
def test_a_word_for_a_reading_does_not_cut_the_table_short(row, cells, gap):
    lines = PLAIN.splitlines()
    lines.insert(row, f"{gap}Z,{cells}")
    assert "column 'x': 'absent'" in str(refusal("\n".join(lines)))


@pytest.mark.parametrize(
    "end",
    [
        *("F,35,24.5\n", "Class average,6,5.5\n", "slope,2,1\n", ",,24.5\n"),
        *("\nF,35,11\n", "\n,319,150.9\n"),
    ],
)
def test_a_row_in_doubt_is_asked_about(end):
    assert refusal(PLAIN + end).argument == "summaries"
    assert [len(read_table(PLAIN + end, summaries=s)) for s in ("skip", "keep")] == [5, 6]


def test_a_spacer_column_does_not_part_a_table():
    table = read_table(beside(TABLE, "u,v\n" + ROWS))
    assert table.to_dict("list") == {"x": X, "y": Y, "u": X, "v": Y}
    assert read_table(beside("x,error\n" + ROWS, "y,error\n" + ROWS)).shape == (5, 4)
    assert read_table(beside("a,1\nb,2\nc,3\nd,4\ne,5", ROWS)).shape == (5, 4)


@pytest.mark.parametrize(
    ("top", "names"),
    [
        ("axis,1,2\nsecond,Volt,Volt", ["axis (second)", "1 (Volt)", "2 (Volt)"]),
        ("t,A,B,Step\nsecond,Volt,Volt,0.5", ["t (second)", "A (Volt)", "B (Volt)", "Step"]),
        ("a,I,q\n°,a.u.,nC", ["a (°)", "I (a.u.)", "q (nC)"]),
        ("t,A,B\n±0.1,±1,±2", ["t (±0.1)", "A (±1)", "B (±2)"]),
        ("#t,A,B,,by hand", ["t", "A", "B", "by hand"]),
    ],
)
def test_names_as_instruments_write_them(top, names):
    table = read_table(top + "\n0.5,1,\n1.5,3,4\n2.5,2,7\n")
    assert list(table) == names and table.iloc[:, 1].tolist() == [1, 3, 2]


def test_a_typo_does_not_turn_a_sideways_row_into_names():
    assert "'about 1'" in str(refusal("U/V,about 1,2,3,4\nI/mA,2.1,4,6.2,7.9\n"))


def test_lines_that_are_quoted_whole():
    assert read_table('"x,y"\n"1,25"\n"2,35"\n').to_dict("list") == {"x": [1, 2], "y": [25, 35]}
    assert read_table('y\n"1,25"\n"2,35"\n').y.tolist() == [1.25, 2.35]
    text = '"1,25"\n"2,35"\n'
    assert [read_table(text, decimal=c.value).shape[1] for c in refusal(text).choices] == [1, 2]


def test_the_origin_accounts_for_every_line(tmp_path):
    path = tmp_path / "run.csv"
    path.write_text("Run\nx,y\n1,2\n\n# rest\n3,5\nx,y\n4,9\nTotal,16\nEnd of run\n")
    origin = origin_of(read_table(path).copy())
    assert (origin.file, origin.lines.tolist()) == (str(path), [3, 6, 8])
    assert origin.left_out == {
        "above": [[1, 1]],
        "empty": [[4, 4]],
        "comment": [[5, 5]],
        "within": [[7, 7]],
        "below": [[9, 10]],
    }
    assert origin_of(pd.DataFrame()) is None
    origin = origin_of(read_table("Run\n" + ONE_TABLE["sideways, with a total"]))
    assert origin.sideways and origin.lines.tolist() == [2, 3, 4, 5, 6]
    assert origin.left_out == {"columns": [[7, 7]], "above": [[1, 1]]}


@pytest.mark.parametrize("page", [5000, sources.PAGE])
def test_long_tables_get_the_same_care(page, monkeypatch):
    monkeypatch.setattr(sources, "PAGE", page)
    x = np.arange(3000)
    rows = "".join(f"{k},{k / 4}\n" for k in x)
    assert read_table(f"x,y\n{rows}\n{x.sum()},{x.sum() / 4}\n").x.tolist() == x.tolist()
    text = f"x,y\n{rows}# pause\nTotal,5\n{rows}\nu,v\n{rows}"
    assert [len(read_table(text, block=k)) for k in (1, 2)] == [6000, 3000]
    assert origin_of(read_table(text, block=2)).runs == [[6006, 9005]]
    text = beside("u,v\n" + rows[: rows.index("\n2000,")], "x,y\n" + rows)
    assert [len(read_table(text, block=k)) for k in (1, 2)] == [2000, 3000]
    assert "Line 3002" in str(refusal(f"x,y\n{rows}1,2,3\n{rows}"))
    assert "Line 3002" in str(refusal(f"x,y\n{rows}1,,3\n{rows}"))
    assert "Line 3002" in str(refusal(f"x,y\n{rows}1,2..5\n{rows}"))
    table = read_table(f"x,y\n{rows}0.5,\n{rows}")
    assert table.x.tolist() == [*x, 0.5, *x] and table.y.isna().sum() == 1


@pytest.mark.parametrize("top", ["3", "3 2", "Scan\n12"])
def test_a_count_line_among_spaces(top):
    assert read_table(top + "\n1.5 2 1\n4.5 5 2\n7.5 9 4\n").shape == (3, 3)


@pytest.mark.parametrize("gap", ["", "\n", "\n# readings\n"])
@pytest.mark.parametrize("names", ["x y", "x dx y dy"])
@pytest.mark.parametrize(
    "settings", ["*Name coil\n\n", "*Name coil\n*turns 40\n", "*k 2.5 # as given to us\n*b 1\n"]
)
def test_settings_above_commented_names(settings, names, gap):
    rows = "".join(f"  {k}.5" * len(names.split()) + "\n" for k in (1, 2, 4))
    table = read_table(f"{settings}{gap}#  {names}\n{rows}")
    assert list(table) == names.split() and table.y.tolist() == [1.5, 2.5, 4.5]


@pytest.mark.parametrize("top", ["", "Gain:,2\n", "Range,0,10\nGain:,2\n\n"])
def test_numbered_samples_are_not_turned(top):
    assert read_table(top + "S1,1,5,7,9\nS2,2,4,8,3\n").shape == (2, 5)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("t\n1\n\n2\nslope,2.2\n", 2),
        ("Gain:,2\nA,5\nA,6\nB,8\n", 3),
        ("height,170,165,180,175\n", 4),
        ("Length,Time,,\n,1,2,3\n20,0.9,0.8,0.9\n40,1.2,1.3,1.2\n", 2),
        ("Cu,1,5,3\nAl,2,4,7\nFe (cast),4,9,8\nZn,5,7,6\n", 4),
        ("g  x  y\nA  1  2\nB  2  5\nC  NA  NA\n", 3),
        ("Lab 3,\n1,41\n2,27\n", 2),
        ("User,me\nRate,50\n1,2,5\n3,1,2\n4,9,4\n", 3),
        ("x,note,\n1,,\n2,,\n,,\n3,late,\n4,late,\n", 4),
    ],
)
def test_short_tables_keep_just_their_readings(text, rows):
    assert len(read_table(text)) == rows


def test_settings_that_touch_a_single_column():
    assert read_table("Probe,10,10\nRate,50\nn\n4.5\n2.5\n").to_dict("list") == {"n": [4.5, 2.5]}


def test_a_comment_does_not_hide_a_gap():
    assert refusal(ROWS + "\n# second run\n1,2,3\n4,5,6\n").argument == "block"


def test_names_may_be_numbers_after_a_word():
    assert list(read_table("Title\nt,10,20\n1,2,3\n2,3,5\n")) == ["t", "10", "20"]


def test_aligned_tables_of_different_widths():
    text = (
        "# t  h\n1.5  2\n2.5  3\n\nmass  load  time\n1     2     3\n4           6\n7     8     9\n"
    )
    assert read_table(text, block=1).to_dict("list") == {"t": [1.5, 2.5], "h": [2, 3]}
    np.testing.assert_equal(read_table(text, block=2).load.tolist(), [2, np.nan, 8])


def test_a_space_that_may_part_columns_or_thousands_is_asked_about():
    rows = "10 400\n20 324\n"
    with pytest.raises(TableError, match="'10 400' could be one number or two") as doubt:
        read_table("t N\n" + rows)
    one, two = (read_table("t N\n" + rows, separator=way.value) for way in doubt.value.choices)
    assert one.to_dict("list") == {"t N": [10400, 20324]}
    assert two.to_dict("list") == {"t": [10, 20], "N": [400, 324]}
    assert read_table("N (Bq)\n" + rows).to_dict("list") == {"N (Bq)": [10400, 20324]}
