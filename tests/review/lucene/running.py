"""Real Lucene, with the analyzer that the manual gives."""

import json
import subprocess
from pathlib import Path

from tests.manual.blocks import block

HERE = Path(__file__).parent


def documented_analyzer():
    """Kuromoji's mode and the types of the filters."""
    analysis = json.loads(block("docs/search.md", "json", "kuromoji_tokenizer"))["settings"]["analysis"]
    [analyzer] = analysis["analyzer"].values()
    filters = [analysis["filter"].get(name, {"type": name})["type"] for name in analyzer["filter"]]
    return analysis["tokenizer"][analyzer["tokenizer"]]["mode"], filters


class Lucene:
    def __init__(self, folder):
        self._folder = folder
        fetch = ["mvn", "--quiet", "--batch-mode", "dependency:copy-dependencies", f"-DoutputDirectory={folder}"]
        subprocess.run(fetch, cwd=HERE, check=True)
        subprocess.run(["javac", "-cp", f"{folder}/*", "-d", folder, HERE / "Lucene.java"], check=True)

    def analyze(self, texts, synonyms=None, filters=None):
        """The tokens of each text."""
        return self._run(synonyms, filters, texts=texts)

    def search(self, texts, queries, synonyms=None, filters=None):
        """For each query, the numbers of the texts that it finds."""
        return [set(map(int, hits)) for hits in self._run(synonyms, filters, texts=texts, queries=queries)]

    def _run(self, synonyms, filters, **inputs):
        mode, documented = documented_analyzer()
        chain = ",".join(name for name in filters or documented if synonyms or name != "synonym_graph")
        for name, lines in inputs.items():
            (self._folder / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
        java = ["java", "-Xmx384m", "-XX:+UseSerialGC", "-cp", f"{self._folder}:{self._folder}/*", "Lucene"]
        command = [*java, mode, chain, synonyms or "", *(self._folder / name for name in inputs)]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
        return [line.split("\t") if line else [] for line in output.split("\n")[:-1]]
