import subprocess
import sys

HELP = """
import sys
from streams.cli import main
main(["--help"], standalone_mode=False)
print(*sys.modules)
"""


def test_help_imports_nothing_heavy():
    output = subprocess.run([sys.executable, "-c", HELP], capture_output=True, text=True, check=True).stdout
    found = {name.partition(".")[0] for name in output.splitlines()[-1].split()}
    assert "click" in found
    assert found.isdisjoint({"faust", "sklearn", "aiokafka", "sudachipy"})
