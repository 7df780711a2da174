"""A plain CSV file goes straight to pandas, and reads as it would the long way."""

from unittest.mock import Mock

import pandas as pd
import pytest

from helpers import read_table
from helpers.tables import reading, sources
from helpers.tables.errors import TableError

NUMBERS = "x,y\n" + "".join(f"{k},{k * k / 8}\n" for k in range(30))
LABELS = "g,y\n" + "".join(f"{'AB'[k % 2]},{k / 4}\n" for k in range(30))
ORDINARY = [
    NUMBERS,
    LABELS,
    NUMBERS + "\n\n",
    LABELS.replace("\n", "\r\n") + ",\r\n,\r\n",
    LABELS.replace("A,", "TRUE,").replace("B,", "false,"),
    NUMBERS.replace("0.5\n", "\n"),
    LABELS.replace("A,", '"Zürich, Ost",').replace("B,0.25", ",2"),
    ("\ufeff" + LABELS.replace("\n", "\r\n")).encode(),
    *(
        "t,y\n" + "".join(f"{form.format(k)},{k / 4}\n" for k in range(10, 30))
        for form in ("2024-03-{}", "2024-03-01 10:{}:00", "{}/03/2024", "0:{}:00")
    ),
]
ENDS = ["", "NA,1", "1,", "1,inf", "1,2,3", "1", "#1,2", "Total,9", "Max,9", "x,y", "435,1069.375"]
TEXTS = [
    *(table + end + "\n" for table in (NUMBERS, LABELS) for end in ENDS),
    *(NUMBERS.replace("x,y", names) for names in ("x,x", " x, y", "# x,y", "x,", "x;y,z", "x")),
    NUMBERS.replace("\n1,", "\n001,"),
    "t,y\n2024-03-01,1\ntoday,2\n2024-03-03,4\n",
    "t,y\n0:10:00,1\n  \n0:20:00,2\n",
    LABELS + "slope,2\n",
    "x,y\n0,5,6\n1,7,8\n",
    "Trial,A,B,C\nU/V,1,2,3\nI/A,2,4,7\n",
    "Trial,A,B,C\nU/V,1,2,3\nI/A,2,4,7\n" + "\n" * 30,
]


def outcome(text):
    try:
        table = read_table(text)
    except TableError as error:
        return str(error)
    return table.to_csv(), table.dtypes.tolist(), table.attrs


@pytest.mark.parametrize("page", [100, sources.PAGE])
@pytest.mark.parametrize("text", [*ORDINARY, *TEXTS])
def test_both_ways_agree(text, page, monkeypatch):
    monkeypatch.setattr(sources, "PAGE", page)
    short = outcome(text)
    monkeypatch.setattr(reading, "read_plain", Mock(side_effect=ValueError))
    assert short == outcome(text)


@pytest.mark.parametrize("text", ORDINARY)
def test_a_plain_file_is_not_searched_for_blocks(text, monkeypatch):
    monkeypatch.delattr(reading, "find_blocks")
    table = read_table(text)
    assert len(table) >= 20 and pd.api.types.is_float_dtype(table.y)
