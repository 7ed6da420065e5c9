import json
from decimal import Decimal

import pytest

from tests import shop
from tests.scripted.case_writer import case_writer_replies
from tests.scripted.judge import judge_replies
from tests.scripted.server import Fail, Say

SECRET = "sk-" + "a1B2" * 10
COMPLAINTS = [
    {"input": f"Can I return a {good}?", "output": shop.STALE, "rating": "down"}
    | {"comment": shop.COMMENT}
    for good in shop.GOODS
]
ORDINARY = [
    {"input": f"Where will parcel {n} go?", "output": "We ship to Canada."} for n in range(60)
]
WRITING = "status reason written summary costUsd dataset { id name visibility }"
DRAFTS = "drafts { nodes { id input checks referenceAnswer tags sourceRun { input } } }"


@pytest.fixture
def opened(api, model_server):
    opened = shop.open_shop(api, model_server, cases=[])
    model_server.script = case_writer_replies()
    return opened


@pytest.fixture
def agent(api, model_server):
    """An agent with ten complaints and sixty ordinary runs."""
    agent = shop.open_shop(api, model_server, runs=COMPLAINTS + ORDINARY, cases=[]).agent
    model_server.script = case_writer_replies()
    return agent


def estimate(api, dataset, sources):
    document = """query($id: ID!, $sources: CaseSourcesInput!) { node(id: $id) { ... on Dataset {
        writingEstimate(sources: $sources) { likelyUsd atMostUsd cases } } } }"""
    return api.query(document, id=dataset, sources=sources)["node"]["writingEstimate"]


def start(api, dataset, **sources):
    confirmed = estimate(api, dataset, sources)["atMostUsd"]
    arguments = {"dataset": dataset, "sources": sources, "confirmedUsd": confirmed}
    return api.do("casesWrite", "writing { id }", **arguments)["id"]


def finished(api, writing):
    api.work()
    return api.node(writing, "CaseWriting", WRITING)


def generate(api, agent, **arguments):
    started = api.do(
        "datasetGenerate", "writing { id }", agent=agent, confirmedUsd="9", **arguments
    )
    return finished(api, started["id"])


def drafts(api, dataset):
    return api.node(dataset, "Dataset", DRAFTS)["drafts"]["nodes"]


def cases(api, dataset, selection, which="first: 100"):
    found = api.node(dataset, "Dataset", f"cases({which}) {{ nodes {{ {selection} }} }}")
    return found["cases"]["nodes"]


def test_a_first_set_has_the_complaints_and_a_sample_that_must_keep_working(api, agent):
    writing = generate(api, agent)

    selection = "keepWorkingShare counts { total heldOut keepWorking unreviewed }"
    dataset = api.node(writing["dataset"]["id"], "Dataset", selection)
    assert dataset["counts"] == {"total": 50, "heldOut": 25, "keepWorking": 40, "unreviewed": 50}
    assert dataset["keepWorkingShare"] == 60 / 70
    assert writing["dataset"]["visibility"] == "PRIVATE"


def test_the_sample_is_random_and_the_same_each_time(api, agent):
    one, other = (generate(api, agent, name=name)["dataset"]["id"] for name in ("one", "other"))

    drawn = cases(api, one, "input", "keepWorking: true")

    assert drawn == cases(api, other, "input", "keepWorking: true")
    assert {case["input"] for case in drawn} != {run["input"] for run in ORDINARY[-40:]}


def test_a_first_set_proves_a_change_before_anyone_has_reviewed_it(api, model_server, agent):
    dataset = generate(api, agent)["dataset"]["id"]
    judge = judge_replies(lambda name, question, answer, right: (right or "30 days") in answer)
    model_server.script = lambda body: judge(body) or shop.agent_reply(body)
    shop.write_instructions(api, agent, shop.INSTRUCTIONS.replace("14", "30"))

    run = api.do("evalRunStart", "evalRun { id }", dataset=dataset, confirmedUsd="99", compare=True)
    api.work()

    found = api.node(run["id"], "EvalRun", "comparison { verdict confirmedFixes }")
    assert found["comparison"] == {"verdict": "BETTER", "confirmedFixes": 10}


def test_unreviewed_cases_are_confirmed_changed_or_rejected(api, agent):
    dataset = generate(api, agent, sources={"ratedDown": 4})["dataset"]["id"]
    right, reworded, wrong, untouched = (case["id"] for case in cases(api, dataset, "id"))

    api.do("casesConfirm", dataset=dataset, cases=[right])
    api.do("casesUpdate", dataset=dataset, cases=[{"id": reworded, "referenceAnswer": "30 days"}])
    api.do("casesRemove", dataset=dataset, cases=[wrong])

    assert cases(api, dataset, "id", "reviewed: false") == [{"id": untouched}]
    assert len(cases(api, dataset, "id", "reviewed: true")) == 2


def test_drafts_know_their_run_and_count_only_once_confirmed(api, opened):
    writing = finished(api, start(api, opened.dataset, ratedDown=5, ratedUp=5))
    down, up = drafts(api, opened.dataset)

    assert writing["summary"] == "Drafts that wait for a person: 2."
    assert down["checks"][0]["description"] == f"The answer heeds this: {shop.COMMENT}"
    assert (down["referenceAnswer"], up["referenceAnswer"]) == (None, "We ship to Canada.")
    assert cases(api, opened.dataset, "id") == []

    api.do("caseDraftUpdate", id=down["id"], changes={"referenceAnswer": "30 days"})
    api.do("caseDraftsConfirm", dataset=opened.dataset, ids=[down["id"]])
    api.do("caseDraftsReject", dataset=opened.dataset, ids=[up["id"]])

    assert cases(api, opened.dataset, "reviewed referenceAnswer sourceRun { input }") == [
        {"reviewed": True, "referenceAnswer": "30 days", "sourceRun": down["sourceRun"]}
    ]
    again = api.refusal("caseDraftsConfirm", dataset=opened.dataset, ids=[up["id"]])
    assert again["code"] == "CONFLICT"
    sources = {"ratedDown": 5, "ratedUp": 5}
    nothing = api.refusal("casesWrite", dataset=opened.dataset, sources=sources, confirmedUsd="9")
    assert "nothing to write from" in nothing["message"]


def test_topics_give_new_questions_with_a_criterion_and_no_reference(api, opened):
    api.do("casesCreate", dataset=opened.dataset, cases=[{"input": "question 1 on GIFTS"}])

    writing = finished(api, start(api, opened.dataset, topics=["gifts", "tax"], perTopic=7))

    written = drafts(api, opened.dataset)
    assert len({draft["input"] for draft in written}) == 13
    assert "Left out as repeated or unusable: 1." in writing["summary"]
    assert all(draft["checks"] and not draft["referenceAnswer"] for draft in written)
    assert {tag for draft in written for tag in draft["tags"]} == {"gifts", "tax"}


@pytest.mark.parametrize("reply", ["The answer says 45 days.", "The answer names Acme Ltd.", 7])
def test_a_criterion_with_an_invented_fact_is_not_kept(api, model_server, opened, reply):
    model_server.script = case_writer_replies(lambda read: reply)

    writing = finished(api, start(api, opened.dataset, ratedDown=1))

    (check,) = drafts(api, opened.dataset)[0]["checks"]
    assert check["description"].endswith(shop.COMMENT) and str(reply) not in check["description"]
    assert "standard criterion" in writing["summary"]


def test_a_vague_criterion_does_not_lose_the_complaint(api, model_server, opened):
    model_server.script = case_writer_replies(lambda read: "The answer is clear.")

    finished(api, start(api, opened.dataset, ratedDown=1))

    criterion = drafts(api, opened.dataset)[0]["checks"][0]["description"]
    assert criterion.startswith("The answer is clear.") and criterion.endswith(shop.COMMENT)


def test_credentials_reach_neither_the_writer_nor_a_draft(api, model_server):
    run = {"input": f"Is {SECRET} valid?", "output": SECRET, "rating": "down", "comment": SECRET}
    dataset = shop.open_shop(api, model_server, runs=[run], cases=[]).dataset
    model_server.script = case_writer_replies()

    finished(api, start(api, dataset, ratedDown=1, topics=[f"keys like {SECRET}"]))

    stored = api.node(dataset, "Dataset", "drafts { nodes { input note checks tags } }")
    assert len(stored["drafts"]["nodes"]) == 6
    assert "a1B2" not in json.dumps([stored, model_server.requests])


def test_an_estimate_calls_nothing_and_bounds_the_cost(api, model_server, opened):
    sources = {"ratedDown": 1, "topics": ["gifts"]}
    promised = estimate(api, opened.dataset, sources)
    low = api.refusal("casesWrite", dataset=opened.dataset, sources=sources, confirmedUsd="0.0001")
    assert (low["code"], model_server.requests) == ("PRICE_MOVED", [])

    replies = case_writer_replies(lambda read: "The answer says 45 days.")
    model_server.script = lambda body: Say(replies(body), usage=(500, 2000))
    writing = finished(api, start(api, opened.dataset, **sources))

    assert (writing["status"], writing["written"]) == ("COMPLETED", promised["cases"])
    assert 0 < Decimal(writing["costUsd"]) <= Decimal(promised["atMostUsd"])


def test_paused_writing_resumes_without_buying_anything_again(api, model_server, opened):
    replies = model_server.script
    model_server.script = lambda body: Fail(401) if "Complaint" in str(body) else replies(body)
    writing = start(api, opened.dataset, ratedDown=1, topics=["gifts"])
    assert finished(api, writing)["status"] == "PAUSED"
    assert drafts(api, opened.dataset) == []

    model_server.script = replies
    api.do("caseWritingResume", id=writing)

    assert finished(api, writing)["written"] == 6
    assert sum("Topic:" in str(body) for body in model_server.requests) == 1


def test_cancelling_frees_the_dataset_and_its_conversations(api, model_server, opened):
    writing = start(api, opened.dataset, ratedDown=1)
    second = {"dataset": opened.dataset, "sources": {"ratedUp": 1}, "confirmedUsd": "1"}
    assert api.refusal("casesWrite", **second)["code"] == "CONFLICT"

    api.do("caseWritingCancel", id=writing)

    assert (finished(api, writing)["status"], model_server.requests) == ("CANCELLED", [])
    assert finished(api, start(api, opened.dataset, ratedDown=1))["written"] == 1


def test_drafts_are_hidden_from_those_who_may_not_read_conversations(api, opened):
    writing = start(api, opened.dataset, ratedDown=1)
    api.work()
    member = api.as_role("member")

    assert drafts(member, opened.dataset) == []
    assert member.refusal("caseWritingCancel", id=writing)["code"] == "NOT_FOUND"
    assert (
        member.refusal("datasetGenerate", agent=opened.agent, confirmedUsd="9")["code"]
        == "FORBIDDEN"
    )


def test_a_cancelled_first_set_can_be_written_anew_and_a_finished_one_is_kept(api, opened):
    arguments = {"agent": opened.agent, "confirmedUsd": "9"}
    api.do("caseWritingCancel", id=api.do("datasetGenerate", "writing { id }", **arguments)["id"])

    assert generate(api, opened.agent)["written"] == 3
    assert api.refusal("datasetGenerate", **arguments)["code"] == "CONFLICT"
