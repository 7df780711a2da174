"""What a translation must keep: formulas, numbers, placeholders, links and the code's syntax."""

import ast
import re
from collections.abc import Iterator, Mapping

from babel.messages import Message

from helpers.editions.catalogs import forms
from helpers.editions.passages import MATH, TEXT, WORDS_IN_MATH
from helpers.exercises.templates import PLACEHOLDER
from helpers.language import ntr, sentences, tr

OTHER_NUMBERS = "other-numbers"
"""A flag for the message whose numbers rightly differ, as when January becomes 1 月."""

_MOST_LISTED = 40
_KEPT = re.compile(
    r"```[\s\S]*?```|`[^`]+`|\{[^{}]*\}|(?<=\])\([^()\s]*\)|</?[a-z][^<>]*>|^#+ ", re.MULTILINE
)
_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+|,[0-9]{3}(?![0-9]))*")


def report(catalogs: Mapping[str, list[Message]]) -> list[str]:
    """How many translations need work, and the first few. With none, there are no lines."""
    found = [
        f"{name}.po: {forms(message.id)[0]!r:.70}\n    {sentences(*said)}"
        for name, messages in catalogs.items()
        for message in messages
        if (said := list(faults(message)))
    ]
    count = ntr("{n:,} translation needs work.", "{n:,} translations need work.", len(found))
    return found and [count, *found[:_MOST_LISTED]]


def faults(message: Message) -> Iterator[str]:
    """Say what is wrong with a translation, if anything is."""
    if not all(forms(message.string)):
        yield tr("It has no translation.")
        return
    if message.fuzzy:
        yield tr("Its English has changed. Correct the translation, and remove the flag “fuzzy”.")
    english = forms(message.id)[-1]
    if message.context not in (None, TEXT) and not same_code(english, str(message.string)):
        yield tr("Its code differs. Only the words of a string or a comment may change.")
        return
    numbers = OTHER_NUMBERS not in message.flags
    ours, theirs = _kept(english, numbers), _kept(forms(message.string)[-1], numbers)
    if lost := sorted(ours - theirs):
        yield tr("It has lost {parts}", parts=" ".join(lost))
    if added := sorted(theirs - ours):
        yield tr("It has added {parts}", parts=" ".join(added))
    if len(_unclosed(forms(message.string)[-1])) > len(_unclosed(english)):
        yield tr("Its stars would show. Move the punctuation outside them.")


def _kept(text: str, numbers: bool) -> set[str]:
    formulas = [WORDS_IN_MATH.sub(r"\\text{}", formula) for formula in MATH.findall(text)]
    outside = WORDS_IN_MATH.sub(" ", MATH.sub(" ", text))
    prose = PLACEHOLDER.sub(" ", " ".join([outside, *WORDS_IN_MATH.findall(text)]))
    return {
        # The punctuation of a sentence may stand inside its last formula.
        *(re.sub(r"[.,]?\s*(\$+)$", r"\1", formula) for formula in formulas),
        *(found[0] for found in PLACEHOLDER.finditer(text)),
        *_KEPT.findall(prose),
        *(n.replace(",", "") for n in _NUMBER.findall(_KEPT.sub(" ", prose)) if numbers),
    }


def _unclosed(text: str) -> list[str]:
    """Markdown leaves stars as they are between a letter outside and punctuation inside."""
    text = re.sub(r"`[^`]+`", "@", MATH.sub("@", text))
    return [
        found[0]
        for found in re.finditer(r"(\*\*?)(?![\s*])(.+?)(?<![\s*])\1", text)
        if (text[: found.start()][-1:].isalnum() and not found[2][0].isalnum())
        or (text[found.end() :][:1].isalnum() and not found[2][-1].isalnum())
    ]


def same_code(one: str, other: str) -> bool:
    """Whether two pieces of code have one syntax tree, apart from the words of their strings.

    >>> same_code('f"mean: {m:.1f}"', 'f"均值 {m:.1f}。"'), same_code('f"{m:.1f}"', 'f"{m:.2f}"')
    (True, False)
    """
    if one.startswith("#") and "\n" not in one:
        return other.startswith("#") and "\n" not in other
    try:
        return _shape(one) == _shape(other)
    except SyntaxError:
        return False


def _shape(code: str) -> str:
    # The pieces of one long string may stand on several lines, inside a call's brackets.
    is_string = re.match(r"""[rf]*["']""", code)
    return ast.dump(_Wordless().visit(ast.parse(f"({code})" if is_string else code)))


class _Wordless(ast.NodeTransformer):
    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return ast.Constant("") if isinstance(node.value, str) else node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        fields = [part for part in node.values if isinstance(part, ast.FormattedValue)]
        for field in fields:
            field.value = self.visit(field.value)
        return ast.JoinedStr(list(fields))
