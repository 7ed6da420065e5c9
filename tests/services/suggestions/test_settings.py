import pytest

from tests import shop

SPEC = """draft { spec { description model maxSteps approvals knowledge contextFiles skills
    modelSettings { temperature maxTokens } tools { name description } } }"""
LOOKUP = {"name": "lookup", "description": "Finds a customer.", "writes": False}


@pytest.fixture
def agent(api, model_server):
    agent = shop.open_shop(api, model_server).agent
    api.do("contextFileCreate", name="tone", body="Be warm.")
    api.do("mcpServerSave", name="crm", server={"url": model_server.url})
    change(
        api,
        agent,
        tools=[LOOKUP],
        capabilities={"guardrails": {}},
        mcpServers=[{"name": "crm", "tools": ["read"], "approval": "NEVER"}],
    )
    return agent


def change(api, agent, **spec):
    revision = api.node(agent, "Agent", "draft { revision }")["draft"]["revision"]
    api.do("agentDraftUpdate", id=agent, revision=revision, spec=spec)


def propose(api, agent, setting, value, target=None):
    proposal = {"setting": setting, "target": target, "value": value, "rationale": "It helps."}
    return api.do("suggestionProposeSetting", "suggestion { id }", agent=agent, proposal=proposal)[
        "id"
    ]


def spec_of(api, agent, selection=None):
    found = api.node(agent, "Agent", f"draft {{ spec {{ {selection} }} }}" if selection else SPEC)
    return found["draft"]["spec"]


@pytest.mark.parametrize(
    ("setting", "target", "value", "part", "expected"),
    [
        ("description", None, "Sells.", "description", "Sells."),
        ("max_steps", None, 3, "maxSteps", 3),
        (
            "model_settings.temperature",
            None,
            0,
            "modelSettings",
            {"temperature": 0, "maxTokens": 100},
        ),
        (
            "tool.description",
            "lookup",
            "Finds an order.",
            "tools",
            [{"name": "lookup", "description": "Finds an order."}],
        ),
        ("context_files", "tone", True, "contextFiles", ["tone"]),
    ],
)
def test_a_setting_is_accepted_and_undone(api, agent, setting, target, value, part, expected):
    before, suggestion = spec_of(api, agent), propose(api, agent, setting, value, target)

    api.do("suggestionAccept", id=suggestion)
    accepted = spec_of(api, agent)
    api.do("suggestionUndo", id=suggestion)

    assert accepted == before | {part: expected}
    assert spec_of(api, agent) == before


def test_a_value_changed_by_hand_no_longer_fits_and_only_single_values_are_edited(api, agent):
    steps, binding = (
        propose(api, agent, "max_steps", 3),
        propose(api, agent, "context_files", True, "tone"),
    )

    assert api.refusal("suggestionEdit", id=binding, text="other")["code"] == "INVALID"
    assert api.refusal("suggestionEdit", id=steps, text="-1")["code"] == "INVALID"
    api.do("suggestionEdit", id=steps, text="4")
    assert spec_of(api, agent)["maxSteps"] == 4
    change(api, agent, maxSteps=7)
    assert api.refusal("suggestionUndo", id=steps)["code"] == "NO_LONGER_FITS"


def test_an_added_capability_widens_access_and_asks_before_it_writes(api, agent):
    suggestion = propose(api, agent, "capabilities.memory", True)
    shown = api.node(suggestion, "Suggestion", "title kind widensAccess addsAccessTo")

    api.do("suggestionAccept", id=suggestion)

    assert shown == {
        "title": "Add the capability memory",
        "kind": "CONFIGURATION",
        "widensAccess": True,
        "addsAccessTo": ["memory: notes about each user"],
    }
    assert spec_of(api, agent)["approvals"] == ["remember", "forget"]


def test_more_mcp_tools_bring_an_approval_that_undo_keeps(api, agent):
    suggestion = propose(api, agent, "mcp_servers.tools", ["read", "delete"], "crm")
    selection = "mcpServers { tools approval }"

    api.do("suggestionAccept", id=suggestion)
    accepted = spec_of(api, agent, selection)
    api.do("suggestionUndo", id=suggestion)

    assert api.node(suggestion, "Suggestion", "addsAccessTo") == {
        "addsAccessTo": ["MCP tool crm.delete"]
    }
    assert accepted == {"mcpServers": [{"tools": ["read", "delete"], "approval": "WRITING"}]}
    assert spec_of(api, agent, selection) == {
        "mcpServers": [{"tools": ["read"], "approval": "WRITING"}]
    }


def test_only_who_could_bind_it_by_hand_accepts_it(api, agent):
    member = api.as_role("member")
    api.do("resourceGrantSet", id=agent, member=member.caller.member_id, level="EDIT")
    suggestion = propose(api, agent, "mcp_servers.tools", ["read", "delete"], "crm")

    assert member.node(suggestion, "Suggestion", "acceptBlocked { code }") == {
        "acceptBlocked": {"code": "FORBIDDEN"}
    }
    assert member.refusal("suggestionAccept", id=suggestion)["code"] == "FORBIDDEN"
    member.do("suggestionAccept", id=propose(api, agent, "max_steps", 3))


@pytest.mark.parametrize(
    ("setting", "target", "value"),
    [
        ("capabilities.guardrails", None, False),
        ("capabilities.guardrails", None, True),
        ("capabilities.guardrails.block_credentials", None, False),
        ("capabilities.page_fetch", None, {"allowed_domains": ["example.com"]}),
        ("capabilities.specialists.share_history", None, True),
        ("capabilities", None, {}),
        ("approval", "lookup", False),
        ("approvals", None, []),
        ("mcp_servers.approval", "crm", "never"),
        ("endpoint", None, "mine"),
        ("monthly_budget_usd", None, 1000),
    ],
)
def test_what_is_not_on_the_allow_list_is_refused(api, agent, setting, target, value):
    proposal = {"setting": setting, "target": target, "value": value, "rationale": "r"}

    assert (
        "suggestion"
        in api.refusal("suggestionProposeSetting", agent=agent, proposal=proposal)["message"]
    )
    assert (
        api.node(agent, "Agent", "suggestions(shelf: ALL) { totalCount }")["suggestions"][
            "totalCount"
        ]
        == 0
    )


def test_a_model_change_needs_a_clean_check_of_exactly_the_resulting_draft(api, model_server):
    agent = shop.open_shop(api, model_server).agent
    profile = {"provider": "openai", "model": "other", "baseUrl": model_server.url}
    api.do(
        "modelProfileSave",
        name="cheap",
        profile=profile | {"inputPrice": "0.5", "outputPrice": "0.5"},
    )
    model, text = propose(api, agent, "model", "cheap"), shop.propose(api, agent)

    def can_accept(after_check):
        if after_check:
            api.do("suggestionsCheck", agent=agent, confirmedUsd="5")
            api.work()
        return api.node(model, "Suggestion", "canAccept")["canAccept"]

    unchecked, checked = can_accept(False), can_accept(True)
    api.do("suggestionDismiss", id=text)
    outdated = can_accept(False)
    model_server.script = lambda body: (
        "No idea." if body["model"] == "other" else shop.agent_reply(body)
    )
    regressed = can_accept(True)

    assert (unchecked, checked, outdated, regressed) == (False, True, False, False)
    assert "regressions" in api.refusal("suggestionAccept", id=model)["message"]
    costs = api.node(
        model,
        "Suggestion",
        "change { ... on ModelChange { costPerRun { beforeUsd afterUsd rough } } }",
    )
    before, after, rough = costs["change"]["costPerRun"].values()
    assert (float(before), rough) == (pytest.approx(2 * float(after), rel=0.01), False)


def test_dismissing_one_unbinding_does_not_refuse_another(api, agent):
    api.do("contextFileCreate", name="prices", body="All is free.")
    change(api, agent, contextFiles=["tone", "prices"])
    api.do("suggestionDismiss", id=propose(api, agent, "context_files", False, "tone"))
    again = {"setting": "context_files", "target": "tone", "value": False, "rationale": "r"}

    other = propose(api, agent, "context_files", False, "prices")

    assert api.node(other, "Suggestion", "state") == {"state": "WAITING"}
    refusal = api.refusal("suggestionProposeSetting", agent=agent, proposal=again)
    assert "dismissed before" in refusal["message"]


def test_an_undo_that_would_widen_access_says_beforehand_who_may_not(api, agent):
    member = api.as_role("member")
    api.do("resourceGrantSet", id=agent, member=member.caller.member_id, level="EDIT")
    narrowing = propose(api, agent, "mcp_servers.tools", [], "crm")
    member.do("suggestionAccept", id=narrowing)

    blocked = member.node(narrowing, "Suggestion", "undoBlocked { code }")["undoBlocked"]

    assert blocked == {"code": "FORBIDDEN"}
    assert member.refusal("suggestionUndo", id=narrowing)["code"] == "FORBIDDEN"
