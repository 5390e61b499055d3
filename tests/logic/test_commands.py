import json

import pytest

from nvcore.logic.storage.models import load_model, save_model
from tests.logic.support import DATA, legal, logic

LEARN_EN = ("learn", DATA / "en_train.tsv", "--lexicon", DATA / "en_lexicon.tsv", "--syntax", DATA / "en_syntax.tsv")
CONTRACT = """\
If the seller delivers the goods, the buyer shall pay the price within 30 days.
The buyer may not resell the goods.
If the seller consents, the buyer may resell the goods.
"""
EVENTS = """\
date\tevent
2026-04-01\tdeliver(seller,goods)
2026/4/20\tresell(buyer,goods)
2026年5月10日\tpay(buyer,price)
2026-05-11 09:30\tconsent(seller)
2026-05-12\tpay(buyer,prize)
"""


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write(tmp_path):
    def write(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return name

    return write


def test_learn_then_translate():
    learned = logic(*LEARN_EN, "-o", "model")
    assert learned.exit_code == 0
    by_inverse = learned.stdout.partition("Learned by Inverse-Lambda: 9 entries\n")[2].partition("\n\n")[0]
    assert ["may", r"(S\NP)/VP", "#x1.#x2.perm(x1@x2)"] in [line.split() for line in by_inverse.splitlines()]
    assert "Derived 12 of 12 pairs" in learned.stdout
    assert "Deriving pairs" in learned.stderr
    forms = [line.split("\t")[1] for line in (DATA / "en_test.tsv").read_text("utf-8").splitlines()]
    assert logic("translate", "model", DATA / "en_test.tsv").stdout.splitlines() == forms


def test_learn_names_the_words_that_block_a_pair(write):
    train = write(
        "train.tsv", "the buyer shall pay the price\tobl(pay(buyer,price))\nthe buyer frobs blargs\tf(buyer)\n"
    )
    result = logic("learn", train, *LEARN_EN[2:], "-o", "model")
    assert "train.tsv:2: not derived: no meaning for frobs, blargs\n  the buyer frobs blargs\n" in result.stdout


def test_learn_writes_no_model_when_it_derives_nothing(tmp_path):
    result = logic("learn", DATA / "en_train.tsv", "-o", "model")
    assert (result.exit_code, (tmp_path / "model").exists()) == (1, False)


@pytest.mark.parametrize("input_name", ["train.tsv", "words.tsv"])
def test_learn_does_not_write_over_its_tables(write, input_name):
    train, words = write("train.tsv", "john runs\trun(john)\n"), write("words.tsv", "john\tNP\tjohn\n")
    assert logic("learn", train, "--lexicon", words, "-o", input_name).exit_code == 2


def test_every_fault_in_a_table_has_its_file_line_and_column(write):
    words = write("words.tsv", "the\tNP/N\t#x.x\n\nbuyer\t(N/N\tbuyer\npay\tVP/NP\t#y.pay(y,)\nan NP/N #x.x\n")
    result = logic("learn", DATA / "en_train.tsv", "--lexicon", words, "-o", "model")
    assert result.exit_code == 1
    assert result.stderr.removeprefix("Error: ").splitlines() == [
        "words.tsv:3:11: expected ')' but found the end",
        "words.tsv:4:20: expected a name, '#' or '(' but found ')'",
        "words.tsv:5:1: expected a word, a category and a meaning with a tab between them, but found 1 column",
    ]


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.tsv", "\ufeffword\tcategory\tmeaning\r\n\r\nJohn \tNP\tjohn\t\r\n", "utf-8"),
        ("a.tsv", "# names\nｊｏｈｎ\tＮＰ\tｊｏｈｎ", "utf-8"),
        ("a.tsv", "My words\n\n単語\t範疇\t意味\njohn\tNP\tjohn\n", "cp932"),
        ("a.tsv", "note\tMeaning\tWord\tCategory\nmine\tjohn\tjohn\tNP\n", "utf-8"),
        ("a.csv", 'john,NP,john\nsees,(S¥NP)/NP,"#y.#x.see(x,y)"\n', "utf-8"),
        ("a.csv", "john;NP;john\nsees;(S\\NP)/NP;#y.#x.see(x,y)\n", "utf-8"),
    ],
)
def test_tables_as_people_save_them(write, name, text, encoding):
    train = write("train.tsv", "John naps.\tsleep(john)\n")
    assert (
        logic("learn", train, "--lexicon", write(name, text, encoding), "--encoding", encoding, "-o", "m").exit_code
        == 0
    )
    assert logic("translate", "m", input="john naps\n").stdout == "sleep(john)\n"


def test_translate_gives_one_line_for_each_line():
    result = logic(
        "translate", "contracts-en", input=b"The buyer may pay.\n\nNobody may pay.\n\xff\nThe bank must pay."
    )
    assert result.stdout.split("\n") == ["perm(pay(buyer))", "", "", "", "obl(pay(bank))", ""]
    assert "<stdin>:3: not translated: its subject is a denial" in result.stderr
    assert "<stdin>:4: not valid UTF-8" in result.stderr
    assert result.exit_code == 1


def test_abstaining_is_not_a_failure():
    result = logic("translate", "contracts-en", "--to", "realm", input="Nobody may pay.\nThe buyer may pay.\n")
    assert (result.exit_code, result.stdout) == (0, "\n\n")
    assert "<stdin>:2: not converted: REALM needs" in result.stderr


def test_realm_takes_a_table_of_names(write):
    names = write("names.tsv", "verify\tDoInputF\nidentity\ta.customer.record\n")
    sentence = "If a bank opens an account, the bank must verify the identity within two days."
    assert logic("translate", "contracts-en", "--to", "realm", "--realm-names", names, input=sentence).stdout == (
        "□t_open(DoOnF(bank,open,account) → "
        "◇t_verify(DoInputF(bank,verify,a.customer.record) ∧ t_verify − t_open ≤ 2[day]))\n"
    )


def test_the_derivation_is_drawn_apart_from_the_results():
    result = logic("translate", "contracts-en", "--derivation", input="Tenants may vote.")
    assert result.stdout == "perm(vote(tenants))\n"
    assert result.stderr.splitlines()[:3] == [
        "S : perm(vote(tenants))  [<]",
        "├─ tenants  N : tenants  (guessed)",
        "└─ S\\NP : #x1.perm(vote(x1))  [>]",
    ]


def test_a_model_is_the_same_after_saving_and_loading(tmp_path):
    save_model(legal("ja").model, tmp_path / "first")
    save_model(load_model(tmp_path / "first"), tmp_path / "second")
    text = (tmp_path / "first").read_text("utf-8")
    assert text == (tmp_path / "second").read_text("utf-8")
    assert text.startswith("nvstream logic model\t2\n")
    assert "\nできる\tS\\KOTOGA\t#x1.perm(x1)\t0.0100\tinverse\n" in text


def test_a_model_keeps_words_that_look_like_its_own_syntax(write):
    words = write("words.tsv", '"#"\tS\t"""1,0"""\n[end]\tS\tstop\n""""\tS\tquote\n')
    assert logic("learn", write("train.tsv", "[end]\tstop\n"), "--lexicon", words, "-o", "m").exit_code == 0
    assert logic("translate", "m", input='#\n[end]\n"\n').stdout == '"1,0"\nstop\nquote\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("john\tNP\tjohn\n", "is not a logic model"),
        ("nvstream logic model\t3\n[end]\n", "has format 3, and this release reads up to 2"),
        ("nvstream logic model\t1\n[entries]\njohn\tNP\tjo", "may be cut short"),
        ("nvstream logic model\t1\n[entries]\njohn\tNP\tjohn\tnan\n[end]\n", "model:3:14: expected a number"),
        ("nvstream logic model\t1\nthreshold\t7\n[end]\n", "model:2:11: expected a probability"),
    ],
)
def test_a_damaged_model_is_refused(write, text, message):
    result = logic("translate", write("model", text), input="john\n")
    assert result.exit_code == 1
    assert message in result.stderr


def test_check_reports_each_finding_with_its_clause(write):
    result = logic("check", write("contract.txt", CONTRACT), write("events.tsv", EVENTS), "--grammar", "contracts-en")
    first, second, third = CONTRACT.splitlines()
    assert result.stdout.splitlines() == [
        "2026-04-20  Breach: resell(buyer,goods): done although it is forbidden",
        f"    contract.txt:2: {second}",
        "2026-05-01  Missed deadline: pay(buyer,price): owed since 2026-04-01; done late, on 2026-05-10",
        f"    contract.txt:1: {first}",
        "2026-05-11  Conflict: resell(buyer,goods): the first clause's permission meets the second's ban",
        f"    contract.txt:3: {third}",
        f"    contract.txt:2: {second}",
        "Checked 3 clauses from 2026-04-01 to 2026-05-12: 1 missed deadline, 1 breach, 1 conflict, 0 open duties; "
        "1 event that no clause mentions",
    ]
    assert (result.exit_code, result.stderr) == (0, "events.tsv:6: no clause mentions pay(buyer,prize)\n")


def test_check_reads_what_translate_prints(write):
    forms = logic("translate", "contracts-en", input=CONTRACT).stdout
    result = logic("check", "-", write("events.tsv", EVENTS), "--json", "--today", "2026-04-10", input=forms)
    (finding,) = map(json.loads, result.stdout.splitlines())
    assert (finding["kind"], finding["detail"]) == ("open", "not done yet; due by 2026-05-01")
    assert finding["clauses"][0]["line"] == 1


@pytest.mark.parametrize("translated_first", [False, True])
def test_a_clause_that_cannot_be_checked_is_not_passed_over(write, translated_first):
    contract, flags = CONTRACT + "Nobody may sue.\n", ["--grammar", "contracts-en"]
    if translated_first:
        contract, flags = logic("translate", "contracts-en", input=contract).stdout, []
    result = logic("check", write("contract.txt", contract), write("events.tsv", EVENTS), *flags)
    assert "contract.txt:4: " in result.stderr
    assert "Checked 3 clauses" in result.stdout


def test_a_date_that_can_be_read_two_ways_is_refused(write):
    result = logic("check", write("forms.txt", "obl(a)\n"), write("events.tsv", "01/02/2026\ta\n"))
    assert result.exit_code == 1
    assert "events.tsv:1:1: '01/02/2026' is not a date with the year first" in result.stderr
