"""ja.json has all that the page says, and every reason that the engine gives."""

import ast
import json
import re
from html import unescape
from pathlib import Path

from nvcore import reasons
from nvcore.text import protected

ROOT = Path(__file__).parents[2]
STATIC = ROOT / "streams" / "web" / "static"
CATALOGUE = json.loads((STATIC / "ja.json").read_text(encoding="utf-8"))


def phrases_of_the_page():
    markup = (STATIC / "index.html").read_text(encoding="utf-8")
    markup = re.sub(r"<kbd>.*?</kbd>|nvstream", "", markup)
    found = re.findall(r">([^<]+)<", markup) + re.findall(r'(?:aria-label|placeholder|title)="([^"]+)"', markup)
    for script in STATIC.glob("*.js"):
        found += re.findall(r'\bt\("([^"]+)"', script.read_text(encoding="utf-8"))
    return {unescape(phrase).strip() for phrase in found if re.search("[a-z]|{", phrase)}


def wordings(node):
    """The sentences that an expression can give, with {} for each value in them."""
    if isinstance(node, ast.IfExp):
        return wordings(node.body) + wordings(node.orelse)
    if isinstance(node, ast.JoinedStr):
        return ["".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)]
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) and " " in node.value else []


def reasons_of_the_engine():
    found = list(reasons._REASONS.values())
    found += [reason for _, reason in protected._REASONS.values()]
    for path in [*(ROOT / "nvcore" / "pairs").glob("*.py"), ROOT / "nvcore" / "explanation.py"]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) in ("Veto", "Verdict"):
                found += [wording for argument in node.args for wording in wordings(argument)]
            if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", None) == "reason":
                found += wordings(node.value)
            if isinstance(node, ast.FunctionDef) and node.name in ("describe_difference", "_why_it_stays"):
                returned = [each.value for each in ast.walk(node) if isinstance(each, ast.Return)]
                found += [wording for value in returned for wording in wordings(value)]
    return found


def test_the_catalogue_has_exactly_the_phrases_of_the_page():
    assert CATALOGUE["page"].keys() == phrases_of_the_page()


def test_the_catalogue_has_every_reason_of_the_engine():
    known = {re.sub(r"\{\*\}", "{}", english) for english in CATALOGUE["worker"]}
    clauses = {clause for reason in reasons_of_the_engine() for clause in reason.split(", but ")}
    assert len(clauses) > 30
    assert clauses - known - {"{}"} == set(), "add these to the worker's messages in streams/web/static/ja.json"


def test_a_translation_has_only_the_values_of_its_phrase():
    for english, japanese in (CATALOGUE["page"] | CATALOGUE["worker"]).items():
        assert all(int(place) < english.count("{") for place in re.findall(r"\{(\d)\}", japanese)), english
