"""The commands and outside programs that these tests drive."""

import json
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import sudachipy
from click.testing import CliRunner

from streams.cli import main

ROOT = Path(__file__).parents[2]


def nvstream(*arguments, input=None, status=0):
    """Run a command in this process, which spares each call the start-up."""
    result = CliRunner().invoke(main, list(map(str, arguments)), input=input, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def canonical_forms(state, *words, flags=()):
    """Stream each word as a document, and return what came out."""
    lines = "".join(json.dumps({"tokens": [word]}) + "\n" for word in words)
    output = nvstream("normalize", "--format", "jsonl", "--state", state, *flags, input=lines).stdout
    return [document["normalized"][0] for document in json_lines(output)]


def build_sudachi(source):
    """Compile a user dictionary with Sudachi's own builder, and return its path."""
    compiled = source.with_suffix(".dic")
    system = files("sudachidict_core") / "resources" / "system.dic"
    builder = Path(sys.executable).with_name("sudachipy")
    subprocess.run([builder, "ubuild", "-s", str(system), "-o", compiled, source], check=True, capture_output=True)
    return compiled


def sudachi_normalizer(compiled):
    tokenizer = sudachipy.Dictionary(config=json.dumps({"userDict": [str(compiled)]})).tokenizer()
    return lambda text: [morpheme.normalized_form() for morpheme in tokenizer.tokenize(text)]
