"""A key that moves gets a `changed` event, whatever moved it."""

import random
from contextlib import suppress
from functools import partial

import pytest

from nvcore import InputError, Normalizer
from nvcore.engine import Engine
from nvcore.lexicon.erasure import erasure, terms_with
from nvcore.lexicon.records import Rule, decode_record
from nvcore.lexicon.store import MemoryStore, decide_and_commit
from nvcore.settings import Settings
from nvcore.words.keys import Keyer
from tests.review.tools import nvstream

FAMILIES = [
    family.split()
    for family in """埃 ほこり ホコリ 誇り;渡邊 渡辺 渡邉;カビ 黴 かび 真菌;サーバ サーバー ｻｰﾊﾞ 鯖;CO Co co
    買う 購う 購入;分かる 判る わかる 解る;貸切 貸し切り 貸切り;子供 子ども こども 児童;綺麗 きれい キレイ 美しい
    ズンダリンガー ズンダリンガ ズンダ・リンガー;ハードディスク ハード・ディスク HDD;会う 逢う 遭う;一人 1人 ひとり
    カルボニャーラス カルボニャラス カルボニヤーラス カルポニャーラス;ご飯 御飯 ごはん 飯""".replace("\n", ";").split(
        ";"
    )
]
WORDS = [word for family in FAMILIES for word in family]
SENTENCES = [
    *(f"この{word}です" for word in WORDS),
    *"棚にほこりがたまる 部屋がカビ臭い 本を買った 意味が判らない 貸切風呂 子供服 朝ごはん サーバ名 渡邊さん".split(),
]
SETTINGS = [Settings(), Settings(phrases=False), Settings(suggest_only=True), Settings(keep=("kana", "katakana"))]


class Stream:
    def __init__(self):
        self.engine = Engine(Settings())
        self.lexicon, self.store = self.engine.lexicon, MemoryStore(self.engine.lexicon)

    def commit(self, propose):
        return decide_and_commit(propose, self.store).events

    def learn(self, *texts):
        return self.commit(partial(self.engine.process, list(map(self.engine.split, texts))))

    def rule(self, kind, *words):
        return self.commit(partial(self.engine.propose_rules, [Rule(kind, words)]))

    def rejudge(self, settings):
        self.engine, usage = Engine(settings, self.lexicon), self.engine.usage
        self.engine.usage.add(usage.whole())
        return self.commit(self.engine.rejudging())

    def words(self, texts):
        return dict(zip(texts, Keyer(self.engine).words([[text] for text in texts]), strict=True))

    def keys(self, texts):
        return {text: tuple(word.key for word in words) for text, words in self.words(texts).items()}

    def change(self, chance):
        """The events of one random change."""
        family, dice = chance.choice(FAMILIES), chance.random()
        if dice < 0.2:
            texts = [*chance.sample(SENTENCES, 20), *[f"{chance.choice(family)}を見た"] * 40]
            return self.learn(*texts) + self.commit(partial(self.engine.propose_upkeep, now=True))
        if dice < 0.35 and self.lexicon.rules:
            return self.commit(partial(self.engine.propose_undo, chance.choice([*self.lexicon.rules])))
        if dice < 0.42:
            return self.rejudge(chance.choice(SETTINGS))
        kind = chance.choice(["merge", "apart", "protect", "canonical", "style"])
        with suppress(InputError):  # it contradicts another
            return self.rule(kind, *chance.sample(family, 2 if kind in ("merge", "apart") else 1))
        return []


def followed(keys, events):
    """What a consumer knows after these events."""
    keys = dict(keys)
    for event in events:
        if event.keys is not None and event.variant in keys:
            assert (event.type, event.previous_keys) == ("changed", keys[event.variant]), event
            keys[event.variant] = event.keys
    return keys


@pytest.mark.parametrize("seed", range(4))
def test_the_events_tell_each_move_of_a_key(seed):
    chance, stream, moves = random.Random(seed), Stream(), 0
    stream.learn(*chance.sample(SENTENCES, 50))
    for _ in range(25):
        terms, in_sentences, pins = stream.keys([*stream.lexicon.terms]), stream.words(SENTENCES), stream.lexicon.pins
        rules = [*stream.lexicon.rules.values()]
        events = stream.change(chance)
        assert followed(terms, events) == stream.keys([*terms])
        moves += sum(event.keys is not None for event in events)
        if rules != [*stream.lexicon.rules.values()] and pins == stream.lexicon.pins:  # also of words never seen
            named = {key for event in events for key in event.previous_keys or ()}
            for text, words in stream.words(SENTENCES).items():
                left = {word.key for word in in_sentences[text]} - {word.key for word in words}
                assert not left or left & named, text
    assert moves > 5


def test_a_rule_that_moves_only_a_key_has_an_event_with_counts(tmp_path):
    normalizer = Normalizer()
    normalizer.normalize_many(["棚のほこりを払う"] * 3)
    normalizer.save(tmp_path)
    assert "ほこり: key ほこり, was 埃" in nvstream("rule", "apart", "埃", "ほこり", "--state", tmp_path).stdout
    assert "ほこり: key 埃, was ほこり" in nvstream("rule", "undo", "1", "--state", tmp_path).stdout
    event = decode_record((tmp_path / "lexicon.log").read_bytes().splitlines()[-1].partition(b" ")[2]).events[0]
    assert (event.variant, event.canonical, event.previous, event.count) == ("ほこり", "ほこり", "ほこり", 3)


def test_a_spelling_that_only_sudachi_knows_is_told_by_its_previous_key():
    stream = Stream()
    stream.learn("serverを使う")
    events = stream.rule("canonical", "サーバ")
    assert stream.keys(["server"]) == {"server": ("サーバ",)}
    assert (("サーバー",), ("サーバ",)) in {(event.previous_keys, event.keys) for event in events}


@pytest.fixture
def sharing():
    """The classifier is sure enough of this pair for the keys, but not for the text."""
    stream = Stream()
    stream.learn("テオドシウス")
    stream.events = stream.learn("テオドシオス", "ﾃｵﾄﾞｼｵｽ")
    assert stream.lexicon.key_links == {"テオドシオス": "テオドシウス"}
    return stream


def test_a_learned_key_has_an_event_and_follows_its_word(sharing):
    def moves(events):
        return {event.variant: event.keys for event in events if event.keys}

    both = "テオドシオス", "ﾃｵﾄﾞｼｵｽ"
    assert moves(sharing.events)["テオドシオス"] == ("テオドシウス",)
    assert moves(sharing.rule("merge", "テオドシウス", "皇帝")) == dict.fromkeys([*both, "テオドシウス"], ("皇帝",))
    assert moves(sharing.rule("apart", "テオドシオス", "皇帝")) == dict.fromkeys(both, ("テオドシオス",))


def test_forget_moves_the_key_of_no_term_that_it_leaves(sharing):
    sharing.learn(*SENTENCES)
    before, gone = sharing.keys([*sharing.lexicon.terms]), terms_with(sharing.lexicon, ["テオドシウス"])
    sharing.store.commit(erasure(sharing.lexicon, ["テオドシウス"]))
    assert "ﾃｵﾄﾞｼｵｽ" in gone
    assert sharing.keys([*sharing.lexicon.terms]) == {term: keys for term, keys in before.items() if term not in gone}
