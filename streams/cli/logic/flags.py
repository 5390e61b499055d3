"""What the `logic` commands' arguments have in common."""

from pathlib import Path

import click

from nvcore.logic.storage.starters import STARTERS


class ModelSource(click.ParamType):
    """A file, or the name of a starter grammar."""

    name = "file"
    envvar_list_splitter = click.Path.envvar_list_splitter

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        if value not in STARTERS and (not Path(value).exists() or Path(value).is_dir()):
            self.fail(f"{value!r} is neither a file nor a starter grammar ({', '.join(STARTERS)})", param, ctx)
        return value


MODEL = ModelSource()


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"
