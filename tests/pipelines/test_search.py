"""The search recipes, in real Lucene."""

import shutil

import pytest

from tests.manual.blocks import block, shell
from tests.review.lucene.measure import measure
from tests.review.lucene.running import Lucene

TEXTS = [
    "(株)山田の株を買う",
    "5㌔を5人で歩く",
    "分かったので、分かる人に話す",
    "わかったと思う",
    "そうなんです",
    "そうだんしたいので相談する",
    "ぶどうが好き",
    "ブドウ狩りに行く",
    "ぶどう狩りは楽しい",
    "餃子を焼く",
    "ｻｰﾊﾞが落ちた",
    "サーバーのハード・ディスク",
    "ハード、ディスクの順に調べる",
    "関西国際空港で申込をした",
]
BEFORE_THE_BASE_FORM = ["synonym_graph", "kuromoji_baseform", "cjk_width", "lowercase"]


@pytest.fixture(scope="module")
def lucene(tmp_path_factory):
    if not (shutil.which("javac") and shutil.which("mvn")):
        pytest.skip("Lucene needs a JDK and Maven on PATH")
    return Lucene(tmp_path_factory.mktemp("lucene"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """After the manual's commands."""
    folder = tmp_path_factory.mktemp("search")
    (folder / "texts.txt").write_text("\n".join(TEXTS), "utf-8")
    shell(block("docs/search.md", "sh", "export synonyms"), folder)
    return folder


@pytest.mark.parametrize("filters", [None, BEFORE_THE_BASE_FORM], ids=["as documented", "before the base form"])
def test_synonyms_find_other_spellings_and_nothing_else(lucene, folder, filters):
    expected = {
        "株式会社": set(),
        "キロ": set(),
        "株": {0},
        "分かる": {2},
        "相談": {5},
        "ぶどう": {6, 7, 8},
        "ブドウ狩り": {7, 8},
        "葡萄": {6, 7, 8},
        "餃子": {9},
        "サーバー": {10, 11},
        "ディスク": {11, 12},
        "ハードディスク": set(),
    }
    assert (
        dict(zip(expected, lucene.search(TEXTS, expected, folder / "spellings.txt", filters), strict=True)) == expected
    )


def test_each_synonym_is_one_token_for_one(lucene, folder):
    lines = (folder / "spellings.txt").read_text("utf-8").splitlines()
    words = [word for line in lines for word in line.replace(" => ", ", ").split(", ")]
    assert {len(tokens) for tokens in lucene.analyze(words)} == {1}


def test_normalized_text_also_finds_verbs_and_compounds(lucene, folder, tmp_path):
    _, outcomes = measure(lucene, folder / "texts.txt", tmp_path)
    assert outcomes["synonyms"].lost == []
    gained = outcomes["text and normalized_text"].gained
    assert {("葡萄", TEXTS[6]), ("分かる", TEXTS[3])} <= set(gained)
    assert TEXTS[4] not in [text for query, text in gained if query == "相談"]
