import pytest
from babel.messages import Message

from helpers.editions.catalogs import as_po, is_done, merged, read_catalogs
from helpers.editions.faults import OTHER_NUMBERS, faults, report
from helpers.editions.passages import CODE, TEXT, in_code, in_markdown

LINK = "See [chapter 3](03_line.ipynb) and `fit_line`."
SOUND = [
    ("The slope is {a:.2f}.", "斜率为 {a:.2f}。", None),
    ("$n = <<n>>$ tosses give 1,000.5.", "抛 $n = <<n>>$ 次得 1000.5。", None),
    (r"$$x = 0 \text{ or } 1.$$", r"$$x = 0 \text{ 或 } 1$$", TEXT),
    (LINK, "见[第 3 章](03_line.ipynb)和 `fit_line`。", TEXT),
    ("**Result.** It is biased.", "**结论**：它有偏。", TEXT),
    ('f"mean: {y.mean():.1f}"', 'f"均值：{y.mean():.1f}"', CODE),
    ('"one "\n    "line"', '"一行"', CODE),
    (r'r"2 \times \text{change}"', r'r"2 \times \text{改变量}"', CODE),
    ("```python\nx = 1\n```\nThen use `x`.", "```python\nx = 1\n```\n再用 `x`。", None),
    ("# the mean", "# 均值", CODE),
]
FAULTY = [
    ("The slope.", "", None, "no translation"),
    ("The slope is {a:.2f}.", "斜率。", None, "lost {a:.2f}"),
    ("The slope is {a:.2f}.", "斜率为 {a:.1f}。", None, "added {a:.1f}"),
    ("Toss it <<n>> times.", "抛很多次。", None, "lost <<n>>"),
    ("Divide by $n - 1$.", "除以 $n + 1$。", TEXT, "added $n + 1$"),
    ("It is 78 km/s.", "它是 87 km/s。", TEXT, "lost 78"),
    (r"$$x \text{ by rule 2}$$", r"$$x \text{ 由规则 3}$$", TEXT, "added 3"),
    (LINK, "见[第 3 章](04_line.ipynb)和 `fit_line`。", TEXT, "lost (03_line.ipynb)"),
    (LINK, "见[第 3 章](03_line.ipynb)和 `拟合`。", TEXT, "lost `fit_line`"),
    ("## Summary", "### 小结", TEXT, "lost ##"),
    ("**Result.** It is biased.", "**结论：**它有偏。", TEXT, "stars"),
    ('f"mean: {y.mean():.1f}"', 'f"均值：{y.sum():.1f}"', CODE, "code differs"),
    ('f"mean: {m}"', '"均值：{m}"', CODE, "code differs"),
    ('"mean"', '"均值', CODE, "code differs"),
    ("# the mean", "均值", CODE, "code differs"),
    ("# the mean", "# 均值\nx = 1", CODE, "code differs"),
]


@pytest.mark.parametrize(("english", "chinese", "context"), SOUND)
def test_a_sound_translation_passes(english, chinese, context):
    assert not list(faults(Message(english, chinese, context=context)))


@pytest.mark.parametrize(("english", "chinese", "context", "said"), FAULTY)
def test_each_fault_is_named(english, chinese, context, said):
    assert said in "\n".join(report({"coin": [Message(english, chinese, context=context)]}))


def test_a_flag_allows_other_numbers_and_nothing_else():
    assert not list(faults(Message("In January", "在 1 月", flags=[OTHER_NUMBERS])))
    assert list(faults(Message("In January, $x$", "在 1 月", flags=[OTHER_NUMBERS])))


def test_a_changed_sentence_keeps_its_old_translation_as_fuzzy_through_the_file(tmp_path):
    old = {"coin": [Message("The coin is fair.", "硬币是均匀的。", context=TEXT)]}
    wanted = {"coin": [("The coin is not fair.", TEXT), ("Something quite new", TEXT)]}
    (tmp_path / "zh").mkdir()
    (tmp_path / "zh" / "coin.po").write_bytes(as_po("zh", merged(wanted, old)["coin"]))
    changed, new = merged(wanted, read_catalogs("zh", tmp_path))["coin"]
    assert (changed.string, new.string) == ("硬币是均匀的。", "")
    assert not is_done(changed) and "English has changed" in next(faults(changed))


def test_a_message_that_moves_to_another_catalog_keeps_its_translation():
    (moved,) = merged({"live": [("Reset", None)]}, {"book": [Message("Reset", "重置")]})["live"]
    assert moved.string == "重置" and is_done(moved)


def test_only_words_for_the_reader_are_passages():
    def shout(passage, context):
        return passage.upper()

    code = 'σ = sp.Symbol("sigma")  # the noise\nprint("σ", σ, "# is small", exercise("coin.odds"))'
    loud = 'σ = sp.Symbol("sigma")  # THE NOISE\nprint("σ", σ, "# IS SMALL", exercise("coin.odds"))'
    assert in_code(code, shout) == loud
    kept = (
        "```python\nx = one\n\ny = two\n```\n\n<!-- chapters: core -->\n\n| one |\n\n<!-- end -->"
    )
    assert in_markdown(f"| one |\n|:--|\n\n{kept}", shout) == f"| ONE |\n|:--|\n\n{kept}"
