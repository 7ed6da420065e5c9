import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlmodel import select

from models.suggestions import Check
from rules.accounts import Newcomer
from services.access.callers import found_organisation, identify
from services.access.invitations import accept_invitation
from services.access.members import member_id_of
from services.architect import job as architect_job
from services.erasure.people import erase_person
from tests import gift_shop, shop, wizard
from tests.access.world import rows_of
from tests.scripted.case_writer import case_writer_replies
from tests.scripted.improver import Fix
from tests.scripted.server import question_of
from tests.services.access.team import code_of
from tests.services.architect.test_architect import talk
from tests.services.evals.running import evaluate
from tests.services.suggestions import test_bodies
from tests.support import Api
from tests.web.otlp.sending import agent as agent_span
from tests.web.otlp.sending import chat, send, span
from tests.web.serving import live  # noqa: F401

MARK = "zqmarker"
COMMENT = f"{shop.COMMENT} Says {MARK}."
HERS = {"id": "hers", "user": f"ann-{MARK}", "input": f"Can I return my {MARK}?"}
HERS |= {"output": shop.STALE, "rating": "down", "comment": COMMENT}
RUNS = [HERS, *shop.CONVERSATIONS[1:]]
ECHO = Fix(COMMENT, shop.STALE, f"{shop.CURRENT} So says {MARK}.")
ERASURE = "erasure { runs ratings cases testAnswers withdrawn accepted }"


def erase(api, **who):
    return api.do("personErase", ERASURE, **who or {"endUser": HERS["user"]})


def where(api, text=MARK):
    """The tables, and the files with the database's own, that hold a text."""
    with api.store.reading(None) as tx:
        tables = {row.split()[0] for row in rows_of(tx) if text in row}
    files = (file for file in api.store.settings.home.rglob("*") if file.is_file())
    return tables | {file.name for file in files if text.encode() in file.read_bytes()}


def ledger(api):
    with api.store.reading(None) as tx:
        return sorted(row for row in rows_of(tx) if row.split()[0] in ("ledger_entry", "tally"))


def runs(api, agent, selection="id input"):
    return api.node(agent, "Agent", f"runs {{ nodes {{ {selection} }} }}")["runs"]["nodes"]


def her_run(api, agent):
    return next(run["id"] for run in runs(api, agent) if MARK in run["input"])


def repeat(body):
    return f"{question_of(body)} {shop.agent_reply(body)}"


def test_no_trace_is_left_of_a_person_whose_words_went_everywhere(api, model_server, caplog):
    caplog.set_level("DEBUG", "redraft")
    opened = shop.open_shop(api, model_server, runs=RUNS, cases=wizard.CASES)
    api.do("casesAddFromRuns", dataset=opened.dataset, runs=[her_run(api, opened.agent)])
    again = HERS | {"id": "again", "input": f"Is it too late to return the {MARK} sofa I bought?"}
    api.do("runsImport", agent=opened.agent, file={"name": "a.jsonl", "text": shop.jsonl([again])})
    others, writer = shop.script(ECHO, agent=repeat), case_writer_replies()
    model_server.script = lambda body: writer(body) or others(body)
    api.do("evaluationRun", type="ANSWER", confirmedUsd="9")
    api.work()
    request = shop.improve(api, opened.agent)
    session = wizard.start(api, opened.agent).go_on(2)
    talk(api, model_server, ("read_evidence", {"agent": "shop"}))
    second = api.do("datasetCreate", "dataset { id }", name="second", agent=opened.agent)["id"]
    api.do("casesWrite", dataset=second, sources={"ratedDown": 5}, confirmedUsd="9")
    api.work()
    before, costs = where(api), ledger(api)

    erased = erase(api)

    assert before >= {
        "run",
        "rating",
        "case_revision",
        "source",
        "quote",
        "suggestion",
        "case_draft",
    }
    assert before >= {"eval_side", "session_attempt", "architect_message", "answer-last-run.json"}
    assert where(api) == set()
    assert MARK not in caplog.text
    assert ledger(api) == costs
    assert (erased["runs"], erased["ratings"], erased["cases"], erased["withdrawn"]) == (2, 2, 1, 2)
    assert session.state() == ("STALE", "RESULT", "ERASED")
    after = api.node(request["id"], "HelperRequest", shop.REPORT)
    assert after["check"]["comparison"] == request["check"]["comparison"]
    assert after["suggestions"][0]["state"] in ("CLOSED", "REPLACED")
    assert "Do you deliver abroad?" in [run["input"] for run in runs(api, opened.agent)]
    assert api.node(opened.dataset, "Dataset", "counts { total }")["counts"]["total"] == 24


def test_a_tag_and_a_criterion_of_her_case_leave_every_figure(api, model_server):
    plain = [case | {"tags": "returns"} for case in shop.CASES]
    opened = shop.open_shop(api, model_server, runs=RUNS, cases=plain)
    api.do("casesAddFromRuns", dataset=opened.dataset, runs=[her_run(api, opened.agent)])
    found = api.node(opened.dataset, "Dataset", f'cases(text: "{MARK}") {{ nodes {{ id }} }}')
    criterion = {"type": "criterion", "name": f"Greets {MARK}", "description": "It greets."}
    edit = found["cases"]["nodes"][0] | {"tags": [MARK, "returns"], "checks": [criterion]}
    api.do("casesUpdate", dataset=opened.dataset, cases=[edit])
    shop.write_instructions(api, opened.agent, shop.CURRENT)
    run = evaluate(api, opened.dataset, compare=True)["id"]
    api.do("evaluationRun", type="ANSWER", genre=MARK, confirmedUsd="9")
    talk(api, model_server, ("read_eval_run", {"id": run}))
    assert where(api) >= {"eval_run", "eval_side", "evaluation", "architect_message"}

    erase(api)

    assert where(api) == set()
    by_tag = api.node(run, "EvalRun", "comparison { byTag { tag } }")["comparison"]["byTag"]
    assert {each["tag"] for each in by_tag} - {"went-wrong"} == {"returns"}


def test_the_last_report_is_blanked_after_its_history_was_deleted(api, model_server):
    opened = shop.open_shop(api, model_server, runs=RUNS, cases=[])
    api.do("casesAddFromRuns", dataset=opened.dataset, runs=[her_run(api, opened.agent)])
    api.do("evaluationRun", type="ANSWER", confirmedUsd="9")
    api.work()
    api.do("reportsCleanup", type="ANSWER", mode="DELETE_ALL")
    assert "answer-last-run.json" in where(api)

    erase(api)

    assert where(api) == set()


def test_a_chat_goes_that_was_shown_the_answers_of_a_change_in_her_words(api, model_server):
    agent = shop.open_shop(api, model_server, runs=RUNS).agent

    def quote_her(body):
        return shop.agent_reply(body) + f" {MARK}" * (MARK in str(body))

    model_server.script = shop.script(ECHO, agent=quote_her)
    shop.improve(api, agent)
    with api.store.reading(None) as tx:
        (check,) = tx.db.exec(select(Check.eval_run_id))
    talk(api, model_server, ("read_changed_answers", {"id": check}))
    assert "architect_message" in where(api)

    erase(api)

    assert where(api) == set()


def test_accepted_text_is_listed_and_stays(api, model_server):
    agent = shop.open_shop(api, model_server, runs=RUNS).agent
    (suggestion,) = shop.improve(api, agent, check=False)["suggestions"]
    api.do("suggestionAccept", id=suggestion["id"])

    erased = erase(api)

    assert erased["accepted"] == [suggestion["id"]]
    assert shop.CURRENT in shop.instructions_of(api, agent)
    assert where(api) == set()


def test_erasing_while_a_helper_reads_discards_its_whole_result(api, model_server):
    agent = shop.open_shop(api, model_server, runs=RUNS, cases=[]).agent
    replies, erased = shop.script(ECHO), []

    def erase_meanwhile(body):
        if not erased:
            erased.append(None)
            with ThreadPoolExecutor() as apart:
                apart.submit(erase, api).result()
        return replies(body)

    model_server.script = erase_meanwhile
    request = shop.improve(api, agent, check=False)

    assert (request["status"], request["suggestions"]) == ("CANCELLED", [])
    assert "was erased" in request["reason"]
    assert float(request["costUsd"]) > 0
    assert where(api) == set()


def test_erasing_while_the_architect_reads_stores_nothing_of_it(api, model_server, monkeypatch):
    shop.open_shop(api, model_server, runs=RUNS)
    read = architect_job._answer_to

    def erase_meanwhile(*arguments):
        answer = read(*arguments)
        with api.store.writing(api.caller) as tx:
            erase_person(tx, HERS["user"], None)
        return answer

    monkeypatch.setattr(architect_job, "_answer_to", erase_meanwhile)
    chat = talk(api, model_server, ("read_evidence", {"agent": "shop"}))

    assert "was erased" in api.node(chat, "ArchitectChat", "problem")["problem"]
    assert "architect_message" not in where(api)


def test_a_waiting_eval_run_goes_on_without_the_erased_case(api, model_server):
    opened = shop.open_shop(api, model_server, runs=RUNS)
    api.do("casesAddFromRuns", dataset=opened.dataset, runs=[her_run(api, opened.agent)])
    run = api.do("evalRunStart", "evalRun { id }", dataset=opened.dataset, confirmedUsd="9")["id"]

    erase(api)
    api.do("evalRunResume", id=run)
    api.work()

    found = api.node(run, "EvalRun", "status caseCount")
    assert found == {"status": "COMPLETED", "caseCount": len(shop.CASES)}
    assert not any(word in json.dumps(model_server.requests) for word in (MARK, "[erased]"))


def test_a_proposed_body_goes_with_its_check(api, model_server):
    agent, file = test_bodies.bind(api, model_server, runs=RUNS)
    model_server.script = shop.script(ECHO)
    proposal = test_bodies.improve(api, file)
    api.do("bodyProposalCheck", id=proposal["id"], agent=agent, confirmedUsd="5")
    api.work()
    assert "body_proposal" in where(api)

    assert erase(api)["withdrawn"] == 1
    assert where(api) == set()


def test_a_knowledge_draft_goes_with_her_gap(api, model_server):
    asked = gift_shop.unknown(f"Gift wrapping for {MARK}?", gift_shop.FACT, user=HERS["user"])
    gifts = gift_shop.open_gift_shop(api, model_server, [asked, *gift_shop.WRAPPING])
    gifts.start()
    draft = gifts.write_draft()
    api.do("knowledgeDraftEdit", id=draft, revision=1, text=f"Wrapping is free for {MARK}.")
    assert {"knowledge_gap", "knowledge_draft"} <= where(api)

    erase(api)

    assert where(api) == set()
    assert gifts.topics() == [{"title": "gift wrapping", "gapCount": 2}]
    assert gifts.write_draft() == draft


def test_her_comment_on_anothers_run_goes_and_the_run_stays(api, model_server):
    agent = shop.open_shop(api, model_server, runs=shop.CONVERSATIONS[2:], cases=[]).agent
    api.do("runRate", agent=agent, run="c3", thumb="DOWN", comment=COMMENT, user=HERS["user"])
    shop.improve(api, agent, check=False)

    erase(api)

    assert where(api) == set()
    assert runs(api, agent, "ratings { thumb }") == [{"ratings": []}]


def test_her_spans_go_also_where_their_trace_is_not_whole_yet(api, model_server, live):  # noqa: F811
    shop.open_shop(api, model_server, runs=[], cases=[])
    hers = agent_span("shop") | chat(answer=MARK) | {"user.id": HERS["user"]}
    send(live, span(1, None, hers, "a1" * 16), span(2, 1, hers, "b2" * 16))
    assert {"run", "tracespan"} <= where(api)

    erase(api)

    assert where(api) == set()


def test_spans_go_with_a_run_that_the_app_recorded_itself(api, model_server, live):  # noqa: F811
    agent = shop.open_shop(api, model_server, runs=[], cases=[]).agent
    run = {"input": "Hello", "user": HERS["user"], "traceId": "a1" * 16}
    api.do("runsRecord", agent=agent, runs=[run])
    send(live, span(1, None, agent_span("shop") | chat(answer=MARK), "a1" * 16))
    assert "tracespan" in where(api)

    erase(api)

    assert where(api) == set()


def test_a_members_guidance_proposals_and_name_in_the_audit_log_go(api, model_server):
    agent = shop.open_shop(api, model_server, cases=wizard.CASES).agent
    member = join(api, "ann@example.com", f"Ann {MARK}")
    api.do("resourceGrantSet", id=agent, member=member.caller.member_id, level="EDIT")
    shop.propose(member, agent, "We ship to Canada.", "We ship.", rationale=f"Says {MARK}.")
    model_server.script = shop.script(Fix(shop.COMMENT, shop.STALE, f"{shop.CURRENT} {MARK}"))
    wizard.start(member, agent).go_on(note=f"Mention {MARK}.")
    assert where(api) >= {"audit_entry", "suggestion", "session_attempt", "helper_request"}
    exported, costs = api.do("personExport", "data", member=member.caller.member_id), ledger(api)

    erase(api, member=member.caller.member_id)

    assert exported["person"]["notes"] == [f"Mention {MARK}."]
    assert (where(api), ledger(api)) == (set(), costs)


def test_a_member_loses_name_address_and_chats(api, model_server):
    agent = shop.open_shop(api, model_server).agent
    member = join(api, f"{MARK}@example.com", f"Ann {MARK}")
    member.do("agentRun", agent=agent, chat={"input": f"Can I return my {MARK}?"})
    talk(member, model_server)
    exported = api.do("personExport", "data", member=member.caller.member_id)

    erased = erase(api, member=member.caller.member_id)

    assert exported["person"]["email"] == f"{MARK}@example.com"
    assert exported["person"]["architect_messages"] == ["Please."]
    assert erased["runs"] == len(exported["runs"]) == 1
    assert where(api) == set()


@pytest.mark.parametrize("who", [{}, {"endUser": ""}, {"endUser": "anonymous"}, {"member": "x"}])
def test_a_vague_person_is_refused(api, who):
    assert api.refusal("personErase", **who)["code"] in ("INVALID", "NOT_FOUND")


def test_only_managers_erase_and_only_in_their_organisation(api, model_server):
    shop.open_shop(api, model_server, runs=RUNS)
    builder, preview = api.as_role("builder"), '{ erasurePreview(endUser: "x") { runs } }'
    with api.store.writing(None) as tx:
        stranger = Api(api.store, found_organisation(tx, "Another"))

    assert builder.refusal("personErase", endUser=HERS["user"])["code"] == "FORBIDDEN"
    assert builder.refusal("personExport", endUser=HERS["user"])["code"] == "FORBIDDEN"
    assert code_of(builder, preview) == "FORBIDDEN"
    assert erase(stranger)["runs"] == 0
    assert "run" in where(api)


def test_the_commands_export_and_erase(api, model_server, redraft):
    shop.open_shop(api, model_server, runs=RUNS)

    redraft("person", "export", "ann.json", "--user", HERS["user"])
    redraft("person", "erase", "--user", HERS["user"], expect=2)
    erased = redraft.json("person", "erase", "--user", HERS["user"], "--yes")

    exported = json.loads((redraft.cwd / "ann.json").read_text())
    assert [run["input"] for run in exported["runs"]] == [HERS["input"]]
    assert [rating["comment"] for rating in exported["ratings"]] == [COMMENT]
    assert (erased["runs"], where(api)) == (1, set())


def join(api, email, name):
    link = api.do("invitationCreate", "link", email=email, role="BUILDER")
    given = Newcomer(name=name, password="a made-up password")
    asyncio.run(accept_invitation(api.store, link.partition("#token=")[2], given, "test"))
    with api.store.reading(api.caller) as tx:
        return Api(api.store, identify(tx, member_id_of(tx, email), None))
