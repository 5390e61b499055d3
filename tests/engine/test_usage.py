"""What the stream's own counts, contexts and examples teach."""

import json
import random
from itertools import product

import pytest

from nvcore import Normalizer
from nvcore.discovery import tally
from nvcore.discovery.tally import USAGE_FORMAT, Tally, encode_tally
from nvcore.discovery.usage import Usage
from nvcore.lexicon.folder import read_folder
from tests.engine.tiny import Rig, tiny_judge
from tests.review.tools import canonical_forms, json_lines, nvstream

SHORT, LONG = "ズンダリティ", "ズンダリティー"


def moves(rig):
    return [(event.variant, event.canonical) for event in rig.events if event.type == "changed"]


def test_a_group_moves_to_a_clear_leader_and_does_not_flap():
    rig = Rig(tiny_judge())
    rig.stream([SHORT])
    for _ in range(9):
        assert rig.stream([LONG]) == [SHORT]
    rig.stream([LONG])
    assert sorted(moves(rig)) == [(SHORT, LONG), (LONG, LONG)]
    for _ in range(60):
        rig.stream([SHORT], [SHORT], [LONG])
    assert len(moves(rig)) == 2


def test_a_move_reaches_compounds_and_other_encodings():
    rig = Rig(tiny_judge())
    rig.stream([SHORT], [SHORT + "管理"], ["ｽﾞﾝﾀﾞﾘﾃｨ管理"])
    rig.stream(*[[LONG]] * 12)
    assert rig.keys[SHORT + "管理"] == rig.keys["ｽﾞﾝﾀﾞﾘﾃｨ管理"] == LONG + "管理"


def test_one_slip_does_not_rename_a_name_in_either_order():
    for documents in ([["Libreoffice"], *[["LibreOffice"]] * 30], [*[["LibreOffice"]] * 30, ["Libreoffice"]]):
        rig = Rig()
        assert "Libreoffice" not in [rig.stream(document)[0] for document in documents][1:]


def beside(word, neighbours):
    return [[before, "の", word, "が", after] for before, after in neighbours]


def test_like_contexts_promote_a_suggestion_and_unlike_ones_take_it_out_of_the_queue():
    same, other = list(product("朝昼夜春夏", "走飛歩泳")), list(product("海山川森谷", "沈光鳴眠"))
    for contexts, is_merged in ((same, True), (other, False)):
        rig = Rig()
        rig.stream(*[["の", "が"]] * 9000, ["ゴメーロス"], ["ゴメロス"])
        assert list(rig.lexicon.suggestions) == [("ゴメロス", "ゴメーロス")]
        rig.stream(*beside("ゴメーロス", same), *beside("ゴメロス", contexts))
        assert (len(set(rig.answers(["ゴメーロス"], ["ゴメロス"]))) == 1) == is_merged
        assert not rig.lexicon.suggestions


def test_unlike_contexts_withdraw_a_doubtful_merge_of_two_common_spellings():
    rig, first, second = Rig(), "プロメテウス", "プロメーテウス"
    rig.stream(*[["の", "が"]] * 9000, [first], [second])
    assert rig.answers([second]) == [first]
    rig.stream(*beside(first, product("朝昼夜春夏", "走飛歩泳")), *beside(second, product("海山川森谷", "沈光鳴眠")))
    assert (rig.answers([second]), moves(rig)) == ([second], [(second, second)])


def test_one_document_respells_nothing_that_went_out():
    for usual, slip, times in (
        ("デビルマン", "デビルマーン", 1),
        ("アイリスオーヤマ", "アイリスオーヤマー", 100),
        (SHORT, LONG, 1),
    ):
        rig = Rig()
        rig.stream(*[[usual, "の", "方"]] * times)
        rig.stream([slip, "と"] * 400)
        assert rig.answers([usual]) == [usual]


def test_a_few_sentences_and_a_repeated_line_lift_no_veto():
    rig, words = Rig(), ("ベルナドール", "ベルナトール")
    rig.stream(*[["の", "が"]] * 9000)
    for word in words:
        rig.stream(*beside(word, zip("朝昼夜春夏", "走飛歩泳寝", strict=True)), [word, "が", "走る"] * 300)
    assert rig.answers(*([word] for word in words)) == list(words)


def test_one_document_of_rewritten_words_does_not_stop_the_learning():
    rig, rng = Rig(max_vocabulary=600), random.Random(0)
    words = ["".join(rng.choices("ＡＢＣＤＥＦＧＨＩＪＫ", k=8)) for _ in range(310)]
    rig.stream([token for word in words for token in (word, "と")])
    for _ in range(8):
        rig.stream(["".join(rng.choices("abcdefghijk", k=8)) for _ in range(40)])
    rig.stream([SHORT], [LONG])
    assert len(set(rig.answers([SHORT], [LONG]))) == 1


@pytest.mark.parametrize(
    "words", [("アウトロー", "アウトロ"), ("グレゴリー", "グリゴリー"), ("ヤマサキマリ", "ヤマザキマリ")]
)
def test_a_merge_that_is_not_sure_reaches_the_keys_and_the_queue_but_not_the_text(words):
    rig = Rig()
    assert [rig.stream([word])[0] for word in words * 2] == [*words * 2]
    assert [set(pair) for pair in (*rig.lexicon.key_links.items(), *rig.lexicon.suggestions)] == [set(words)] * 2


@pytest.mark.parametrize("words", [("アラバスター", "アラバスタ"), ("捕手", "捕り手"), ("主任(トリ)", "主任(とり)")])
def test_a_pair_that_the_review_parts_and_a_reading_are_neither_merged_nor_suggested(words):
    rig = Rig()
    assert [rig.stream([word])[0] for word in words * 2] == [*words * 2]
    assert not rig.lexicon.suggestions


def test_a_pair_is_suggested_once_whichever_way_round():
    rig = Rig()
    rig.stream(["ゴメーロス"], ["ゴメロス"])
    Rig(lexicon=rig.lexicon, apply_threshold=0.91).rejudge()
    assert len(rig.lexicon.suggested) == 1


def test_a_suggestion_leads_from_the_rare_spelling_to_the_usual_one_in_either_order():
    for words in (["ピヤノ", "ピアノ"], ["ピアノ", "ピヤノ"]):
        normalizer = Normalizer()
        events = [event for word in words for event in normalizer.normalize([word]).discoveries]
        assert [(event.type, event.variant, event.canonical) for event in events] == [("suggested", "ピヤノ", "ピアノ")]


def test_the_examples_of_a_watched_spelling_outlast_later_ones(monkeypatch):
    monkeypatch.setattr(tally, "MAX_SAMPLED", 10)
    usage = Usage(keeps_examples=True)
    usage.start_sharing()
    for word in ["ピヤノ", *map(str, range(30))]:
        usage.add(Tally(USAGE_FORMAT, examples={word: [f"{word}を弾く"]}), is_own=True)
        usage.watch(["ピヤノ"])
    assert usage.examples("ピヤノ") == usage.take_unshared().examples["ピヤノ"] == ["ピヤノを弾く"]
    assert usage.examples("0") == []


def test_events_carry_counts_and_an_example_that_the_log_does_not_hold(tmp_path):
    state, events = tmp_path / "state", tmp_path / "events"
    nvstream("normalize", "--state", state, input=f"{LONG}を買う。\n" * 3)
    nvstream(
        "normalize",
        "--state",
        state,
        "--examples",
        "--variants",
        events,
        input=f"前の文。秘密の{SHORT}は速い。次の文。\n",
    )
    [event] = json_lines(events.read_text("utf-8"))
    assert (event["count"], event["canonical_count"], event["example"]) == (1, 3, f"秘密の{SHORT}は速い。")
    assert "秘密の".encode() not in (state / "lexicon.log").read_bytes()
    assert "秘密の".encode() in (state / "usage").read_bytes()


def test_no_sentence_is_kept_unless_it_is_asked_for(tmp_path):
    nvstream("normalize", "--state", tmp_path, input=f"{LONG}と、誰にも言えない{SHORT}\n" * 3)
    assert "言えない".encode() not in (tmp_path / "usage").read_bytes()
    assert [event.example for event in Normalizer().normalize(["サーバ"]).discoveries] == [None]


def test_a_damaged_usage_file_costs_only_its_counts(tmp_path):
    canonical_forms(tmp_path, LONG)
    (tmp_path / "usage").write_bytes(b"\xc1")
    assert canonical_forms(tmp_path, SHORT) == [LONG]


def test_a_tally_is_bounded_and_keeps_what_was_used_last(monkeypatch):
    monkeypatch.setattr(tally, "MAX_COUNTED", 100)
    total = Tally(USAGE_FORMAT)
    for number in range(1000):
        total.add(Tally(USAGE_FORMAT, counts={f"一度{number}": 1, "いつも": 1}))
    assert (len(total.counts) <= 100, total.counts["いつも"]) == (True, 1000)


def test_the_largest_parts_of_a_tally_fit_in_a_record_and_a_restated_whole_adds_nothing():
    words = ["𠮷" * 60 + f"{number:04}" for number in range(4000)]
    contexts = {word: [tally.BUCKETS - 1] * 128 for word in words[:1200]}
    examples = {word: [word + "𠮷" * 48 + c for c in "123"] for word in words[:900]}
    background = dict.fromkeys(range(tally.BUCKETS), 1 << 40)
    whole = Tally(USAGE_FORMAT, "", True, 9, dict.fromkeys(words, 2), contexts, background, examples=examples)
    whole.places = {word: [("t" * 249, 2**31, 2**62 + n) for n in range(3)] for word in words[:900]}
    assert max(len(encode_tally(part)) for part in whole.parts()) < 1_000_000
    total = Tally(USAGE_FORMAT)
    for part in [*whole.parts()] * 2:
        total.add(part)
    assert (total.tokens, total.counts, total.neighbours) == (9, whole.counts, contexts)


def test_seed_honours_its_counts_and_a_few_sightings_do_not_overturn_them(tmp_path):
    nvstream("seed", "-", "--state", tmp_path, input=f"term\tcount\n{LONG}\t2\n{SHORT}\t500\n")
    assert set(canonical_forms(tmp_path, *[LONG] * 40)) == set(canonical_forms(tmp_path, LONG)) == {SHORT}


def test_two_passes_give_one_output_in_any_order():
    lines = [
        f"{word}の{other}" for word in (SHORT, LONG, "ゴメロス", "ゴメーロス") for other in ("Falcotnet", "FalcotNet")
    ]
    outputs = set()
    for seed in range(5):
        random.Random(seed).shuffle(lines)
        outputs.add(frozenset(nvstream("normalize", "--two-pass", input="\n".join(lines)).stdout.splitlines()))
    assert len(outputs) == 1


def test_one_off_terms_are_forgotten_and_no_rewrite_is(tmp_path):
    flags = ["--state", tmp_path, "--max-vocabulary", 200]
    canonical_forms(tmp_path, "モニャリスター", "モニャリスタ", "ｻｰﾊﾞ", flags=flags[2:])
    sizes = []
    for start in range(0, 4000, 100):
        one_offs = [json.dumps({"tokens": [f"語{chr(0x6000 + number)}"]}) for number in range(start, start + 100)]
        nvstream("normalize", "--format", "jsonl", *flags, input="\n".join(one_offs))
        sizes.append((tmp_path / "lexicon.log").stat().st_size)
    assert canonical_forms(tmp_path, LONG, SHORT, "モニャリスタ", flags=flags[2:]) == [LONG, LONG, "モニャリスター"]
    lexicon = read_folder(tmp_path)
    assert (len(lexicon) <= 200, lexicon.canonicals["ｻｰﾊﾞ"]) == (True, "サーバー")
    assert max(sizes[20:]) < 1.2 * max(sizes[:20])
