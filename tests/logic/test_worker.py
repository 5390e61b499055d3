import json
import subprocess
import sys

import pytest

from nvcore.errors import InputError
from nvcore.logic.calculus.notation import show
from nvcore.logic.calculus.terms import is_opaque
from nvcore.normalizer import Normalizer
from streams.worker.translating import DocumentTranslator
from tests.logic.support import answer, starter
from tests.logic.test_starters import JAPANESE

LOGIC_WORKER = ("logic", "worker")


def translated(document, language="ja"):
    value = document if isinstance(document, bytes) else json.dumps(document).encode()
    result = DocumentTranslator(starter(language), lambda form, _: show(form))(value)
    return result if isinstance(result, InputError) else json.loads(result)


def test_two_spellings_give_one_formula(stack):
    spellings = ["申込み書", "申し込み書"]
    clauses = [f"顧客は、10日以内に{word}を提出しなければならない。" for word in spellings]
    assert len({answer(starter("ja"), clause) for clause in clauses}) == 2  # without the normalizer they differ

    stack.worker()
    stack.worker(command=LOGIC_WORKER)
    stack.send([{"id": number, "text": clause} for number, clause in enumerate(clauses)])
    first, second = (record.json for record in stack.read("logic", 2))
    assert (first["id"], second["id"]) == (0, 1)
    assert first["logic"][0]["form"] == second["logic"][0]["form"]
    assert first["logic"][0]["form"] == "obl(within(提出(顧客,申込書),days(10)))"


def test_every_record_is_delivered_through_a_kill(stack):
    def documents(numbers):
        return [{"id": n, "normalized": ["甲", "は", str(n), "日", "以内", "に", "回答", "できる"]} for n in numbers]

    worker = stack.worker(command=LOGIC_WORKER)
    stack.send([b"not json", None, {"id": -1, "normalized": ["こんにちは"]}], "normalized", key=b"k")
    stack.send(documents(range(600)), "normalized", key=b"k")
    tombstone, greeting, *_ = stack.read("logic", 3)
    worker.kill()
    stack.send(documents(range(600, 620)), "normalized", key=b"k")
    stack.worker(command=LOGIC_WORKER)

    records = stack.read("logic", until=lambda record: record.value and record.json["id"] == 619)
    forms = {record.json["id"]: record.json["logic"][0]["form"] for record in records if record.value}
    assert list(forms.items()) == [(-1, None)] + [(n, f"perm(within(回答(甲),days({n})))") for n in range(620)]
    assert (tombstone.key, tombstone.value) == (b"k", None)
    assert greeting.json["logic"][0]["reason"] == "it has no ending that marks a duty, a permission or a ban"
    assert stack.read("logic.dead", 1)[0].value == b"not json"


@pytest.fixture(scope="module")
def normalizer():
    return Normalizer()


@pytest.mark.parametrize("sentence", JAPANESE)
def test_the_starter_grammar_reads_canonical_spellings(normalizer, sentence):
    assert starter("ja").translate(normalizer.normalize_text(sentence).terms).form is not None


def test_no_word_of_the_starter_grammar_is_normalized_to_one_that_it_lacks(normalizer):
    lexicon = starter("ja").model.lexicon
    for entry in (entry for entry in lexicon if not is_opaque(entry.word)):
        canonical = "".join(normalizer.normalize_text(entry.word).terms)
        assert (entry.category, entry.meaning) in [(e.category, e.meaning) for e in lexicon.lookup(canonical)], (
            canonical
        )


def test_a_number_that_arrives_in_pieces_is_one_number():
    (sentence,) = translated({"normalized": ["甲", "は", "1", "0", "日", "以内", "に", "回答", "できる"]})["logic"]
    assert sentence["form"] == "perm(within(回答(甲),days(10)))"


def test_phrases_replace_their_tokens_and_each_sentence_has_its_place():
    tokens = ["甲", "は", "申込み", "書", "を", "提出", "できる", "。", "\n", "注", "（", "略", "。", "）", "あり"]
    phrases = [{"start": 2, "end": 4, "canonical": "申込書"}]
    output = translated({"logic": "mine", "normalized": tokens, "phrases": phrases})
    first, second = output["logic"]
    assert first == {
        "start": 0,
        "end": 8,
        "text": "甲は申込書を提出できる。",
        "form": "perm(提出(甲,申込書))",
        "frames": [
            {
                "modality": "permission",
                "bearer": "甲",
                "action": "提出",
                "object": "申込書",
                "recipient": None,
                "conditions": [],
                "exceptions": [],
                "deadline": None,
                "qualifiers": [],
                "alternative": False,
            }
        ],
        "partial": False,
        "implied": False,
        "doubts": [],
        "probability": 1.0,
        "guessed": ["甲", "申込書"],
    }
    assert (second["start"], second["end"], second["form"]) == (9, 15, None)
    assert second["frames"] == []
    assert (output["normalized"], output["original_logic"]) == (tokens, "mine")


def test_a_proviso_is_an_exception_to_the_sentence_before_it():
    tokens = "乙 は 資料 を 開示 でき ない 。 ただし 、 甲 が 承諾 し た とき は 、 この 限り で ない 。".split()
    ban, proviso = translated({"normalized": tokens})["logic"]
    assert ban["form"] == "implies(not(承諾(甲)),obl(not(開示(乙,資料))))"
    assert ban["frames"][0]["exceptions"] == ["ただし、甲が承諾したときは、この限りでない"]
    assert proviso["frames"] == []


def test_an_abbreviation_does_not_cut_a_condition_off():
    tokens = ["Except", "for", "Acme", "Inc", ".", "the", "buyer", "may", "sue", ".", "Tenants", "may", "vote", "."]
    sentences = translated({"normalized": tokens}, "en")["logic"]
    assert [sentence["form"] for sentence in sentences] == [None, "perm(vote(tenants))"]


@pytest.mark.parametrize(
    "document",
    [
        b"\xff",
        b"[" * 100_000,
        {"tokens": ["a"]},
        {"normalized": [1]},
        {"normalized": ["a"], "phrases": [{"start": 0, "end": 2, "canonical": "b"}]},
        {"normalized": ["。"] * 1001},
    ],
    ids=range(6),
)
def test_what_is_no_normalized_document_is_a_dead_letter(document):
    assert isinstance(translated(document), InputError)


def test_the_logic_library_knows_nothing_of_variants():
    program = (
        "import sys, nvcore.logic.learning.learner, nvcore.logic.compliance.checker, nvcore.logic.storage;"
        "print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not [
        name for name in loaded if name.startswith(("streams", "nvcore.engine", "nvcore.pairs", "nvcore.lexicon"))
    ]
