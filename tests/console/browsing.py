"""The system's Chromium, driven by Playwright."""

import contextlib
import shutil
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect, sync_playwright

from tests.console.world import EMAIL, PASSWORD
from tests.support import ROOT

AXE = ROOT / "web/console/node_modules/axe-core/axe.min.js"
WIDE, NARROW = {"width": 1360, "height": 850}, {"width": 390, "height": 800}
PATIENCE_MS = 30_000


@contextlib.contextmanager
def chromium():
    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=next(filter(None, found), None))


def aside(function, *arguments, **options):
    """Call what runs an event loop, as `Api` does. Playwright's own loop occupies this thread."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(function, *arguments, **options).result()


def open_page(browser, url, problems, email=EMAIL, **options):
    """A page of a browser of its own, signed in unless `email` is None.

    Script errors, breaches of the content security policy and requests to other hosts are added to
    `problems`.
    """
    options = {"viewport": WIDE, "reduced_motion": "reduce"} | options
    context = browser.new_context(base_url=url, **options)
    context.set_default_timeout(PATIENCE_MS)
    if email:
        assert context.request.post("/auth/sign-in", data={"email": email, "password": PASSWORD}).ok
    page = context.new_page()

    def note_message(message):
        # The browser also reports each refusal and each lost connection, which tests bring about.
        expected = message.text.startswith(("Failed to load resource", "WebSocket connection"))
        if message.type == "error" and not expected:
            problems.append(message.text)

    page.on("console", note_message)
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("request", lambda sent: url in sent.url or problems.append(f"requested {sent.url}"))
    return page


def settle(page):
    """Wait until the page and each of its parts have loaded."""
    page.locator("main").wait_for()
    expect(page.locator(".loading, [aria-busy=true]")).to_have_count(0)


def violations(page):
    """What axe finds serious or critical, and any sideways scrolling of the whole page."""
    settle(page)
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    found = [
        f"{each['id']}: {node['html'][:200]} {node['failureSummary']}"
        for each in page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        if each["impact"] in ("serious", "critical")
        for node in each["nodes"]
    ]
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        found.append("the page is wider than the window")
    return found
