from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest

from nvcore.lexicon.records import LOG_FORMAT
from streams.web.queries import MAX_BATCH_BYTES, MAX_BATCH_DOCUMENTS, MAX_DOCUMENT_BYTES
from tests.support.waiting import wait_for

APART = {"kind": "apart", "words": ["サーバ", "サーバー"]}
READS = ["/api/status", "/api/events", "/api/rewrites", "/api/suggestions", "/api/rules", "/api/group?word=a"]


def test_a_query_gets_the_documents_mapping_and_teaches_nothing(site):
    site.stream("ズンダリンガー")
    before = site.get("/api/status")
    status, answer = site.request("POST", "/normalize", {"id": 2**70, "tokens": ["ズンダリンガ", "ｻｰﾊﾞ"]})
    assert (status, answer["id"], answer["lexicon_version"]) == (200, 2**70, before["lexicon_version"])
    assert site.get("/api/status")["terms"] == before["terms"]
    assert answer["normalized"] == site.stream("ズンダリンガ", "ｻｰﾊﾞ") == ["ズンダリンガー", "サーバー"]


def test_a_query_may_be_text_in_an_envelope(site):
    assert site.request("POST", "/normalize?field=q", {"q": "ｻｰﾊﾞ"})[1]["normalized"] == ["サーバー"]


@pytest.mark.parametrize("query", ["", "?emit=text,terms,words"])
def test_a_batch_is_answered_in_order_as_each_document_alone_would_be(site, query):
    site.stream("モニャリティー")
    documents = [{"id": 1, "text": "ｻｰﾊﾞとハード・ディスク"}, {"tokens": ["ユーザ"]}, {"text": ""}]
    documents += [{"text": text} for text in ("ﾓﾆｬﾘﾃｨ", "ポンザレッタ", "ポンザレッター", "ガルベンダとガルベンダー")]
    alone = [site.request("POST", f"/normalize{query}", document)[1] for document in documents]
    assert site.request("POST", f"/normalize{query}", documents) == (200, alone)
    assert site.request("POST", f"/normalize{query}", []) == (200, [])


def test_a_batch_may_be_as_long_as_its_limit(site):
    _, answers = site.request("POST", "/normalize", [{"text": f"ｻｰﾊﾞ{'と' * 30}"}] * MAX_BATCH_DOCUMENTS)
    assert [answer["normalized"][0] for answer in answers] == ["サーバー"] * MAX_BATCH_DOCUMENTS


def test_a_query_gives_its_text_and_terms_when_asked(site):
    document = {"text": "ｻｰﾊﾞとハード・ディスク"}
    answer = site.request("POST", "/normalize?emit=text,terms", document)[1]
    assert answer["normalized_text"] == "サーバーとハードディスク"
    assert answer["terms"][0] == "サーバー"
    assert "terms" not in site.request("POST", "/normalize?emit=text", document)[1]
    assert not {"terms", "normalized_text"} & site.request("POST", "/normalize", document)[1].keys()


def test_a_rule_is_added_shown_and_undone(site):
    site.stream("サーバ")
    status, added = site.request("POST", "/api/rules", APART, site.token)
    assert status == 200
    assert ("changed", "サーバ", "サーバー") in [(e["type"], e["variant"], e["previous"]) for e in added["events"]]
    assert site.stream("サーバ") == ["サーバ"]
    [listed] = site.get("/api/events", source="curator", search="サーバ", limit=1)["events"]
    assert (listed["type"], listed["canonical"], listed["previous"]) == ("changed", "サーバ", "サーバー")
    assert (listed["time"], added["added"]) == (added["rule"]["time"], True)
    assert site.get(f"/api/group?word={quote('サーバ')}")["rules"] == [added["rule"]]
    assert site.request("POST", "/api/rules", APART, site.token)[1] == {"rule": added["rule"], "events": []}

    path = f"/api/rules/{added['rule']['id']}"
    assert site.request("DELETE", path, token=site.token)[0] == 200
    assert site.request("DELETE", path, token=site.token)[0] == 404
    assert site.stream("サーバ") == ["サーバー"]


def test_a_request_that_is_repeated_with_its_key_gets_the_first_answer(site):
    key = {"Idempotency-Key": "one"}
    first = site.request("POST", "/api/rules", APART, site.token, key)
    assert site.request("POST", "/api/rules", APART, site.token, key) == first
    path = f"/api/rules/{first[1]['rule']['id']}"
    assert [site.request("DELETE", path, None, site.token, key)[0] for _ in range(2)] == [200, 200]
    assert site.request("POST", "/api/rules", APART, site.token, key) == first
    assert site.rules() == []


def test_a_discovery_has_the_fields_of_an_event(site):
    site.write("ﾃﾞｰﾀを読む。")
    [found] = site.get("/api/events", search="ﾃﾞｰﾀ")["events"]
    announced = site.stack.read("variants", until=lambda message: message.json["variant"] == "ﾃﾞｰﾀ")[-1].json
    assert found.keys() >= announced.keys()
    for name in ("type", "variant", "canonical", "score", "source", "reason"):
        assert found[name] == announced[name]


def test_a_preview_says_what_the_rule_then_does(site):
    site.write("メールサーバを止める。", "サーバーは速い。")
    site.add_rule("protect", "メールサーバ")
    site.add_rule("apart", "ユーザ", "ユーザー")
    rule = {"kind": "canonical", "words": ["サーバ"]}
    status, preview = site.request("POST", "/api/preview", rule, site.token)
    assert (status, preview["refusal"], len(site.rules())) == (200, None, 2)
    assert preview["terms"][0] == {"before": "サーバー", "after": "サーバ"}
    foreseen = {"".join(piece["after"] for piece in pieces) for pieces in preview["sentences"]}
    assert foreseen
    assert not any("メール" in sentence for sentence in foreseen)
    site.add_rule("canonical", "サーバ")
    members = site.get("/api/group", word="サーバ")["members"]
    examples = [{"text": text} for word in members for text in site.get("/api/examples", word=word)["examples"]]
    assert foreseen <= {each["normalized_text"] for each in site.request("POST", "/normalize?emit=text", examples)[1]}


def test_sentences_need_the_token_on_loopback_too(site):
    site.write("秘密のブラウザを開く。")
    word = quote("ブラウザ")
    requests = [
        *(("GET", f"/api/{name}?preview&search={word}", None) for name in ("events", "rewrites")),
        ("GET", f"/api/group?word={word}", None),
        ("GET", f"/api/examples?word={word}", None),
        ("POST", "/api/preview", {"kind": "protect", "words": ["ブラウザ"]}),
    ]
    for request in requests:
        wait_for(lambda request=request: "秘密" in str(site.request(*request, site.token)), f"a sentence in {request}")
        assert "秘密" not in str(site.request(*request))


def test_the_rewrites_leave_out_a_persons_name_and_a_word_that_is_forgotten(site):
    def listed():
        return {each["variant"] for each in site.get("/api/rewrites")["rewrites"]}

    assert site.stream("ｺﾝﾋﾟｭｰﾀ", "様", "の", "スピーカ")[::3] == ["コンピューター", "スピーカー"]
    assert listed() & {"ｺﾝﾋﾟｭｰﾀ", "スピーカ"} == {"スピーカ"}
    lexicon_version = site.get("/api/status")["lexicon_version"]
    record = {"format": LOG_FORMAT, "id": "forgetting", "base": lexicon_version, "forgotten": ["スピーカ"]}
    site.stack.send([record], topic="lexicon")
    wait_for(lambda: "スピーカ" not in listed(), "the word to leave the list")


def test_a_preview_foresees_a_refusal(site):
    site.add_rule("merge", "甲", "乙")
    site.add_rule("merge", "乙", "丙")
    assert "contradicts" in site.request("POST", "/api/preview", {"kind": "apart", "words": ["甲", "丙"]})[1]["refusal"]


def test_of_two_contradictory_rules_at_once_one_is_refused(site):
    rules = [APART, APART | {"kind": "merge"}]
    with ThreadPoolExecutor() as pool:
        answers = dict(pool.map(lambda rule: site.request("POST", "/api/rules", rule, site.token), rules))
    assert answers.keys() == {200, 409}
    assert "contradicts" in answers[409]["error"]


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        ("POST", "/normalize", b"{", 400, "invalid JSON"),
        ("POST", "/normalize", b'{"text": "\xff"}', 400, "UTF-8"),
        ("POST", "/normalize", b" " * (MAX_DOCUMENT_BYTES + 1), 413, "too large"),
        ("POST", "/normalize", b"[" + b" " * MAX_BATCH_BYTES, 413, "too large"),
        ("POST", "/normalize", [{"text": "a"}] * (MAX_BATCH_DOCUMENTS + 1), 413, "the limit is 1,000"),
        ("POST", "/normalize", [{"text": "a" * MAX_DOCUMENT_BYTES}], 413, "at index 0: the document is too large"),
        ("POST", "/normalize", [{"text": "a"}, "b"], 400, "at index 1: wrong shape"),
        ("POST", "/normalize", b'[{"text": "\xff"}]', 400, "UTF-8"),
        ("POST", "/normalize", b'[{"text": "a"}', 400, "invalid JSON"),
        ("POST", "/normalize?emit=txt", {"text": "a"}, 400, "text, terms"),
        ("POST", "/api/rules", b'{"kind": "merge", "words": ["\xff", "a"]}', 400, "expected a rule"),
        ("POST", "/api/rules", {"kind": "join", "words": ["a", "b"]}, 400, "kind"),
        ("POST", "/api/rules", {"kind": "merge", "words": ["a"]}, 400, "two"),
        ("POST", "/api/rules", {"kind": "protect", "words": [""]}, 400, "characters"),
        ("GET", "/api/events?limit=-1", None, 400, "limit"),
        ("GET", "/api/events?source=me", None, 400, "source"),
        ("GET", "/api/events?order=oldest", None, 400, "order"),
        ("GET", "/api/rules?offset=-1", None, 400, "offset"),
        ("GET", "/api/suggestions?preview&limit=101", None, 400, "at most 100"),
        ("POST", "/api/preview", {"kind": "merge", "words": ["a", "a"]}, 400, "two different"),
        ("POST", "/api/explain", {"tokens": []}, 400, "expected a sentence"),
        ("POST", "/api/verdicts", {"pairs": [["a"]]}, 400, "expected pairs"),
        ("GET", "/api/group", None, 400, "word"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_requests_are_told_why(site, method, path, body, status, cause):
    found, answer = site.request(method, path, body, site.token)
    assert found == status
    assert cause in answer["error"]


def test_on_loopback_reading_is_open_and_changing_is_not(site):
    assert [site.request("GET", path)[0] for path in READS] == [200] * len(READS)
    for token in (None, "wrong", site.token[:-1], "é"):
        assert site.request("POST", "/api/rules", APART, token)[0] == 401
        assert site.request("DELETE", "/api/rules/1", token=token)[0] == 401
    assert site.get("/api/rules")["rules"] == []


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_is_refused_even_with_the_token(site, headers):
    assert site.request("POST", "/api/rules", APART, site.token, headers)[0] == 403
    assert site.request("GET", "/api/events", None, site.token, headers)[0] == 403


def test_under_another_host_name_reading_needs_the_token(site):
    headers = {"Host": "rebound.example"}
    assert site.request("GET", "/api/events", headers=headers)[0] == 401
    assert site.request("GET", "/api/events", token=site.token, headers=headers)[0] == 200


def test_on_another_address_reading_needs_the_token(start_site):
    site = start_site("--web-host", "0.0.0.0", "--web-token", "open-sesame")
    for token, status in ((None, 401), ("open-sesame", 200)):
        assert [site.request("GET", path, token=token)[0] for path in READS] == [status] * len(READS)
        assert site.request("POST", "/normalize", {"text": "a"}, token)[0] == status
    assert site.worker.get("/healthz")[0] == 200
    assert "open-sesame" not in site.worker.log()


def test_on_another_address_without_a_token_nothing_is_open(start_site):
    site = start_site("--web-host", "0.0.0.0")
    assert site.token is None
    for token in (None, "None", " "):
        status, answer = site.request("GET", "/api/status", token=token)
        assert status == 401
        assert "--web-token" in answer["error"]
