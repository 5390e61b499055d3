import re
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import nvcore.logic


def test_no_two_packages_import_each_other():
    root = Path(nvcore.logic.__file__).parent
    imports = defaultdict(set)
    for path in root.glob("*/*.py"):
        found = re.findall(r"^ *from nvcore\.logic\.(\w+)", path.read_text("utf-8"), re.MULTILINE)
        imports[path.parent.name] |= set(found) - {path.parent.name}
    assert next(TopologicalSorter(imports).static_order()) == "calculus"  # a cycle raises
