"""`nvstream logic learn`."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nvcore.errors import InputError
from nvcore.formats.lines import source_name
from nvcore.logic.storage.starters import locate
from streams.cli.inputs import INPUT_FILE, Refusals, encoding_option, read_text
from streams.cli.logic.flags import MODEL, counted
from streams.cli.options import EXISTING_FILE, setting

if TYPE_CHECKING:
    from nvcore.logic.learning.changes import Change
    from nvcore.logic.learning.learner import Learned, Method
    from nvcore.logic.learning.weights import Progress

SHOWN_PER_METHOD = 40
LONG_STAGE = 300  # steps; a shorter stage gets one line of progress
_METHOD_NAMES = {
    "inverse": "Inverse-Lambda",
    "generalization": "Generalization",
    "template": "templates",
    "idiom": "bearing a norm",
}


@click.command("learn")
@click.argument("train", type=INPUT_FILE)
@setting("--lexicon", "lexicons", type=MODEL, multiple=True, help="Known words, a model or a starter; repeatable.")
@setting("--syntax", type=EXISTING_FILE, multiple=True, help="Words and the categories that they may be learned in.")
@setting("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), required=True, help="The model to write.")
@setting(
    "--method",
    type=click.Choice(["auto", "inverse", "templates"]),
    default="auto",
    help="inverse gives a strict grammar; templates need 100 pairs or more, and give one that may skip words.",
)
@setting("--earlier", type=EXISTING_FILE, help="Sentences, one a line, to report on if their answers change.")
@encoding_option
def command(
    train: Path,
    lexicons: tuple[str, ...],
    syntax: tuple[Path, ...],
    output: Path,
    method: "Method",
    earlier: Path | None,
    encoding: str,
) -> None:
    """Learn a weighted CCG lexicon from examples.

    TRAIN has a sentence, a tab and its form on each line. Prints what was learned, what blocks the other pairs,
    and each earlier sentence whose answer has changed.
    """
    from nvcore.logic.learning.changes import changes
    from nvcore.logic.learning.learner import learn
    from nvcore.logic.storage.models import is_model_file, load_lexicons, load_model, save_model
    from nvcore.logic.storage.tables import read_examples, read_overrides

    if not output.resolve().parent.is_dir():
        raise click.UsageError(f"the folder of {output} does not exist")
    inputs = (
        train,
        *syntax,
        *filter(None, [earlier]),
        *(path for path in map(Path, lexicons) if not is_model_file(path)),
    )
    if output.is_file() and any(path.exists() and output.samefile(path) for path in inputs):
        raise click.UsageError(f"{output} is one of the inputs; write the model to another file")
    examples = read_examples(train, encoding)
    supplied = load_lexicons(lexicons, [row for path in syntax for row in read_overrides(path, encoding)], encoding)
    bases = {source: load_model(source) for source in lexicons if is_model_file(locate(source))}
    if earlier and not bases:
        raise click.UsageError("--earlier compares with a model or a starter grammar; name one with --lexicon")
    refusals = Refusals()
    others = [line.split("\t")[0] for _, line in read_text([earlier], encoding, refusals)] if earlier else []
    refusals.finish()
    with _progress() as progress:
        learned = learn(examples, supplied, method, progress)
    for line in _report(learned, source_name(train), len(examples), output):
        click.echo(line)
    if len(learned.blocked) == len(examples):
        raise InputError("no pair could be derived, so no model was written; give more words with --lexicon")
    for source, base in bases.items():
        for line in _changes(list(changes(base, learned.model, examples, others)), source):
            click.echo(line)
        if not base.pairs and not earlier:
            click.echo(f"{source} does not hold its pairs; give its sentences with --earlier to compare them", err=True)
    save_model(learned.model, output)
    click.echo(f"Wrote {output}", err=True)


@contextlib.contextmanager
def _progress() -> Iterator["Progress"]:
    """A bar for each stage on a terminal, and a few lines elsewhere."""
    from rich.console import Console
    from rich.progress import Progress, TaskID

    console = Console(stderr=True)
    tasks: dict[str, TaskID] = {}
    quarters: dict[str, int] = {}
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bars:

        def advance(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage)
            if not console.is_terminal and (quarter := 4 * done // total) > quarters.get(stage, -1):
                quarters[stage] = quarter if total >= LONG_STAGE else 4
                click.echo(f"{stage}: {25 * quarter}%" if total >= LONG_STAGE else stage, err=True)
            bars.update(tasks[stage], completed=done, total=total)

        yield advance


def _changes(found: list["Change"], source: str) -> Iterator[str]:
    from nvcore.logic.calculus.notation import show

    yield f"{counted(len(found), 'earlier answer')} of {source} changed{':' if found else '.'}"
    for sentence, before, after in found:
        yield f"  {sentence}"
        for label, answer in (("was", before), ("now", after)):
            yield f"    {label}: {show(answer.form) if answer.form else f'no form ({answer.reason})'}"


def _report(learned: "Learned", train: str, pairs: int, output: Path) -> Iterator[str]:
    from rich.cells import cell_len, set_cell_size

    from nvcore.logic.calculus.notation import show
    from nvcore.logic.grammar.lexicon import phrase_key

    for method, count in Counter(entry.method for entry in learned.entries).items():
        entries = [entry for entry in learned.entries if entry.method == method]
        if count > SHOWN_PER_METHOD:
            entries = sorted(entries, key=lambda entry: -entry.weight)[:SHOWN_PER_METHOD]
        yield f"Learned by {_METHOD_NAMES[method]}: {counted(count, 'entry', 'entries')}"
        word_width = max(cell_len(entry.word) for entry in entries)
        category_width = max(cell_len(entry.category.text) for entry in entries)
        for entry in entries:
            cells = (set_cell_size(entry.word, word_width), set_cell_size(entry.category.text, category_width))
            yield f"  {'  '.join(cells)}  {show(entry.meaning)}"
        if count > len(entries):
            yield f"  and {count - len(entries):,} of less weight, which are in {output}"
        yield ""
    for example, _words, reason in learned.blocked:
        yield f"{train}:{example.line}: not derived: {reason}"
        yield f"  {click.unstyle(phrase_key(example.tokens))[:300]}"
    grammar = "relaxed: it may skip words" if learned.model.grammar.relaxed else "strict"
    yield f"Derived {pairs - len(learned.blocked):,} of {counted(pairs, 'pair')}. The grammar is {grammar}."
