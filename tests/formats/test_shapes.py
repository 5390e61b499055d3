import io
import json

import pytest

from nvcore.errors import InputError
from nvcore.formats.limits import MAX_RECORD_BYTES
from nvcore.formats.lines import read_lines
from nvcore.formats.shapes import SHAPES


class Trickle(io.BytesIO):
    """A slow pipe, which cuts characters and line ends in two."""

    def read1(self, size=-1):
        return super().read1(1)


def read(shape, data, encoding="utf-8", stream=io.BytesIO):
    """Each document, or (line, cause) for a refusal."""
    batches = SHAPES[shape](read_lines(stream(data.encode() if isinstance(data, str) else data), encoding))
    return [
        (number, str(item)) if isinstance(item, InputError) else json.loads(item)
        for batch in batches
        for number, item in batch
    ]


def conllu(word_id, form):
    return "\t".join([word_id, form, *"_" * 8]) + "\n"


SAMPLES = {
    "text": ("表の申込\n\n a\tb \n", [{"text": "表の申込"}, {"text": ""}, {"text": " a\tb "}]),
    "jsonl": ('{"text": "表"}\n\n  \n{"tokens": []}\n', [{"text": "表"}, {"tokens": []}]),
    "wakati": ("1 , 000 \u3000 円 \n表\n", [{"tokens": ["1", ",", "000", "\u3000", "円"]}, {"tokens": ["表"]}]),
    "mecab": (
        "表\t名詞,一般\n \t空白\t \n\t\t空白\nEOS\t名詞\nEOS\nEOS\n円\t名詞\t円\t円\nEOS\n",
        [{"tokens": ["表", " ", "\t", "EOS"]}, {"tokens": []}, {"tokens": ["円"]}],
    ),
    "conllu": (
        "# newdoc\n# sent_id = s1 \n# text = 表の\n"
        + "".join(conllu(*word) for word in [("1-2", "表の"), ("1", "表"), ("1.1", "は"), ("2", "の")])
        + "\n\n"
        + conllu("1", "#"),
        [{"sent_id": "s1", "text": "表の", "tokens": ["表", "の"]}, {"tokens": ["#"]}],
    ),
    "json": (
        '{\n  "tokens" : [\n    {\n      "token" : "表}\\""\n    }\n  ]\n}\n[{"text": "{"},\n {"text": "b"}]\n',
        [{"tokens": [{"token": '表}"'}]}, {"text": "{"}, {"text": "b"}],
    ),
}
SAVED = {
    "plain": lambda text: (text.encode(), "utf-8"),
    "crlf and bom": lambda text: (text.replace("\n", "\r\n").encode("utf-8-sig"), "utf-8"),
    "cr": lambda text: (text.replace("\n", "\r").encode(), "utf-8"),
    "no last line end": lambda text: (text.removesuffix("\n").encode(), "utf-8"),
    "shift_jis": lambda text: (text.encode("cp932"), "cp932"),  # 表 ends in the byte of a backslash
    "utf-16": lambda text: (text.encode("utf-16"), "utf-16"),
}


@pytest.mark.parametrize("stream", [io.BytesIO, Trickle])
@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("shape", SAMPLES)
def test_each_shape_however_it_is_saved(shape, saved, stream):
    text, documents = SAMPLES[shape]
    assert read(shape, *SAVED[saved](text), stream) == documents


def test_only_line_ends_end_a_line():
    assert read("text", "a\u2028b\x0cc\x85d\n") == [{"text": "a\u2028b\x0cc\x85d"}]


def test_joined_files_lose_each_byte_order_mark():
    assert read("text", "\ufeffa\n\ufeffb\n") == [{"text": "a"}, {"text": "b"}]


def test_a_line_in_another_encoding_is_refused_alone():
    first, (number, cause), last = read("text", b"a\n" + "申込\n".encode("cp932") + b"b\n")
    assert (first, number, last) == ({"text": "a"}, 2, {"text": "b"})
    assert "--encoding" in cause


def test_utf_16_is_never_read_as_utf_8():
    assert all("--encoding" in cause for _, cause in read("text", "abc\ndef\n".encode("utf-16")))


def test_an_overlong_line_is_refused_and_the_next_is_read():
    (number, cause), last = read("text", b"a" * (2 * MAX_RECORD_BYTES) + b"\nb\n")
    assert (number, last) == (1, {"text": "b"})
    assert "too large" in cause


@pytest.mark.parametrize(
    ("shape", "text", "cause"),
    [
        ("mecab", "a\tx\nno tab\nc\tx\nEOS\nb\tx\nEOS\n", "EOS"),
        ("conllu", conllu("1", "a") + "2 c _\n" + conllu("3", "d") + "\n" + conllu("1", "b"), "CoNLL-U"),
        ("conllu", conllu("1", "a") + conllu("3", "d") + "\n" + conllu("1", "b"), "expected word 2 and found 3"),
        ("conllu", conllu("1", "a") + conllu("1", "d") + "\n" + conllu("1", "b"), "expected word 2 and found 1"),
        ("conllu", conllu("1", "a") + conllu("2.0", "d") + "\n" + conllu("1", "b"), "CoNLL-U"),
        ("json", '\nprose\n{"tokens": ["b"]}\n', "expected an object"),
    ],
)
def test_a_bad_line_refuses_its_own_document_only(shape, text, cause):
    (number, message), last = read(shape, text)
    assert (number, last) == (2, {"tokens": ["b"]})
    assert cause in message


def test_json_that_is_cut_short_does_not_swallow_the_next_document():
    [batch, _] = SHAPES["json"](read_lines(io.BytesIO(b'{"tokens": [\n{"text": "b"}\n')))
    assert list(batch) == [(1, '{"tokens": ['), (2, '{"text": "b"}')]


def test_a_sentence_that_never_ends_is_refused():
    (number, cause), last = read("mecab", ("a" * 1000 + "\tx\n") * 5000 + "EOS\nb\tx\nEOS\n")
    assert (number, last) == (1, {"tokens": ["b"]})
    assert "too large" in cause


@pytest.mark.parametrize(
    ("words", "tokens"),
    [
        ("数量 2 3000 円", "数量|2| |3000|円"),
        ("1 2 番", "1| |2|番"),
        ("３ ０ 円", "３|０|円"),
        ("2 万 3000 円", "2|万|3000|円"),
    ],
)
def test_numbers_that_only_a_space_can_have_parted_stay_apart(words, tokens):
    blocks = {
        "wakati": words,
        "mecab": "".join(f"{word}\t名詞\n" for word in words.split()) + "EOS\n",
        "conllu": "".join(conllu(str(number), word) for number, word in enumerate(words.split(), 1)),
    }
    assert [read(*block) for block in blocks.items()] == [[{"tokens": tokens.split("|")}]] * 3


def test_conllu_has_a_space_wherever_it_does_not_say_that_there_is_none():
    words = {"数量": "_", "2": "_", "30": "SpaceAfter=No", "00": "A=b|SpaceAfter=No", "円": "_"}
    lines = [conllu(str(n), word)[:-2] + words[word] + "\n" for n, word in enumerate(words, 1)]
    assert read("conllu", "".join(lines)) == [{"tokens": ["数量", " ", "2", " ", "30", "00", "円"]}]
