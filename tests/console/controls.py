"""Finding a page's parts by what a person reads."""


def press(within, words):
    """The last button with these words, which is a dialog's if one is open."""
    within.get_by_role("button", name=words).last.click()


def rows(page, table):
    return page.get_by_role("table", name=table, exact=True).locator("tbody tr")
