"""The blocks that show data, and no command."""

import json
import re

from tests.manual.blocks import block
from tests.review.tools import json_lines, nvstream


def cut_to(shown, whole):
    """`whole` without what the page leaves out."""
    if isinstance(shown, dict):
        return {name: cut_to(value, whole[name]) for name, value in shown.items()}
    if isinstance(shown, list):
        return [cut_to(*pair) for pair in zip(shown, whole, strict=True)]
    return shown if shown == "..." else whole


def test_the_document_and_its_event(tmp_path):
    sent = block("docs/messages.md", "json", '"に"]}')
    state = "--state", tmp_path / "lexicon"
    output = nvstream("normalize", "--format", "json", *state, input=sent).stdout
    assert json.loads(output) == json.loads(block("docs/messages.md", "json", '"phrases"'))

    nvstream("rule", "canonical", "サーバ", *state)
    records = (tmp_path / "lexicon" / "lexicon.log").read_text("utf-8").splitlines()
    events = json.loads(records[-1][records[-1].index("{") :])["events"]
    shown, unique = json.loads(block("docs/messages.md", "json", '"changed"')), {"id": "", "time": ""}
    assert shown | unique in [event | unique for event in events]


def test_the_logic_workers_field(stack):
    stack.worker()
    stack.worker(command=("logic", "worker", "contracts-ja"))
    stack.send([{"tokens": "甲 は 申込 書 を 提出 できる 。 こんにちは 。".split()}])
    shown = json.loads("{" + block("docs/logic.md", "json", '"logic"').replace(", ...", "") + "}")
    assert cut_to(shown, stack.read("logic", 1)[0].json) == shown


def test_a_logic_model_as_text(tmp_path):
    (model := tmp_path / "shown.model").write_text(block("docs/logic-reference.md", "text", "[entries]"), "utf-8")
    [answer] = json_lines(nvstream("logic", "translate", model, "--frames", input="buyer shall pay").stdout)
    assert answer["form"] or answer["reason"]


def test_the_events_that_settle_an_exception(tmp_path):
    (contract := tmp_path / "contract.txt").write_text(
        "Customer shall not disclose the data unless it is required by law.\n", "utf-8"
    )
    reports = []
    for event in block("docs/logic-contracts.md", "text", "required by law").splitlines():
        (log := tmp_path / "events.tsv").write_text(f"{event}\n2026-04-02\tdisclose(customer,data)\n", "utf-8")
        reports.append(nvstream("logic", "check", contract, log, "--grammar", "contracts-en").output)
    assert [re.search(r"(\d) breach", report)[1] for report in reports] == ["0", "1"]
