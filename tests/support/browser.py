"""The system's Chromium under Playwright: the fixtures `browser` and `page`, and a check of accessibility."""

import os
import shutil

import pytest

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
# Left alone, Chromium calls home. The last flag lets it resolve no name but loopback.
QUIET = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
)
PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}


def find_chromium():
    return next(filter(None, map(shutil.which, NAMES)), None)


def missing(reason):
    """Skip for want of a program. In CI, which sets MODSHEET_TESTS_SKIP_NOTHING=1, that is a failure."""
    if os.environ.get("MODSHEET_TESTS_SKIP_NOTHING") == "1":
        pytest.fail(f"{reason} MODSHEET_TESTS_SKIP_NOTHING=1 forbids skipping this test.", pytrace=False)
    pytest.skip(reason)


# Not for the whole session: while Playwright runs it holds the thread's event loop, which other tests may want.
@pytest.fixture(scope="module")
def browser():
    program = find_chromium()
    if program is None:
        missing(f"No Chromium is on PATH (looked for {', '.join(NAMES)}). Install it to run the browser tests.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    """A tab of its own. For a phone, a time zone or dark mode, call `browser.new_context` yourself."""
    with browser.new_context() as context:
        context.set_default_timeout(15_000)
        yield context.new_page()


def assert_accessible(page):
    """Check the open page with axe-core, in light and in dark, and check that it does not scroll sideways."""
    from axe_playwright_python.sync_playwright import Axe

    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        results = Axe().run(page)
        assert not results.violations_count, f"In {scheme}:\n{results.generate_report()}"
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
