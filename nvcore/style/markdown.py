"""The prose of a Markdown file, at the lines and columns where it stands."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline

InlineRule = Callable[[StateInline, bool], bool]
Span = tuple[int, int]

_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n.*?\n\1 *(?:\n|\Z)", re.DOTALL)
# What site generators add to Markdown: anchors, templates, footnote labels and formulas. And code in HTML.
_NOT_PROSE = re.compile(
    r"\{[#{%:.][^{}]*+\}+|\[\^[^\[\]\s]++\]|\$\$[^$]++\$\$|<(code|kbd|samp|tt|var)\b[^<>]*+>[^<]*+", re.IGNORECASE
)


def prose_of(lines: Sequence[str]) -> list[str]:
    """The lines, with spaces in place of code, addresses, HTML, front matter and the markers of blocks."""
    source = "\n".join(lines)
    if matter := _FRONT_MATTER.match(source):
        source = "\n" * matter[0].count("\n") + source[matter.end() :]
    prose, references = [""] * len(lines), dict[str, object]()
    tokens = _BLOCKS.parse(source, references)
    for opener, token in pairwise(tokens):
        if token.type != "inline" or not token.map:
            continue
        text = token.content.replace("|", r"\|") if opener.tag in ("th", "td") else token.content
        pieces = zip(text.split("\n"), _blanked(text, references).split("\n"), strict=True)
        for number, (written, kept) in enumerate(pieces, token.map[0]):
            # The parser gives no columns, but each piece stands in its line, after any cell before it.
            column = lines[number].find(written.lstrip(), len(prose[number]))
            if column >= 0:
                prose[number] = prose[number].ljust(column) + kept[len(written) - len(written.lstrip()) :]
    return prose


def _blanked(text: str, references: dict[str, object]) -> str:
    spans = [match.span() for match in _NOT_PROSE.finditer(text)]
    _INLINE.inline.parse(text, _INLINE, references | {"text": text, "spans": spans}, [])
    characters = list(text)
    for start, end in spans:
        characters[start:end] = re.sub(".", " ", text[start:end])
    return "".join(characters)


def _noting(rule: InlineRule, not_prose: Callable[[StateInline, int], Iterator[Span]]) -> InlineRule:
    def noting(state: StateInline, silent: bool) -> bool:
        start, found = state.pos, rule(state, silent)
        if found and not silent:  # an image's text is parsed apart, so its places count from its own start
            shift = state.env["text"].find(state.src)
            state.env["spans"] += ((shift + first, shift + last) for first, last in not_prose(state, start))
        return found

    return noting


def _whole(state: StateInline, start: int) -> Iterator[Span]:
    yield start, state.pos


def _around_label(state: StateInline, start: int) -> Iterator[Span]:
    """A label with no address after it is the name of its reference, which must stay as it is."""
    opening = state.src.index("[", start)
    closing = state.md.helpers.parseLinkLabel(state, opening)
    yield start, opening + 1
    yield start if state.src[closing : state.pos] in ("]", "][]") else closing, state.pos


_BLOCKS = MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])
_INLINE = MarkdownIt("commonmark")
for _name, _rule, _part in (
    ("backticks", rules_inline.backtick, _whole),
    ("autolink", rules_inline.autolink, _whole),
    ("html_inline", rules_inline.html_inline, _whole),
    ("entity", rules_inline.entity, _whole),
    ("link", rules_inline.link, _around_label),
    ("image", rules_inline.image, _around_label),
):
    _INLINE.inline.ruler.at(_name, _noting(_rule, _part))
