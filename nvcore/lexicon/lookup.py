"""Normalizes documents from the lexicon's keys, so that one version gives one answer everywhere.

A run of nouns is looked up whole, as one term. Its tokens are rewritten only if the run stays the same term,
which is why 六/本木 and 売り/掛け/金 keep their pieces.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate, compress, count, pairwise, repeat
from operator import not_
from typing import Protocol

from nvcore.lexicon.answers import Answers
from nvcore.lexicon.phrases import Normalized, Phrase
from nvcore.text.numerals import has_numeral
from nvcore.text.roles import OTHER, SPANS
from nvcore.text.terms import MAX_TERM_LENGTH
from nvcore.vocabulary.inflection import lexeme
from nvcore.vocabulary.sentence import END, REACH, Reader

_MARKED_TOKENS = re.compile("[A-Z]")
_MAX_REREADINGS = 4


class Keys(Protocol):
    """The answers at one version of a lexicon, or of a draft over one."""

    @property
    def answers(self) -> Answers: ...

    @property
    def codes(self) -> dict[str, str]:
        """Those that take one look-up."""

    def code(self, term: str) -> str: ...

    def canonical(self, term: str) -> str: ...


class Batch:
    """Documents as one list of tokens, so that most of the work is a few passes in C over all of them."""

    def __init__(self, documents: Sequence[Sequence[str]]) -> None:
        self.tokens: list[str] = []
        self.starts = list(accumulate((len(document) + 1 for document in documents), initial=0))
        for document in documents:
            self.tokens += document
            self.tokens.append(END)
        self.codes = ""
        self.spans: list[tuple[int, int]] = []
        self.terms: list[str] = []  # one for each span

    def scan(self, keys: Keys, meet: Callable[[list[str]], bool] | None = None) -> bool:
        """Find the spans. `meet` hears of the tokens and then the runs that `keys.codes` lacks, and may call it off."""
        tokens, known = self.tokens, keys.codes
        codes = list(map(known.get, tokens, repeat("")))
        for end in self.starts[1:]:
            codes[end - 1] = OTHER
        if not all(codes):
            places = list(compress(count(), map(not_, codes)))
            new = list(dict.fromkeys(map(tokens.__getitem__, places)))
            if meet and not meet(new):
                return False
            found = {token: keys.code(token) for token in new}
            for place in places:
                codes[place] = found[tokens[place]]
        self.codes = "".join(codes)
        pattern = SPANS if keys.answers.pins.phrases else _MARKED_TOKENS
        self.spans = list(map(re.Match.span, pattern.finditer(self.codes)))
        self.terms = ["".join(tokens[start:end]) for start, end in self.spans]
        return meet is None or meet([term for term in dict.fromkeys(self.terms) if term not in known])

    def runs(self) -> list[str]:
        return [term for (start, end), term in zip(self.spans, self.terms, strict=True) if end - start > 1]


class Lookup:
    def __init__(self, keys: Keys, reader: Reader, version: int) -> None:
        self._keys, self._answers, self._version = keys, keys.answers, version
        self._canonical, self._fold = keys.canonical, keys.answers.judge.speller.fold
        self._if_only_folded = lru_cache(maxsize=1 << 16)(self._find_only_folded)
        speller, self._reads_sentences = keys.answers.judge.speller, keys.answers.reads_sentences
        self._is_listed, self._is_read = speller.is_listed, speller.is_read_in_sentence
        self._rulebook, self._reader = keys.answers.rulebook, reader

    def normalize(self, batch: Batch, rereadings: int = _MAX_REREADINGS) -> list[Normalized]:
        """The documents of a batch that has been scanned."""
        edits = _Edits(batch.tokens)
        self._apply_spanning_rules(batch, edits)
        self._apply_rules_in_sentence(batch, edits)
        codes, code_of, taken = batch.codes, self._keys.codes.get, edits.taken
        for (start, end), term in zip(batch.spans, batch.terms, strict=True):
            if code_of(term, "").islower() and codes[start:end].islower():
                continue
            if not taken and (folded := self._if_only_folded(*batch.tokens[start:end])):
                edits.tokens[start:end] = folded
            elif taken and not taken.isdisjoint(range(start, end)):
                for at in set(range(start, end)) - taken:
                    self._rewrite_token(batch.tokens, at, edits)
            elif end - start == 1:
                self._rewrite_token(batch.tokens, start, edits)
            else:
                self._rewrite_run(batch, start, end, term, edits)
        results = edits.documents(batch.starts, self._version)
        if rereadings and (unsure := edits.unsure_documents(batch.starts)):
            # What was decided beside a word that has since changed is decided again, so that the output is stable.
            again = Batch([results[number].normalized for number in unsure])
            again.scan(self._keys)
            for number, result in zip(unsure, self.normalize(again, rereadings - 1), strict=True):
                results[number] = result
        return results

    def _find_only_folded(self, *tokens: str) -> list[str] | None:
        """The tokens, folded, if no sentence can make anything else of them. That is half of all rewrites."""
        term, speller = "".join(tokens), self._answers.judge.speller
        if len(term) > MAX_TERM_LENGTH:
            return None
        folded = list(map(self._fold, tokens))
        joined = "".join(folded)
        if not (self._canonical(term) == joined == self._fold(term) and list(map(self._canonical, tokens)) == folded):
            return None
        # A published term that needs no folding has been marked for its sentence alone.
        if joined == term and self._keys.codes.get(term, "").isupper():
            return None
        return None if any(map(self._is_read, folded)) or speller.depends_on_sentence(joined) else folded

    def _rewrite_token(self, tokens: list[str], at: int, edits: "_Edits") -> None:
        token = tokens[at]
        canonical = self._in_sentence(tokens, at, at + 1, token, self._canonical(token), edits)
        edits.tokens[at] = canonical if at in edits.held else self._read(tokens, at, canonical, edits)

    def _rewrite_run(self, batch: Batch, start: int, end: int, term: str, edits: "_Edits") -> None:
        tokens, written = batch.tokens, batch.tokens[start:end]
        usual = self._canonical(term)
        canonical = self._in_sentence(tokens, start, end, term, usual, edits)
        pieces = written
        if not batch.codes[start:end].islower():
            rewritten = list(map(self._canonical, written))
            pieces = [old if old == new else self._fold(old) for old, new in zip(written, rewritten, strict=True)]
            if canonical == usual != self._fold(term) and self._canonical("".join(rewritten)) == canonical:
                pieces = rewritten
            elif canonical == usual and len(term) > MAX_TERM_LENGTH:
                # Too long to be a term, so its words stand alone. A numeral may be a piece of a number.
                pieces = [old if has_numeral(old) else new for old, new in zip(pieces, rewritten, strict=True)]
                canonical = "".join(pieces)
            if not (start in edits.held or self._answers.is_ruled(term) or self._is_listed(term)):
                read = [
                    self._read(tokens, at, piece, edits) if batch.codes[at].isupper() else piece
                    for at, piece in enumerate(pieces, start)
                ]
                # 二十日鼠 in kana would make a date of 二十日.
                if read != pieces and (canonical != term or self._canonical("".join(read)) == "".join(read)):
                    pieces, canonical = read, self._canonical("".join(read))
                    edits.unsure.append(start)
        edits.write(start, pieces, canonical)

    def _read(self, tokens: list[str], at: int, word: str, edits: "_Edits") -> str:
        """A word that depends on its sentence, as it is spelled there."""
        if not (self._reads_sentences and self._is_read(word)) or self._answers.is_ruled(tokens[at]):
            return word
        partner = self._reader.partner(tokens, at, word)
        if partner == word:
            edits.unsure.append(at)
            return word
        return self._canonical(partner)

    def _in_sentence(self, tokens: list[str], start: int, end: int, term: str, canonical: str, edits: "_Edits") -> str:
        if not self._reads_sentences:
            return canonical
        written = self._fold(term)
        spelling = self._reader.spelling(tokens, start, end, written, canonical)
        if spelling != canonical:
            if self._answers.is_ruled(term):
                return canonical
            edits.held.add(start)
            edits.unsure += start, end - 1
        return spelling

    def _apply_spanning_rules(self, batch: Batch, edits: "_Edits") -> None:
        """A rule's word may arrive as tokens that are no run: Web サイト, 問合せ/る."""
        if not self._rulebook.spanning:
            return
        folded = [self._fold(token) for token in batch.tokens]
        places = {offset: at for at, offset in enumerate(accumulate(map(len, folded), initial=0))}
        position = 0
        for first, last in self._rulebook.find_spanning("".join(folded)):
            start, end = places.get(first, -1), places.get(last, -1)
            if start >= position and end - start > 1 and self._answers.is_ruled("".join(batch.tokens[start:end])):
                written = batch.tokens[start:end]
                canonical = self._canonical("".join(written))
                edits.write(start, written if canonical == "".join(written) else folded[start:end], canonical)
                edits.taken.update(range(start, position := end))

    def _apply_rules_in_sentence(self, batch: Batch, edits: "_Edits") -> None:
        rulings, tokens = self._rulebook.in_sentence, batch.tokens
        for at in compress(count(), map(rulings.__contains__, tokens)) if rulings else ():
            ruling, lexemes = rulings[tokens[at]]
            if at not in edits.taken and not self._answers.is_ruled(tokens[at]):
                morpheme = self._reader.morpheme(tokens, at)
                if morpheme and lexeme(morpheme) in lexemes:
                    edits.write(at, [ruling.answer])
                    edits.taken.add(at)


class _Edits:
    """What becomes of a batch's tokens. All places count tokens from the start of the batch."""

    def __init__(self, tokens: list[str]) -> None:
        self._written, self.tokens = tokens, tokens.copy()
        self._phrases: list[Phrase] = []
        self.taken: set[int] = set()  # by a rule
        self.held: set[int] = set()  # the starts of spans whose sentence overruled their canonical form
        self.unsure: list[int] = []  # where the neighbours decided that a word stays

    def write(self, start: int, pieces: list[str], canonical: str | None = None) -> None:
        self.tokens[start : start + len(pieces)] = pieces
        if canonical is not None and canonical != "".join(pieces):
            self._phrases.append(Phrase(start, start + len(pieces), canonical))

    def documents(self, starts: list[int], version: int) -> list[Normalized]:
        tokens = self.tokens
        results = [Normalized(tokens[start : end - 1], [], version) for start, end in pairwise(starts)]
        for phrase in sorted(self._phrases, key=lambda phrase: phrase.start):
            number = bisect_right(starts, phrase.start) - 1
            start = starts[number]
            results[number].phrases.append(Phrase(phrase.start - start, phrase.end - start, phrase.canonical))
        return results

    def unsure_documents(self, starts: list[int]) -> list[int]:
        windows = ((at, slice(max(at - REACH, 0), at + REACH + 1)) for at in self.unsure)
        return sorted(
            {bisect_right(starts, at) - 1 for at, near in windows if self.tokens[near] != self._written[near]}
        )
