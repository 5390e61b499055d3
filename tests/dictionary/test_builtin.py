"""Each case stands for a kind of link that the dictionaries offer."""

import pytest

from nvcore import Normalizer
from nvcore.dictionary.builtin import Dictionary, builtin_dictionary
from nvcore.dictionary.tables import reviewed_pairs, usage
from nvcore.errors import StorageError

LINKED = {
    "a last long mark": "サーバ サーバー",
    "a loanword's sound": "ヴァージョン バージョン",
    "a long mark after ア": "ドアー ドア",
    "ヴ in a short word": "ヴィザ ビザ",
    "a word that something is also called": "スパナ スパナー",
    "a homophone that is far rarer": "年令 年齢",
    "kanji for what is mostly katakana": "硝子 ガラス",
    "a middle dot": "ハード・ディスク ハードディスク",
    "okurigana": "申込 申し込み",
    "okurigana of an inflected form": "行なわ 行わ",
    "an old kanji": "大學 大学",
    "a replaced kanji": "刺戟 刺激",
    "old kana": "思ふ 思う",
    "a kanji from outside the Jōyō table": "牽引 けん引",
    "an adverb in kanji": "勿論 もちろん",
    "a small vowel": "まぁ まあ",
    "a name's case": "Youtube YouTube",
    "a reviewed pair": "適確 的確",
    "an inflection of a reviewed verb": "創り出し 作り出し",
}
KEPT = {
    "kana of several words": "いっ かえる はし",
    "kanji of several readings": "向う 辛い 来る",
    "a rare reading": "快い",
    "an inflected form": "行けない 行け 行っ",
    "a word whose headword nobody writes": "する ある",
    "a shade of meaning": "遭う 撃つ 硬い",
    "a homophone in everyday kanji": "犯則",
    "an auxiliary": "みる くる いう",
    "a name": "伊東 さいたま",
    "names that only an older transcription confuses": "ジョーディ ディーター",
    "kana that JUMAN files under one word, though they are several": "アリ バラ ほうとう",
    "a translation": "Amazon",
    "a short loanword": "ビル バッグ カラム",
    "a slip of the dictionary": "北北東",
    "kana that are mostly a piece of something else": "びよう",
    "a link that the review refuses": "もっ 是非 一寸",
    "an inflection of a refused verb": "惹か 引き揚げ",
}


@pytest.mark.parametrize("pair", LINKED.values(), ids=LINKED)
def test_a_variant_is_linked_to_the_spelling_that_people_write(pair):
    variant, canonical = pair.split()
    assert builtin_dictionary().canonical(variant) == canonical


@pytest.mark.parametrize("words", KEPT.values(), ids=KEPT)
def test_a_spelling_that_could_change_its_meaning_is_kept(words):
    assert list(map(builtin_dictionary().canonical, words.split())) == words.split()


@pytest.mark.parametrize("pair", ["ビクトル ヴィクトル", "マーチン マーティン", "エジンバラ エディンバラ"])
def test_two_transcriptions_of_a_name_meet_once_the_stream_has_both(pair):
    normalizer = Normalizer()
    normalizer.normalize_text(pair)
    assert len({normalizer.normalize_text(name).text for name in pair.split()}) == 1


def test_no_canonical_form_is_itself_rewritten():
    canonical = builtin_dictionary().canonical
    forms = {canonical(word) for word in usage().zipf}
    assert [form for form in forms if canonical(form) != form] == []


def test_what_a_sentence_chooses_is_not_left_to_the_stream():
    entry = builtin_dictionary().entry
    partners = {option.spelling for word in usage().zipf if entry(word) for option in entry(word).options}
    assert len(partners) > 1000
    assert [partner for partner in partners if entry(partner).is_open] == []


def test_every_row_of_the_review_holds():
    dictionary = builtin_dictionary()

    def is_linked(spelling, other):
        entry = dictionary.entry(spelling)
        partners = {option.spelling for option in entry.options} if entry else ()
        return spelling != dictionary.canonical(spelling) == dictionary.canonical(other) or other in partners

    rows = [row for row in reviewed_pairs() if row.label != "?"]
    assert [row for row in rows if is_linked(row.spelling, row.other) != row.is_safe] == []


def test_a_damaged_vocabulary_names_its_remedy(tmp_path):
    (tmp_path / "words.marisa").write_bytes(b"cut off")
    with pytest.raises(StorageError, match="install nvstream again"):
        Dictionary(tmp_path)
