import pytest

from nvcore.formats.tables import read_pairs
from nvcore.lexicon.folder import StateFolder
from tests.review.tools import build_sudachi, canonical_forms, json_lines, nvstream
from tests.service.other_release import other_model


@pytest.fixture
def state(tmp_path):
    return tmp_path / "state"


@pytest.fixture
def rule(state):
    return lambda *arguments, **options: nvstream("rule", *arguments, "--state", state, **options)


def rules_in_force(state):
    with StateFolder(state) as folder:
        return [(rule.kind, *rule.words) for rule in folder.lexicon.rules.values()]


@pytest.mark.parametrize(
    ("arguments", "words", "before", "after"),
    [
        (("merge", "ビル", "ビール"), ("ビル", "ビール"), ["ビル", "ビール"], ["ビール", "ビール"]),
        (("apart", "サーバ", "サーバー"), ("サーバ", "サーバー"), ["サーバー", "サーバー"], ["サーバ", "サーバー"]),
        (("protect", "ｻｰﾊﾞ"), ("ｻｰﾊﾞ", "サーバ"), ["サーバー", "サーバー"], ["ｻｰﾊﾞ", "サーバー"]),
        (("canonical", "サーバ"), ("ｻｰﾊﾞ", "サーバー"), ["サーバー", "サーバー"], ["サーバ", "サーバ"]),
    ],
)
def test_a_rule_binds_announces_and_can_be_undone(state, rule, arguments, words, before, after):
    assert canonical_forms(state, *words) == before
    heard = []
    with StateFolder(state, on_record=lambda record: heard.extend(record.events)) as consumer:
        assert rule(*arguments).stdout.startswith(f"Added rule 1: {' '.join(arguments)}\n")
        consumer.refresh()
    changes = {event.variant: (event.previous, event.canonical) for event in heard if event.type == "changed"}
    for word, old, new in zip(words, before, after, strict=True):
        assert changes.get(word) == (None if old == new else (old, new))
    assert canonical_forms(state, *words) == after

    nvstream("rejudge", "--state", state)
    assert canonical_forms(state, *words) == after

    rule("undo", 1)
    assert canonical_forms(state, *words) == before


@pytest.mark.parametrize("seen", [("ズンダリンガー", "ズンダリンガ"), ("ズンダリンガ", "ズンダリンガー")])
@pytest.mark.parametrize("order", [1, -1])
def test_an_undo_brings_back_the_canonical_form_that_was(state, rule, seen, order):
    before = canonical_forms(state, *seen)
    assert len(set(before)) == 1
    rule("apart", *seen[::order])
    rule("undo", 1)
    assert canonical_forms(state, *seen) == before


@pytest.mark.parametrize("answer", ["merge サーバ サーバー", "apart サーバー サーバ"])
def test_an_undone_answer_puts_its_suggestion_back(state, rule, answer):
    def queue():
        with StateFolder(state) as folder:
            return list(folder.lexicon.suggestions)

    canonical_forms(state, "サーバ", flags=["--suggest-only"])
    rule(*answer.split())
    assert queue() == []
    rule("undo", 1)
    assert queue() == [("サーバ", "サーバー")]


def test_house_style_reaches_spellings_and_compounds_that_come_later(state, rule):
    rule("canonical", "サーバ")
    assert canonical_forms(state, "サーバー", "ｻｰﾊﾞｰ", "メールサーバー") == ["サーバ", "サーバ", "メールサーバ"]


def test_a_contradiction_is_refused_with_the_rule_it_breaks(state, rule):
    rule("merge", "ビル", "ビール")
    assert "rule 1 (merge ビル ビール)" in rule("apart", "ビール", "ビル", status=1).stderr
    assert rules_in_force(state) == [("merge", "ビル", "ビール")]


def test_a_repeated_rule_is_not_added_twice(state, rule):
    rule("apart", "ビル", "ビール")
    assert "already as rule 1" in rule("apart", "ビール", "ビル").stdout


def test_wrong_calls(rule):
    assert "holds no lexicon" in rule("list", status=1).stderr
    assert "two different words" in rule("merge", "a", "a", status=1).stderr
    assert "no rule 7" in rule("undo", 7, status=1).stderr
    assert "--state" in nvstream("rule", "list", status=2).stderr


def test_import_takes_every_row_but_the_bad_ones(tmp_path, state, rule):
    table = tmp_path / "rules.csv"
    rows = [
        "社内の表記ルール",
        "kind,word_a,word_b",
        "merge,ビル,ビール",
        "",
        "apart,ビル,ビール",
        "join,a,b",
        "protect,ｶﾅ,",
    ]
    table.write_bytes("\r\n".join(rows).encode("cp932"))
    for _ in range(2):
        errors = rule("import", table, "--encoding", "cp932", status=1).stderr
        assert f"{table}:5: apart ビル ビール contradicts rule 1" in errors
        assert f"{table}:6: 'join'" in errors
        assert rules_in_force(state) == [("merge", "ビル", "ビール"), ("protect", "ｶﾅ")]


def test_import_of_more_rules_than_a_record_holds(state, rule):
    rule("import", "-", input="".join(f"protect\t型番{number}号\n" for number in range(1200)))
    assert len(rules_in_force(state)) == 1200


def test_the_list_imports_into_another_lexicon(tmp_path, state, rule):
    rule("protect", "=SUM(A1)")
    rule("apart", '5"', "1,000円")
    listed = rule("list").stdout
    assert "\t=" not in listed
    nvstream("rule", "import", "-", "--state", tmp_path / "copy", input=listed)
    assert rules_in_force(tmp_path / "copy") == [("protect", "=SUM(A1)"), ("apart", '5"', "1,000円")]


def test_decisions_become_labelled_pairs_and_outlive_the_model(tmp_path, state, rule):
    """docs/review.md goes on to train a model on such pairs."""
    rule("merge", "ビル", "ビール")
    rule("apart", "サーバ", "サーバー")
    rule("protect", "ｶﾅ")
    pairs, model = tmp_path / "decisions.tsv", other_model(tmp_path)
    nvstream("export", "pairs", "-o", pairs, "--state", state)
    assert [row[1:4] for row in read_pairs(pairs, labelled=True)] == [
        ("ビル", "ビール", True),
        ("サーバ", "サーバー", False),
    ]
    nvstream("rejudge", "--model", model, "--state", state)
    assert canonical_forms(state, "ビル", "サーバ", flags=["--model", model]) == ["ビール", "サーバ"]


def test_a_seeded_term_is_the_canonical_form_of_its_variants(tmp_path, state):
    (tmp_path / "terms.csv").write_text("用語,担当\nズンダリティ,営業\n", "utf-8-sig")
    assert "Terms read: 1; new: 1" in nvstream("seed", tmp_path / "terms.csv", "--state", state).stdout
    assert canonical_forms(state, "ズンダリティー") == ["ズンダリティ"]
    assert "new: 0" in nvstream("seed", tmp_path / "terms.csv", "--state", state).stdout


@pytest.mark.slow
def test_a_user_dictionary_brings_its_words_and_their_normalized_forms(tmp_path, state, rule):
    rule("merge", "ずんだ君", "ズンダクン")
    nvstream("export", "sudachi", "-o", tmp_path / "user.csv", "--state", state)
    flags = ["--user-dictionary", build_sudachi(tmp_path / "user.csv")]
    [document] = json_lines(nvstream("normalize", *flags, input="ずんだ君が来た").stdout)
    assert (document["tokens"][0], document["normalized"][0]) == ("ずんだ君", "ズンダクン")


def test_suggest_only_rewrites_nothing_until_it_is_accepted(tmp_path, state, rule):
    flags = ["--suggest-only", "--variants", tmp_path / "events"]
    assert canonical_forms(state, "サーバー", "サーバ", flags=flags) == ["サーバー", "サーバ"]
    [event] = json_lines((tmp_path / "events").read_text("utf-8"))
    assert (event["type"], event["variant"], event["canonical"]) == ("suggested", "サーバ", "サーバー")
    rule("merge", "サーバ", "サーバー")
    assert canonical_forms(state, "サーバ", "ﾃﾞｰﾀ") == ["サーバー", "ﾃﾞｰﾀ"]


@pytest.mark.parametrize(("last", "terms"), [("合計,12", 2), ("小計,12\nTotal,12", 2), ("合計,3", 3), ("机,12", 3)])
def test_seed_skips_a_row_of_totals(state, last, terms):
    table = f"用語,件数\nサーバー,7\nプリンター,5\n{last}\n"
    assert f"Terms read: {terms};" in nvstream("seed", "-", "--state", state, input=table).stdout


def test_a_seeded_spelling_outranks_the_built_in_one_on_request(state):
    terms = "サーバ\nユーザー\nユーザ\n"
    assert "rewritten: 1 (サーバ → サーバー)" in nvstream("seed", "-", "--state", state, input=terms).stdout
    nvstream("seed", "-", "--house-style", "--state", state, input=terms)
    assert rules_in_force(state) == [("canonical", "サーバ")]
    assert canonical_forms(state, "サーバー", "ユーザ") == ["サーバ", "ユーザー"]
