"""The manual agrees with the command line and the library, and its links lead somewhere."""

import dataclasses
import re

import click
import pytest
from click.testing import CliRunner

from nvcore.settings import Settings
from streams.cli import main
from tests.manual.blocks import PAGES, ROOT

OTHER_PROGRAM = re.compile(r"python |kafka-|clingo|<!--")
# Those of the benchmarks, the soak and deploy/kafka/run.
OF_OTHER_PROGRAMS = {"--help", "--only", "--repeats", "--scale", "--documents", "--faults", "--rate", "--node"}
COMMANDS = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")


def options_of(command):
    yield from (param for param in command.params if isinstance(param, click.Option) and param.expose_value)
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from options_of(command.get_command(context, name))


def test_every_command_is_listed():
    table = COMMANDS.partition("\n## ")[0]
    assert sorted(re.findall(r"^\| `(\w+)", table, re.MULTILINE)) == main.list_commands(click.Context(main))


@pytest.mark.parametrize("field", dataclasses.fields(Settings), ids=lambda field: field.name)
def test_each_flag_of_the_engine_is_described_with_its_default(field):
    [default] = re.findall(rf"^\| `--{field.name.replace('_', '-')}[ `][^|]*\| ([^|]+) \|", COMMANDS, re.MULTILINE)
    if isinstance(field.default, bool):
        assert default == ("On" if field.default else "Off")
    elif field.default not in (None, ()):
        assert default == str(field.default)


def test_the_list_of_commands_cuts_no_description_short():
    assert "..." not in CliRunner().invoke(main, ["--help"], terminal_width=80).output.partition("Commands:")[2]


def test_every_flag_has_a_variable_of_its_own_name():
    found = {(option.opts[0], option.envvar) for option in options_of(main)}
    assert found == {(flag, "NVSTREAM_" + flag[2:].upper().replace("-", "_")) for flag, _ in found}


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_to_files_and_headings(name):
    page = ROOT / name
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES)
def test_the_flags_that_the_prose_names_exist(page):
    flags = {flag for option in options_of(main) for flag in (*option.opts, *option.secondary_opts)}
    spans = re.findall(r"`([^`\n]*)`", re.sub(r"(?s)```.*?```", "", (ROOT / page).read_text(encoding="utf-8")))
    named = {flag for span in spans if not OTHER_PROGRAM.match(span) for flag in re.findall(r"--[a-z][\w-]*", span)}
    assert named - flags <= OF_OTHER_PROGRAMS
