import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.review.tools import canonical_forms, json_lines, nvstream
from tests.support.processes import NVSTREAM, environment

SERVER = ["サーバー", "を"]
SHAPED = {
    "text": "ｻｰﾊﾞを\n",
    "jsonl": '{"tokens": ["ｻｰﾊﾞ", "を"]}\n',
    "wakati": "ｻｰﾊﾞ を \n",
    "mecab": "ｻｰﾊﾞ\t名詞,一般\nを\t助詞,格助詞\nEOS\n",
    "sudachi": "ｻｰﾊﾞ\t名詞,普通名詞\tサーバー\nを\t助詞,格助詞\tを\nEOS\n",
    "conllu": "# text = ｻｰﾊﾞを\n1\tｻｰﾊﾞ" + "\t_" * 8 + "\n2\tを" + "\t_" * 8 + "\n\n",
    "elasticsearch": json.dumps({"tokens": [{"token": "ｻｰﾊﾞ"}, {"token": "を"}]}, indent=2),
    "spacy": json.dumps({"text": "ｻｰﾊﾞを", "tokens": [{"start": 0, "end": 4}, {"start": 4, "end": 5}]}),
    "json": json.dumps([{"text": "ｻｰﾊﾞを"}], indent=2),
}


@pytest.mark.parametrize("shape", SHAPED)
def test_every_shape_gives_the_same_tokens(shape):
    [document] = json_lines(nvstream("normalize", "--format", shape, input=SHAPED[shape]).stdout)
    assert document["normalized"] == SERVER


def test_each_files_name_says_its_shape(tmp_path):
    (tmp_path / "a.JSONL").write_text(SHAPED["jsonl"], "utf-8")
    (tmp_path / "b.txt").write_text(SHAPED["text"], "utf-8")
    output = nvstream("normalize", tmp_path / "a.JSONL", tmp_path / "b.txt", "-", input=SHAPED["text"]).stdout
    assert [document["normalized"] for document in json_lines(output)] == [SERVER] * 3


@pytest.mark.parametrize("shape", ["jsonl", "json", "mecab", "conllu"])
def test_a_forgotten_format_gets_a_hint(shape):
    assert f"--format {shape}" in nvstream("normalize", input=SHAPED[shape]).stderr


def test_an_array_in_a_jsonl_file_gets_a_hint(tmp_path):
    (tmp_path / "in.jsonl").write_text(SHAPED["json"], "utf-8")
    assert "--format json\n" in nvstream("normalize", tmp_path / "in.jsonl", status=1).stderr


def test_how_a_file_is_saved_changes_no_byte_of_the_output():
    text = "ズンダリンガ\nズンダリンガー\n"
    saved = [text, text.strip(), text.replace("\n", "\r"), "\ufeff" + text.replace("\n", "\r\n")]
    assert len({nvstream("normalize", input=data.encode()).stdout for data in saved}) == 1


def test_a_field_path_implies_json():
    envelope = {"after": {"body": "ｻｰﾊﾞを"}, "ts": 2**70}
    [document] = json_lines(nvstream("normalize", "--field", "after.body", input=json.dumps(envelope)).stdout)
    assert (document["normalized"], document["offsets"], document["ts"]) == (SERVER, [[0, 4], [4, 5]], 2**70)


def test_no_phrase_spans_a_word_that_elasticsearch_dropped():
    def phrases(second_start):
        spans = [("昭和", 0, 2), ("五", second_start, second_start + 1), ("年度", second_start + 1, second_start + 3)]
        tokens = [{"token": token, "start_offset": start, "end_offset": end} for token, start, end in spans]
        lines = json.dumps({"tokens": ["ハード", "ディスク"]}) + "\n" + json.dumps({"tokens": tokens})
        document = json_lines(nvstream("normalize", "--format", "jsonl", input=lines).stdout)[1]
        assert len(document["normalized"]) == 3
        return [(phrase["start"], phrase["end"]) for phrase in document["phrases"]]

    assert (0, 3) not in phrases(3)
    assert phrases(2) == [(0, 3)]


def test_bad_lines_are_numbered_and_the_rest_is_processed(tmp_path):
    path = tmp_path / "in.jsonl"
    path.write_bytes(b'{"id": 1, "tokens": []}\n{"id": 2\n\n\xff\n{"id": 5}\n{"id": 6, "text": ""}\n')
    result = nvstream("normalize", path, status=1)
    assert [document["id"] for document in json_lines(result.stdout)] == [1, 6]
    for message in (":2: invalid JSON", ":4: not valid UTF-8", ":5: wrong shape"):
        assert f"{path}{message}" in result.stderr


def test_shift_jis():
    data = SHAPED["text"].encode("cp932")
    assert "--encoding" in nvstream("normalize", input=data, status=1).stderr
    assert json.loads(nvstream("normalize", "--encoding", "cp932", input=data).stdout)["normalized"] == SERVER


@pytest.mark.parametrize(
    "flags",
    [
        ["--encoding", "klingon"],
        ["--encoding", "hex"],
        ["--field", "a..b"],
        ["--field", "a", "--format", "text"],
        ["--two-pass", "--frozen"],
    ],
)
def test_a_wrong_call_exits_with_2(flags):
    assert flags[0] in nvstream("normalize", *flags, input="", status=2).stderr


def test_a_variant_is_announced_once_for_a_state(tmp_path):
    events = tmp_path / "events.jsonl"
    canonical_forms(tmp_path / "state", "ｻｰﾊﾞ", flags=["--variants", events])
    assert ("ｻｰﾊﾞ", "サーバー") in [(e["variant"], e["canonical"]) for e in json_lines(events.read_text("utf-8"))]
    assert canonical_forms(tmp_path / "state", "ｻｰﾊﾞ", flags=["--variants", events]) == ["サーバー"]
    assert events.read_text("utf-8") == ""


def test_the_variants_file_never_replaces_an_input(tmp_path):
    path = tmp_path / "in.txt"
    path.write_text("申込\n", "utf-8")
    nvstream("normalize", "--variants", path, path, status=2)
    assert path.read_text("utf-8") == "申込\n"


def test_a_pipe_is_answered_line_by_line_and_obeys_a_new_rule(tmp_path):
    command = [*NVSTREAM, "normalize", "--state", tmp_path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8", "env": environment()}
    with subprocess.Popen(command, **pipes) as process:

        def ask(text):
            print(text, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())["normalized"]

        assert ask("サーバ") == ["サーバー"]
        nvstream("rule", "protect", "サーバ", "--state", tmp_path)
        assert ask("サーバ") == ["サーバ"]
    assert process.returncode == 0


def test_two_runs_on_one_folder_agree(tmp_path):
    stems = [f"ズ{a}{b}ペリンガ" for a in "カキクケコサシスセソ" for b in "マミムメモラリルレロ"]
    runs = []
    for name, ending in (("short", ""), ("long", "ー")):
        (tmp_path / name).write_text("".join(f"{stem}{ending}\n" for stem in stems), "utf-8")
        command = [*NVSTREAM, "normalize", "--format", "wakati", "--state", tmp_path / "state", tmp_path / name]
        command += "--apply-threshold", "0.9"
        runs.append(subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment()))
    assert [run.wait() for run in runs] == [0, 0]
    long_forms = [f"{stem}ー" for stem in stems]
    assert canonical_forms(tmp_path / "state", *stems) == canonical_forms(tmp_path / "state", *long_forms)


def test_two_passes_answer_at_one_version_whatever_the_order():
    lines = ["ズンダリンガを使う\n", *["ズンダリンガーは速い\n"] * 12, "ｻｰﾊﾞの申込\n"]
    forward, backward = (
        json_lines(nvstream("normalize", "--two-pass", input="".join(order)).stdout) for order in (lines, lines[::-1])
    )
    assert forward == backward[::-1]
    assert forward[0]["normalized"][0] == "ズンダリンガー"
    assert len({document["lexicon_version"] for document in forward}) == 1


def test_sudachis_own_output_gives_the_tokens_of_the_text():
    text = "やった‼ ⑴\t…ｻｰﾊﾞ\n"
    sudachi = Path(sys.executable).with_name("sudachipy")
    printed = subprocess.run([sudachi], input=text, capture_output=True, encoding="utf-8", check=True).stdout
    assert "\n\t補助記号" in printed
    [document] = json_lines(nvstream("normalize", "--format", "sudachi", input=printed).stdout)
    assert document["tokens"] == json.loads(nvstream("normalize", input=text).stdout)["tokens"]
