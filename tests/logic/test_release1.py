"""`data/release1/` holds models that release 1 wrote, and the answers that it gave with them."""

import pytest

from tests.logic.support import DATA, logic


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_model_of_release_1_gives_the_same_answers(language):
    answers = DATA / "release1" / f"{language}_answers.tsv"
    expected = [line.split("\t")[1] for line in answers.read_text("utf-8").splitlines()]
    assert logic("translate", DATA / "release1" / f"{language}.model", answers).stdout.splitlines() == expected
