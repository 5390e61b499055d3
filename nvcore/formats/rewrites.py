"""The rewrites that an export may hold. Other tools apply them to every occurrence, so none depends on its sentence."""

from nvcore.engine import Engine


def exportable_rewrites(engine: Engine, with_unseen: bool = False) -> dict[str, str]:
    """Each variant that was seen or ruled, with its canonical form; `with_unseen`, its word's built-in ones too."""
    published = engine.published
    answers, speller = published.answers, engine.judge.speller
    rewrites = engine.rewrites()
    if with_unseen:
        words = {answers.composer(term) for term in {*engine.lexicon.terms, *rewrites, *rewrites.values()}}
        spellings = (spelling for word in words for spelling in (word, *speller.variants(word)))
        rewrites = {spelling: published.canonical(spelling) for spelling in spellings} | rewrites

    def holds_everywhere(variant: str, canonical: str) -> bool:
        written = speller.fold(variant)
        is_in_doubt = canonical != written and speller.options(written)
        return not is_in_doubt or answers.is_ruled(variant)

    return {word: form for word, form in rewrites.items() if word != form and holds_everywhere(word, form)}
