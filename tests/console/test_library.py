import pytest
from playwright.sync_api import expect

from tests import releases
from tests.console.browsing import aside, violations
from tests.console.controls import fill, pick, press, rows
from tests.console.seeds.library import TRACED, add_handbook, add_workshop

pytestmark = pytest.mark.browser


def test_a_context_file_is_improved_tested_and_applied(world, visit):
    add_workshop(world)
    page = visit("/context-files/shop-rules/improve")
    press(page, "Improve")
    expect(page.locator(".diff-added").first).to_contain_text("30 days")
    press(page, "Check with evals")
    press(page, "Start")
    expect(page.get_by_text("8 confirmed fixes")).to_be_visible()
    assert violations(page) == []
    press(page, "Apply")
    expect(page.get_by_role("dialog")).to_contain_text("workshop in production")
    press(page, "Apply now")
    expect(page.get_by_text("Version 2", exact=True)).to_be_visible()
    page.get_by_role("link", name="Versions").click()
    expect(page.locator(".diff-added").first).to_contain_text("30 days")
    assert violations(page) == []

    press(page, "Version 1")
    press(page, "Restore")
    press(page.get_by_role("dialog"), "Restore")
    expect(page.get_by_role("button", name="Version 3")).to_be_visible()
    page.get_by_role("link", name="Improve").click()
    press(page, "Improve")
    press(page, "Discard")
    press(page.get_by_role("dialog"), "Discard")
    expect(page.get_by_role("heading", name="Improve this context file")).to_be_visible()
    assert (
        "14 days" in aside(world.api.node, world.ids["shop-rules"], "ContextFile", "body")["body"]
    )


def test_an_edit_does_not_silently_overwrite_anothers(world, visit):
    page = visit("/skills")
    press(page, "New skill")
    for label, text in {"Name": "tone", "When the agent": "Always", "Text": "Be kind."}.items():
        page.get_by_role("dialog").get_by_label(label).fill(text)
    press(page, "Create")
    expect(page.get_by_role("heading", name="tone")).to_be_visible()
    page.get_by_label("Text", exact=True).fill("Be brief.")
    skill = aside(world.api.query, '{ skill(name: "tone") { id } }')["skill"]["id"]
    aside(world.api.do, "skillUpdate", id=skill, version=1, body="Be loud.")
    expect(page.get_by_text("Somebody saved version 2 meanwhile")).to_be_visible()
    page.get_by_role("link", name="Versions").click()
    press(page, "Stay")
    press(page, "Keep mine")
    press(page, "Save version 3")
    expect(page.get_by_text("Version 3", exact=True)).to_be_visible()
    assert aside(world.api.node, skill, "Skill", "body") == {"body": "Be brief."}


def test_good_documents_are_uploaded_beside_a_bad_one_and_found(world, visit):
    add_handbook(world)
    page = visit("/knowledge/manual")
    press(page, "Upload")
    texts = {"broken.pdf": b"No PDF", "gifts.md": b"Gift cards never expire."}
    files = [
        {"name": name, "mimeType": "text/plain", "buffer": text} for name, text in texts.items()
    ]
    page.get_by_label("Choose files").set_input_files(files)
    expect(page.get_by_role("dialog").locator(".badge")).to_have_text(["Not added", "Added"])
    press(page, "Done")
    expect(rows(page, "Documents")).to_have_count(4)
    page.get_by_role("link", name="Try a search").click()
    page.get_by_label("Question").fill("Do gift cards expire?")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="gifts.md").click()
    expect(page.get_by_role("dialog")).to_contain_text("Gift cards never expire.")
    assert violations(page) == []


def test_a_run_is_found_rated_and_made_a_case_that_a_suite_asks(world, visit):
    world.api.do("runsRecord", agent=add_workshop(world), runs=[TRACED])
    page = visit("/activity?agent=workshop&text=A-1042")
    expect(rows(page, "Runs")).to_have_count(1)
    assert violations(page) == []
    page.get_by_role("link", name="A-1042").click()
    press(page, "Make a test case")
    press(page, "Add case")
    expect(page.get_by_text("Added to workshop-questions.")).to_be_visible()
    press(page, "Rate as bad")
    page.get_by_label("What was wrong?").fill("It was April.")
    press(page.get_by_role("dialog"), "Rate")
    expect(page.get_by_role("main").get_by_text("It was April.")).to_be_visible()
    assert violations(page) == []

    page.goto("/suites")
    press(page, "New suite")
    page.get_by_label("Name").fill("strict")
    page.get_by_label("Lowest pass rate").fill("90")
    press(page, "Create")
    press(page, "Run suite")
    press(page, "Start")
    expect(rows(page, "History")).to_contain_text("of 17 passed")
    expect(rows(page, "History")).to_contain_text("90% required")
    assert violations(page) == []


def test_a_guard_is_edited_repinned_and_deleted(world, visit):
    released = releases.open_releases(world.api, world.server)
    suite = released.suite(guards=True)
    world.api.do("casesCreate", dataset=released.dataset, cases=[{"input": "Anything new?"}])
    page = visit(f"/suites/{suite}")
    press(page, "Use the latest")
    expect(page.get_by_text("The dataset has changed")).to_have_count(0)
    press(page, "Edit")
    fill(page, {"Lowest pass rate, in percent": "75", "Schedule": "every day"})
    press(page, "Save")
    expect(page.get_by_label("Schedule")).to_have_attribute("aria-invalid", "true")
    fill(page, {"Schedule": "0 6 * * 1"})
    press(page, "Save")
    expect(page.get_by_text("Needs at least 75%")).to_be_visible()
    pick(page, "More actions", "Delete")
    press(page.get_by_role("dialog"), "Delete")
    expect(page.get_by_text("No suites yet")).to_be_visible()
