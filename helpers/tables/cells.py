"""What the text of one cell is: a number, a date, a time, a word or a mark for "missing"."""

import re
from collections.abc import Iterable
from functools import lru_cache

#: Missing in any column. "Na", "None" and "-" can be labels, so they are not here.
BLANK = ["", "NA", "N/A", "n/a", "NaN", "nan", "#N/A", "<NA>", "NULL"]
SHORT = "\x01"  #: ends a line whose spaces do not show which of its values is missing
UNSAVED = "=…"  #: stands for a workbook's formula that has no saved value
MISSING = (
    r"(?i:\x01|n\.?/?[ad]\.?|-?nan|nat|<na>|null|none|nil|missing|[-–—]+|[.?/]|无|缺失|未测"
    r"|#(?:n/a|nv|div/0!|value!|wert!|ref!|num!|name\?|null!))"
)
COMMENT = re.compile(r'\s*"?(?:#(?!N/A|NV|[A-Z/0]+[!?]| of |"?[,;\t]|\d+"?[,;\t])|%+ |%%|//)')
_UNIT = (
    r"(?:[kMGcdmµμunp]?(?:m|g|s|N|J|W|V|A|Pa|Hz|[Ll]|mol|M|Ω|[Oo]hms?|eV|K|F|T|bar|rad|Bq)"
    r"|[mµμunp]C|lux|lx|atm|mmHg|psi|cps|counts|a\.u\."
    r"|°[CF]?|℃|%|h|hrs?|min|sec|deg[CF]?|in|ft|lbs?|mph|rpm|ppm|dB|USD|EUR|[$€£¥元]|Sekunden?"
    r"|(?:second|minute|hour|day|year|meter|metre|gram|newton|[Vv]olt|[Aa]mpere|degree)s?|Minuten?"
    r"|[千毫微厘分纳]?(?:米|秒|克|升|伏特?|安培?|牛顿?|欧姆?|帕|焦耳?|瓦特?|赫兹?|摩尔)"
    r"|(?:摄氏)?度|分钟?|小时|天|公斤|次|个)(?:\^?-?\d|[²³])?"
)
UNIT = re.compile(rf"{_UNIT}(?:[/·* 每]{_UNIT})*")
#: A sign of currency before a number, or a unit after it. "3A" is more often a label.
AFFIX = re.compile(rf"(?:^|(?<=^-))[$€£¥] ?|(?<=\d)(?: |(?![A-Za-z]$)){UNIT.pattern}$")
PLUS_MINUS = r" *(?:±|\+/?-) *"
#: A number, by its decimal mark.
NUMBER = {
    mark: rf"(?ai:[-+]?(?:(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+)(?:[{mark}]\d*)?"
    rf"|[{mark}]\d+)(?:e[-+]?\d+)?|inf(?:inity)?))"
    for mark, group in (".,", ",.")
}
EITHER_MARK = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"  #: 1,234 and 1.234 are numbers under either mark
MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
DAY = (
    r"(?i:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d\d){1,2}|(?:19|20)\d\d-(?:0\d|1[012])"
    rf"|\d{{4}}年\d\d?月(?:\d\d?日)?|\d\d?[- ](?:{MONTHS})[a-z]*[- ]\d{{2,4}}"
    rf"|(?:{MONTHS})[a-z]* (?:\d\d?,? )?\d{{4}})"
)
CLOCK = r"(-?)(\d+):([0-5]\d)(?::([0-5]\d))?([.,]\d+)?(?: ?([AaPp])[Mm])?"
_KINDS = {
    "number": re.compile("|".join([*NUMBER.values(), UNSAVED])),
    "date": re.compile(rf"{DAY}(?i:[ T]\d\d?:\d\d[\d:.]*(?: ?(?:[ap]m|z|utc|[-+][\d:]+))?)?"),
    "clock": re.compile(CLOCK),
    "missing": re.compile(f"{MISSING}?"),
}
VALUE = ("number", "date", "clock")
#: Full-width digits and typographic signs, with their ASCII. (NFKC would turn 10² into 102.)
ASCII = str.maketrans(
    "０１２３４５６７８９．：＋－％−–’\xa0\u202f\u2009", "0123456789.:+-%--'   ", "\u200b"
)


@lru_cache(maxsize=4096)
def kind(cell: str) -> str:
    """Say what a cell is. A number may have a unit and an uncertainty.

    >>> [kind(cell) for cell in ("1,5 ± 0,1 cm", "0:10:00", "18..4", "mass", "n/a")]
    ['number', 'clock', 'typo', 'word', 'missing']
    """
    cell = cell.translate(ASCII).strip()
    if found := next((name for name, pattern in _KINDS.items() if pattern.fullmatch(cell)), ""):
        return found
    parts = re.split(PLUS_MINUS, unbracketed(cell), maxsplit=1)
    if all(_KINDS["number"].fullmatch(AFFIX.sub("", part)) for part in parts):
        return "number"
    return "typo" if re.fullmatch(r"[-+.,<>≤≥~≈ ]*\d[-+±\d.,:;|OoIl ?*\ufffd]*", cell) else "word"


def unbracketed(text: str) -> str:
    """Rewrite each line like (3.5 ± 0.1) cm without its brackets."""
    return re.sub(r"(?m)^\((.*(?:±|\+/?-).*)\)", r"\1", text)


def decimal_marks(cells: Iterable[str]) -> list[str]:
    """Return the decimal mark of each cell that is a number under one mark only."""
    point, comma = (re.compile(number).fullmatch for number in NUMBER.values())
    return ["." if a else "," for cell in cells if (a := bool(point(cell))) != bool(comma(cell))]
