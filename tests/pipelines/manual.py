"""Runs the examples of a page as a reader would."""

import doctest
import re
import subprocess
import sys
from pathlib import Path

from tests.review.tools import ROOT
from tests.support.processes import environment


def blocks(page, language=r"\w+"):
    """The language and the text of each block of code."""
    return re.findall(rf"^```({language})\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)


def block(page, language, holding):
    [text] = [text for _, text in blocks(page, language) if holding in text]
    return text


def shell(commands, folder, variables=None):
    path = f"{Path(sys.executable).parent}:{environment()['PATH']}"
    done = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", commands],
        cwd=folder,
        env=environment({"PATH": path, **(variables or {})}),
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def check_examples(page, folder):
    """Run each example that shows its output, in order, and count them. `folder` must be the working one."""
    count, names = 0, {}
    for language, text in blocks(page):
        if language == "console":
            commands = "\n".join(re.findall(r"^\$ (.*)", text, re.MULTILINE))
            assert shell(commands, folder) == re.sub(r"(?m)^\$ .*\n", "", text)
        elif text.startswith(">>>"):
            example = doctest.DocTestParser().get_doctest(text, names, page, page, 0)
            assert not doctest.DocTestRunner().run(example, clear_globs=False).failed
            names = example.globs
        else:
            continue
        count += 1
    return count
