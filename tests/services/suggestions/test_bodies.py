import json

import pytest

from tests import shop
from tests.scripted.improver import Fix
from tests.scripted.server import system_of

BODY = f"Our policy:\n{shop.STALE}\n"
PROPOSAL = "proposal { id revision body quotes { text } }"


def bind(api, server, kind="contextFile", runs=shop.CONVERSATIONS):
    agent = shop.open_shop(api, server, instructions="We ship to Canada.\n", runs=runs).agent
    made = api.do(
        f"{kind}Create", f"{kind} {{ id }}", name="policy", description="Rules.", body=BODY
    )
    api.do("agentDraftUpdate", id=agent, revision=1, spec={f"{kind}s": ["policy"]})
    api.do("agentPublish", id=agent)
    return agent, made["id"]


def improve(api, resource):
    api.do("bodyImprove", id=resource, model="main", confirmedUsd="5")
    api.work()
    return api.node(resource, "VersionedText", PROPOSAL)["proposal"]


def body_of(api, resource):
    return api.node(resource, "VersionedText", "body")["body"]


def test_a_context_file_is_improved_checked_and_applied(api, model_server):
    agent, file = bind(api, model_server)
    proposal = improve(api, file)
    calls = len(model_server.requests)

    run = api.do(
        "bodyProposalCheck", "evalRun { id }", id=proposal["id"], agent=agent, confirmedUsd="5"
    )
    api.work()
    unchanged = body_of(api, file)
    effects = api.node(
        proposal["id"],
        "BodyProposal",
        "resource { agents { name } } effects { environments { name } }",
    )
    api.as_role("builder").do("bodyProposalApply", id=proposal["id"], revision=1)

    assert proposal["quotes"] == [{"text": shop.COMMENT}]
    assert (
        api.node(run["id"], "EvalRun", "comparison { verdict }")["comparison"]["verdict"]
        == "BETTER"
    )
    assert len({system_of(body).replace("14", "30") for body in model_server.requests[calls:]}) == 1
    assert effects == {
        "resource": {"agents": [{"name": "shop"}]},
        "effects": {"environments": [{"name": "production"}]},
    }
    assert (unchanged, body_of(api, file)) == (BODY, BODY.replace("14", "30"))
    assert "policy, which shop reads" in json.dumps(
        api.query("{ notifications { nodes { title } } }")
    )


def test_a_skill_learns_only_from_runs_that_loaded_it(api, model_server):
    loaded = shop.CONVERSATIONS[0] | {
        "tool_calls": [{"name": "load_skill", "arguments": {"name": "policy"}}]
    }
    _, skill = bind(
        api,
        model_server,
        "skill",
        [loaded, {"input": "Unrelated", "output": "x", "rating": "down"}],
    )

    assert shop.CURRENT in improve(api, skill)["body"]
    assert "Unrelated" not in json.dumps(model_server.requests)


@pytest.mark.parametrize("decision", ["bodyProposalApply", "bodyProposalDiscard"])
def test_a_new_request_rewrites_the_proposal_and_deciding_names_the_revision(
    api, model_server, decision
):
    _, file = bind(api, model_server)
    first, second = improve(api, file), improve(api, file)

    assert (second["id"], second["revision"]) == (first["id"], 2)
    assert api.refusal(decision, id=first["id"], revision=1)["code"] == "CONFLICT"
    api.do(decision, id=first["id"], revision=2)
    assert api.query("{ bodyProposals { totalCount } }")["bodyProposals"]["totalCount"] == 0


def test_a_proposal_for_a_file_that_was_edited_since_is_not_applied(api, model_server):
    _, file = bind(api, model_server)
    proposal = improve(api, file)
    api.do("contextFileUpdate", id=file, version=1, body="By hand.")

    assert (
        api.refusal("bodyProposalApply", id=proposal["id"], revision=1)["code"] == "NO_LONGER_FITS"
    )


def test_the_present_body_is_never_proposed(api, model_server):
    _, file = bind(api, model_server)
    model_server.script = shop.script(Fix(about=shop.COMMENT, old=shop.STALE, new=shop.STALE))

    assert improve(api, file) is None


def test_from_the_terminal_it_is_checked_on_the_named_agent(redraft, api, model_server):
    _, file = bind(api, model_server)

    result = redraft.json("improve", "shop", "--context", "policy", "--yes")
    redraft("proposal", "apply", result["proposal"]["id"])

    assert (result["comparison"]["verdict"], result["affects"]["agents"]) == ("BETTER", ["shop"])
    assert shop.CURRENT in body_of(api, file)


def test_a_refused_idea_is_listed_without_a_persons_details(api, model_server):
    _, file = bind(api, model_server)
    line = "Write to anna.berg@example.com."
    api.do("contextFileUpdate", id=file, version=1, body=line)
    model_server.script = shop.script(Fix(about=shop.COMMENT, old=line, new=line))

    started = api.do("bodyImprove", "request { id }", id=file, model="main", confirmedUsd="5")
    api.work()

    (refused,) = api.node(started["id"], "BodyRequest", "refused { idea }")["refused"]
    assert "Write to" in refused["idea"]
    assert "anna.berg" not in refused["idea"]


def test_a_credential_in_a_body_reaches_no_helper_and_stays_in_the_proposal(api, model_server):
    key = "sk-proj-" + "a1B2c3D4" * 5
    _, file = bind(api, model_server)
    api.do("contextFileUpdate", id=file, version=1, body=f"Use {key}.\n{BODY}")

    proposal = improve(api, file)

    assert proposal["body"] == f"Use {key}.\n{BODY.replace('14', '30')}"
    assert key not in json.dumps(model_server.requests)


def test_a_conversation_that_became_a_training_case_is_still_learned_from(api, model_server):
    runs = [
        shop.CONVERSATIONS[0] | {"id": f"c{n}", "input": f"Send item{n}x back?"} for n in range(4)
    ]
    agent, file = bind(api, model_server, runs=runs)
    dataset = api.do("datasetCreate", "dataset { id }", name="rated", agent=agent)["id"]
    ids = [run["id"] for run in api.node(agent, "Agent", "runs { nodes { id } }")["runs"]["nodes"]]
    api.do("casesAddFromRuns", dataset=dataset, runs=ids)

    proposal = improve(api, file)

    cases = api.node(dataset, "Dataset", "cases { nodes { input split } }")["cases"]["nodes"]
    read = {(case["split"], case["input"] in json.dumps(model_server.requests)) for case in cases}
    assert shop.CURRENT in proposal["body"]
    assert read == {("TRAIN", True), ("HELD_OUT", False)}


def test_failed_training_answers_that_read_it_are_learned_from(api, model_server):
    _, file = bind(api, model_server, runs=[])
    (dataset,) = api.query("{ datasets { nodes { id } } }")["datasets"]["nodes"]
    api.do("evalRunStart", dataset=dataset["id"], confirmedUsd="5")
    api.work()
    model_server.script = shop.script(Fix(about="When must I", old=shop.STALE, new=shop.CURRENT))
    calls = len(model_server.requests)

    assert shop.CURRENT in improve(api, file)["body"]
    assert "How long to" not in json.dumps(model_server.requests[calls:])
