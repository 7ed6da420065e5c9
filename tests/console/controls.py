"""Finding a page's parts by what a person reads."""


def press(within, words):
    """The last button with these words, which is a dialog's if one is open."""
    within.get_by_role("button", name=words).last.click()


def press_exactly(within, words):
    within.get_by_role("button", name=words, exact=True).last.click()


def pick(page, menu, item):
    press(page, menu)
    page.get_by_role("menuitem", name=item).click()


def fill(within, texts):
    for label, text in texts.items():
        within.get_by_label(label, exact=True).fill(text)


def rows(page, table):
    return page.get_by_role("table", name=table, exact=True).locator("tbody tr")
