import asyncio
from collections import Counter
from datetime import timedelta
from decimal import Decimal

import pytest
import sqlalchemy as sa
from sqlmodel import update

from models.datasets import Case
from services.evals import reuse
from services.work.events import events_after
from tests import shop, wizard
from tests.scripted.judge import is_judge, judge_replies
from tests.scripted.server import Fail, Hang, Say, question_of, system_of
from tests.services.evals.running import (
    evaluate,
    finished,
    open_numbered,
    redraft_instructions,
    start,
)


def number_of(body):
    return int(question_of(body).split()[-1])


def ok_if_new(body):
    return "OK" if "New" in system_of(body) else "No"


def test_a_differing_case_is_asked_three_times_on_both_sides(api, model_server):
    opened = open_numbered(
        api, model_server, 6, lambda b: "OK" if number_of(b) > 3 else ok_if_new(b)
    )
    redraft_instructions(api, opened.agent, "New")
    run = evaluate(api, opened.dataset, compare=True)
    assert (run["comparison"]["verdict"], run["comparison"]["confirmedFixes"]) == ("BETTER", 4)
    assert run["triesDone"] == run["triesPlanned"] == len(model_server.requests) == 4 * 6 + 2 * 2


def test_a_recent_baseline_is_reused_unless_fresh_or_old(api, model_server, monkeypatch):
    opened = open_numbered(api, model_server, 5)
    evaluate(api, opened.dataset)
    redraft_instructions(api, opened.agent, "New")
    assert evaluate(api, opened.dataset, compare=True)["sides"][0]["reusedTries"] == 5
    assert len(model_server.requests) == 10
    assert evaluate(api, opened.dataset, compare=True, fresh=True)["sides"][0]["reusedTries"] == 0
    monkeypatch.setattr(reuse, "MAX_AGE", timedelta(0))
    assert evaluate(api, opened.dataset, compare=True)["sides"][0]["reusedTries"] == 0


def test_several_models_each_get_a_verdict(api, model_server):
    opened = open_numbered(api, model_server, 5, lambda b: "No" if b["model"] == "weak" else "OK")
    for name in ("weak", "equal"):
        profile = {"provider": "openai", "model": name, "baseUrl": model_server.url}
        api.do(
            "modelProfileSave", name=name, profile=profile | {"inputPrice": "1", "outputPrice": "1"}
        )
    _, *others = evaluate(api, opened.dataset, models=["weak", "equal"])["sides"]
    assert [side["comparison"]["verdict"] for side in others] == ["WORSE", "NO_DIFFERENCE"]
    assert Counter(body["model"] for body in model_server.requests)["equal"] == 5


def test_a_stability_run_counts_moving_answers_and_grades(api, model_server):
    replies = [iter(["OK", "No"]), iter(["OK", "OK then"]), iter(["OK", "OK"])]
    opened = open_numbered(api, model_server, 3, lambda body: next(replies[number_of(body)]))
    result = evaluate(api, opened.dataset, stability=True)["stability"]
    assert result == {"answersChanged": 2, "gradesChanged": 1, "unsteady": ["c0"]}


def test_a_failing_judge_leaves_cases_undecided_until_they_are_graded_again(api, model_server):
    judge = judge_replies(lambda *_: True)

    def flaky(body):
        return "{broken" if is_judge(body) and "Question 0" not in str(body) else judge(body)

    opened = open_numbered(api, model_server, 4, flaky, reference_answer="OK")
    run = evaluate(api, opened.dataset)
    assert run["sides"][0]["rate"]["text"] == "1 passed, 3 undecided of 4"
    model_server.reset()
    model_server.script = judge
    estimate = api.node(run["id"], "EvalRun", "regradeEstimate { atMostUsd }")["regradeEstimate"]
    api.do("evalRunRegrade", id=run["id"], confirmedUsd=estimate["atMostUsd"])
    assert finished(api, run["id"])["sides"][0]["rate"]["passed"] == 4
    assert [is_judge(body) for body in model_server.requests] == [True] * 3


@pytest.mark.parametrize("status", [500, 429])
def test_a_dead_provider_ends_soon_with_errors_that_can_be_resumed(api, model_server, status):
    opened = open_numbered(api, model_server, 200, lambda _: Fail(status))
    run = evaluate(api, opened.dataset, concurrency=4)
    assert (run["sides"][0]["rate"]["undecided"], run["costUsd"]) == (200, "0.00")
    assert len(model_server.requests) < 100
    model_server.script = lambda _: "OK"
    api.do("evalRunResume", id=run["id"])
    assert finished(api, run["id"])["sides"][0]["rate"]["passed"] == 200


def test_runs_together_adapt_to_a_providers_limit(api, model_server):
    busy = []

    async def limited(body):
        if len(busy) >= 4:
            return Fail(429)
        busy.append(body)
        await asyncio.sleep(0.01)
        busy.pop()
        return "OK"

    opened = open_numbered(api, model_server, 40, limited)
    runs = [start(api, opened.dataset, concurrency=32) for _ in range(2)]
    assert [finished(api, run)["sides"][0]["rate"]["passed"] for run in runs] == [40, 40]


def test_a_hanging_case_times_out_and_the_others_go_on(api, model_server):
    opened = open_numbered(api, model_server, 3, lambda body: "OK" if number_of(body) else Hang())
    rate = evaluate(api, opened.dataset, caseTimeout=2)["sides"][0]["rate"]
    assert (rate["passed"], rate["failed"], rate["undecided"]) == (2, 0, 1)


def test_a_cancelled_run_asks_nothing_more_and_gives_no_verdict(api, model_server):
    run_id = start(api, open_numbered(api, model_server, 3).dataset, compare=True)
    api.do("evalRunCancel", id=run_id)
    run = finished(api, run_id)
    assert (run["status"], run["comparison"], model_server.requests) == ("CANCELLED", None, [])
    assert api.refusal("evalRunResume", id=run_id)["code"] == "CONFLICT"


def test_fixing_a_third_and_breaking_a_tenth_of_what_works_is_not_better(api, model_server):
    def script(body):
        number, new = number_of(body), "New" in system_of(body)
        passes = (new and number < 15) if number < 45 else not (new and number < 47)
        return "OK" if passes else "No"

    runs = [
        {"input": f"Chat {n}", "output": "Hi", "rating": "up" if n else "down"} for n in range(20)
    ]
    opened = open_numbered(api, model_server, 65, script)
    api.do("runsImport", agent=opened.agent, file={"name": "runs.jsonl", "text": shop.jsonl(runs)})
    with api.store.writing(api.caller) as tx:
        working = Case.key.in_([f"c{n}" for n in range(45, 65)])
        tx.db.exec(update(Case).where(working).values(keep_working=True))
    redraft_instructions(api, opened.agent, "New")
    result = evaluate(api, opened.dataset, compare=True)["comparison"]
    assert (result["confirmedFixes"], result["confirmedRegressions"]) == (15, 2)
    assert result["verdict"] == "MIXED"


def test_fifty_runs_at_once_do_not_pass_a_nearly_spent_cap(api, model_server):
    opened = open_numbered(api, model_server, 4, lambda _: Say("OK", usage=(100, 100), delay=0.01))
    api.do("budgetSet", agent=opened.agent, usd="0.005")
    runs = [start(api, opened.dataset) for _ in range(50)]
    api.work()
    spent = Decimal(api.node(opened.agent, "Agent", "budget { spentUsd }")["budget"]["spentUsd"])
    assert (
        Decimal("0.004")
        < spent
        == len(model_server.requests) * Decimal("0.0002")
        <= Decimal("0.005")
    )
    assert "monthly budget" in str([api.node(run, "EvalRun", "reason") for run in runs])


def test_an_unpriced_model_runs_only_where_no_cap_applies(api, model_server):
    opened = open_numbered(api, model_server, 2)
    profile = {"provider": "openai", "model": "unlisted", "baseUrl": model_server.url}
    api.do("modelProfileSave", name="main", profile=profile)
    assert evaluate(api, opened.dataset, confirmed="0")["sides"][0]["rate"]["passed"] == 2
    waiting = start(api, opened.dataset)
    api.do("budgetSet", agent=opened.agent, usd="5")
    assert "is not known" in finished(api, waiting)["reason"]
    refusal = api.refusal("evalRunStart", dataset=opened.dataset, confirmedUsd="1")
    assert "is not known" in refusal["message"]


def test_progress_reaches_the_run_and_its_dataset(api, model_server):
    opened = open_numbered(api, model_server, 3)
    run = evaluate(api, opened.dataset)
    with api.store.reading(None) as tx:
        events = {(event.topic, event.kind) for event in events_after(tx, 0, 1000)}
    assert {(run["id"], "progress"), (opened.dataset, "eval.progress")} <= events


def test_statements_do_not_grow_with_results(api, model_server):
    run = evaluate(api, open_numbered(api, model_server, 40).dataset)
    statements, counts = [], []
    sa.event.listen(api.store.engine, "before_cursor_execute", lambda *_: statements.append(1))
    for size in (2, 40):
        statements.clear()
        fields = "case { key input } tries { status scores { name } run { output } }"
        page = api.node(run["id"], "EvalRun", f"results(first: {size}) {{ nodes {{ {fields} }} }}")
        assert len(page["results"]["nodes"]) == size
        counts.append(len(statements))
    assert counts[0] == counts[1]


def test_a_reply_that_is_cut_off_before_any_text_fails(api, model_server):
    harmless = [{"type": "not_contains", "value": "secret"}]
    opened = open_numbered(
        api, model_server, 1, lambda body: Say("", finish_reason="length"), checks=harmless
    )

    run = evaluate(api, opened.dataset)

    results = api.node(run["id"], "EvalRun", "results { nodes { tries { status error } } }")
    (only,) = results["results"]["nodes"][0]["tries"]
    assert only["status"] == "FAILED"
    assert "max_tokens of 100" in only["error"]


def test_an_estimate_warns_of_unfilled_variables_and_ungradable_cases(api, model_server):
    cases = [{"input": "Hi", "variables": {"name": "Ann"}}, {"input": "Ho", "contains": "OK"}]
    opened = shop.open_shop(api, model_server, "Greet {{name}}.", runs=None, cases=cases)

    estimate = api.node(opened.dataset, "Dataset", "evalEstimate { warnings }")["evalEstimate"]

    unfilled, ungradable = estimate["warnings"]
    assert unfilled.startswith("{{name}} has no value in 1 of 2 cases")
    assert "nothing to grade by in 1 of 2 cases" in ungradable


def test_a_sessions_step_cannot_be_given_money_past_the_session(api, model_server):
    session = wizard.begin(api, model_server).go_on()
    model_server.script = lambda body: Fail(401)
    session.go_on()
    runs = api.node(session.agent, "Agent", "evalRuns { nodes { id kind status resumable } }")
    test = runs["evalRuns"]["nodes"][0]

    assert (test["kind"], test["resumable"]) == ("CHECK", False)
    assert test["status"] in ("PAUSED", "FAILED")
    assert api.refusal("evalRunResume", id=test["id"], moreUsd="500")["code"] == "CONFLICT"
