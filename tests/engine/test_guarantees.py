"""Guarantees 4 and 8 to 10, over random streams, rules and undos."""

from contextlib import suppress

from hypothesis import example, given, settings
from hypothesis import strategies as st

from nvcore import Normalizer
from nvcore.errors import RuleConflict
from tests.engine.tiny import Rig, tiny_judge

BUILT_IN = "サーバ サーバー ｻｰﾊﾞ ユーザ ユーザー 申込 申し込み メール 管理 画面 分かる わかる".split()
LEARNED = "ズンダリンガ ズンダリンガー ｽﾞﾝﾀﾞﾘﾝｶﾞ モニャリティ モニャリティー".split()
WORDS = st.sampled_from(BUILT_IN + LEARNED)


def documents(words):
    return st.lists(st.sampled_from([*words, "を", "を", "と", "三", "週間"]), min_size=1, max_size=6)


RULES = st.one_of(
    st.tuples(st.sampled_from(["protect", "canonical", "style"]), WORDS),
    st.tuples(st.sampled_from(["merge", "apart"]), WORDS, WORDS).filter(lambda rule: rule[1] != rule[2]),
)
# A document, a burst that lets one spelling take the lead, a rule, or the undoing of the nth rule in force.
ACTIONS = st.lists(
    documents(BUILT_IN + LEARNED) | st.sampled_from(LEARNED).map(lambda w: {w}) | RULES | st.integers(0, 3),
    max_size=14,
)


def act(rig, action):
    if isinstance(action, list):
        rig.stream(action)
    elif isinstance(action, set):
        rig.stream(*[[*action, "を"]] * 12)
    elif isinstance(action, tuple):
        with suppress(RuleConflict):
            rig.rule(*action)
    elif in_force := list(rig.lexicon.rules):
        rig.undo(in_force[action % len(in_force)])


def after(actions, **settings):
    rig = Rig(tiny_judge(), **settings)
    for action in actions:
        act(rig, action)
    return rig


@given(ACTIONS)
def test_a_published_key_moves_only_with_a_changed_event(actions):
    rig = Rig(tiny_judge())
    for action in actions:
        before, heard = {term: rig.lexicon.canonical(term) for term in rig.lexicon.terms}, len(rig.events)
        act(rig, action)
        for event in rig.events[heard:]:
            if event.type == "changed" and event.variant in before:
                assert event.previous == before[event.variant]
                before[event.variant] = event.canonical
        assert before == {term: rig.lexicon.canonical(term) for term in before}


@given(ACTIONS)
def test_an_upgrade_moves_no_key_until_rejudge_announces_it(actions):
    old = after(actions)
    terms = [[term, "。"] for term in old.lexicon.terms]
    before = old.answers(*terms)
    new = Rig(tiny_judge(turned=True), old.lexicon)
    assert new.stream(*terms) == before
    new.rejudge()
    assert new.answers(*terms) == [
        new.keys.get(term, key[:-1]) + "。" for [term, _], key in zip(terms, before, strict=True)
    ]
    assert new.rejudge() == []


@given(ACTIONS)
def test_rejudge_with_nothing_changed_changes_nothing(actions):
    assert after([["を"], *actions]).rejudge() == []


@given(
    st.lists(documents(BUILT_IN[:-2]) | RULES.filter(lambda rule: set(rule[1:]) <= set(BUILT_IN)) | st.integers(0, 3))
)
def test_a_full_lexicon_answers_as_a_learning_one(actions):
    streamed = [action for action in actions if isinstance(action, list)]
    roomy, full = after(actions), after(actions, max_vocabulary=0)
    assert full.answers(*streamed) == roomy.answers(*streamed)


@given(ACTIONS)
def test_after_undos_the_lexicon_is_one_that_never_had_those_rules(actions):
    ruled = after(actions)
    never = after([action for action in actions if isinstance(action, list | set)])
    for rule in ruled.lexicon.rules.values():
        with suppress(RuleConflict):
            never.rule(rule.kind, *rule.words)
    probes = [[term] for term in (*never.lexicon.terms, *BUILT_IN, *LEARNED)]
    assert list(ruled.lexicon.terms) == list(never.lexicon.terms)
    assert ruled.answers(*probes) == never.answers(*probes)
    assert list(ruled.lexicon.suggestions) == list(never.lexicon.suggestions)


NEIGHBOURS = st.lists(st.sampled_from(["管理", "画面", "電子", "三", "を"]), max_size=3)
GROUPS = st.sampled_from([("サーバ", "サーバー"), ("ユーザ", "ユーザー"), ("ズンダリンガ", "ズンダリンガー")])


@given(st.lists(documents(BUILT_IN + LEARNED), max_size=4), GROUPS, NEIGHBOURS, NEIGHBOURS, st.booleans(), st.data())
def test_a_rule_reaches_its_word_wherever_it_stands(history, group, before, following, is_seen, data):
    word, other = data.draw(st.permutations(group))
    kind = data.draw(st.sampled_from(["canonical", "protect"]))
    written = [*before, other if kind == "canonical" else word, *following]
    rig = after([*history, *[written] * is_seen, (kind, word)])
    [left], [right] = (rig.answers(side) for side in (before, following))
    [answer] = rig.stream(written)
    assert answer.replace("3", "三") == (left + word + right).replace("3", "三")  # each sentence decides on a numeral


SPELLINGS = [
    "一週間 1週間 １週間",
    "ハード・ディスク ハードディスク",
    "取り扱い説明書 取扱説明書",
    "ｻｰﾊﾞ サーバー",
    "第二十八条 第28条",
    "三ヶ月 3か月",
    "の",
    "を",
    "、",
    "管理",
]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(SPELLINGS).flatmap(lambda word: st.tuples(*[st.sampled_from(word.split())] * 2))))
@example([("一週間", "1週間")])
def test_two_spellings_of_one_text_have_the_same_terms(pairs):
    normalizer = Normalizer()
    first, second = (normalizer.normalize_text("".join(pair[side] for pair in pairs)) for side in (0, 1))
    cut_by_words = normalizer.normalize([pair[0] for pair in pairs])
    for result in (second, cut_by_words):
        assert "".join(result.terms) == result.text
        assert result.terms == first.terms or result.text != first.text
