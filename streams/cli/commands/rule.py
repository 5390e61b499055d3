"""`nvstream rule`: decisions that override the model and the dictionary."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nvcore.errors import InputError
from nvcore.formats.events import key_change
from nvcore.formats.exports import rule_table
from nvcore.formats.lines import source_name
from nvcore.formats.tables import read_rules
from nvcore.lexicon.records import Record, Rule, RuleKind
from nvcore.rules.checks import identity
from nvcore.settings import Settings
from streams.cli.inputs import INPUT_FILE, Refusals, encoding_option
from streams.cli.kafka_options import Location, store_options
from streams.cli.options import combined, engine_options

if TYPE_CHECKING:
    from streams.cli.curation import Curator

_changing_options = combined(store_options, engine_options)


@click.group()
def command() -> None:
    """Correct the lexicon with rules that every worker applies.

    \b
      nvstream rule apart バッグ バック --broker localhost:9092
      nvstream rule canonical サーバ --state lexicon
    """


def _add_command(kind: RuleKind, meaning: str, *names: str) -> None:
    @command.command(kind, help=meaning, params=[click.Argument([name]) for name in names])
    @_changing_options
    def add(store: Location, settings: Settings, **words: str) -> None:
        rule = Rule(kind, tuple(words[name] for name in names))
        with _curator(store, settings) as curator:
            records = curator.add([rule])
            if not any(record.rules for record in records):
                same = [other for other in curator.lexicon.rules.values() if identity(other) == identity(rule)]
                click.echo(f"In force already as {_described(same[-1])}")
        for record in records:
            _show(record)


_add_command("merge", "Treat two spellings as one word.", "word", "other")
_add_command("apart", "Never give two words the same canonical form.", "word", "other")
_add_command("protect", "Never rewrite a word.", "word")
_add_command("canonical", "Make a spelling the canonical form of its group.", "word")


@command.command("list")
@store_options
def list_rules(store: Location) -> None:
    """Print the rules in force, as a table that `import` takes."""
    from streams.cli.store import open_store

    with open_store(store) as opened:
        sys.stdout.writelines(rule_table(opened.lexicon))


@command.command()
@click.argument("rule_id", metavar="ID", type=int)
@_changing_options
def undo(rule_id: int, store: Location, settings: Settings) -> None:
    """Remove the rule that `list` shows with this ID."""
    with _curator(store, settings, create=False) as curator:
        rule = curator.lexicon.rules.get(rule_id)
        records = curator.undo(rule_id)
    click.echo(f"Undid {_described(rule) if rule else f'rule {rule_id}'}")
    for record in records:
        _show(record)


@command.command("import")
@click.argument("file", type=INPUT_FILE)
@encoding_option
@_changing_options
def import_rules(file: Path, encoding: str, store: Location, settings: Settings) -> None:
    """Add a CSV or TSV table of rules: a kind, then its one or two words.

    Rules that exist already are skipped, so a table can be imported again after an edit.
    """
    refusals = Refusals()

    def refuse(line: int, error: InputError) -> None:
        refusals(f"{source_name(file)}:{line}: {error}")

    rows = list(read_rules(file, encoding, refusals))
    with _curator(store, settings) as curator:
        known = set(map(identity, curator.lexicon.rules.values()))
        new = []
        for line, rule in rows:
            if identity(rule) not in known:
                known.add(identity(rule))
                new.append((line, rule))
        added = 0
        for record in curator.add_each(new, refuse):
            added += len(record.rules)
            _show(record)
    click.echo(f"Rules added: {added:,}; in force already: {len(rows) - len(new):,}", err=True)
    refusals.finish()


@contextmanager
def _curator(store: Location, settings: Settings, create: bool = True) -> Iterator["Curator"]:
    """With the stream's counts, which the events report."""
    from streams.cli.curation import open_curator
    from streams.cli.store import usage_store

    with open_curator(store, settings, create) as curator:
        usage_store(store).load(curator.engine.usage)
        yield curator


def _show(record: Record) -> None:
    for rule in record.rules:
        click.echo(f"Added {_described(rule)}")
    for event in record.events:
        if event.previous == event.canonical:
            click.echo(f"  {event.variant}: {key_change(event)}")
        elif event.type != "suggested":
            was = f" (was {event.previous})" if event.previous and event.previous != event.variant else ""
            click.echo(f"  {event.variant} → {event.canonical}{was}")


def _described(rule: Rule) -> str:
    return f"rule {rule.id}: {rule.kind} {' '.join(rule.words)}"
