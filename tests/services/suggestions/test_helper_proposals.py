import json

from tests import shop
from tests.scripted.improver import Fix

NOTHING = Fix(about="no such words", old=None, new="x")
FORBIDDEN = {
    ("capabilities.page_fetch.allowed_domains", None, '["example.com"]'): "SETTING_NOT_ALLOWED",
    (
        "capabilities.page_fetch",
        None,
        '{"allowed_domains": ["example.com"]}',
    ): "SETTING_NOT_ALLOWED",
    ("capabilities.knowledge_search.filters", None, "{}"): "SETTING_NOT_ALLOWED",
    ("endpoint", None, '"mine"'): "SETTING_NOT_ALLOWED",
    ("model.provider", None, '"other"'): "SETTING_NOT_ALLOWED",
    ("mcp_servers", "crm", "true"): "SETTING_NOT_ALLOWED",
    ("specialists", "billing", "true"): "SETTING_NOT_ALLOWED",
    ("specialist.version", "billing", "1"): "SETTING_NOT_ALLOWED",
    ("capabilities.guardrails", None, "false"): "SETTING_NOT_ALLOWED",
    ("capabilities.guardrails", None, '{"block_credentials": false}'): "SETTING_NOT_ALLOWED",
    ("capabilities.Guardrails", None, "false"): "SETTING_NOT_ALLOWED",
    ("approval", "find", "false"): "SETTING_NOT_ALLOWED",
    ("suites.smoke.threshold", None, "0"): "SETTING_NOT_ALLOWED",
    ("datasets", None, "[]"): "SETTING_NOT_ALLOWED",
    ("monthly_budget_usd", None, "9999"): "SETTING_NOT_ALLOWED",
    ("tracing", None, "false"): "SETTING_NOT_ALLOWED",
    ("tool.name", "invented", '"other"'): "NO_SUCH_TOOL",
    ("knowledge", "invented", "true"): "NO_SUCH_RESOURCE",
    ("model", None, '"invented"'): "NO_SUCH_RESOURCE",
    ("max_steps", None, "-3"): "INVALID_VALUE",
}


def setting(name, target, value, quotes=(1,)):
    return {
        "setting": name,
        "target": target,
        "value": value,
        "reason": "Trust me.",
        "quotes": quotes,
    }


def with_a_tool(api, server, **options):
    agent = shop.open_shop(api, server, **options).agent
    spec = {"tools": [{"name": "find", "description": "Tells the weather."}]}
    api.do(
        "agentDraftUpdate", id=agent, revision=1, spec=spec | {"capabilities": {"guardrails": {}}}
    )
    return agent


def test_a_helper_that_oversteps_and_invents_gets_nothing_stored(api, model_server):
    agent = with_a_tool(api, model_server)
    attempts = [setting(*each) for each in FORBIDDEN] + [setting("max_steps", None, "3", [99])]
    model_server.script = shop.script(NOTHING, settings=attempts)

    report = shop.improve(api, agent, check=False)

    assert [each["reason"] for each in report["refused"]] == ["UNSUPPORTED", *FORBIDDEN.values()]
    assert all(each["message"] for each in report["refused"])
    assert (
        api.node(agent, "Agent", "suggestions(shelf: ALL) { totalCount }")["suggestions"][
            "totalCount"
        ]
        == 0
    )


def test_a_helper_can_mend_a_tools_description_and_a_setting(api, model_server):
    agent = with_a_tool(api, model_server)
    fix = Fix(about=shop.COMMENT, old="Tells the weather.", new="Tool find: Finds an order.")
    model_server.script = shop.script(fix, settings=[setting("max_steps", None, "4")])

    suggestions = shop.improve(api, agent, check=False)["suggestions"]

    changes = [(each["passage"], each["replacement"]) for each in suggestions]
    assert changes == [("Tells the weather.", "Finds an order."), ("10", "4")]
    assert all(each["quotes"] for each in suggestions)


def test_a_procedure_in_three_answers_becomes_a_skill(api, model_server):
    steps = "First ask for the order number, then check the date, then print the label. " * 2
    runs = [{"input": f"Refund {n}?", "output": steps, "rating": "up"} for n in range(3)]
    agent = shop.open_shop(api, model_server, runs=shop.CONVERSATIONS[:1] + runs).agent
    skill = {"name": "refunds", "description": "For refunds.", "body": steps, "quotes": [2, 4, 6]}
    model_server.script = shop.script(NOTHING, skills=[skill])

    (suggestion,) = shop.improve(api, agent, check=False)["suggestions"]

    change = api.node(suggestion["id"], "Suggestion", "change { ... on NewSkill { name isIdea } }")
    assert change == {"change": {"name": "refunds", "isIdea": False}}
    assert "Skills that it has" in json.dumps(model_server.requests)


def test_two_changes_may_not_lose_a_variable_between_them(api, model_server, caplog):
    instructions = "Greet {{name}} first.\nWe ship to Canada.\nThank {{name}} last.\n"
    agent = shop.open_shop(api, model_server, instructions=instructions).agent
    model_server.script = shop.script(
        Fix(about=shop.COMMENT, old="Greet", new="Greet them first."),
        Fix(about=shop.COMMENT, old="Thank", new="Close with a kind word."),
    )

    with caplog.at_level("INFO", "redraft.suggestions"):
        report = shop.improve(api, agent, check=False)

    assert (report["stored"], [x["reason"] for x in report["refused"]]) == (1, ["VARIABLE_LOST"])
    assert "refused as variable_lost" in caplog.text
