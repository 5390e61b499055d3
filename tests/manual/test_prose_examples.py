"""The rewrites that the manual shows in its sentences and tables."""

import re
import shlex

import pytest

from nvcore import Normalizer, Settings
from nvcore.text.folding import fold
from tests.manual.blocks import PAGES, ROOT
from tests.review.tools import json_lines, nvstream

WORD = r"[^\s|,;:()`*\"\[\]]+"
# In the logic's pages an arrow is an implication. accuracy.md quotes errors without their sentences.
OWN_PAGES = [page for page in PAGES if not re.match("docs/(logic|accuracy)", page)]
SUDACHIS_OWN = {("Amazon", "アマゾン"), ("十分条件", "10分条件")}
FOLDING_ALONE = {("ｻｰﾊﾞ", "サーバ")}
WITH_FOLD_NAMES = {"渡邊", "『ヴァージョン』"}
SENTENCES = {"時": "困った{}は聞く"}


def prose(page):
    return re.sub(r"(?s)```.*?```", "", (ROOT / page).read_text("utf-8"))


def table(page, first_heading):
    """The rows of the table that starts with these headings."""
    _, _, *rows = re.search(rf"(?ms)^\| {re.escape(first_heading)} \|.*?\|\n\n", prose(page))[0].strip().splitlines()
    assert rows
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in rows]


@pytest.fixture(scope="module")
def text():
    normalizer = Normalizer()
    normalizer.normalize_text("ズンダリンガーとズンダリンガ")
    frozen, with_names = normalizer.freeze(), Normalizer(Settings(fold_names=True))
    return lambda source: (with_names if source in WITH_FOLD_NAMES else frozen).normalize_text(source).text


def test_each_arrow_shows_a_rewrite_that_is_made(text):
    arrows = {pair for page in OWN_PAGES for pair in re.findall(rf"({WORD}) → ({WORD})(?<!\.)", prose(page))}
    assert len(arrows) > 20
    for before, after in arrows - SUDACHIS_OWN:
        sentence, rewrite = SENTENCES.get(before, "{}"), fold if (before, after) in FOLDING_ALONE else text
        assert rewrite(sentence.format(before)) == sentence.format(after)
    assert all(text(before) == before for before, _ in SUDACHIS_OWN)


def test_the_standard_forms_of_numbers(text):
    for _, written, standard in table("docs/numbers.md", "Kind | Written"):
        assert list(map(text, written.split(", "))) == standard.split(", ")


def test_the_numbers_that_stay(text):
    for _, examples in table("docs/numbers.md", "Kind | Examples"):
        assert list(map(text, examples.split(", "))) == fold(examples).split(", ")


def test_what_keep_leaves_alone(text):
    for kind, cell in table("docs/how-it-works.md", "Kind | Leaves alone"):
        keeping = Normalizer(Settings(keep=(kind.strip("`"),)))
        examples = re.findall(r"Youtube|[\d,]*[^\x00-\x7f]+", cell)
        assert examples
        for example in examples:
            assert keeping.normalize_text(example).text == example != text(example)


def test_what_a_rule_reaches(tmp_path):
    for number, (rule, before, after) in enumerate(table("docs/review.md", "After | This")):
        state = "--state", tmp_path / str(number)
        nvstream("rule", *shlex.split(rule.strip("`")), *state)
        output = nvstream("normalize", "--emit", "text", *state, input=before.replace(", ", "\n")).stdout
        assert [document["normalized_text"] for document in json_lines(output)] == after.split(", ")
