"""Screenshots of a seeded server: `python -m tests.console.shots FOLDER /agents /settings`."""

import argparse
import re
from pathlib import Path

from tests.console.browsing import NARROW, WIDE, chromium, open_page, settle, violations
from tests.console.world import EMAIL

LOOKS = {
    "wide": (WIDE, "light"),
    "narrow": (NARROW, "light"),
    "wide-dark": (WIDE, "dark"),
    "narrow-dark": (NARROW, "dark"),
}


def shoot(page, visit, folder, looks, check):
    """`visit` is an address, then any names of buttons to press: "/settings/keys>New key"."""
    address, *buttons = visit.split(">")
    page.set_viewport_size(WIDE)
    page.goto(address)
    for name in buttons:
        named = [page.get_by_role(role, name=name) for role in ("button", "link", "menuitem")]
        named[0].or_(named[1]).or_(named[2]).first.click(timeout=10_000)
    for look in looks:
        page.set_viewport_size(LOOKS[look][0])
        page.emulate_media(color_scheme=LOOKS[look][1])
        settle(page)
        path = folder / f"{'-'.join(re.findall(r'[a-z0-9]+', visit.lower())) or 'home'}.{look}.png"
        page.screenshot(path=path, full_page=not page.get_by_role("dialog").count())
        print(path, *(violations(page) if check else ()), sep="\n  ")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("visits", nargs="+", help=shoot.__doc__)
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--looks", nargs="+", choices=LOOKS, default=["wide", "narrow"])
    parser.add_argument("--email", default=EMAIL, help="who signs in; empty for nobody")
    parser.add_argument("--axe", action="store_true", help="also print what axe finds")
    given, problems = parser.parse_args(), []
    with chromium() as browser:
        page = open_page(browser, f"http://127.0.0.1:{given.port}", problems, given.email)
        for visit in given.visits:
            shoot(page, visit, given.folder, given.looks, given.axe)
    print(*problems, sep="\n")


if __name__ == "__main__":
    main()
