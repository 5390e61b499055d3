"""What the counts by reading say: how a spelling is usually read, and which word some kana usually are."""

from collections import defaultdict
from collections.abc import Collection

from nvcore.dictionary.tables import AS_A_NAME, Usage, juman_words
from nvcore.text.scripts import is_hiragana, is_katakana, is_subsequence, kanji_of, without_voicing
from nvcore.training.dictionary.frequency import Frequencies
from nvcore.training.dictionary.senses import Sense

_OFTEN_IN_KANA = 3  # the weight of a rival that is an everyday word, or is also written in katakana


class Readings:
    def __init__(self, usage: Usage, frequencies: Frequencies) -> None:
        self._frequencies = frequencies
        self._levels = usage.readings
        self._spellings: dict[str, dict[str, float]] = defaultdict(dict)
        for spelling, levels in usage.readings.items():
            for reading, level in levels.items():
                if reading != AS_A_NAME and not is_hiragana(spelling):
                    self._spellings[reading][spelling] = 10 ** (level / 10)

    def share(self, spelling: str, sense: Sense) -> float | None:
        """The share of the spelling's uses that have the sense's reading, or are names if it is one."""
        levels = self._levels.get(spelling)
        if not levels or not (sense.reading or sense.is_name):
            return None
        wanted = without_voicing(AS_A_NAME if sense.is_name else sense.reading)
        counts = [(without_voicing(reading) == wanted, 10 ** (level / 10)) for reading, level in levels.items()]
        return float(sum(count for fits, count in counts if fits) / sum(count for _, count in counts))

    def share_of_kana(
        self, kana: str, reading: str, spellings: Collection[str], headwords: Collection[str]
    ) -> float | None:
        """How often a spelling, wholly or partly in kana, means the word that has these spellings."""
        everyday = {word.removesuffix("だ") for word in juman_words(kana)}
        others = everyday - {kana, *spellings, *headwords} if is_hiragana(kana) else set()
        if any(len(kana) <= 2 or self._hides_in_kana(word) for word in others):
            return 0.0
        own = rivals = 0.0
        written = kanji_of(kana)
        skeletons = set(map(kanji_of, spellings)) - {written}
        for other, count in self._spellings.get(reading, {}).items():
            if (kanji := kanji_of(other)) in skeletons or (other in spellings and not written):
                own += count
            elif is_subsequence(written, kanji) and (kanji != written or not written):
                rivals += count * (_OFTEN_IN_KANA if is_katakana(other) or other in everyday else 1)
        return own / (own + rivals) if own or rivals else None

    def _hides_in_kana(self, word: str) -> bool:
        """Whether the counts of a noun's kanji say little, since people spell it out: 埃, 印, 薬缶."""
        return not is_hiragana(word[-1]) and (len(word) == 1 or not self._frequencies.has_everyday_kanji(word))
