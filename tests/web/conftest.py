import os
import shutil
from functools import cache

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.stack import Stack
from tests.web.sites import Site

PATIENCE_MS = int(os.environ.get("PAGE_TIMEOUT_MS", "120000"))  # lower it to see a failure sooner
expect.set_options(timeout=PATIENCE_MS)

# To find a test that reads the page without waiting, delay each request and each answer by up to this much.
DELAY_MS = int(os.environ.get("PAGE_DELAY_MS", "0"))
SLOW_NETWORK = f"""{{
    const send = fetch, pause = () => new Promise((done) => setTimeout(done, Math.random() * {DELAY_MS}));
    window.fetch = (...request) => pause().then(() => send(...request)).finally(pause);
}}"""

PROGRAMS = {"chromium": ("chromium", "chromium-browser", "google-chrome"), "firefox": ("firefox-esr", "firefox")}
# The channel has Playwright drive an ordinary Firefox over WebDriver BiDi, not a build of its own.
OPTIONS = {"chromium": {"args": ["--disable-gpu"]}, "firefox": {"channel": "moz-firefox"}}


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
    """Gives the module's site for a browser, so that a test meets a lexicon that its twin has not taught."""
    return cache(lambda _browser: start_site())


@pytest.fixture
def site(shared_site, request):
    found = shared_site("browser" in request.fixturenames and request.getfixturevalue("browser"))
    yield found
    found.undo_all()


@pytest.fixture(scope="module")  # while Playwright is open its event loop runs, and asyncio.run would fail
def launch():
    with sync_playwright() as playwright:

        def start(name):
            path = next(filter(None, map(shutil.which, PROGRAMS[name])), None)
            if not path:
                pytest.skip(f"none of {', '.join(PROGRAMS[name])} is on PATH")
            return playwright[name].launch(executable_path=path, timeout=600_000, **OPTIONS[name])

        yield cache(start)


@pytest.fixture(params=PROGRAMS)
def browser(launch, request):
    return launch(request.param)


@pytest.fixture(scope="module")
def window(launch):
    """One for each browser and setting, since a tab opens far quicker than a window."""
    return cache(lambda browser, **options: browser.new_context(ignore_https_errors=True, **options))


@pytest.fixture
def new_page(browser, window):
    """Opens a fresh tab. The test fails if a script raises."""
    tabs, errors = [], []

    def open_tab(width=1360, height=820, locale="en-US", **options):
        tabs.append(tab := window(browser, locale=locale, **options).new_page())
        if DELAY_MS:
            tab.add_init_script(SLOW_NETWORK)
        tab.set_viewport_size({"width": width, "height": height})
        tab.set_default_timeout(PATIENCE_MS)
        tab.on("pageerror", lambda error: errors.append(error))
        tab.on("dialog", lambda dialog: dialog.accept())
        return tab

    yield open_tab
    for tab in tabs:
        tab.close()
    assert errors == []


@pytest.fixture
def page(new_page):
    return new_page()
