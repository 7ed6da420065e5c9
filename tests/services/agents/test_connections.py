"""Deleting models, MCP servers and endpoints."""

import pytest

from tests.services.access.team import PROFILE, new_agent, outcome

ADDRESS = {"url": "https://tools.example/"}
KINDS = [
    ("modelProfile", {"profile": PROFILE}, {"model": "spare"}, {"model": "main"}),
    ("mcpServer", {"server": ADDRESS}, {"mcpServers": [{"name": "spare"}]}, {"mcpServers": []}),
    ("endpoint", {"endpoint": ADDRESS}, {"endpoint": "spare"}, {"endpoint": None}),
]


def publish(api, agent, spec):
    revision = api.node(agent, "Agent", "draft { revision }")["draft"]["revision"]
    api.do("agentDraftUpdate", id=agent, revision=revision, spec=spec)
    api.do("agentPublish", id=agent)


@pytest.mark.parametrize(("kind", "saved", "bound", "unbound"), KINDS)
def test_a_connection_goes_only_when_no_agent_needs_it(api, kind, saved, bound, unbound):
    agent = new_agent(api)
    (production,) = api.node(agent, "Agent", "environments { id }")["environments"]
    api.do(f"{kind}Save", name="spare", **saved)
    publish(api, agent, bound)
    assert "used by the agent 'shop'" in api.refusal(f"{kind}Delete", name="spare")["message"]
    publish(api, agent, unbound)
    assert outcome(api.as_role("operator"), f"{kind}Delete", name="spare") == "FORBIDDEN"

    api.do(f"{kind}Delete", name="spare")

    assert outcome(api, f"{kind}Delete", name="spare") == "NOT_FOUND"
    assert "was deleted" in api.refusal("environmentRollback", **production)["message"]


def test_a_version_that_is_pinned_as_a_specialist_keeps_its_model(api):
    helper, asker = new_agent(api, "helper"), new_agent(api, "asker")
    api.do("modelProfileSave", name="spare", profile=PROFILE)
    publish(api, helper, {"model": "spare"})
    publish(api, asker, {"specialists": [{"name": "helper", "version": 1}]})
    publish(api, helper, {"model": "main"})

    assert "the agent 'helper'" in api.refusal("modelProfileDelete", name="spare")["message"]


def test_datasets_and_knowledge_bases_keep_their_models(api):
    agent = new_agent(api)
    for name in ("judge", "embedder"):
        api.do("modelProfileSave", name=name, profile=PROFILE)
    api.do("datasetCreate", name="questions", agent=agent, settings={"judgeModel": "judge"})
    api.do("knowledgeBaseCreate", name="handbook", settings={"embeddingModel": "embedder"})

    assert "dataset 'questions'" in api.refusal("modelProfileDelete", name="judge")["message"]
    assert "base 'handbook'" in api.refusal("modelProfileDelete", name="embedder")["message"]
