import pytest

from rules.capabilities import CAPABILITIES, Capabilities
from rules.connections import McpTool
from rules.errors import Refusal
from rules.spec import Spec
from rules.tools import tools_of


def spec(**keys):
    return Spec.parse({"model": "main", **keys})


def test_short_forms_equal_their_long_ones_and_survive_storing():
    short = spec(mcp_servers=["shop"], specialists=["billing"], capabilities=["memory"])
    long = spec(
        mcp_servers=[{"name": "shop"}],
        specialists=[{"name": "billing"}],
        capabilities={"memory": True, "compaction": False},
    )
    assert short == long == Spec.parse(short.stored())


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"approvals": ["refund"], "mcp_servers": ["shop"]}, "SERVER.TOOL"),
        ({"tool_overrides": {"nothing": {"name": "x"}}}, "no tool 'nothing'"),
        ({"tools": [{"name": "a"}], "tool_overrides": {"a": {"name": "forget"}}}, "used twice"),
        ({"tools": [{"name": "two words"}]}, "start with a letter"),
        ({"skills": ["a", "a"]}, "used twice"),
        ({"capabilities": ["telepathy"]}, "unknown key"),
        ({"capabilities": ["page_fetch"]}, "allowed_domains: missing"),
        ({"capabilities": {"guardrails": {"blocked_input": ["(?=x)"]}}}, "RE2"),
    ],
)
def test_a_spec_that_cannot_mean_what_it_says_is_refused(keys, message):
    with pytest.raises(Refusal, match=message):
        spec(**keys)


def test_every_capability_declares_settings_that_it_has():
    assert list(CAPABILITIES) == list(Capabilities.model_fields)
    for kind in CAPABILITIES.values():
        assert set(kind.quality_settings) <= set(kind.model_fields)


def test_tools_of_servers_get_distinct_names_that_providers_accept():
    listed = [McpTool(name=name) for name in ("find", "files/read", "search_knowledge")]
    tools = tools_of(spec(knowledge=["k"], mcp_servers=["a", "b"]), {"a": listed, "b": listed[:1]})
    assert {tool.key: tool.shown_name for tool in tools} == {
        "search_knowledge": "search_knowledge",
        "a.find": "find",
        "a.files/read": "files_read",
        "a.search_knowledge": "a_search_knowledge",
        "b.find": "b_find",
    }
