"""Finds the tokens that tell who or where someone is. Each may be an ordinary word, so only its neighbours show it.

They are normalized like any others, but not counted, and a lexicon must not learn them from this place.
"""

import re
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from nvcore.lookup.table import Ids, Table
from nvcore.rewriting import Batch
from nvcore.text.folding import fold
from nvcore.text.protected import Hold
from nvcore.text.terms import MAX_TERM_LENGTH
from nvcore.text.word_lists import any_of

_TITLE = rf"{any_of('honorifics', 'titles')}|(?!{any_of('not titles')})\w{{,3}}{any_of('title endings')}"
# Each token has one letter, so that one search over the letters finds the stretches.
_KIND = re.compile(
    rf"""(?P<T>(?:{_TITLE}){any_of("after titles")}?)
       | (?P<t>{any_of("katakana titles")})
       | (?P<M>{any_of("leading titles")}\.?)
       | (?P<B>.*丁目|[0-9〇一二三四五六七八九十]*(?:番地?|号室?|地割))
       | (?P<D>(?=(?:[^0-9]*[0-9]){{3}})[!-~]+)
       | (?P<d>[0-9〇一二三四五六七八九十]+)
       | (?P<m>[!-~]*[@_][!-~]*|(?=[!-~]{{16}})(?:[!-~]*?[a-z][A-Z]){{2}}[!-~]*+)
       | (?P<l>[-‐–―ー.+])
       | (?P<o>[のノ])
       | (?P<a>[A-Za-z0-9][!-~]*)
       | (?P<s>[ 　・=()」』])
       | (?P<x>[ぁ-ゖ]|から|まで|より|など|です|ます|[おご御皆]|.*(?:て|た|る|ない)(?<=[一-鿿].))
       | (?P<h>[ぁ-ゖー]+)
       | (?P<A>(?:東京都|北海道|\w\w府|\w{{2,3}}県)\w+[市区町村郡]\w*|\w+[市郡]\w+[区町村]\w*)
       | (?P<R>東京都|北海道|(?:京都|大阪)?府|\w*県|都)
       | (?P<P>\w*[都道府県市区町村郡]|\w+[都府県市区]\w+)
       | (?P<k>[ァ-ヺー・]+)
       | (?P<n>[\w・=]+(?:\(\w+\))?)""",
    re.VERBOSE,
).fullmatch
# These two read backwards, from the title or the house number.
# A katakana title counts only after kanji: カード/リーダー.
_NAME = re.compile(rb"(?:T|t(?=s?n))s?((?:d|o(?=h))?[nkPRahT](?:[sld]?[nkPRahT]){0,5})")
_ADDRESS = re.compile(
    rb"""[BdD](?: (?<=B) | (?=n?Pn?P) | [dD]{0,3}+[lo][dD](?=[BdDlo]{0,12}+s?[nkahT]{0,4}?[PRA]) | ld[dD]?ld(?=d?[nk]) )
    (?:[BdDl]|o(?=[BdD]))*+ s?[nkPRAaT]*+ (?:(?:[sh]|d{1,3})?[nka]{0,6}[PRA]n?)*""",
    re.VERBOSE,
)
_BUILDING = re.compile(rb"[BdDl]{0,12}+s?[nkPRAaTBdDl]{0,12}")
_LOCALITY = re.compile(
    rb"(?:A|n?Rs?[nkh]{0,3}P)(?:s?[nkhPRAaTBdDl]|o(?=[dD])){0,24}"
)  # a town with its prefecture or city
_AFTER_TITLE = re.compile(rb"Ml?(?:s?[nkPa]l?){1,3}")
_IDENTIFIER = re.compile(rb"(?<![adl])[adl]*?(?:[Dm]|ddd)[adDml]*")  # it holds three digits in a row, @ or _
_BREAK, _IS_MARK = ord("x"), np.isin(np.arange(256), list(b"TtMBDdmAR"))

_kinds: "WeakKeyDictionary[Table, NDArray[np.uint8]]" = WeakKeyDictionary()
_places: "WeakKeyDictionary[Batch, NDArray[np.bool_]]" = WeakKeyDictionary()


def private_places(batch: Batch) -> NDArray[np.bool_]:
    """For each token, whether it is in a name with a title, a street address, an id, a mail address or a URL."""
    if (known := _places.get(batch)) is not None:
        return known
    private = _places[batch] = np.zeros(len(batch.ids), bool)
    for stretch in batch.protected:
        if stretch.hold == Hold.EVERYTHING:
            private[stretch.start : stretch.end] = True
    kinds = _kinds_of(batch.table).take(batch.ids)
    # Only the stretches between two particles that hold a mark are searched.
    stretches = (kinds == _BREAK).cumsum()
    is_marked = np.zeros(stretches[-1] + 1, bool)
    is_marked[stretches[_IS_MARK.take(kinds)]] = True
    places = is_marked.take(stretches).nonzero()[0]
    private[places[_private_among(kinds.take(places).tobytes())]] = True
    return private


def _private_among(letters: bytes) -> NDArray[np.bool_]:
    backwards, size = letters[::-1], len(letters)
    spans = [(size - name.end(), size - name.start(1)) for name in _NAME.finditer(backwards)]
    for address in _ADDRESS.finditer(backwards):
        building = _BUILDING.match(letters, end := size - address.start())
        spans.append((size - address.end(), building.end() if building else end))
    for forwards in (_IDENTIFIER, _LOCALITY, _AFTER_TITLE):
        spans += map(re.Match.span, forwards.finditer(letters))
    private = np.zeros(size, bool)
    for start, end in spans:
        private[start:end] = True
    return private


def public_rows(batch: Batch) -> tuple[Ids, Ids]:
    """`batch.ids` and `batch.run_ids`, with the row of a document's edge in place of whatever is private."""
    if not (private := private_places(batch)).any():
        return batch.ids, batch.run_ids
    spans = batch.spans
    return batch.ids * ~private, batch.run_ids * ~(private[spans[:, 0]] | private[spans[:, 1] - 1])


def _kinds_of(table: Table) -> NDArray[np.uint8]:
    known = _kinds.get(table, np.zeros(0, np.uint8))
    if new := table.terms[len(known) :]:
        letters = "".join(((kind := _KIND(fold(term[:MAX_TERM_LENGTH]))) and kind.lastgroup) or "x" for term in new)
        known = _kinds[table] = np.append(known, np.frombuffer(letters.encode(), np.uint8))
    return known
