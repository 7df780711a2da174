"""The passages of a notebook that a translation replaces. All else is kept as it is.

Each function here takes `say`, and returns its text with every passage replaced by what `say`
gives for it. So the same walk lists the passages and writes the translation.
"""

import ast
import copy
import io
import re
import tokenize
from collections.abc import Callable, Iterator
from itertools import accumulate

from nbformat import NotebookNode

from helpers.course.lists import TABLE

Say = Callable[[str, str], str]
"""Takes a passage and its context, which is `TEXT`, `CODE` or the line that it stands in."""

TEXT, CODE = "text", "code"
MATH = re.compile(r"\$\$.*?\$\$|\$[^$]+\$", re.DOTALL)
WORDS_IN_MATH = re.compile(r"\\text\{((?:[^{}]|\{[^{}]*\})*)\}")

_BLOCK = re.compile(
    rf"{TABLE.pattern}|(?P<fence>^```.*?^```$)|(?P<passage>^\|[^\n]*|^[^\n]+(?:\n[^\n]+)*)",
    re.DOTALL | re.MULTILINE,
)
_NOT_PROSE = re.compile(r"<[^<>]*>|`[^`]*`|\]\([^()]*\)|\\[A-Za-z]+(\{[A-Za-z]*\})?")
# The strings given to these name things. They are not for reading, but for words in \text{}.
_NAMING = {"exercise", "practice", "progress", "load_dataset"}
_NAMING |= {"symbols", "Symbol", "IndexedBase", "MatrixSymbol", "Function"}


def has_words(passage: str) -> bool:
    r"""Whether there is anything to translate.

    >>> has_words(r"$$\hat\mu = \bar y$$"), has_words(r"$$x = 0 \text{ or } 1$$")
    (False, True)
    """
    prose = " ".join([MATH.sub(" ", passage), *WORDS_IN_MATH.findall(passage)])
    return bool(re.search("[A-Za-z][a-z]", _NOT_PROSE.sub(" ", prose)))


def in_markdown(text: str, say: Say) -> str:
    r"""A passage is a paragraph, or a row of a table. Lists of chapters are written elsewhere.

    >>> in_markdown("# A line\n\n$$y = ax$$\n\nIts slope.", lambda text, _: text.upper())
    '# A LINE\n\n$$y = ax$$\n\nITS SLOPE.'
    """

    def replace(block: re.Match[str]) -> str:
        passage = block["passage"]
        return say(passage, TEXT) if passage and has_words(passage) else block[0]

    return _BLOCK.sub(replace, text)


def in_code(code: str, say: Say) -> str:
    """A passage is a comment, or a string with its quotes.

    >>> in_code('print("mean", x)  # of all rows', lambda text, _: text.upper())
    'print("MEAN", x)  # OF ALL ROWS'
    """
    lines = io.StringIO(code).readlines()
    starts = [0, *accumulate(map(len, lines))]

    def place(row: int, column_in_bytes: int) -> int:
        return starts[row - 1] + len(lines[row - 1].encode()[:column_in_bytes].decode())

    found = [
        (place(s.lineno, s.col_offset), place(s.end_lineno or 0, s.end_col_offset or 0), s.lineno)
        for s in _strings(ast.parse(code))
    ]
    for kind, text, (row, column), *_ in tokenize.generate_tokens(io.StringIO(code).readline):
        start = starts[row - 1] + column if kind == tokenize.COMMENT else None
        if start is not None and not any(a <= start < b for a, b, _ in found) and has_words(text):
            found.append((start, start + len(text), row))

    pieces, done = [], 0
    for start, end, row in sorted(found):
        passage = code[start:end]
        # One word may be a label in one line, and a key that must stay in the next.
        pieces += [
            code[done:start],
            say(passage, CODE if " " in passage else lines[row - 1].strip()),
        ]
        done = end
    return "".join([*pieces, code[done:]])


def in_notebook(notebook: NotebookNode, say: Say) -> NotebookNode:
    """Return a copy, with the passages of its cells and of their speaker's notes replaced."""
    notebook = copy.deepcopy(notebook)
    for cell in notebook.cells:
        cell.source = (in_code if cell.cell_type == "code" else in_markdown)(cell.source, say)
        if "notes" in cell.metadata:
            cell.metadata.notes = in_markdown(cell.metadata.notes, say)
    return notebook


def _strings(node: ast.AST) -> Iterator[ast.expr]:
    """The strings with words in them. An f-string is one, whatever it holds."""
    names = isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in _NAMING
    if names and not WORDS_IN_MATH.search(ast.unparse(node)):
        return
    if isinstance(node, ast.Constant | ast.JoinedStr):
        texts = [part.value for part in ast.walk(node) if isinstance(part, ast.Constant)]
        if has_words(" ".join(text for text in texts if isinstance(text, str))):
            yield node
    else:
        for child in ast.iter_child_nodes(node):
            yield from _strings(child)
