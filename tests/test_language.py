"""Text for users can be extracted and translated, as whole sentences."""

import ast
from pathlib import Path
from string import Formatter

import pytest

import helpers
from helpers.editions.catalogs import LOOKUPS
from helpers.language import ntr, sentences, tr
from tests.pseudo import english_in

PACKAGE = Path(helpers.__file__).parent


def nodes(kind):
    for path in sorted(PACKAGE.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, kind):
                yield f"{path.relative_to(PACKAGE)}:{node.lineno}", node


@pytest.fixture(scope="module")
def calls():
    return [(place, call) for place, call in nodes(ast.Call) if hasattr(call.func, "id")]


def test_messages_are_looked_up_when_shown(pseudo_language):
    said = sentences(tr("The slope is {a}.", a="steep"), ntr("One row.", "{n} rows.", 2))
    assert english_in(said) == {"steep"}


def test_placeholders_all_have_names(calls):
    arguments = [each for _, call in calls for each in call.args[: LOOKUPS.get(call.func.id, 0)]]
    found = [each.value for each in arguments if isinstance(each, ast.Constant)]
    assert "Both x and y must vary." in found
    for message in found:
        fields = [field for _, field, *_ in Formatter().parse(message) if field is not None]
        assert all(field[:1].isalpha() for field in fields), message


def test_no_message_is_built_before_it_is_looked_up(calls):
    built = ast.JoinedStr | ast.BinOp
    looked_up = [(place, call) for place, call in calls if call.func.id in LOOKUPS]
    assert not [place for place, call in looked_up if isinstance(call.args[0], built)]


def test_no_refusal_skips_translation(calls):
    refusals = {"Refusal", "WrongType", "CourseError", "TableError", "FormulaError"}
    literal = ast.JoinedStr | ast.Constant
    raised = [(place, call) for place, call in calls if call.func.id in refusals and call.args]
    assert not [place for place, call in raised if isinstance(call.args[0], literal)]
