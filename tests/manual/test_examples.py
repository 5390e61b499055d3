"""Every block of code in the manual is run: here, or by the test that takes it."""

import re

import pytest

from tests.manual.blocks import PAGES, Block, untaken_blocks
from tests.manual.pages import setting_of
from tests.manual.reader import Reader, can_follow


def pages_with_examples():
    for page in PAGES:
        if languages := {each.language for each in untaken_blocks(page)}:
            yield pytest.param(page, marks=[] if languages == {"python"} else pytest.mark.timeout(900))


@pytest.fixture
def reader(tmp_path, request):
    with Reader(tmp_path, lambda: request.getfixturevalue("kafka")) as reader:
        yield reader


@pytest.mark.parametrize("page", list(pages_with_examples()))
def test_a_reader_who_follows_the_page_gets_what_it_shows(page, reader):
    with setting_of(page, reader):
        for each in untaken_blocks(page):
            reader.follow(each)


def test_no_block_is_left_that_nothing_runs():
    assert [each.place for page in PAGES for each in untaken_blocks(page) if not can_follow(each)] == []


@pytest.mark.parametrize(
    ("language", "text", "cause"),
    [
        ("console", "$ echo one\ntwo\n", "prints:\none"),
        ("console", "$ echo one; echo two >&2\none\n", "two"),
        ("sh", "true\nfalse | cat\n", "false | cat"),
        ("sh", "nvstream worker --broker kafka:9093\n", "no host but localhost"),
        ("python", ">>> 1 + 1\n3\n", "Expected:"),
        ("python", "print(1 + 1)  # 3\n", "page.md:1"),
        ("python", "import nvcore\n", "no test runs"),
        ("yaml", "name: value\n", "no test runs"),
    ],
)
def test_a_wrong_or_unchecked_example_fails(reader, language, text, cause):
    with pytest.raises(AssertionError, match=re.escape(cause)):
        reader.follow(Block("page.md:1", language, text))
