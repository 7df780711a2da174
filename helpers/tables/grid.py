"""From pages of text to a grid: rows of cells, each of a known kind."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice, pairwise

import numpy as np
import pandas as pd

from helpers.language import tr
from helpers.tables.cells import COMMENT, SHORT, VALUE, kind
from helpers.tables.errors import VALUES, Answer, TableError, quoted
from helpers.tables.sources import LIMITS, check_size

ASIDE = re.compile(rf"{COMMENT.pattern}|\s*(?:```\w*|[-=_+|:\s]*(?:---|===)[-=_+|:\s]*)[,;\t]*$")
#: A cell among spaces: quoted text, a date with its time, 3.5 ± 0.1, or anything without a space.
_WORD = re.compile(r'"[^"]*"|\d+[-/.]\d+[-/.]\d+ \d+:\S+|\S+(?: (?:±|\+/?-) \S+| [AP]M\b)?')
_NAME = re.compile(r"\S+(?: [(\[][^)\]]*[)\]]| / \S+)?")  # load (N), or load / N
_PHRASE = re.compile(r"\S+(?: \S+)*")  # only two spaces end it
_UNSPLIT = re.compile(r"[-+\d.]*\d(?:[\s;|,]+[-+.]*\d|\s\s).*|.*\s\s-?\d+")
_PAIRS = re.compile(r"[^\d\s]+ +\w+(?:\n *\d+ [1-9]\d\d.*)+")  # "t N" over "10 400"
_TOP = 500  # this many lines are always looked at


class Row:
    """A line's filled `cells` by column, and the columns that hold its `values` and `words`."""

    def __init__(self, line: int, cells: list[str], gap: bool = False) -> None:
        self.line, self.length, self.gap = line, len(cells), gap  #: `gap`: an empty line is above
        self.cells = {j: cell for j, cell in enumerate(cells) if cell}
        self.values = {j for j, cell in self.cells.items() if kind(cell) in VALUE}
        self.words = {j for j, cell in self.cells.items() if kind(cell) == "word"}
        self.start = min(self.cells, default=0)
        self.label = cells[self.start] if self.start in self.words else ""
        self.comments: list[Row] = []  #: those just above it

    def pick(self, columns: Iterable[int]) -> list[str]:
        return [self.cells.get(j, "") for j in columns]


class Grid:
    """A file's pages by their lines, which count from 1."""

    def __init__(self, pages: list[str], separator: str) -> None:
        self.separator, self.pages, first = separator, dict[range, str](), 1
        for page in pages:
            self.pages[range(first, first := first + page.count("\n"))] = page
        self.seen: dict[int, str] = {}  #: the other lines are like their neighbours
        self.asides: dict[int, str] = {}  #: lines that cannot be rows, and why
        self.rows: list[Row] = []
        if sum(map(len, pages)) > LIMITS["cells"]:  # a cell takes at least one character
            gaps = (len(p.split()) if separator == " " else p.count(separator) for p in pages)
            check_size(sum(gaps) + (0 if separator == " " else first), "cells")

    def survey(self, named: int | None, hidden: Iterable[int] = ()) -> "Grid":
        """Cut enough lines into rows to find the tables. `named` is the user's `header_line`."""
        self.asides = dict.fromkeys(hidden, "hidden")
        spaced, separator = self.separator == " ", self.separator.replace(" ", "\t")
        for span, page in self.pages.items():
            lines = self._join_quoted(page.split("\n"), span.start)[:-1]
            lines = _spaces_to_tabs(lines) if spaced else lines
            self.pages[span] = page = "\n".join([*lines, ""])
            telling = _telling_lines(page, separator, _TOP if span.start == 1 else 10)
            self.seen |= {span[i]: lines[i] for i in telling}
            self.seen |= {named: lines[named - span.start]} if named and named in span else {}
        self.separator, comments, gap = separator, [], False
        for line in sorted(self.seen.keys() - self.asides.keys()):
            row = Row(line, split_cells(self.seen[line], separator), gap)
            if line != named and ASIDE.match(self.seen[line]):
                self.asides[line] = "comment"
                comments.append(row)
            elif not (gap := not row.cells):
                row.comments, comments = comments, []
                self.rows.append(row)
        check_size(max((row.length for row in self.rows), default=0) * (span.stop - 2), "cells")
        return self

    def _join_quoted(self, lines: list[str], first: int) -> list[str]:
        """Move each quoted cell wholly onto the line where it starts."""
        if not any(line.count('"') % 2 for line in lines if '"' in line):
            return lines
        tab = " " if self.separator == " " else "\t"
        bare = ["" if line.startswith("#") else line.replace("\t", tab) + "\n" for line in lines]
        reader, start = csv.reader(bare, delimiter=self.separator, skipinitialspace=True), 0
        for cells in reader:
            if (end := reader.line_num) > start + 1:
                swallowed = (re.search(r"[,;\t|]-?\d|\d[,;\t|]\S", c) for c in cells if "\n" in c)
                if end == len(lines) or any(swallowed):
                    message = tr('Line {line} opens a quotation mark (") and does not close it.')
                    raise TableError(message.format(line=first + start))
                lines[start:end] = [" ".join(lines[start:end])] + [""] * (end - start - 1)
                self.asides |= dict.fromkeys(range(first + start + 1, first + end), "moved")
            start = end
        return lines


def _telling_lines(page: str, separator: str, most: int) -> Iterable[int]:
    """Return the first and last lines of each outline, those with no number, and their neighbours.

    An outline counts the cells by how they start, so like rows cost no Python, however many.
    """
    if (count := page.count("\n")) <= _TOP:
        return range(count)
    weights = np.full(256, 2**32)  # a word
    for starts, weight in (b"0123456789+-.", 2**16), (b"#%/", 2**48), (b"\n\t,;|", 1):
        weights[list(starts)] = weight
    text = np.frombuffer(b"\n" + page.encode().translate(None, b' "'), np.uint8)
    before = np.flatnonzero((text[:-1] == ord("\n")) | (text[:-1] == ord(separator)))
    outline = np.add.reduceat(weights[text[before + 1]], np.flatnonzero(text[before] == ord("\n")))
    alike = pd.Series(outline).groupby(outline)
    keep = (alike.cumcount() < most) | (alike.cumcount(ascending=False) < 10) | (outline >= 2**48)
    keep |= (outline >= 2**32) & (outline % 2**32 < 2**16)
    return np.flatnonzero(np.convolve(keep, np.ones(9, bool), "same")).tolist()


def split_cells(line: str, separator: str) -> list[str]:
    """Split one line. The separator " " is any run of spaces."""
    if separator == " ":
        return [word.strip('"') for word in _WORD.findall(line)]
    return [c.strip() for c in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def join_cells(cells: Iterable[str]) -> str:
    """Write cells as one tab-separated line."""
    return "\t".join(
        '"{}"'.format(c.replace('"', '""')) if '"' in c or "\t" in c else c for c in cells
    )


def text_grid(pages: list[str], given: str | None, named: int | None) -> Grid:
    """Return the grid of a text file, under the separator given or else the likeliest."""
    if hint := re.match(r'"?sep=([\t;|, ])"?\n', pages[0], re.IGNORECASE):  # Excel's convention
        pages[0], given = pages[0][hint.end() - 1 :], given or hint[1]
    typical = [] if given == "\t" else _typical(pages[0].split("\n", _TOP)[:_TOP])
    for odd, usual in ("，", ","), ("；", ";"), (",\t", ","), (";\t", ";"), ("\t,", ","):
        using = [s for s in typical if odd in s and not re.search("[;\t]", s.replace(odd, ""))]
        if 2 * len(using) > len(typical):
            pages[:] = [page.replace(odd, usual) for page in pages]
    top = pages[0].split("\n", _TOP)[:_TOP]
    separator = given or _find_separator(top)
    if not given and _PAIRS.fullmatch("\n".join(top[:20]).strip()) and separator == " ":
        message = tr(
            "{line} could be one number or two. "
            "Pass separator=';' for one, or separator=' ' for two."
        ).format(line=quoted(_typical(top)[-1]))
        choices = Answer(";", tr("one number")), Answer(" ", tr("two numbers"))
        raise TableError(message, "separator", choices)
    # R quotes a name on each row, but not the numbers, and writes nothing above those names.
    if named is None and re.match(r'".*"\n(?:"[^"]*"[^"\n\d]*+)++\d', pages[0]):
        names, *rows = (split_cells(line, separator) for line in top[:20] if line)
        if all(names) and all(len(row) == len(names) + 1 for row in rows):
            pages[0] = f'""{separator}{pages[0]}'
    grid = Grid(pages, separator)
    pages.clear()  # so that the survey can free those that it rewrites
    return grid.survey(named)


def _typical(lines: list[str]) -> list[str]:
    """Return the last lines with digits, last first, since titles and settings are at the top."""
    found = (line for line in reversed(lines) if re.search(r"\d", line) and not COMMENT.match(line))
    return list(islice(found, 12))


def _is_clean(cells: list[str]) -> bool:
    """Say whether a line was cut into values, with no cell still holding several numbers."""
    rest = [cell for cell in cells if kind(cell) not in VALUE]
    return len(rest) < len(cells) and not any(map(_UNSPLIT.fullmatch, rest))


def _find_separator(lines: list[str]) -> str:
    typical = _typical(lines)
    cuts = {s: [split_cells(line, s) for line in typical] for s in VALUES["separator"]}
    clean = {s: sum(len(cells) > 1 and _is_clean(cells) for cells in cuts[s]) for s in cuts}
    alone = [line for line in typical if kind(line.strip(' "')) in VALUE]
    spaced, best = clean.pop(" "), max(clean.values())
    if 3 * best < max(spaced, len(alone)):  # titles split at spaces too, so spaces need more
        whole = alone == typical and all(re.search("[a-z:,]", s) for s in alone)  # 5 Jan 2024
        return " " if 3 * spaced >= len(alone) and not whole else "\t"
    if (separator := next((s for s in clean if 2 * clean[s] > best), "\t")) != "\t":
        return separator
    # Tabs typed to line columns up give uneven rows, where blank space of any kind does not.
    used = [line.rstrip() for line in lines if line.strip() and not COMMENT.match(line)]
    used = [a for a, b in pairwise([*used, ""]) if re.search(r"(?m)^\s*[-+.]*\d", f"{a}\n{b}")]
    by_tab, by_space = ({len(split_cells(line, s)) for line in used} for s in "\t ")
    return " " if best and len(by_tab) > 1 and len(by_space) == 1 else "\t"


def _spaces_to_tabs(lines: list[str]) -> list[str]:
    """Rewrite columns that are lined up with spaces. Each line of words may start new columns."""
    parts, below = [list[str]()], False
    for line in lines:
        if re.match(r"\s*[-+.]*\d", line) or (row := Row(0, line.split())).values:
            below |= not COMMENT.match(line)
        elif below and len(row.words) > 1:
            parts, below = [*parts, []], False
        parts[-1].append(line)
    tabbed = []
    for part in parts:  # the model is a line of data with the usual number of cells
        ways = [_WORD] if _PAIRS.fullmatch("\n".join(part[:20]).strip()) else [_PHRASE, _WORD]
        cuts = [list(way.finditer(line)) for line in _typical(part) for way in ways]
        cuts = [cut for cut in cuts if _is_clean([cell[0] for cell in cut])]
        votes = Counter((cut[0].re is _PHRASE, len(cut)) for cut in cuts)
        usual = max(votes, key=lambda way: (votes[way], way), default=None)
        model = next((cut for cut in cuts if (cut[0].re is _PHRASE, len(cut)) == usual), [])
        tabbed += [join_cells(_cut(line, model)) for line in part]
    return tabbed


def _cut(line: str, model: list[re.Match[str]]) -> list[str]:
    """Cut a line as the model is cut, keeping names and labels that hold a space in one piece."""
    width, comment = len(model), COMMENT.match(line)
    text = line[comment.end() :].lstrip("#%/ ") if comment else line
    for pattern in (_WORD, _NAME, _PHRASE):
        if (cells := [cell.strip('"') for cell in pattern.findall(text)]) and len(cells) == width:
            return ["# " + cells[0], *cells[1:]] if comment else cells
    cells, placed = split_cells(line, " "), [""] * width
    for word in _WORD.finditer(line):  # put each word in the column that it stands under
        under = [j for j, m in enumerate(model) if m.end() > word.start() < word.end() > m.start()]
        if len(under) == 1:
            placed[under[0]] = word[0]
    row, aligned = Row(0, cells), 0 < len(cells) == sum(map(bool, placed))
    if comment or not row.values:  # R and pandas print no name over their row labels
        lacks_corner = aligned and len(cells) == width - 1 and not (comment or placed[0])
        return placed if lacks_corner else [line.strip()]
    if len(cells) > width and row.values >= set(range(width, len(cells))):
        return cells
    usual = Row(0, [m[0] for m in model[: len(cells)]])
    if len(cells) > width or len(row.words) > len(usual.words):
        return [*cells[:width], " ".join(cells[width:])]  # a title, or a remark at the end
    return placed if aligned and ("  " in model[0].string or width <= 2) else [*cells, SHORT]
