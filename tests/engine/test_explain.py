from tests.review.tools import canonical_forms, nvstream


def explain(*arguments):
    return nvstream("explain", *arguments).stdout


def test_a_word_is_followed_step_by_step():
    folding, dictionary = explain("ｻｰﾊﾞ").splitlines()
    assert folding.startswith("ｻｰﾊﾞ → サーバ: the same characters")
    assert dictionary.startswith("サーバ → サーバー: the dictionary")


def test_a_word_that_stays_says_why():
    assert "pass through unlearned" in explain("https://example.com/")
    assert "no more standard spelling" in explain("モニャリスタ")


def test_a_pair_shows_its_verdict_and_features():
    lines = explain("ビル", "ビール").splitlines()
    assert lines[0].startswith("ビル / ビール: keep")
    assert "In the stream: two terms, ビル and ビール" in lines
    assert any("F10 readings" in line for line in lines)


def test_what_a_lexicon_learned_is_explained_and_not_changed(tmp_path):
    canonical_forms(tmp_path, "モニャリスター")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert "モニャリスタ → モニャリスター: they differ by ー" in explain("モニャリスタ", "--state", tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_rule_is_named(tmp_path):
    nvstream("rule", "canonical", "サーバ", "--state", tmp_path)
    said = explain("サーバー", "--state", tmp_path)
    assert "サーバー → サーバ: rule 1" in said
    assert "In force: rule 1 (canonical サーバ)" in said


def test_an_empty_word_is_a_wrong_call():
    assert "one line of UTF-8" in nvstream("explain", "", status=2).stderr


def test_a_word_that_is_rewritten_twice_is_not_said_to_stay():
    [line] = explain("山道をすゝむ").splitlines()
    assert line.startswith("すゝむ → 進む: the context model is")
