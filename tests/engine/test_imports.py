import subprocess
import sys

EVERY_CORE_MODULE = """
import importlib, pkgutil, nvcore
for module in pkgutil.walk_packages(nvcore.__path__, "nvcore."):
    importlib.import_module(module.name)
"""
HELP = """
from streams.cli import main
main(["--help"], standalone_mode=False)
"""


def imported_by(program):
    listing = "import sys; print(*sys.modules)"
    output = subprocess.run(
        [sys.executable, "-c", program + listing], capture_output=True, text=True, check=True
    ).stdout
    return {name.partition(".")[0] for name in output.splitlines()[-1].split()}


def test_the_library_knows_nothing_of_the_service():
    found = imported_by(EVERY_CORE_MODULE)
    assert "sudachipy" in found
    assert found.isdisjoint({"streams", "faust", "aiokafka"})


def test_help_imports_nothing_heavy():
    found = imported_by(HELP)
    assert "click" in found
    assert found.isdisjoint({"faust", "sklearn", "aiokafka", "sudachipy"})
