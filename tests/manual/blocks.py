"""The blocks of code in the manual.

`test_examples.py` runs every one, unless some test takes it with `block("PAGE", "LANGUAGE", "TEXT IN IT")`.
"""

import ast
import shlex
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

from tests.support.processes import environment

ROOT = Path(__file__).parents[2]
PAGES = [path.relative_to(ROOT).as_posix() for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])]
PATH = f"{Path(sys.executable).parent}:{environment()['PATH']}"
# tests/logic/test_docs.py runs all of these, and also checks the table that one of them writes.
_OF_THE_LOGICS_TESTS = {("docs/logic.md", "console"), ("docs/logic-contracts.md", "console")}


class Block(NamedTuple):
    place: str  # PAGE:LINE
    language: str
    text: str


def blocks(page):
    tokens = MarkdownIt().parse((ROOT / page).read_text("utf-8"))
    found = (token for token in tokens if token.type in ("fence", "code_block"))
    return [Block(f"{page}:{token.map[0] + 1}", token.info, token.content) for token in found]


def block(page, language, holding):
    """The text of a block that the calling test runs in its own way."""
    return _find(page, language, holding).text


def _find(page, language, holding):
    found = [each for each in blocks(page) if each.language == language and holding in each.text]
    assert len(found) == 1, f"{page} has {len(found)} {language} blocks with {holding!r}"
    return found[0]


@cache
def _taken():
    """Read from the tests' source, so that it does not depend on which of them are selected."""
    sources = (path.read_text("utf-8") for path in (ROOT / "tests").rglob("*.py"))
    nodes = (node for source in sources if "tests.manual.blocks" in source for node in ast.walk(ast.parse(source)))
    calls = (node for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func) == "block")
    return [tuple(map(ast.literal_eval, call.args)) for call in calls]


def untaken_blocks(page):
    taken = [_find(*arguments) for arguments in _taken() if arguments[0] == page]
    return [each for each in blocks(page) if each not in taken and (page, each.language) not in _OF_THE_LOGICS_TESTS]


def shell(commands, folder, variables=None):
    done = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", commands],
        cwd=folder,
        env=environment({"PATH": PATH, **(variables or {})}),
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def worker_flags(command):
    """Those of a page's worker, less the broker, which the test's stack gives."""
    program, name, *flags = shlex.split(command.replace("--broker localhost:9092", "").replace("\\\n", ""))
    assert (program, name) == ("nvstream", "worker")
    return flags
