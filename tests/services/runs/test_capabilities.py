import asyncio

import httpx2
import pytest
from sqlmodel import select

from llm import outbound
from llm.call import close_clients
from models.knowledge import ContextFile, Skill
from models.runs import Search
from models.spending import Purpose
from rules.cases import CaseContent
from rules.conversation import Question, ToolCall
from rules.documents.upload import read_upload
from rules.knowledge import SearchSettings
from rules.permissions import Visibility
from rules.spec import Candidate
from services.knowledge import bases, bodies, documents
from services.runs import runner
from services.runs.answering import Isolation
from services.runs.estimates import price
from services.runs.prepared import prepare
from services.runs.transcript import Transcript
from services.spending.caps import Account
from services.spending.gateway import Gateway
from services.spending.meter import Meter
from tests.chatting import Bot, calling, results_of
from tests.scripted.server import Say, question_of, system_of

FETCH = {"pageFetch": {"allowedDomains": ["shop.example", "127.0.0.1"], "maxCharacters": 100}}


def prepared(api, **candidate):
    with api.store.reading(api.caller) as tx:
        return prepare(tx, Candidate.parse(candidate))


def in_isolation(api, candidate, *recording):
    async def answer():
        account = Account(api.caller.organisation_id, None, Purpose.EVALS)
        async with Meter(api.store, account, lambda tx, results: None, None) as meter:
            isolation = Isolation(recording)
            answered = await runner.answer(
                candidate, Question(input="Hi"), Gateway(meter, 4), isolation, Transcript()
            )
        await close_clients()
        return answered

    return asyncio.run(answer())


@pytest.fixture
def material(api):
    with api.store.writing(api.caller) as tx:
        base = bases.create_base(tx, "handbook", settings=SearchSettings(keywords_only=True))
        documents.add_document(tx, base.id, read_upload("returns.md", b"Returns take 30 days."))
        bodies.create_body(tx, ContextFile, "tone", "", "Be warm.")
        return bodies.create_body(tx, Skill, "refunds", "Paying back", "Ask for the receipt.").id


def test_production_searches_are_recorded_with_whether_they_found(api, bot, model_server, material):
    agent = bot(knowledge=["handbook"])
    model_server.script = calling(
        *(("search_knowledge", {"query": q}) for q in ("returns", "zebra"))
    )
    run = agent.ask()
    agent.ask(draft=True)
    assert "30 days" in run["output"]
    assert run["passages"] == [{"document": "returns.md"}]
    with api.store.reading(api.caller) as tx:
        searches = tx.db.exec(select(Search.query, Search.found)).all()
    assert sorted(searches) == [("returns", True), ("zebra", False)]


def test_a_context_file_is_always_read_and_a_skill_on_demand(api, bot, model_server, material):
    agent = bot(skills=["refunds"], contextFiles=["tone"])
    with api.store.writing(api.caller) as tx:
        bodies.update_body(tx, Skill, material, 1, body="Ask for the order.")
    model_server.script = calling(("load_skill", {"name": "refunds"}))
    run = agent.ask()
    system = system_of(model_server.requests[0])
    assert "Be warm." in system and "refunds: Paying back" in system and "Ask for" not in system
    assert run["output"] == "Ask for the order."
    assert (run["skills"], run["contextFiles"]) == (["refunds"], ["tone"])


def test_a_candidate_overrides_bodies_and_adds_what_is_not_stored(api, bot, model_server, material):
    bot()
    candidate = prepared(
        api,
        spec={
            "model": "main",
            "skills": ["refunds"],
            "context_files": ["tone"],
            "knowledge": ["handbook"],
        },
        skill_bodies={"refunds": "Refuse."},
        context_bodies={"tone": "Be cold."},
        temporary_skills=[{"name": "swaps", "body": "Offer a swap."}],
        extra_context=[{"name": "news", "body": "We moved."}],
        extra_documents=[{"name": "draft.md", "body": "Zebra rugs are handmade."}],
    )
    skills = [("load_skill", {"name": name}) for name in ("refunds", "swaps")]
    model_server.script = calling(*skills, ("search_knowledge", {"query": "zebra rugs"}))
    answer = in_isolation(api, candidate).answer
    assert answer.output.startswith("Refuse. | Offer a swap. | [draft.md]")
    assert system_of(model_server.requests[0]).startswith("# tone\nBe cold.\n\n# news\nWe moved.")


def test_the_fingerprint_follows_a_bound_body(api, bot, material):
    bot()
    spec = {"model": "main", "skills": ["refunds"]}
    before = prepared(api, spec=spec).fingerprint
    assert prepared(api, spec=spec).fingerprint == before
    with api.store.writing(api.caller) as tx:
        bodies.update_body(tx, Skill, material, 1, body="Changed.")
    assert prepared(api, spec=spec).fingerprint != before


def test_a_recording_is_replayed_in_order_and_what_it_lacks_is_counted(api, bot, model_server):
    bot()
    spec = {"model": "main", "tools": [{"name": "stock"}], "capabilities": ["memory"]}
    spec["tool_overrides"] = {"stock": {"name": "count"}}
    lamp = {"item": "lamp"}
    recording = [ToolCall(name="stock", arguments=lamp, result=result) for result in "21"]
    model_server.script = calling(
        *[("count", lamp)] * 3, ("count", {"item": "rug"}), ("remember", {"note": "x"})
    )
    answered = in_isolation(api, prepared(api, spec=spec), *recording)
    assert answered.answer.output.startswith("2 | 1 | 1 | This is a test")
    assert answered.unrecorded_calls == 2


def test_memory_is_kept_for_each_user_and_can_be_forgotten(api, bot, model_server):
    agent = Bot(api.as_role("member"), bot(capabilities={"memory": {}}).id)

    def recalls(asker, **chat):
        model_server.script = system_of
        return "Likes tea" in asker.ask(**chat)["output"]

    model_server.script = calling(("remember", {"note": "Likes tea"}))
    agent.ask(user="ada")
    assert "names no user" in agent.ask()["output"]
    assert recalls(agent, user="ada")
    assert not recalls(agent, user="bob")
    assert not recalls(agent, user="ada", draft=True)
    assert not recalls(Bot(api, agent.id), user="ada")
    model_server.script = calling(("forget", {"note": "Likes tea"}))
    agent.ask(user="ada")
    assert not recalls(agent, user="ada")


def test_guardrails_block_questions_unasked_and_answers_unstreamed(bot, model_server):
    rails = {"blockedInput": ["poison"], "blockedOutput": [r"\d+% off"], "message": "No."}
    agent = bot(capabilities={"guardrails": rails})
    model_server.script = question_of
    assert (agent.ask("POISON?")["status"], model_server.requests) == ("GUARDRAIL_BLOCKED", [])
    for said in ("90% off", "sk-proj-" + "a1B2" * 12):
        run = agent.ask(said)
        assert (run["status"], run["output"]) == ("GUARDRAIL_BLOCKED", "No.")
    assert agent.ask("Fine")["output"] == "Fine"
    assert not any(body.get("stream") for body in model_server.requests)


def test_a_long_history_is_summarised_and_its_last_turns_stay(bot, model_server):
    agent = bot(capabilities={"compaction": {"afterTokens": 100, "keepTurns": 2}})
    roles = ["user", "assistant"] * 3
    history = [{"role": role, "content": f"turn{n} " * 30} for n, role in enumerate(roles)]
    model_server.script = lambda body: "The gist" if "Summarise" in system_of(body) else None
    agent.ask(history=history)
    summary, answer = model_server.requests
    assert "turn3" in question_of(summary) and "turn4" not in question_of(summary)
    assert system_of(answer).endswith("The gist")
    assert [m["content"][:5] for m in answer["messages"][1:]] == ["turn4", "turn5", "Hello"]


def delegating(body):
    if "You are billing" in system_of(body):
        return calling(("remember", {"note": question_of(body)}))(body)
    return calling(("ask_billing", {"task": "Pays late"}))(body)


def test_a_specialists_approval_parks_the_run_that_asked(bot, model_server):
    bot("billing", capabilities={"memory": {}}, approvals=["remember"])
    agent = bot(specialists=[{"name": "billing"}])
    model_server.script = delegating
    parked = agent.ask()
    assert [a["arguments"] for a in parked["approvals"]] == [{"note": "Pays late"}]
    run = agent.decide(parked)
    assert run["delegates"] == [
        {"source": "DELEGATE", "output": "Noted.", "agent": {"name": "billing"}}
    ]
    assert [call["specialist"] for call in run["toolCalls"]] == [None, "billing"]
    assert len(model_server.requests) == 4


def test_a_specialist_is_isolated_in_an_eval(bot, model_server):
    bot("billing", capabilities={"memory": {}})
    agent = bot(specialists=[{"name": "billing"}])
    model_server.script = delegating
    agent.evaluate({"input": "Hi", "contains": "test"})
    (answer,) = agent.eval_answers()
    assert [call["outcome"] for call in answer["toolCalls"]] == ["EXECUTED", "UNRECORDED"]


def test_specialists_are_asked_a_limited_number_of_times(bot, model_server):
    bot("billing")
    agent = bot(specialists=[{"name": "billing"}], capabilities={"specialists": {"maxCalls": 2}})
    asking = calling(*[("ask_billing", {"task": "Go"})] * 3)
    model_server.script = lambda body: asking(body) if "tools" in body else Say("Done")
    assert agent.ask()["output"] == "Done | Done | Specialists can be asked at most 2 times."


def test_specialists_in_a_circle_are_refused(api, bot):
    first = bot("first")
    bot("second", specialists=[{"name": "first"}])
    api.do("agentDraftUpdate", id=first.id, revision=1, spec={"specialists": [{"name": "second"}]})
    api.do("agentPublish", id=first.id)
    error = api.refusal("agentRun", agent=first.id, chat={"input": "Hi"})
    assert "second > first > second" in error["message"]


def test_a_page_is_read_only_on_allowed_domains_on_redirects_too(bot, model_server, monkeypatch):
    agent, reached = bot(capabilities=FETCH), []

    def site(request):
        reached.append(request.url.host)
        if request.url.path == "/away":
            return httpx2.Response(302, headers={"location": "https://elsewhere.example/"})
        return httpx2.Response(200, html=f"<script>x()</script><p>Open daily{'!' * 200}</p>")

    guarded = outbound._Transport
    monkeypatch.setattr(
        outbound,
        "_Transport",
        lambda private, size: guarded(private, size) if private else httpx2.MockTransport(site),
    )
    urls = ["https://help.shop.example/", "https://shop.example/away", "https://myshop.example/"]
    model_server.script = calling(*(("fetch_page", {"url": url}) for url in urls))
    agent.ask()
    page, redirected, foreign = results_of(model_server.requests[-1])
    assert page.startswith("Open daily") and page.endswith("more characters were left out.]")
    assert "not on an allowed domain" in redirected and "not on an allowed domain" in foreign
    assert sorted(reached) == ["help.shop.example", "shop.example"]


def test_a_page_on_a_private_address_is_refused_even_if_allowed(bot, model_server):
    model_server.script = calling(("fetch_page", {"url": model_server.url}))
    assert "loopback or private address" in bot(capabilities=FETCH).ask()["output"]


def test_only_someone_who_may_use_a_thing_binds_it(api, bot):
    bot()
    with api.store.writing(api.caller) as tx:
        bodies.create_body(tx, Skill, "secret", "", "Hidden.", Visibility.PRIVATE)
    spec = {"model": "main", "skills": ["secret"]}
    assert api.as_role("member").refusal("agentCreate", name="a", spec=spec)["code"] == "NOT_FOUND"
    api.do("agentCreate", name="a", spec=spec)


def test_an_app_reads_the_served_spec_with_its_bodies(api, bot, material):
    override = {"tool": "pay", "name": "refund"}
    agent = bot(contextFiles=["tone"], tools=[{"name": "pay"}], toolOverrides=[override])
    api.do("agentDraftUpdate", id=agent.id, revision=1, spec={"instructions": "Unpublished."})
    selection = "servedSpec { version instructions contextFiles { body } json }"
    served = api.node(agent.id, "Agent", selection)["servedSpec"]
    assert (served["version"], served["instructions"]) == (1, "You are bot.")
    assert served["contextFiles"] == [{"body": "Be warm."}]
    assert [(t["name"], t["shown_name"]) for t in served["json"]["tools"]] == [("pay", "refund")]


def test_an_estimate_covers_tool_steps_and_specialists(api, bot):
    bot("billing")
    specs = [{}, {"tools": [{"name": "pay"}]}, {"specialists": ["billing"]}]
    plain, with_tool, with_specialist = (
        price(prepared(api, spec={"model": "main", **spec}), CaseContent(input="Hi"), 50)
        for spec in specs
    )
    assert plain.likely < with_tool.likely < with_specialist.likely - plain.likely
    assert plain.at_most * 2 < with_tool.at_most < with_specialist.at_most


def test_a_spec_reads_back_as_it_was_written_and_null_turns_a_capability_off(api, bot):
    override = {"tool": "forget", "name": "drop", "description": None}
    agent = bot(toolOverrides=[override], capabilities={"memory": {}, "compaction": {}})
    api.do("agentDraftUpdate", id=agent.id, revision=1, spec={"capabilities": {"memory": None}})
    spec = "spec { json toolOverrides { tool name description } offeredTools { shownName } }"
    read = api.node(agent.id, "Agent", f"draft {{ {spec} }} latestVersion {{ {spec} }}")
    draft, published = read["draft"]["spec"], read["latestVersion"]["spec"]
    assert draft["toolOverrides"] == published["toolOverrides"] == [override]
    assert draft["json"]["capabilities"] == {"compaction": {}}
    assert published["offeredTools"] == [{"shownName": "remember"}, {"shownName": "drop"}]
