"""A place to install nvstream in, without fetching its dependencies again."""

import shutil
import site
import venv
from pathlib import Path

_ROOT = Path(__file__).parents[2]


def copy_of_the_project(folder):
    """The files as they are now, committed or not."""
    ignored = shutil.ignore_patterns(".git", ".venv", ".*_cache", "__pycache__", "dist", "kafka-data", "cluster-data")
    return shutil.copytree(_ROOT, folder, ignore=ignored, dirs_exist_ok=True)


def virtual_environment(folder):
    """It sees the packages of this one, pip among them, but not the checkout."""
    venv.create(folder, symlinks=True)
    (folder / "bin" / "pip").write_text(f'#!/bin/sh\nexec "{folder}/bin/python" -m pip "$@"\n', "utf-8")
    (folder / "bin" / "pip").chmod(0o755)
    [packages] = folder.glob("lib/*/site-packages")
    (packages / "outer.pth").write_text("\n".join(site.getsitepackages()), "utf-8")
    return folder
