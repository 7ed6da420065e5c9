import pytest

from models.knowledge import ContextFile, Skill
from rules.errors import Refusal
from rules.project import ModelEntry
from rules.spec import Spec
from services.agents.drafts import create_agent, write_draft
from services.knowledge.bodies import load
from services.knowledge.changes import MaterialChanged
from services.spending.profiles import save_profile

pytestmark = pytest.mark.parametrize(
    ("kind", "table"), [("skill", Skill), ("contextFile", ContextFile)]
)


def create(api, kind, name="returns"):
    return api.do(f"{kind}Create", f"{kind} {{ id }}", name=name, description="d", body="14 days")[
        "id"
    ]


def test_each_change_is_a_version_that_agents_read_next(api, kind, table):
    key, heard = create(api, kind), []
    api.store.hooks[MaterialChanged].append(lambda tx, change: heard.append(change.resource.id))
    api.do(f"{kind}Update", id=key, version=1, body="30 days")
    api.do(f"{kind}Update", id=key, version=2, body="30 days")
    shown = api.node(
        key, table.__name__, "versions { nodes { number body } } diff(old: 1) { text }"
    )
    assert shown["versions"]["nodes"] == [
        {"number": 2, "body": "30 days"},
        {"number": 1, "body": "14 days"},
    ]
    assert ([line["text"] for line in shown["diff"]], heard) == (["14 days", "30 days"], [key])
    with api.store.reading(api.caller) as tx:
        assert [row.body for row in load(tx, table, ["returns"])] == ["30 days"]


def test_a_lost_update_is_a_conflict(api, kind, table):
    key = create(api, kind)
    api.do(f"{kind}Update", id=key, version=1, description="new")
    assert api.refusal(f"{kind}Update", id=key, version=1, body="x")["code"] == "CONFLICT"
    assert api.node(key, table.__name__, "description body") == {
        "description": "new",
        "body": "14 days",
    }


def test_others_need_the_right_to_see_and_to_edit(api, kind, table):
    key, member = create(api, kind), api.as_role("member")
    assert member.refusal(f"{kind}Update", id=key, version=1, body="x")["code"] == "FORBIDDEN"
    api.do("resourceVisibilitySet", id=key, visibility="PRIVATE")
    assert member.refusal(f"{kind}Delete", id=key)["code"] == "NOT_FOUND"
    assert member.query(f"{{ all: {kind}s {{ totalCount }} }}")["all"]["totalCount"] == 0
    with pytest.raises(Refusal, match="not found"):
        member.node(key, table.__name__, "body")


def test_it_cannot_be_deleted_while_an_agent_uses_it(api, kind, table):
    key = create(api, kind)
    with api.store.writing(api.caller) as tx:
        save_profile(tx, "main", ModelEntry(provider="openai", model="m"))
        agent = create_agent(tx, "support", Spec(model="main", **{table.place: ["returns"]}))
    assert api.node(key, table.__name__, "agents { name }")["agents"] == [{"name": "support"}]
    assert "used by the agent 'support'" in api.refusal(f"{kind}Delete", id=key)["message"]
    with api.store.writing(api.caller) as tx:
        write_draft(tx, tx.db.merge(agent), Spec(model="main"))
    api.do(f"{kind}Delete", id=key)
    assert create(api, kind) != key
