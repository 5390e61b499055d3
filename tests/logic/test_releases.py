"""`data/release1/` and `data/release2/` hold models that those releases wrote, and the answers that they gave."""

import pytest

from tests.logic.support import DATA, logic


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("release", ["release1", "release2"])
def test_a_stored_model_gives_the_same_answers(release, language):
    answers = DATA / release / f"{language}_answers.tsv"
    expected = [line.split("\t")[1] for line in answers.read_text("utf-8").splitlines()]
    assert logic("translate", DATA / release / f"{language}.model", answers).stdout.splitlines() == expected


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_model_of_release_2_reads_a_whole_contract(language):
    table = logic("translate", DATA / "release2" / f"{language}.model", DATA / f"contract_{language}.txt", "--table")
    assert {row.split("\t")[1] for row in table.stdout.splitlines()[1:]} >= {"duty", "permission", "prohibition"}
