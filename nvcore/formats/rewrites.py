"""The rewrites that an export may hold. Other tools apply them to every occurrence, so none depends on its sentence."""

from nvcore.engine import Engine
from nvcore.text.positions import Where


def exportable_rewrites(engine: Engine, with_unseen: bool = False) -> dict[str, str]:
    """Each variant that was seen or ruled, with its canonical form; `with_unseen`, its word's built-in ones too."""
    published = engine.published
    answers, speller = published.answers, engine.judge.speller
    rewrites = engine.rewrites()
    sure: dict[str, str] = {}
    if with_unseen:
        options = {term: speller.sole_option(term) for term in engine.lexicon.terms if not answers.is_ruled(term)}
        sure = {
            term: published.canonical(each.spelling)
            for term, each in options.items()
            if each and each.where == Where.ANY
        }
        words = {answers.composer(term) for term in {*engine.lexicon.terms, *rewrites, *rewrites.values()}}
        spellings = (spelling for word in words for spelling in (word, *speller.variants(word)))
        rewrites = {spelling: published.canonical(spelling) for spelling in spellings} | rewrites

    def holds_everywhere(variant: str, canonical: str) -> bool:
        written = speller.fold(variant)
        is_in_doubt = canonical != written and speller.options(written)
        return not is_in_doubt or answers.is_ruled(variant)

    return sure | {word: form for word, form in rewrites.items() if word != form and holds_everywhere(word, form)}
