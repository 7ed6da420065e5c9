"""The README's and the tutorial's commands, as they stand there, on the project of `init`."""

import contextlib
import csv

import pytest

from tests import shop
from tests.databases import only_embedded
from tests.docs.pages import ROOT
from tests.docs.reader import Reader
from tests.scripted.improver import Fix
from tests.scripted.server import question_of, system_of

pytestmark = only_embedded

RETURNS = "Unused items can be returned within 30 days."
WARRANTY = "Every frame has a 5-year warranty."
WORDS = {"returns": ("returned",), "warranty": ("warranty",), "shipping": ("Shipping", "Delivery")}
CASES = csv.DictReader((ROOT / "cli/project/starter/cases.csv").read_text().splitlines())
WORDS_BY_QUESTION = {case["input"]: WORDS[case["tags"]] for case in CASES}


def agent_reply(body):
    """It repeats the lines of its instructions that the question is about."""
    words = WORDS_BY_QUESTION.get(question_of(body), ())
    lines = [line for line in system_of(body).splitlines() if any(w in line for w in words)]
    return " ".join(lines) or "I do not know."


@pytest.fixture
def reader(tmp_path, model_server):
    fixes = Fix("30 days", "14 days", RETURNS), Fix("5-year", None, WARRANTY)
    model_server.script = shop.script(*fixes, agent=agent_reply)
    with contextlib.closing(Reader(tmp_path, model_server.url)) as reader:
        yield reader


@pytest.mark.parametrize(
    ("page", "seen"),
    [
        ("README.md", ["BETTER", "serves v2"]),
        ("docs/tutorial.md", ["FAIL", "BETTER", "serves v2", "WORSE", "I do not know.", "runRate"]),
    ],
)
def test_following_a_page_publishes_a_proven_change(reader, page, seen):
    reader.follow(ROOT / page)

    printed = "\n".join(reader.printed)
    assert [each for each in seen if each not in printed] == [], printed
    project = (reader.folder / "redraft.yaml").read_text()
    assert RETURNS in project
    assert WARRANTY in project
