import json
import os
import signal
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests import shop
from tests.scripted.server import Fail, Hang, Say, question_of
from tests.servers import eventually

RUN = ("eval", "run", "answer:shop", "--yes")
HOSTILE = "<img src=x> `a` | @everyone ![x](http://x.invalid) ]]> \x1b[2J return?"


def numbered(count):
    return [{"id": f"c{n}", "input": f"Question {n}", "contains": "OK"} for n in range(count)]


def open_numbered(api, server, count, script):
    shop.open_shop(api, server, runs=None, cases=numbered(count))
    server.script = script


def children_of(process):
    lists = Path(f"/proc/{process.pid}/task").glob("*/children")
    return [int(pid) for each in lists for pid in each.read_text().split()]


def is_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] == "Z"
    except OSError:
        return True


def test_a_run_prints_each_case_and_writes_its_report_and_junit(api, model_server, redraft):
    optional = [{"type": "length", "max": 1, "optional": True}]
    cases = [
        {"id": "good", "input": "Where to?", "contains": "Canada"},
        {"id": "bad", "input": HOSTILE, "contains": "30 days"},
        {"id": "look", "input": "Abroad?", "contains": "Canada", "checks": optional},
    ]
    shop.open_shop(api, model_server, cases=cases)
    shown = redraft(*RUN, "--junit", "out/junit.xml", "--duration-profile", expect=1).stdout
    statuses = [line.split()[0] for line in shown.splitlines() if line[:4] in ("PASS", "FAIL")]
    assert statuses == ["PASS", "FAIL", "PASS+REVIEW"]
    assert "total 3, passed 2, failed 1, errors 0" in shown
    assert "Slowest" in shown and "\x1b" not in shown
    [file] = api.store.settings.home.glob("reports/*/answer-last-run.json")
    assert [case["id"] for case in json.loads(file.read_text())["cases"]] == ["good", "bad", "look"]
    suites = ElementTree.parse(redraft.cwd / "out/junit.xml").getroot()
    assert (suites.get("tests"), suites.get("failures"), suites.find(".//img")) == ("3", "1", None)


def test_listing_and_refusals_call_no_model(api, model_server, redraft):
    shop.open_shop(api, model_server, cases=[*numbered(2), {"input": "Hi", "tags": ["greeting"]}])
    assert redraft.json("eval", "run", "answer::greeting", "--list-cases")["total"] == 1
    assert "select `answer`" in redraft("eval", "run", expect=2).stderr
    assert "--yes" in redraft("eval", "run", "answer", "--case", "c1", expect=2).stderr
    assert model_server.requests == []


def test_a_killed_run_resumes_and_repeats_only_what_was_in_flight(api, model_server, redraft):
    answered = 40
    open_numbered(
        api, model_server, 120, lambda _: "OK" if len(model_server.requests) <= answered else Hang()
    )
    process = redraft.start(*RUN, "--concurrency", 8)
    eventually(lambda: len(model_server.requests) == answered + 8)
    process.kill()
    process.communicate()
    model_server.script = lambda _: "OK"
    report = redraft.json(*RUN, "--resume", "--no-write")
    assert (report["total"], report["passed"], len(model_server.requests)) == (120, 120, 128)
    assert not list(api.store.settings.home.glob("reports/*"))


def test_a_bad_key_stops_the_run_and_it_can_be_resumed(api, model_server, redraft):
    open_numbered(api, model_server, 30, lambda _: Fail(401))
    assert "refused the key" in redraft(*RUN, "--concurrency", 2, expect=2).stderr
    assert len(model_server.requests) <= 2
    model_server.script = lambda _: "OK"
    assert redraft.json(*RUN, "--resume")["passed"] == 30


def test_a_child_that_overruns_is_replaced_and_results_keep_their_order(api, model_server, redraft):
    open_numbered(api, model_server, 5, lambda b: Hang() if "1" in question_of(b) else "OK")
    report = redraft.json(*RUN, "--jobs", 1, "--timeout", 3, expect=1)
    assert [case["status"] for case in report["cases"]] == ["PASS", "ERROR", *["PASS"] * 3]
    assert (report["scheduled_children"], report["max_running_children"]) == (2, 1)


def test_failing_fast_collects_what_is_running(api, model_server, redraft):
    open_numbered(
        api, model_server, 9, lambda b: "No" if "0" in question_of(b) else Say("OK", delay=1)
    )
    report = redraft.json(*RUN, "--concurrency", 2, "--fail-fast", expect=1)
    assert ([case["status"] for case in report["cases"]], report["skipped"]) == (
        ["FAIL", "PASS"],
        7,
    )


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="it looks for children in /proc")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_child_outlives_the_command(api, model_server, redraft, ending):
    open_numbered(api, model_server, 200, lambda _: Say("OK", delay=0.3))
    process = redraft.start(*RUN, "--jobs", 2)
    eventually(lambda: model_server.requests)
    children = children_of(process)
    os.kill(process.pid, ending)
    process.communicate()
    assert len(children) == 2
    eventually(lambda: all(map(is_gone, children)))


def test_retrieval_reports_the_same_recall_in_one_child_and_in_several(redraft):
    (redraft.cwd / "docs").mkdir()
    for good in shop.GOODS:
        (redraft.cwd / f"docs/{good}.md").write_text(f"Clean the {good} weekly.")
    cases = [{"input": f"{good}?", "expected_documents": [f"{good}.md"]} for good in shop.GOODS[:3]]
    cases.append({"input": "piano?", "expected_documents": ["rug.md"]})
    (redraft.cwd / "cases.jsonl").write_text(shop.jsonl(cases))
    (redraft.cwd / "redraft.yaml").write_text(
        "knowledge:\n  care: {documents: docs/, keywords_only: true}\n"
        "datasets:\n  finding: {knowledge: care, cases: cases.jsonl}\n"
    )
    redraft("apply")
    one, two = (redraft.json("eval", "run", "--jobs", jobs, expect=1) for jobs in (1, 2))
    assert one["recall"] == two["recall"] == 0.75
    found = [[(c["id"], c["status"], c["documents"]) for c in r["cases"]] for r in (one, two)]
    assert found[0] == found[1]


def test_a_harmful_draft_fails_the_comparison_and_its_markdown_is_inert(api, model_server, redraft):
    cases = [{"input": f"{HOSTILE} {n}", "contains": "14 days", "tags": ["a|b"]} for n in range(5)]
    opened = shop.open_shop(api, model_server, cases=cases)
    revision = api.node(opened.agent, "Agent", "draft { revision }")["draft"]["revision"]
    api.do("agentDraftUpdate", id=opened.agent, revision=revision, spec={"instructions": "Hi."})
    result = redraft.json("eval", "compare", "shop", "--yes", "--markdown", "pr.md", expect=1)
    assert (result["comparison"]["verdict"], result["comparison"]["cases"]) == ("WORSE", 5)
    summary = (redraft.cwd / "pr.md").read_text()
    quoted = [line for line in summary.splitlines() if "<img" in line]
    assert len(quoted) == 5
    assert all(line.startswith("- `` ") and line.endswith(" ``") for line in quoted)
    assert "a|b" not in summary
