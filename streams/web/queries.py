"""`POST /normalize`: documents as the stream would give them, teaching the lexicon nothing."""

from collections.abc import Collection

import msgspec

from nvcore.engine import Engine
from nvcore.errors import InputError
from nvcore.explanation import documents_that_teach
from nvcore.formats.documents import Document, DocumentDecoder, encode_documents
from nvcore.formats.emitting import Emitter
from nvcore.rewriting import rewrite
from streams.web.guard import Refused
from streams.web.pacing import paced

# The stream waits while a document is answered, so it may be a query or a paragraph but not a book.
MAX_DOCUMENT_BYTES = 64 * 1024
MAX_BATCH_BYTES, MAX_BATCH_DOCUMENTS = 1024 * 1024, 1000

_DOCUMENTS_AT_ONCE = 500
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


async def normalize(engine: Engine, body: bytes, field: str | None, emit: Collection[str]) -> bytes:
    """A document for a document, and an array for an array."""
    as_known = Emitter(engine, emit)
    as_learned = Emitter(engine, emit, lambda documents: engine.dry_run(documents)[0])
    decoder = DocumentDecoder(as_known.tokenize, field, emit)

    def decode(source: bytes, place: str = "") -> Document:
        if len(source) > MAX_DOCUMENT_BYTES:
            raise Refused(413, f"{place}the document is too large: the limit is {MAX_DOCUMENT_BYTES:,} bytes")
        try:
            return decoder.decode(source)
        except InputError as error:
            raise InputError(f"{place}{error}") from None

    def alone(document: Document) -> bytes:
        return encode_documents([document], [engine.preview(document.tokens)], as_learned)[0]

    unmarked = body.removeprefix(_BYTE_ORDER_MARK)
    if not unmarked.lstrip().startswith(b"["):
        return alone(decode(body))
    documents = [decode(bytes(source), f"at index {at}: ") async for at, source in paced(enumerate(_batch(unmarked)))]
    answers: list[bytes] = []
    async for first in paced(range(0, len(documents), _DOCUMENTS_AT_ONCE)):
        some = documents[first : first + _DOCUMENTS_AT_ONCE]
        batch = engine.scan([document.tokens for document in some])
        teaching = documents_that_teach(engine, batch)
        known = encode_documents(some, rewrite(batch, engine.lexicon.version).documents(), as_known)
        # Each of these is answered alone, so that no document learns from another.
        answers += [alone(some[at]) if at in teaching else known[at] async for at in paced(range(len(some)))]
    return b"[%b]" % b",".join(answers)


def _batch(body: bytes) -> list[msgspec.Raw]:
    try:
        sources = msgspec.json.decode(body, type=list[msgspec.Raw])
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"invalid JSON: {str(error).removeprefix('JSON is malformed: ')}") from None
    if len(sources) > MAX_BATCH_DOCUMENTS:
        raise Refused(
            413, f"the batch is too large: {len(sources):,} documents, and the limit is {MAX_BATCH_DOCUMENTS:,}"
        )
    return sources
