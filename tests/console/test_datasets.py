import pytest
from playwright.sync_api import expect

from tests.console.browsing import aside, violations
from tests.console.controls import pick, press, rows
from tests.console.seeds.bicycles import add_shop
from tests.scripted.case_writer import case_writer_replies

pytestmark = pytest.mark.browser

HEADER = "id,input,contains,must_pass,colour\n"
EVERYTHING = {
    "input": "Refund order 7",
    "history": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}],
    "variables": {"name": "Ada"},
    "referenceAnswer": "Done.",
    "expectedToolCalls": {
        "calls": [{"name": "refund", "arguments": {"id": "007"}}],
        "order": "exact",
    },
    "expectedDocuments": ["fees.md"],
    "recording": [{"name": "refund", "arguments": {"id": "007"}, "result": "ok"}],
    "tags": ["a, b"],
    "mustPass": True,
    "checks": [
        {"type": "equals", "value": "007", "case_sensitive": True, "optional": True},
        {"type": "criterion", "name": "kind", "description": "It is kind.", "min_score": 4},
        {"type": "json_schema", "schema": {"type": "object"}},
        {"type": "length", "max": 600},
        {"type": "cost", "max_usd": "0.01"},
    ],
}
FIELDS = """input history { role content } variables referenceAnswer expectedToolCalls tags checks
    expectedDocuments recording { name result } mustPass note"""


def choose(page, text):
    file = {"name": "cases.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.get_by_label("Choose a file").set_input_files(file)


def test_a_file_is_refused_by_its_rows_then_imported_and_exported(world, visit):
    add_shop(world, "support")
    page = visit("/datasets")
    press(page, "New dataset")
    page.get_by_label("Name").fill("fees")
    press(page, "Create")
    expect(page.get_by_text("No cases yet")).to_be_visible()

    press(page, "Import")
    choose(page, f"{HEADER}a,What is the fee?,007,yes,red\nb,And abroad?,9,perhaps,blue\n")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("ine 3")
    assert violations(page) == []
    choose(page, f"{HEADER}a,What is the fee?,007,yes,red\nb,And abroad?,9,no,blue\n")
    expect(page.get_by_text("2 cases added")).to_be_visible()
    expect(page.get_by_role("dialog")).to_contain_text("colour")
    press(page, "Done")
    expect(rows(page, "Cases").first).to_contain_text("Contains: 007")
    assert violations(page) == []

    page.get_by_label("Select b").check()
    press(page, "Remove")
    press(page.get_by_role("dialog"), "Remove")
    expect(rows(page, "Cases")).to_have_count(1)
    press(page, "More actions")
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="Export as CSV").click()
    exported = download.value.path().read_text()
    assert "What is the fee?" in exported
    assert "abroad" not in exported


def test_the_form_keeps_all_that_was_not_touched(world, visit):
    agent = add_shop(world, "support")
    dataset = world.api.do("datasetCreate", "dataset { id }", name="full", agent=agent)["id"]
    world.api.do("casesCreate", dataset=dataset, cases=[EVERYTHING])

    def stored():
        found = aside(world.api.node, dataset, "Dataset", f"cases {{ nodes {{ {FIELDS} }} }}")
        return found["cases"]["nodes"][0]

    before, page = stored(), visit("/datasets/full")
    press(page, "Refund order 7")
    page.get_by_label("Note", exact=True).fill("Checked")
    assert violations(page) == []
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert stored() == before | {"note": "Checked"}


def test_drafts_are_written_mended_and_confirmed(world, visit):
    add_shop(world, "support")
    world.scripts.append(case_writer_replies())
    page = visit("/datasets/support-questions/drafts")
    press(page, "Draft cases")
    page.get_by_label("From bad answers").fill("1")
    expect(page.get_by_text("Up to 1", exact=True)).to_be_visible()
    press(page.get_by_role("dialog"), "Draft cases")
    press(page, "Edit")
    page.get_by_label("Question", exact=True).fill("Is there a rebate for pupils?")
    press(page, "Add check")
    page.get_by_role("menuitem", name="Does not contain").click()
    page.get_by_label("Text", exact=True).fill("Sorry")
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_have_count(0)
    press(page, "Confirm")
    expect(page.get_by_text("No drafts wait here")).to_be_visible()
    page.goto("/datasets/support-questions?text=pupils")
    expect(rows(page, "Cases")).to_contain_text("Does not contain: Sorry")


def test_imported_runs_become_a_dataset_which_is_deleted_again(world, visit):
    world.api.do("agentCreate", name="new", spec={"model": "main"})
    world.scripts.append(case_writer_replies())
    page = visit("/activity")
    press(page, "Import runs")
    choose(page, "input,output,rating,comment\nCan I return this?,Within 14 days.,down,It is 30.\n")
    expect(page.get_by_text("1 run added")).to_be_visible()
    press(page, "Done")
    expect(rows(page, "Runs")).to_contain_text("Bad")

    page.get_by_role("link", name="Datasets").click()
    press(page, "New dataset")
    page.get_by_label("Write it from conversations").check()
    press(page, "Write dataset")
    expect(rows(page, "Cases")).to_contain_text("Can I return this?")
    pick(page, "More actions", "Delete")
    press(page.get_by_role("dialog"), "Delete")
    expect(page.get_by_text("No datasets yet")).to_be_visible()
