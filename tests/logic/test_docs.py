"""Runs the examples of the logic's pages. In an expected output, `...` stands for anything."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.logic.support import DATA, logic

DOCS = Path(__file__).parents[2] / "docs"
COMMAND = re.compile(r"(?:echo '(?P<input>[^']*)' \| )?nvstream logic (?P<arguments>[^>]*)(?:> (?P<file>\S+))?")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def run(command, shown):
    words = shlex.split(command)
    if words[0] == "cat":
        Path(words[1]).write_text(shown, "utf-8")
    elif words[0] == "printf":
        Path(words[3]).write_text(words[1].replace("\\t", "\t").replace("\\n", "\n"), "utf-8")
    elif words[0] == "cd":
        shutil.copytree(DATA, ".", dirs_exist_ok=True)
    else:
        match = COMMAND.fullmatch(command)
        result = logic(*match["arguments"].split(), input=match["input"])
        if match["file"]:
            Path(match["file"]).write_text(result.stdout, "utf-8")
        else:
            pattern = ".*".join(re.escape(" ".join(part.split())) for part in shown.split("..."))
            assert re.search(pattern, " ".join(result.output.split())), result.output


@pytest.mark.slow
@pytest.mark.parametrize("page", ["logic.md", "logic-contracts.md"])
def test_each_command_prints_what_the_page_shows(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks(page, "console")), re.MULTILINE)
    assert len(steps) > 4
    for command, shown in steps:
        run(command, shown)
    if table := re.search(r"\| line \| modality.*?\n\n", (DOCS / page).read_text("utf-8"), re.DOTALL):
        header, _, *rows = ([cell.strip() for cell in row.split("|")[1:-1]] for row in table[0].strip().split("\n"))
        names, *written = (row.split("\t") for row in Path("norms.tsv").read_text("utf-8").splitlines())
        assert [[row[names.index(name)] for name in header] for row in written] == rows


def test_the_python_example_prints_what_its_comments_say(capsys):
    (code,) = blocks("logic-reference.md", "python")
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"  # (.*)", code)
