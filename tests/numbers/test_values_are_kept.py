"""Whatever is rewritten, a reader takes the same numbers from the text."""

import random
import re
from itertools import pairwise

import pytest

from nvcore import Normalizer
from nvcore.settings import Settings
from tests.numbers.reader import DIGITS, values_in

SENTENCES = 600
AMOUNTS = ["円", "人", "枚", "台", "個", "件", "回", "本", "ドル", "メートル"]
FRAMES = ["{}", "予算は{}だ。", "昨日、{}を確認した", "合計{}です", "サーバは{}と{}になる", "約{}の差と、{}。"]


def in_kanji(value):
    def below_myriad(part):
        digits = zip(f"{part:04}", ("千", "百", "十", ""), strict=True)
        return "".join(("" if d == "1" and place else DIGITS[int(d)]) + place for d, place in digits if d != "0")

    parts = ((value // size % 10_000, unit) for unit, size in (("億", 10**8), ("万", 10**4), ("", 1)))
    return "".join(below_myriad(part) + unit for part, unit in parts if part)


def spellings(value):
    mixed = "".join(f"{n}{u}" for u, size in (("億", 10**8), ("万", 10**4), ("", 1)) if (n := value // size % 10_000))
    scaled = [f"{value / 10_000:g}万"] if 10_000 < value < 10**7 and value % 1000 == 0 else []
    return [str(value), f"{value:,}", in_kanji(value), mixed, *scaled]


def some_value(rng):
    return rng.randint(1, 10 ** rng.randint(1, 4)) * 10 ** rng.choice([0, 0, 0, 1, 2, 3, 4, 6])


def phrase(rng):
    counter, low = rng.choice(AMOUNTS), rng.randint(1, 7)
    high, unit = low + rng.randint(1, 2), rng.choice(["十", "百", "千", "万", "百万"])
    mark, article = rng.choice(["〜", "-", "から", "か", "、", "ないし"]), rng.randint(100, 900)
    number = rng.choice(spellings(some_value(rng)))
    return rng.choice(
        [
            number + counter,
            number + counter,
            f"{rng.choice('週月')}{DIGITS[low]}{article}{counter}",
            f"{rng.choice(['A4', 'PS5', 'iPhone8', 'B5'])}{rng.choice(['', DIGITS[high]])}{unit}{counter}",
            f"{rng.choice(['USB', 'F', 'DVD'])}{rng.choice([DIGITS[low], str(low)])}{counter}",
            f"{rng.choice(['民法', '第', ''])}{article},{article + low}{rng.choice(['条', '号室', '番'])}",
            f"{low * 30 + 30},{low * 30 + 90}分コース",
            f"{DIGITS[low]}{mark}{DIGITS[high]}{unit}{counter}",
            f"{low}{mark}{high}{unit.replace('十', '千')}{counter}",
            f"{low}{mark}{high}0000{counter}",
            f"{low}{mark}{high}{counter}",
            f"{number}{counter}{mark}{rng.choice(spellings(some_value(rng)))}{counter}",
            f"{rng.choice(['○', 'X', '数', '何', 'ウン', 'うん'])}{unit.replace('万', '十万', unit == '万')}{counter}",
            rng.choice(["令和〇年〇月〇日", "第〇条", "202〇年", f"〇{counter}", "売上(百万円)", "人口(千人)"]),
        ]
    )


def sentence(rng):
    return rng.choice(FRAMES).format(phrase(rng), phrase(rng))


def at_random(text, rng):
    cuts = [0, *(at for at in range(1, len(text)) if rng.random() < 0.5), len(text)]
    return [text[start:end] for start, end in pairwise(cuts)]


CUTS = {
    "characters": lambda text, rng: list(text),
    "scripts": lambda text, rng: re.findall(
        "[0-9]+|[A-Za-z]+|[ぁ-ゖ]+|[ァ-ー]+|[〇一二三四五六七八九十百千万億]+|.", text
    ),
    "words with their counters": lambda text, rng: re.findall("[0-9,.〇一二三四五六七八九十百千万億]+.?|.", text),
    "at random": at_random,
}


@pytest.fixture(scope="module")
def normalizer():
    return Normalizer().freeze()


def test_the_reader_notices_a_changed_number():
    damaged = {
        "月一500円": "月1500円",
        "A4百枚": "A400枚",
        "709,710条": "709710条",
        "2-3千円": "2-3000円",
        "〇年": "0年",
    }
    assert all(values_in(text) != values_in(other) for text, other in damaged.items())
    assert values_in("七万五千円") == values_in("7.5万円") == values_in("75,000円") == [75_000]


def test_a_text_keeps_its_values_and_is_then_stable(normalizer):
    rng, rewritten = random.Random(1), 0
    for text in (sentence(rng) for _ in range(SENTENCES * 2)):
        answer = normalizer.normalize_text(text)
        result = answer.text
        assert values_in(result) == values_in(text), (text, result)
        assert normalizer.normalize(answer.normalized).text == result, text
        rewritten += result != text.replace("サーバ", "サーバー")
    assert rewritten > SENTENCES / 4


@pytest.mark.parametrize("cut", CUTS)
def test_tokens_keep_their_values_however_they_are_cut(normalizer, cut):
    rng = random.Random(cut)
    for text in (sentence(rng) for _ in range(SENTENCES)):
        result = normalizer.normalize(tokens := CUTS[cut](text, rng))
        assert values_in(result.text) == values_in(text), (tokens, result.text)
        assert values_in("".join(result.normalized)) == values_in(text), (tokens, result.normalized)


def test_values_are_kept_without_phrases_too():
    rng, normalizer = random.Random(3), Normalizer(Settings(phrases=False)).freeze()
    for text in (sentence(rng) for _ in range(SENTENCES)):
        assert values_in(result := normalizer.normalize_text(text).text) == values_in(text), (text, result)


def test_all_spellings_of_an_amount_meet(normalizer):
    rng = random.Random(2)
    for value in (max(some_value(rng), 2) for _ in range(SENTENCES)):  # 一円 is also a word
        forms = {normalizer.normalize_text(f"代金は{number}円です").text for number in spellings(value)}
        assert len(forms) == 1 or re.fullmatch(r"\d{3},\d{3}", f"{value:,}"), forms  # 100,200円 may be two prices
