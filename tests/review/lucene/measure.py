"""What each way of searching loses and gains in Lucene: python -m tests.review.lucene.measure TEXT_FILE"""

import random
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from nvcore.text.sudachi import core_analyzer
from tests.review.lucene.running import Lucene
from tests.review.tools import json_lines, nvstream

WORDS, SAMPLE = 1000, 100
CONTENT_WORDS = ("名詞", "動詞", "形容詞", "形状詞", "副詞")


class Outcome(NamedTuple):
    """A hit is a query with a line that it finds."""

    before: int
    lost: list[tuple[str, str]]
    gained: list[tuple[str, str]]


def measure(lucene, corpus, folder):
    """The queries, and each way's outcome against the same analyzer on the text as it was written."""
    texts = corpus.read_text("utf-8").removesuffix("\n").split("\n")
    state, synonyms = ["--state", folder / "state"], folder / "synonyms.txt"
    normalized = normalize("--two-pass", *state, corpus)
    nvstream("export", "synonyms", "--all", *state, "-o", synonyms)
    queries = with_variants(commonest_words(texts), json_lines(nvstream("export", "jsonl", "--all", *state).stdout))
    plain = lucene.search(texts, queries)
    of_normalized = lucene.search(normalized, normalize("--frozen", *state, input="\n".join(queries)))
    ways = {
        "synonyms": lucene.search(texts, queries, synonyms),
        "normalized_text alone": of_normalized,
        "text and normalized_text": list(map(set.union, plain, of_normalized)),
    }

    def only_in(these, those):
        found = zip(queries, these, those, strict=True)
        return [(query, texts[number]) for query, hits, others in found for number in sorted(hits - others)]

    before = sum(map(len, plain))
    return queries, {way: Outcome(before, only_in(plain, hits), only_in(hits, plain)) for way, hits in ways.items()}


def normalize(*arguments, input=None):
    output = nvstream("normalize", "--format", "text", "--emit", "text", *arguments, input=input).stdout
    return [document["normalized_text"] for document in json_lines(output)]


def commonest_words(texts):
    counts = Counter(
        word.lemma
        for text in texts
        for word in core_analyzer().analyze(text)
        if word.pos[0] in CONTENT_WORDS and word.pos[1] not in ("非自立可能", "数詞", "助動詞語幹")
    )
    return [word for word, _ in counts.most_common(WORDS)]


def with_variants(words, exported):
    canonical = {row["variant"]: row["canonical"] for row in exported}
    groups = {canonical.get(word, word) for word in words}
    return sorted({*words, *groups, *(variant for variant, form in canonical.items() if form in groups)})


def main(corpus):
    with tempfile.TemporaryDirectory() as folder:
        queries, outcomes = measure(Lucene(Path(folder)), corpus, Path(folder))
    for way, (before, lost, gained) in outcomes.items():
        print(f"# {way}: {len(queries):,} queries and {before:,} hits", end="; ")
        print(f"{len(lost):,} lost ({len(lost) / before:.3%}), {len(gained):,} gained")
        print(
            "# most lost:",
            *(f"{query} {count}" for query, count in Counter(query for query, _ in lost).most_common(30)),
        )
        for query, text in random.Random(0).sample(gained, min(SAMPLE, len(gained))):
            print(query, text, sep="\t")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
