"""Retakes the README's screenshot: `python -m tests.console.picture`."""

from playwright.sync_api import expect

from tests.console.browsing import chromium, open_page, settle
from tests.console.seeded import seeded_server
from tests.support import ROOT

PICTURE = ROOT / "docs/console.png"
MAX_BYTES = 200_000


def main():
    problems = []
    with seeded_server(only=["halts"]) as (url, world), chromium() as browser:
        page = open_page(browser, url, problems, viewport={"width": 1360, "height": 951})
        page.goto(f"/agents/website-chat/improve/{world.ids['website-chat-session']}")
        expect(page.locator(".result-example")).to_have_count(3)
        settle(page)
        picture = page.screenshot()
    assert not problems and len(picture) < MAX_BYTES, (problems, len(picture))
    PICTURE.write_bytes(picture)
    print(f"Wrote {PICTURE}, {len(picture) // 1000} kB.")


if __name__ == "__main__":
    main()
