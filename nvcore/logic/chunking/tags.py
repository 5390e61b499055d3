"""The classes of each word of a sentence, under the names that `patterns.toml` uses."""

import itertools
import re
from collections.abc import Iterator, Mapping

from nvcore.logic.chunking import english_tokens as english
from nvcore.logic.chunking import japanese_tokens as japanese
from nvcore.logic.chunking.actors import acts_in_english, acts_in_japanese, names_thing
from nvcore.logic.chunking.cues import Cues
from nvcore.logic.chunking.japanese_verbs import continues
from nvcore.logic.chunking.passage import Passage, Span, Token
from nvcore.logic.chunking.patterns import shaped
from nvcore.logic.chunking.vocabulary import ENGLISH, JAPANESE, PHRASES
from nvcore.logic.parsing.words import Kind, analyses

Tagged = list[tuple[Token, set[str]]]

_ASIDE = re.compile(r"\(.*\)")


def tagged(passage: Passage, span: Span, cues: Cues) -> Tagged:
    words = list((_in_japanese if passage.is_japanese else _in_english)(passage, span, cues))
    for (_, before), (_, tags) in itertools.pairwise(words):
        tags |= holding(AFTER_ACTOR="ACTOR" in before)
    for token, tags in words:
        aside = _ASIDE.search(passage.text, token.start, token.end) if "ITEM" not in tags else None
        tags |= {token.text.lower()} | holding(ASIDE=aside and not PHRASES["plain_aside"].fullmatch(aside[0]))
    return words


def holding(**classes: object) -> set[str]:
    return {name for name, holds in classes.items() if holds}


def _listed(vocabulary: Mapping[str, frozenset[str]], *forms: str) -> set[str]:
    return {name.upper() for name, words in vocabulary.items() if not words.isdisjoint(forms)}


def _in_english(passage: Passage, span: Span, cues: Cues) -> Iterator[tuple[Token, set[str]]]:
    tokens, modal_end = english.tokenize(passage.text, span), 0
    for position, token in enumerate(tokens):
        word, acts = analyses(token.text)[0], acts_in_english(token.lemma, cues.actors)
        is_name = position > 0 and token.lemma.istitle()
        is_verb = english.is_content(token) and english.is_verb(word.lemma) and not is_name
        size = 0 if is_name else english.phrase_at(tokens, position, cues.modals)
        modal_end = max(modal_end, position + size)
        tags = holding(MODAL=size, IN_MODAL=position < modal_end, ITEM=token.text == english.ITEM, NAME=is_name)
        tags |= holding(
            CONTENT=english.is_content(token), NUMBER=word.kind is Kind.NUMBER, ACTOR=acts, THING=acts is False
        )
        tags |= holding(ADVERB=english.is_adverb(token), VERB=is_verb and word.lemma == token.text)
        tags |= holding(PARTICIPLE=english.is_participle(token), S_FORM=is_verb and token.text.endswith("s"))
        tags |= holding(
            QUOTED=passage.text[token.end - 1] in '"”',
            PROPER=token.lemma[0].isupper() and acts is None and word.lemma == token.text,
        )
        tags |= holding(PARTY=not ENGLISH["parties"].isdisjoint((token.text, word.lemma)))
        tags |= shaped("words", token.text)
        yield token, tags | _listed(ENGLISH, token.text, word.lemma if is_verb else "")


def _in_japanese(passage: Passage, span: Span, cues: Cues) -> Iterator[tuple[Token, set[str]]]:
    tokens = japanese.body(passage, span)
    sizes = [japanese.ending(tokens[max(n - 4, 0) : n + 1], PHRASES["postposition"]) for n in range(len(tokens))]
    worn = {n - back for n, size in enumerate(sizes) for back in range(size)}
    for position, token in enumerate(tokens):
        so_far, is_noun = tokens[max(position - 11, 0) : position + 1], japanese.is_noun(token)
        goes_on = not any(
            japanese.is_inflected(t) or t.tags[0] in ("助詞", "接尾辞") for t in tokens[position + 1 :][:1]
        )
        tags = holding(NOUN=is_noun, POSTPOSITION=position in worn, RELATIVE=japanese.modifies_noun(tokens, position))
        tags |= holding(ACTOR=is_noun and acts_in_japanese(so_far, cues.actors), THING=is_noun and names_thing(so_far))
        tags |= holding(JOINS=goes_on and continues(so_far), STAFF=PHRASES["staff"].search(japanese.joined(so_far)))
        tags |= holding(BINDING=any(word in token.text for word in JAPANESE["binding"]))
        yield token, {*tags, *token.tags, token.lemma.lower()} | _listed(JAPANESE, token.text, token.lemma)
