"""`nvstream logic`: sentences to logic."""

import click

from streams.cli.logic import check, learn, translate, worker

command = click.Group(
    "logic",
    [learn.command, translate.command, check.command, worker.command],
    short_help="Translate sentences into logic, and check contracts.",
    help="Translate sentences into logic, learn how from examples, and check contracts against events.",
)
