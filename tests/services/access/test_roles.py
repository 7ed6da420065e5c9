"""Each cell of the table of roles in docs/access.md."""

import pytest

from tests.services.access.team import PROFILE, code_of, new_agent, outcome

ALL, SHARED, OWN, NO = {"own", "visible", "private"}, {"own", "visible"}, {"own"}, set()
ROLES = ("owner", "admin", "builder", "operator", "member", "viewer")
ON_AGENTS = {
    "VIEW": (ALL, ALL, ALL, ALL, SHARED, SHARED),
    "RUN": (ALL, ALL, ALL, ALL, SHARED, NO),
    "EDIT": (ALL, ALL, SHARED, NO, OWN, NO),
    "PUBLISH": (ALL, ALL, SHARED, NO, NO, NO),
    "RUNS_VIEW": (ALL, ALL, ALL, ALL, OWN, OWN),
    "ASSISTANT_USE": (ALL, ALL, ALL, ALL, OWN, OWN),
}
ADMINS = {"owner", "admin"}
ON_THE_ORGANISATION = {
    "CREATE": ADMINS | {"builder", "member"},
    "CONNECTIONS_MANAGE": ADMINS | {"builder"},
    "APPROVALS_DECIDE": ADMINS | {"operator"},
    "MEMBERS_MANAGE": ADMINS,
    "BUDGETS_MANAGE": ADMINS,
    "AUDIT_VIEW": ADMINS,
    "PROMOTIONS_OVERRIDE": ADMINS,
    "REPORTS_MANAGE": ADMINS,
}


def permissions_on_agents(api):
    agents = api.query("{ agents { nodes { name permissions } } }")["agents"]["nodes"]
    return {agent["name"]: set(agent["permissions"]) for agent in agents}


@pytest.mark.parametrize("role", ROLES)
def test_a_role_reaches_the_agents_that_the_table_says(api, role):
    them = api.as_role(role)
    agents = {
        "own": new_agent(api, "own", "PRIVATE", them),
        "visible": new_agent(api, "visible"),
        "private": new_agent(api, "private", "PRIVATE"),
    }
    expected = {permission: row[ROLES.index(role)] for permission, row in ON_AGENTS.items()}

    held = permissions_on_agents(them)

    assert {each: {name for name in held if each in held[name]} for each in ON_AGENTS} == expected
    for name, agent in agents.items():
        refusal = "FORBIDDEN" if name in expected["VIEW"] else "NOT_FOUND"
        revision = api.node(agent, "Agent", "draft { revision }")["draft"]["revision"]
        change = {"id": agent, "revision": revision, "spec": {"instructions": "Be kind."}}
        edited = outcome(them, "agentDraftUpdate", **change)
        assert edited == (None if name in expected["EDIT"] else refusal)
        published = outcome(them, "agentPublish", id=agent)
        assert published == (None if name in expected["PUBLISH"] else refusal)


@pytest.mark.parametrize("role", ROLES)
def test_a_role_has_the_powers_that_the_table_says(api, role):
    new_agent(api)
    them = api.as_role(role)
    expected = {permission for permission, roles in ON_THE_ORGANISATION.items() if role in roles}

    outcomes = {
        "CREATE": outcome(them, "agentCreate", name="new", spec={"model": "main"}),
        "CONNECTIONS_MANAGE": outcome(them, "modelProfileSave", name="new", profile=PROFILE),
        "MEMBERS_MANAGE": outcome(them, "invitationCreate", email="a@example.com", role="VIEWER"),
        "BUDGETS_MANAGE": outcome(them, "budgetSet", usd="5"),
        "AUDIT_VIEW": code_of(them, "{ auditLog { totalCount } }"),
    }

    assert outcomes == {each: None if each in expected else "FORBIDDEN" for each in outcomes}
    told = them.query("{ viewer { permissions } }")["viewer"]["permissions"]
    assert set(told) & set(ON_THE_ORGANISATION) == expected


@pytest.mark.parametrize(
    ("level", "given"),
    [
        ("READ", {"VIEW"}),
        ("USE", {"VIEW", "RUN", "RUNS_RECORD"}),
        ("EDIT", {"VIEW", "RUN", "RUNS_RECORD", "EDIT", "RUNS_VIEW", "ASSISTANT_USE"}),
    ],
)
def test_a_grant_widens_a_role_on_one_resource_and_never_narrows_it(api, level, given):
    agent, viewer, admin = new_agent(api, "one", "PRIVATE"), *map(api.as_role, ("viewer", "admin"))
    new_agent(api, "other", "PRIVATE")
    before = permissions_on_agents(admin)

    for them in (viewer, admin):
        api.do("resourceGrantSet", id=agent, member=them.caller.member_id, level=level)

    assert permissions_on_agents(viewer) == {"one": given}
    assert permissions_on_agents(admin) == before
    api.do("resourceGrantRemove", id=agent, member=viewer.caller.member_id)
    assert permissions_on_agents(viewer) == {}
