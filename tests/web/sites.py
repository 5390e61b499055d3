"""A worker to review, and ways to find things on its page."""

import json
import re
import urllib.error
import urllib.request
import uuid
from urllib.parse import urlencode

import pytest

# With --suggest-only, each is one suggestion.
HALF_WIDTH = """
    ｶﾒﾗ ﾃﾚﾋﾞ ﾗｼﾞｵ ﾋﾟｱﾉ ﾎﾃﾙ ﾃﾆｽ ﾊﾞﾅﾅ ﾄﾏﾄ ﾒﾛﾝ ﾚﾓﾝ ﾊﾟｽﾀ ｻﾗﾀﾞ ﾐﾙｸ
    ｺﾞﾙﾌ ﾀﾞﾝｽ ﾄﾞﾗﾏ ｱﾆﾒ ｸﾗｽ ﾃｽﾄ ﾏｽｸ ﾍﾞﾙﾄ ﾎﾟｽﾄ ﾊﾞｲｸ ﾀｵﾙ ﾎﾞﾄﾙ
""".split()

in_chromium_alone = pytest.mark.parametrize("browser", ["chromium"], indirect=True)


class Site:
    """A real worker's page and API."""

    def __init__(self, stack, *flags):
        self.stack, self._flags = stack, flags
        self.start()

    def start(self, **options):
        self.worker = self.stack.worker(*self._flags, **options)
        self.url = self.worker.url
        self.link = self.worker.wait_for_log(r"Review page: (\S+)")[1]
        self.token = (re.findall("#token=(.+)", self.link) or [None])[0]
        if "--web-token" in self._flags:
            self.token = self._flags[self._flags.index("--web-token") + 1]
            self.link += f"#token={self.token}"

    def request(self, method, path, body=None, token=None, headers=None):
        """The status and the decoded answer."""
        data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
        headers = (headers or {}) | ({"Authorization": f"Bearer {token}"} if token else {})
        request = urllib.request.Request(self.url + path, data, headers, method=method)
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=120) as response:
                return response.status, json.load(response)
        except urllib.error.HTTPError as error:
            return error.code, json.load(error)

    def get(self, path, **query):
        status, answer = self.request("GET", f"{path}?{urlencode(query)}" if query else path, token=self.token)
        assert status == 200, answer
        return answer

    def stream(self, *tokens):
        """Send one document through Kafka, and return its normalized tokens."""
        return self.send({"tokens": tokens})

    def stream_apart(self, *words):
        """With particles between the words, or they would be a compound too."""
        return self.stream(*" と ".join(words).split())[::2]

    def write(self, *sentences):
        """A document each."""
        self.stack.send([{"text": sentence} for sentence in sentences[:-1]])
        self.send({"text": sentences[-1]})

    def send(self, document):
        mark = uuid.uuid4().hex
        self.stack.send([document | {"id": mark}])
        return self.stack.read("normalized", until=lambda message: message.json.get("id") == mark)[-1].json[
            "normalized"
        ]

    def add_rule(self, kind, *words):
        """As another reviewer would."""
        status, answer = self.request("POST", "/api/rules", {"kind": kind, "words": words}, self.token)
        assert status == 200, answer
        return answer["rule"]

    def rules(self):
        """Oldest first."""
        return [(rule["kind"], *rule["words"]) for rule in reversed(self.get("/api/rules", limit=1000)["rules"])]

    def queue(self):
        return [(entry["variant"], entry["canonical"]) for entry in self.get("/api/suggestions")["suggestions"]]

    def undo_all(self):
        for rule in self.get("/api/rules", limit=1000)["rules"]:
            assert self.request("DELETE", f"/api/rules/{rule['id']}", token=self.token)[0] == 200


def open_discoveries(page, link):
    """Of all sources, the newest first. The page opens on the classifier's commonest."""
    page.goto(link)
    page.locator("#discoveries[data-state]").wait_for()
    page.locator("#discoveries [name=source]").select_option("")
    page.locator("#discoveries [name=order]").select_option("newest")


def card(page, panel, variant):
    return page.locator(f"#{panel} .cards > li").filter(has_text=re.compile(f"^{re.escape(variant)} [→≈]"))


def variants(page, panel):
    return page.locator(f"#{panel} .title .word:first-child")


def add_rule(page, kind, *words):
    page.get_by_label("Kind of rule").select_option(kind)
    for name, word in zip(("word", "other"), words, strict=False):
        page.locator(f"#new-rule [name={name}]").fill(word)
    page.get_by_role("button", name="Add").click()
