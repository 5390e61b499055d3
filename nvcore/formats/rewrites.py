"""The rewrites that an export may hold. Other tools apply them to every occurrence, so none depends on its sentence."""

from nvcore.engine import Engine


def exportable_rewrites(engine: Engine, with_unseen: bool = False) -> dict[str, str]:
    """Each variant that was seen or ruled, with its canonical form; `with_unseen`, its word's built-in ones too."""
    published = engine.published
    answers, speller = published.answers, engine.judge.speller
    rewrites = engine.rewrites()
    sure: dict[str, str] = {}
    if with_unseen:
        words = {answers.composer(term) for term in {*engine.lexicon.roles, *rewrites, *rewrites.values()}}
        spellings = (spelling for word in words for spelling in (word, *speller.variants(word)))
        rewrites = {spelling: published.canonical(spelling) for spelling in spellings} | rewrites
        sure = {
            word: published.canonical(partner)
            for word, partner in (speller.sure_partners() if answers.reads_sentences else {}).items()
            if partner in words and speller.allows(word, partner) and not answers.is_ruled(word)
        }

    def holds_everywhere(variant: str, canonical: str) -> bool:
        written = speller.fold(variant)
        is_read = answers.reads_sentences and canonical != written and speller.depends_on_sentence(written)
        return not is_read or answers.is_ruled(variant)

    return sure | {word: form for word, form in rewrites.items() if word != form and holds_everywhere(word, form)}
