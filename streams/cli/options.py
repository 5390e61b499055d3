"""Flags that several commands share. Every flag is also an `NVSTREAM_*` variable."""

import dataclasses
import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from nvcore.errors import InputError
from nvcore.settings import KINDS, Settings

Command = Callable[..., Any]
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


class _Repeated(click.types.StringParamType):
    """For a flag that repeats. Its variable has commas between the values, which may hold spaces."""

    envvar_list_splitter = ","


REPEATED = _Repeated()


def setting(flag: str, *names: str, **attributes: Any) -> Callable[[Command], Command]:
    """A click option whose variable is named after its flag: `--web-port` reads NVSTREAM_WEB_PORT."""
    variable = "NVSTREAM_" + flag.split("/")[0].removeprefix("--").replace("-", "_").upper()
    return click.option(flag, *names, **{"envvar": variable, "show_envvar": True, "show_default": True, **attributes})


def combined(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Several options as one decorator, listed by `--help` in this order."""
    return lambda command: functools.reduce(lambda wrapped, option: option(wrapped), reversed(options), command)


def bundled(name: str, bundle: type[Any], *options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """An option for each field of a dataclass. The command gets one of those, as the argument `name`."""

    def passing_it(command: Command) -> Command:
        @functools.wraps(command)
        def with_bundle(**arguments: Any) -> Any:
            try:
                values = bundle(**{field.name: arguments.pop(field.name) for field in dataclasses.fields(bundle)})
            except InputError as error:
                raise click.UsageError(str(error)) from error
            return command(**{name: values}, **arguments)

        return with_bundle

    return combined(*options, passing_it)


engine_options = bundled(
    "settings",
    Settings,
    setting("--model", type=EXISTING_FILE, help="A model written by `nvstream train`, in place of the built-in one."),
    setting("--context-model", type=EXISTING_FILE, help="The same for the model of `nvstream train --text`."),
    setting("--apply-threshold", default=Settings.apply_threshold, help="The score needed to rewrite the text."),
    setting("--key-threshold", default=Settings.key_threshold, help="The score needed to share a key."),
    setting("--suggest-threshold", default=Settings.suggest_threshold, help="The score needed for a suggestion."),
    setting("--fold-case/--no-fold-case", default=Settings.fold_case, help="Give names their usual capitals: YouTube."),
    setting("--phrases/--no-phrases", default=Settings.phrases, help="Find variants that span several tokens."),
    setting("--suggest-only", is_flag=True, help="Rewrite only what a rule says, and suggest the rest."),
    setting("--max-vocabulary", default=Settings.max_vocabulary, help="Forget unused terms to stay below this."),
    setting("--user-dictionary", type=EXISTING_FILE, help="A compiled Sudachi user dictionary."),
    setting("--fold-names", is_flag=True, help="Also unify the spellings of names and titles."),
    setting("--keep", default="", metavar="KIND,...", help=f"Leave these kinds of variation: {', '.join(KINDS)}."),
    setting("--examples/--no-examples", default=Settings.examples, help="Store a few sentences of each spelling."),
)
