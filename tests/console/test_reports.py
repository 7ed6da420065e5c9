import re

import pytest
from playwright.sync_api import expect

from tests.console.browsing import NARROW, violations
from tests.console.controls import press, rows
from tests.console.seeds.library import add_handbook, add_refund_page, report

pytestmark = pytest.mark.browser


def test_an_evaluation_is_run_compared_and_cleaned_up(world, visit):
    base = add_handbook(world)
    report(world)
    report(world, scope="manual", genre="returns")
    add_refund_page(world, base)
    page = visit("/reports?type=retrieval&scope=manual&genre=returns")
    expect(rows(page, "History")).to_have_count(1)
    expect(rows(page, "Cases").filter(has_text="money back")).to_contain_text("Failed")

    press(page, "Run evaluation")
    press(page, "Start")
    expect(page.get_by_text("The evaluation has ended")).to_contain_text("100%")
    press(page, "Compare")
    expect(page).to_have_url(re.compile("genre=returns&compare_report=evn_"))
    expect(rows(page, "Cases that differ")).to_have_text([re.compile("money back.*Passed.*Failed")])
    assert violations(page) == []

    press(page, "Clean up")
    assert violations(page) == []
    press(page, "Delete reports")
    expect(page.get_by_text("1 report deleted.")).to_be_visible()
    expect(rows(page, "History")).to_have_count(1)

    page.get_by_label("Scope", exact=True).select_option("")
    expect(rows(page, "History")).to_have_count(2)
    press(page, "Clean up")
    page.get_by_label("The whole history").check()
    page.get_by_label("Every scope and genre").check()
    press(page, "Delete reports")
    expect(page.get_by_text("2 reports deleted.")).to_be_visible()
    expect(page.get_by_text("No reports for this selection")).to_be_visible()


def test_reports_need_the_knowledge_admin_role(world, visit):
    add_handbook(world)
    report(world)
    world.join("Bruno Lind", "BUILDER")
    admin = world.join("Kim Sato", "BUILDER").caller.member_id
    world.api.do("memberUpdate", id=admin, knowledgeAdmin=True)

    refused = visit("/reports", "bruno@example.com")
    expect(refused.get_by_text("Reports are for knowledge admins")).to_be_visible()
    expect(refused.get_by_role("link", name="Reports")).to_have_count(0)
    page = visit("/reports", "kim@example.com", viewport=NARROW, color_scheme="dark")
    expect(page.get_by_text("3 of 4 passed")).to_be_visible()
    assert violations(page) == []
