import shutil
import tomllib
from importlib.metadata import EntryPoint

import pytest

from tests.review.tools import ROOT, nvstream

pytestmark = pytest.mark.slow


@pytest.fixture
def nlp(tmp_path):
    import spacy

    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["entry-points"]
    EntryPoint("nvstream", declared["spacy_factories"]["nvstream"], "spacy_factories").load()
    nvstream("rule", "merge", "サーバー", "ホスト", "--state", tmp_path / "state")
    nlp = spacy.blank("ja")
    nlp.add_pipe("nvstream", config={"state": str(tmp_path / "state")})
    return nlp


def test_tokens_get_keys_and_the_text_stays(nlp):
    doc = nlp(text := " ｻｰﾊﾞに  書けない。\n")
    assert doc.text == text
    assert [token._.key for token in doc if token._.key] == ["ホスト", "に", "書く", "ない"]
    assert all(token.norm_ == token._.key for token in doc if token._.key)
    assert [len(each) for each in nlp.pipe(["", "申込"])] == [0, 1]


def test_each_piece_of_a_word_has_its_key(nlp):
    from spacy.tokens import Doc

    doc = nlp(Doc(nlp.vocab, words=["貸し", "切り", "風呂"], spaces=[False] * 3))
    assert [token.norm_ for token in doc] == [nlp("貸切")[0].norm_] * 2 + ["風呂"]


def test_a_saved_pipeline_brings_its_lexicon(nlp, tmp_path):
    import spacy

    for _ in range(2):
        nlp.to_disk(tmp_path / "pipeline")
    data = nlp.to_bytes()
    shutil.rmtree(tmp_path / "state")
    fresh = spacy.blank("ja")
    fresh.add_pipe("nvstream")
    assert fresh("サーバ")[0].norm_ == "サーバー"
    assert spacy.load(tmp_path / "pipeline")("サーバ")[0].norm_ == fresh.from_bytes(data)("サーバ")[0].norm_ == "ホスト"
