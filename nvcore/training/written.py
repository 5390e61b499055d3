"""`python -m nvcore.training.written FILE...`: counts how running text spells each word, and rewrites that table.

Each file stands for one kind of text.
"""

import lzma
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import msgspec

from nvcore.dictionary.tables import WRITTEN_FILE, written_key
from nvcore.text.folding import fold
from nvcore.text.positions import POSITIONS, position_after
from nvcore.text.scripts import is_japanese
from nvcore.text.sudachi import Analyzer

_DAMPING = 0.7  # so that no one kind of text, such as statutes, decides a spelling


def count_written(texts: Iterable[Iterable[str]]) -> dict[str, list[float]]:
    analyzer = Analyzer()
    table: dict[str, list[float]] = defaultdict(lambda: [0.0] * len(POSITIONS))
    for lines in texts:
        counts: dict[str, Counter[int]] = defaultdict(Counter)
        for line in lines:
            before = ""
            for word in analyzer.analyze(fold(line)):
                if word.known and is_japanese(word.surface):
                    key = written_key(word.lemma, word.normalized, word.reading, word.pos)
                    counts[key][position_after(before)] += 1
                before = before[-1:] + word.surface
        for key, positions in counts.items():
            for position, count in positions.items():
                table[key][position] += count * positions.total() ** (_DAMPING - 1)
    return {key: [round(count, 1) for count in row] for key, row in table.items()}


if __name__ == "__main__":
    files = (Path(name).read_text("utf-8").splitlines() for name in sys.argv[1:])
    WRITTEN_FILE.write_bytes(lzma.compress(msgspec.json.encode(count_written(files), order="deterministic")))
