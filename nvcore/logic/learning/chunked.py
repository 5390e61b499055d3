"""Learning on top of a grammar with chunks: how a pair is read, and what it teaches the chunker."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from nvcore.errors import InputError
from nvcore.logic.calculus.terms import Constant, Term, constants, opaque_parts
from nvcore.logic.chunking.actors import can_act
from nvcore.logic.chunking.cues import ACTOR, MODAL_AFTER, MODAL_BEFORE, Cues, has_chunks
from nvcore.logic.chunking.outline import Abstention, Unfamiliar
from nvcore.logic.chunking.passage import Passage, Span
from nvcore.logic.chunking.skeleton import Chunker
from nvcore.logic.grammar.categories import Category
from nvcore.logic.grammar.lexicon import IDIOM, LEARNED_WEIGHT, Entry, Example, phrase_key
from nvcore.logic.grammar.model import Model
from nvcore.logic.learning.loop import LearningLoop, Sentence
from nvcore.logic.norms.reading import NotConvertible, layers, statements
from nvcore.logic.parsing.generalization import LIGHT_VERBS
from nvcore.logic.parsing.phrases import PhraseParser
from nvcore.logic.parsing.words import Kind, Word, check_characters, is_optional, read_sentence

MAX_MODAL_WORDS = 6


class PairReader:
    """Reads a pair as the translator will: by its skeleton if that can give the form, and otherwise word by word."""

    def __init__(self, start: Model, *, chunks: bool) -> None:
        self._lexicon = start.lexicon
        self._chunker = Chunker(PhraseParser(start)) if chunks and has_chunks(start.lexicon) else None
        self._loop = LearningLoop(start.lexicon, compounds=start.compounds) if self._chunker else None

    def sentence(self, example: Example) -> Sentence:
        check_characters(text := " ".join(example.tokens))
        if self._chunker and self._loop:
            with contextlib.suppress(Abstention):
                passage = Passage(text)
                skeleton = self._chunker.skeleton(passage, Span(0, len(passage.text)))
                tokens = tuple(word.text for word in skeleton.words)
                sentence = Sentence(replace(example, tokens=tokens, spans=skeleton.spans), skeleton.words)
                kept = {word.lemma for word in skeleton.words if word.kind is Kind.OPAQUE}
                is_asked = kept and kept == {part.name for part in opaque_parts(example.form)}
                if is_asked or self._loop.derives(sentence):
                    return sentence
        words = read_sentence(text, self._lexicon)
        return Sentence(replace(example, tokens=tuple(word.text for word in words)), words)


def actors(examples: Sequence[Example], cues: Cues) -> Iterator[Entry]:
    """Whatever bears a norm in a pair can act."""
    for example in examples:
        with contextlib.suppress(NotConvertible):
            acts = [layers(act)[0] for statement in statements(example.form) for act in statement.acts]
            for bearer in (act.children[0] for act in acts if act.children):
                if type(bearer) is Constant and not bearer.children and not opaque_parts(bearer):
                    word = bearer.name.lower().rpartition("_")[2]
                    if word and word != "unnamed" and not can_act(word, cues.actors):
                        yield Entry(word, ACTOR, Constant(word), LEARNED_WEIGHT, IDIOM)


def new_modals(examples: Sequence[Example], start: Model) -> Iterator[tuple[str, Category]]:
    """Where a pair has a norm and no known modal, the words in a modal's place are one, and get its category."""
    chunker = Chunker(PhraseParser(start))
    for example in examples:
        with contextlib.suppress(Abstention, InputError):
            words, passage = read_sentence(example.tokens, start.lexicon), Passage(" ".join(example.tokens))
            try:
                chunker.skeleton(passage, Span(0, len(passage.text)))
            except Unfamiliar:
                modal = _in_modal_place(words, example.form, is_japanese=passage.is_japanese)
                names = {part.name for part in constants(example.form)}
                is_other = any(names & {word.text, word.lemma} or word.text in chunker.cues.modals for word in modal)
                if 0 < len(modal) <= MAX_MODAL_WORDS and not is_other:
                    yield phrase_key(word.text for word in modal), MODAL_AFTER if passage.is_japanese else MODAL_BEFORE


def _in_modal_place(words: Sequence[Word], form: Term, *, is_japanese: bool) -> Sequence[Word]:
    """In Japanese the words after the verb; in English those between the subject and the verb."""
    verb, bearer = [*constants(layers(statements(form)[0].acts[0])[0]), None][:2]
    end = len(words) - is_optional(words, len(words) - 1)
    place = max((n for n in range(end) if verb and verb.name in (words[n].text, words[n].lemma)), default=None)
    if place is None or bearer is None:
        return ()
    if is_japanese:
        return words[place + 1 + (place + 1 < end and words[place + 1].lemma in LIGHT_VERBS) : end]
    subject = max((n for n in range(place) if words[n].text == bearer.name.rpartition("_")[2]), default=place)
    return words[subject + 1 : place]
