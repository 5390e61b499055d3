"""What a user installs."""

import email
import subprocess
import sys
import zipfile

import pytest

from nvcore.formats.kuromoji import WORDS_FILE, listed_words
from nvcore.training.ipadic import whole_words
from tests.manual.blocks import shell
from tests.review.tools import ROOT, json_lines
from tests.support.installing import copy_of_the_project, virtual_environment
from tests.support.processes import environment


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    [wheel] = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def test_the_first_answer_builds_nothing(installed, tmp_path):
    program = f"import nvcore, streams.cli; assert nvcore.__file__.startswith({str(installed)!r}); streams.cli.main()"
    done = subprocess.run(
        [sys.executable, "-c", program, "normalize"],
        input="ｻｰﾊﾞの申込",
        cwd=installed,
        env=environment({"NVSTREAM_CACHE": str(tmp_path / "cache")}),
        capture_output=True,
        encoding="utf-8",
    )
    assert done.stderr == ""
    assert json_lines(done.stdout)[0]["normalized"] == ["サーバー", "の", "申し込み"]
    assert not (tmp_path / "cache").exists()


@pytest.mark.timeout(300)
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_runs_outside_the_checkout(source, installed, tmp_path):
    if source == "git":  # which lacks whatever .gitignore names
        commit = "git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm all"
        shell(commit, repository := copy_of_the_project(tmp_path / "repository"))
        requirement = f"git+{repository.as_uri()}"
    else:
        [requirement] = installed.parent.glob("*.whl")
    virtual_environment(tmp_path / "own")
    shell(f"own/bin/pip install --no-deps --no-index --no-build-isolation --ignore-installed '{requirement}'", tmp_path)
    place = "own/bin/python -c 'import streams; print(streams.__file__)'"
    output = shell(f"unset PYTHONPATH; {place}; own/bin/nvstream demo", tmp_path)
    assert output.startswith(str(tmp_path / "own"))
    assert "Discovered by the classifier" in output


def test_the_metadata_states_the_terms_of_the_data_and_their_texts_go_with_it(installed):
    [info] = installed.glob("*.dist-info")
    metadata = email.message_from_string((info / "METADATA").read_text("utf-8"))
    assert {"Apache-2.0", "BSD-3-Clause", "CC-BY-SA-4.0", "NAIST-2003"} <= set(metadata["License-Expression"].split())
    texts = "".join((info / "licenses" / name).read_text("utf-8") for name in metadata.get_all("License-File"))
    for notice in (
        "2002, 2003 Nara Institute",
        "NO WARRANTY",
        "2010-2018, Google Inc.",
        "name of the UniDic Consortium",
    ):
        assert notice in texts


@pytest.mark.slow
def test_the_list_of_kuromojis_words_is_what_ipadic_gives():
    assert listed_words() == set(whole_words()), f"{WORDS_FILE.name} is stale; run python -m nvcore.training.ipadic"
