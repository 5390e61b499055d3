"""`POST /normalize`: documents as the stream would give them, teaching the lexicon nothing."""

from collections.abc import Collection, Iterator
from itertools import accumulate, groupby

import msgspec

from nvcore.engine import Engine
from nvcore.errors import InputError
from nvcore.explanation import documents_that_teach
from nvcore.formats.batches import BatchCodec, Decoded
from nvcore.formats.emitting import Emitter
from nvcore.rewriting import rewrite
from streams.web.guard import Refused
from streams.web.pacing import paced

# The stream waits while a document is answered, so it may be a query or a paragraph but not a book.
MAX_DOCUMENT_BYTES = 64 * 1024
MAX_BATCH_BYTES, MAX_BATCH_DOCUMENTS = 1024 * 1024, 1000

_BYTES_AT_ONCE = 128 * 1024
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


async def normalize(engine: Engine, body: bytes, field: str | None, emit: Collection[str]) -> bytes:
    """A document for a document, and an array for an array."""
    as_known = BatchCodec(Emitter(engine, emit), paths := [] if field is None else [field])
    as_learned = BatchCodec(Emitter(engine, emit, lambda documents: engine.dry_run(documents)[0]), paths)

    def alone(decoded: Decoded) -> bytes:
        batch, _ = engine.dry_run(list(decoded.tokens))
        return as_learned.encode(decoded, rewrite(batch, engine.lexicon.version))[0]

    unmarked = body.removeprefix(_BYTE_ORDER_MARK)
    if not unmarked.lstrip().startswith(b"["):
        return alone(_decode(as_learned, [body]))
    answers: list[bytes] = []
    async for sources in paced(_slices(_batch(unmarked))):
        decoded = _decode(as_known, sources, len(answers))
        batch = engine.scan(decoded.tokens)
        teaching = documents_that_teach(engine, batch)
        known = as_known.encode(decoded, rewrite(batch, engine.lexicon.version))
        async for at in paced(teaching):  # each is answered alone, so that no document learns from another
            known[at] = alone(_decode(as_learned, [sources[at]]))
        answers += known
    return b"[%b]" % b",".join(answers)


def _decode(codec: BatchCodec, sources: list[bytes], first_index: int | None = None) -> Decoded:
    def place(at: int) -> str:
        return "" if first_index is None else f"at index {first_index + at}: "

    for at, source in enumerate(sources):
        if len(source) > MAX_DOCUMENT_BYTES:
            raise Refused(413, f"{place(at)}the document is too large: the limit is {MAX_DOCUMENT_BYTES:,} bytes")
    decoded = codec.decode(sources)
    for at, error in decoded.errors.items():
        raise InputError(f"{place(at)}{error}")
    return decoded


def _slices(sources: list[msgspec.Raw]) -> Iterator[list[bytes]]:
    ends = zip(sources, accumulate(map(len, sources)), strict=True)
    for _, some in groupby(ends, lambda each: each[1] // _BYTES_AT_ONCE):
        yield [bytes(source) for source, _ in some]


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
