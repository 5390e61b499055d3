"""What tells who or where someone is gets normalized, and is not counted."""

import pickle

import pytest

from nvcore import Normalizer, Settings
from nvcore.discovery.usage import documents_with_each_term
from nvcore.engine import Engine

PRIVATE = {
    "カード4111111111111111で申込をします。": "4111",
    "電話は090-1234-5678なので申込をします。": "090 1234 5678",
    "患者鈴木花子様が申込をします。": "鈴木 花子",
    "昨日、佐々木　健太郎　様から申込がありました。": "佐々木 健太郎",
    "ジョン・スミスさんの申込です。": "ジョン スミス",
    "Maria Gonzalez氏の申込です。": "Maria Gonzalez",
    "山本さくらちゃんの申込です。": "山本 さくら",
    "長谷川部長に申込を頼む。": "長谷川",
    "東京都港区南青山一丁目2番3号に申込を送る。": "港区 青山",
    "申込は大阪市北区梅田3-1-3 グランメゾン梅田502号室へ。": "北区 梅田 メゾン",
    "申込は神奈川県横浜市中区山下町２７９番地まで。": "横浜 山下",
    "申込はhanako.suzuki@example.co.jpへ。": "hanako suzuki example",
    "申込はｔａｒｏ．ｙａｍａｄａ＠ｅｘａｍｐｌｅ．ｊｐへ。": "ｔａｒｏ ｙａｍａｄａ",
    "申込は https://example.com/users/yamada?key=secret から。": "yamada secret",
    "会員番号はQZXW-88412-KPLMで、申込をします。": "QZXW 88412 KPLM",
}


def counted(text):
    engine = Engine(Settings())
    return documents_with_each_term(engine.scan([engine.split(text)]))


@pytest.mark.parametrize("text", PRIVATE)
def test_its_pieces_are_not_counted_and_the_rest_of_the_sentence_is(text):
    terms = counted(text)
    assert [term for term in terms if any(piece in term for piece in PRIVATE[text].split())] == []
    assert "申込" in terms


@pytest.mark.parametrize(
    "text", ["サーバが一番だ。", "サーバを使う田中さん", "サーバは3-1で勝った。", "サーバのお客様"]
)
def test_a_word_near_a_title_or_a_number_is_counted(text):
    assert "サーバ" in counted(text)


def test_usage_holds_none_of_them_and_a_pickle_no_sentence():
    normalizer = Normalizer()
    for text in PRIVATE:
        normalizer.normalize_text(text)
    state = normalizer.__getstate__()
    assert [piece for pieces in PRIVATE.values() for piece in pieces.split() if piece.encode() in state.usage] == []
    assert [
        piece for piece in ("花子", "健太郎", "スミス", "青山", "hanako") if piece.encode() in pickle.dumps(state)
    ] == []
    assert [text for text in ("4111111111111111", "申込をします") if text.encode() in pickle.dumps(normalizer)] == []
