from itertools import count

import pytest
from sqlmodel import update

from models.runs import Run
from tests import shop
from tests.access.world import rows_of
from tests.gift_shop import FACT, WRAPPING, WRAPPING_CASES, agent_reply, open_gift_shop, script
from tests.scripted.embeddings import embeddings
from tests.scripted.server import Fail, question_of, system_of

MARK = "Ribbons are zqcrimson."
RESULT = "status voided summary fixesWithoutDraft comparison { verdict confirmedFixes cases }"


def drafted(api, server, cases=WRAPPING_CASES, **options):
    """A session with only missing knowledge, and a draft whose text can be told from all others."""
    gifts = open_gift_shop(api, server, WRAPPING, cases, **options)
    session = gifts.start()
    draft = gifts.write_draft()
    api.do("knowledgeDraftEdit", id=draft, revision=1, text=f"{FACT} {MARK}")
    return session, draft


def preview(session, draft, level, selection="estimate { atMostUsd }"):
    field = f'draftCheckPreview(draft: "{draft}", level: {level}) {{ {selection} }}'
    return session.read(field)["draftCheckPreview"]


def start(session, draft, level):
    price = preview(session, draft, level)["estimate"]["atMostUsd"]
    session.api.do("sessionDraftCheck", id=session.id, draft=draft, level=level, confirmedUsd=price)


def latest(session):
    return session.read(f"draftChecks {{ {RESULT} }}")["draftChecks"][-1]


def check(session, draft, level):
    start(session, draft, level)
    session.api.work()
    return latest(session)


def tables_with_the_draft(api):
    with api.store.reading(None) as tx:
        return {row.split()[0] for row in rows_of(tx) if MARK in row}


@pytest.mark.parametrize("level", ["CONTEXT", "SEARCH"])
def test_a_draft_is_measured_from_the_sessions_budget_and_leaves_nothing(api, model_server, level):
    session, draft = drafted(api, model_server)

    result = check(session, draft, level)

    assert result["comparison"] == {"verdict": "BETTER", "confirmedFixes": 6, "cases": 6}
    assert ("assumes that the search finds" in result["summary"]) == (level == "CONTEXT")
    charge = session.read("charges { expense usd }")["charges"][-1]
    assert charge["expense"] == "KNOWLEDGE" and float(charge["usd"]) > 0
    assert tables_with_the_draft(api) == {"knowledge_draft"}
    told = api.query("{ notifications { nodes { kind } } }")["notifications"]["nodes"]
    assert told.count({"kind": "KNOWLEDGE_CHECK_ENDED"}) == 1


def test_both_sides_have_the_selected_changes_and_only_the_topic_is_asked(api, model_server):
    gifts = open_gift_shop(api, model_server)
    session = gifts.start()
    draft = gifts.write_draft()
    early = {"draft": draft, "level": "CONTEXT", "confirmedUsd": "100"}
    assert session.refusal("sessionDraftCheck", **early) == "CONFLICT"
    session.go_on(2)
    model_server.requests.clear()

    assert check(session, draft, "CONTEXT")["comparison"]["confirmedFixes"] == 6
    assert all(shop.CURRENT in system_of(body) for body in model_server.requests)
    assert all("wrapping" in question_of(body) for body in model_server.requests)
    assert session.do("sessionFinish", publish=True).state()[0] == "PUBLISHED"


def test_with_too_few_questions_on_its_topic_nothing_is_spent(api, model_server):
    others = [case for case in shop.CASES if case["split"] == "held_out"]
    session, draft = drafted(api, model_server, [*WRAPPING_CASES[:4], *others])
    model_server.requests.clear()
    asked = {"draft": draft, "level": "CONTEXT", "confirmedUsd": "100"}

    found = preview(
        session,
        draft,
        "CONTEXT",
        "estimate { atMostUsd } missingQuestions independentQuestions { id }",
    )

    assert (found["estimate"], found["missingQuestions"]) == (None, 1)
    assert session.refusal("sessionDraftCheck", **asked) == "TOO_FEW_QUESTIONS"
    assert session.refusal("sessionDraftCheck", **asked, cases=["rev_0"]) == "INVALID"
    assert not model_server.requests
    chosen = [case["id"] for case in found["independentQuestions"][:5]]
    assert (
        latest(session.do("sessionDraftCheck", **asked, cases=chosen))["comparison"]["cases"] == 5
    )


def test_a_question_that_a_draft_was_written_from_is_left_out(api, model_server):
    gifts = open_gift_shop(api, model_server, WRAPPING, WRAPPING_CASES)
    gifts.start().do("sessionDiscard")
    draft = gifts.write_draft()
    dataset = api.node(gifts.agent, "Agent", "datasets { nodes { id } }")["datasets"]["nodes"][0]
    copy = {
        "id": "copy",
        "input": WRAPPING[1]["input"].lower(),
        "contains": "4",
        "split": "held_out",
    }
    api.do("datasetImport", id=dataset["id"], file={"name": "c.jsonl", "text": shop.jsonl([copy])})
    with api.store.writing(api.caller) as tx:
        tx.db.exec(update(Run).values(standing=None))  # so that the next session does not pin it

    session = gifts.start()

    assert session.read("currentAttempt { heldOut }")["currentAttempt"]["heldOut"] == 7
    assert len(preview(session, draft, "CONTEXT", "questions { id }")["questions"]) == 6


def test_a_fix_counts_only_if_the_search_gave_the_draft_to_every_try(api, model_server):
    session, draft = drafted(api, model_server)
    asked = {case["input"]: count(1) for case in WRAPPING_CASES}

    def guessing(body):
        """Its searches bring up the draft only for the first of a question's three tries."""
        if body["messages"][-1]["role"] == "tool":
            return agent_reply(body)
        return agent_reply(body) if next(asked[question_of(body)]) <= 2 else FACT

    model_server.script = script(guessing)
    result = check(session, draft, "SEARCH")

    assert (result["comparison"]["verdict"], result["fixesWithoutDraft"]) == ("INCONCLUSIVE", 6)


def test_a_failed_search_is_no_success_and_embedding_is_priced(api, model_server):
    session, draft = drafted(api, model_server)
    free = float(preview(session, draft, "SEARCH")["estimate"]["atMostUsd"])
    profile = {"provider": "openai", "model": "vectors", "baseUrl": model_server.url}
    api.do(
        "modelProfileSave",
        name="vectors",
        profile=profile | {"inputPrice": "9", "outputPrice": "0"},
    )
    base = api.node(draft, "KnowledgeDraft", "knowledgeBase { id }")["knowledgeBase"]["id"]
    api.do(
        "knowledgeBaseUpdate",
        id=base,
        settings={"keywordsOnly": False, "embeddingModel": "vectors"},
    )
    api.do("documentAdd", knowledgeBase=base, file={"name": "pay.md", "text": "Salary is monthly."})
    usual = script()
    model_server.script = lambda body: embeddings(body) if "input" in body else usual(body)
    api.do("knowledgeBaseEmbed", id=base, confirmedUsd="1")
    api.work()
    assert float(preview(session, draft, "SEARCH")["estimate"]["atMostUsd"]) > free

    model_server.script = lambda body: Fail(400) if "input" in body else usual(body)
    result = check(session, draft, "SEARCH")

    assert result["comparison"] == {"verdict": "INCONCLUSIVE", "confirmedFixes": 0, "cases": 6}
    assert tables_with_the_draft(api) == {"knowledge_draft"}


def test_an_error_ends_the_check_and_removes_the_draft(api, model_server):
    session, draft = drafted(api, model_server)
    model_server.script = lambda body: Fail(401)

    result = check(session, draft, "CONTEXT")

    assert (result["status"], result["comparison"]) == ("FAILED", None)
    assert "unusable" in result["summary"]
    assert tables_with_the_draft(api) == {"knowledge_draft"}


def test_an_edit_voids_results_and_stops_a_running_check(api, model_server):
    session, draft = drafted(api, model_server)
    check(session, draft, "CONTEXT")
    start(session, draft, "SEARCH")
    assert "eval_side" in tables_with_the_draft(api)

    api.do("knowledgeDraftEdit", id=draft, revision=2, text="Something else.")

    checks = session.read("draftChecks { status voided comparison { verdict } }")["draftChecks"]
    assert [tuple(each.values()) for each in checks] == [
        ("COMPLETED", True, None),
        ("CANCELLED", True, None),
    ]
    assert not tables_with_the_draft(api)


def test_cancelling_the_session_cancels_its_check(api, model_server):
    session, draft = drafted(api, model_server)
    start(session, draft, "CONTEXT")
    model_server.requests.clear()

    session.do("sessionCancel")

    assert latest(session)["status"] == "CANCELLED"
    assert not model_server.requests
    assert tables_with_the_draft(api) == {"knowledge_draft"}
