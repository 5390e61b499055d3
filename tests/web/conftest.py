import json
import re
import shutil
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.stack import Stack

expect.set_options(timeout=60_000)


class Site:
    """A real worker's page and API."""

    def __init__(self, stack, *flags):
        self.stack = stack
        self.worker = stack.worker(*flags)
        self.url = self.worker.url
        self.link = self.worker.wait_for_log(r"Review page: (\S+)")[1]
        self.token = (re.findall("#token=(.+)", self.link) or [None])[0]
        self._sent = 0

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

    def get(self, path):
        status, answer = self.request("GET", path, token=self.token)
        assert status == 200, answer
        return answer

    def stream(self, *tokens):
        """Send one document through Kafka, and return its normalized tokens."""
        self.stack.send([{"tokens": tokens}])
        self._sent += 1
        return self.stack.read("normalized", self._sent)[-1].json["normalized"]

    def undo_all(self):
        for rule in self.get("/api/rules")["rules"]:
            assert self.request("DELETE", f"/api/rules/{rule['id']}", token=self.token)[0] == 200


@pytest.fixture(scope="module")
def start_site(kafka, tmp_path_factory):
    stacks = []

    def start(*flags):
        stacks.append(Stack(kafka, tmp_path_factory.mktemp("site")))
        return Site(stacks[-1], *flags)

    yield start
    for stack in stacks:
        stack.__exit__()


@pytest.fixture(scope="module")
def shared_site(start_site):
    return start_site()


@pytest.fixture
def site(shared_site):
    yield shared_site
    shared_site.undo_all()


@pytest.fixture(scope="module")  # while Playwright is open its event loop runs, and asyncio.run would fail
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        pytest.skip("no Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """A fresh tab. The test fails if a script raises."""
    context = browser.new_context(viewport={"width": 1360, "height": 820})
    context.set_default_timeout(60_000)
    tab, errors = context.new_page(), []
    tab.on("pageerror", lambda error: errors.append(error))
    yield tab
    context.close()
    assert errors == []
