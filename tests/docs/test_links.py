import re

from tests.docs.pages import ROOT, in_prose, report

LINK = r"\]\((?!https?:)([^)\s]+)\)"


def anchors_of(page):
    """As GitHub makes them from headings."""
    headings = in_prose(r"^#+ (.+)$", [page])
    return {re.sub(r"[^\w\- ]", "", each.text.lower()).replace(" ", "-") for each in headings}


def problem_of(link):
    path, _, anchor = link.text.partition("#")
    target = link.page.parent / path if path else link.page
    if not target.exists():
        return f"there is no file {path}"
    if anchor and anchor not in anchors_of(target):
        return f"{target.name} has no #{anchor}, only {', '.join(sorted(anchors_of(target)))}"
    return None


def test_every_link_leads_to_a_file_and_a_heading():
    links = in_prose(LINK)

    assert links
    report((link, problem) for link in links if (problem := problem_of(link)))


def test_the_readme_links_to_every_page():
    linked = {link.text.partition("#")[0] for link in in_prose(LINK, [ROOT / "README.md"])}

    pages = (f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))
    assert sorted(page for page in pages if page not in linked) == []
