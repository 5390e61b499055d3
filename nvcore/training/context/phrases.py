"""`python -m nvcore.training.context.phrases jamdict.db`: lists the names and set phrases that look like rewrites.

The names are JMnedict's, and the phrases JMdict's expressions with a numeral. Of each entry only the first spelling is
read, so that the model learns nothing of JMdict's variants, on which it is scored.
"""

import lzma
import sqlite3
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from nvcore.dictionary.tables import DATA
from nvcore.lookup.table import Certainty, Ids, Table
from nvcore.numbers.numerals import is_counted_number
from nvcore.numbers.quantities import has_kanji_numeral
from nvcore.rewriting import Batch
from nvcore.spelling.words import Words, builtin_words
from nvcore.text.folding import fold
from nvcore.text.scripts import is_katakana

PHRASES_FILE = DATA / "phrases.txt.xz"

_AT_ONCE = 20_000
_NAMES = """
    SELECT coalesce((SELECT text FROM NEKanji k WHERE k.idseq = e.idseq ORDER BY ID),
                    (SELECT text FROM NEKana k WHERE k.idseq = e.idseq ORDER BY ID)) FROM NEEntry e
"""
_EXPRESSIONS = """
    SELECT (SELECT text FROM Kanji k WHERE k.idseq = s.idseq ORDER BY ID) FROM Sense s
    WHERE s.ID IN (SELECT sid FROM pos WHERE text LIKE 'expressions%'
                   UNION SELECT sid FROM misc WHERE text IN ('yojijukugo', 'proverb', 'idiomatic expression'))
"""


def set_phrases() -> list[str]:
    return lzma.decompress(PHRASES_FILE.read_bytes()).decode().split("\n")


def windows_of(phrases: Sequence[str], table: Table, words: Words) -> Iterator[Ids]:
    for batch in _batches(phrases, table, words):
        yield batch.windows(batch.proposals(), batch.ids)


def _batches(phrases: Sequence[str], table: Table, words: Words) -> Iterator[Batch]:
    for at in range(0, len(phrases), _AT_ONCE):
        yield Batch(list(map(words.analyzer.split, phrases[at : at + _AT_ONCE])), table, words)


def _in_question(phrases: Sequence[str], words: Words) -> Iterator[str]:
    """Those in which the model is asked something."""
    table = Table(words)
    for batch in _batches(phrases, table, words):
        proposals = batch.proposals()
        starts = proposals.spans[table.certainty[proposals.terms] < Certainty.CERTAIN, 0]
        for number in sorted(set(map(batch.document_at, starts.tolist()))):
            yield "".join(batch.tokens[batch.starts[number] : batch.starts[number + 1] - 2])


def _write(database: Path) -> None:
    words = builtin_words()
    with closing(sqlite3.connect(database)) as connection:
        names, expressions = (
            {fold(text) for (text,) in connection.execute(query) if text} for query in (_NAMES, _EXPRESSIONS)
        )
    # A name that is also a word, or that is transcribed, says nothing of the sentence that holds it.
    names = {
        name for name in names if not (is_katakana(name) or words.dictionary.level(name) or is_counted_number(name))
    }
    phrases = names | {each for each in expressions if has_kanji_numeral(each) and not is_counted_number(each)}
    PHRASES_FILE.write_bytes(lzma.compress("\n".join(_in_question(sorted(phrases), words)).encode()))


if __name__ == "__main__":
    _write(Path(sys.argv[1]))
