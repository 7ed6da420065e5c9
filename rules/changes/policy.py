"""The allow-list: the only parts of a spec that a suggestion can change. All else is refused."""

from collections.abc import Callable
from typing import Any, Literal

from rules.anchoring import Unusable
from rules.capabilities import CAPABILITIES, FETCH_TOOL, FORGET_TOOL, REMEMBER_TOOL, SEARCH_TOOL
from rules.changes.catalogue import Catalogue, KnownTool
from rules.changes.kinds import ApprovalChange, BindingChange, Change, SettingChange
from rules.changes.kinds.binding import NOUNS
from rules.changes.kinds.setting import present, worded
from rules.changes.paths import Path
from rules.evidence import RefusalReason, SettingProposal
from rules.proposals import safe_idea
from rules.spec import Spec

_Rule = Callable[[Spec, SettingProposal, Catalogue], Change]

SINGLE_VALUES = (
    "description",
    "max_steps",
    *(
        f"model_settings.{name}"
        for name in ("temperature", "top_p", "max_tokens", "timeout", "parallel_tool_calls")
    ),
    "capabilities.knowledge_search.limit",
    "capabilities.compaction.after_tokens",
    "capabilities.compaction.keep_turns",
    "capabilities.page_fetch.max_characters",
    "capabilities.memory.limit",
)
_EDITABLE = (*SINGLE_VALUES, "tool.name", "tool.description", "specialist.description")
_ADDABLE = {"compaction": (), "guardrails": (), "memory": ("memory: notes about each user",)}
"""With the reach that each adds. Fetching pages would need domains, which no suggestion sets."""
_REMOVABLE = ("compaction", "memory", "page_fetch")
_TOOLS_OF = {
    "knowledge_search": (SEARCH_TOOL,),
    "page_fetch": (FETCH_TOOL,),
    "memory": (REMEMBER_TOOL, FORGET_TOOL),
}


def vet_setting(spec: Spec, proposal: SettingProposal, catalogue: Catalogue) -> Change:
    """The change that a proposal amounts to, or `Unusable`."""
    rule = RULES.get(proposal.setting)
    if rule is None:
        raise _not_allowed(f"A suggestion may not change '{safe_idea(proposal.setting)}'.")
    return rule(spec, proposal, catalogue)


def _setting(spec: Spec, proposal: SettingProposal, path: Path, value: Any) -> SettingChange:
    after, before = worded(spec, path, value), present(spec, path)
    if after == before:
        raise _unchanged()
    return SettingChange(
        type="setting",
        setting=proposal.setting,
        target=proposal.target,
        path=path,
        before=before,
        after=after,
        editable=proposal.setting in _EDITABLE,
    )


def _single_value(spec: Spec, proposal: SettingProposal, _: Catalogue) -> Change:
    if proposal.setting.startswith("capabilities.knowledge_search") and not spec.knowledge:
        raise Unusable(RefusalReason.NO_SUCH_RESOURCE, "The agent has no knowledge base to search.")
    return _setting(spec, proposal, tuple(proposal.setting.split(".")), proposal.value).but(
        target=None
    )


def _model(spec: Spec, proposal: SettingProposal, catalogue: Catalogue) -> Change:
    if proposal.value not in catalogue.models:
        raise Unusable(RefusalReason.NO_SUCH_RESOURCE, "There is no such model profile.")
    return _setting(spec, proposal, ("model",), proposal.value).but(target=None)


def _tool_text(spec: Spec, proposal: SettingProposal, catalogue: Catalogue) -> Change:
    tool, part = _tool(proposal.target, catalogue), proposal.setting.removeprefix("tool.")
    if not isinstance(proposal.value, str) or not proposal.value.strip():
        raise Unusable(RefusalReason.INVALID_VALUE, f"A tool's {part} must be text.")
    if proposal.value == getattr(tool, part):
        raise _unchanged()
    if part == "name" and catalogue.tool(proposal.value):
        raise Unusable(RefusalReason.INVALID_VALUE, "Another tool has this name.")
    overridden = (
        tool.key in spec.tool_overrides and spec.tool_overrides[tool.key].description is not None
    )
    declared = (
        part == "description" and not overridden and any(t.name == tool.key for t in spec.tools)
    )
    change = _setting(
        spec, proposal, ("tools" if declared else "tool_overrides", tool.key, part), proposal.value
    )
    return change.but(
        target=tool.key, before=change.before.model_copy(update={"shown": getattr(tool, part)})
    )


def _specialist(spec: Spec, proposal: SettingProposal, _: Catalogue) -> Change:
    return _setting(
        spec, proposal, ("specialists", proposal.target or "", "description"), proposal.value
    )


def _capability(spec: Spec, proposal: SettingProposal, _: Catalogue) -> Change:
    """True or some settings add it, and false removes it."""
    name = proposal.setting.removeprefix("capabilities.")
    path, kind = ("capabilities", name), CAPABILITIES[name]
    if proposal.value is False or proposal.value is None:
        if name not in _REMOVABLE:
            raise _not_allowed(f"A suggestion may not remove {name}.")
        return _setting(spec, proposal, path, None)
    settings = {} if proposal.value is True else proposal.value
    if (
        name not in _ADDABLE
        or not isinstance(settings, dict)
        or settings.keys() - kind.quality_settings
    ):
        raise _not_allowed(f"A suggestion may not set {name} up like this.")
    if getattr(spec.capabilities, name) is not None:
        raise _not_allowed(f"The agent has {name} already, and a suggestion may not replace it.")
    return _setting(spec, proposal, path, settings).but(
        widens=_ADDABLE[name], approvals=kind.writing_tools
    )


def _approval(spec: Spec, proposal: SettingProposal, catalogue: Catalogue) -> Change:
    if proposal.value is not True:
        raise _not_allowed("A suggestion can require an approval, and never lift one.")
    keys = _TOOLS_OF.get(proposal.target or "", (proposal.target,))
    tools = [_tool(key, catalogue).key for key in keys]
    if not (new := tuple(key for key in tools if key not in spec.approvals)):
        raise _unchanged()
    return ApprovalChange(type="approval", approvals=new)


def _binding(spec: Spec, proposal: SettingProposal, catalogue: Catalogue) -> Change:
    place: Literal["knowledge", "context_files"] = (
        "knowledge" if proposal.setting == "knowledge" else "context_files"
    )
    noun, name, bind = NOUNS[place], proposal.target or "", proposal.value
    if not isinstance(bind, bool):
        raise Unusable(RefusalReason.INVALID_VALUE, "Say true to bind it, or false to unbind it.")
    if name not in (*getattr(catalogue, place), *getattr(spec, place)):
        raise Unusable(RefusalReason.NO_SUCH_RESOURCE, f"There is no such {noun}.")
    if bind == (name in getattr(spec, place)):
        raise _unchanged()
    return BindingChange(
        type="binding", place=place, name=name, bind=bind, widens=(f"{noun} {name}",) * bind
    )


def _server_tools(spec: Spec, proposal: SettingProposal, catalogue: Catalogue) -> Change:
    server = next((each for each in spec.mcp_servers if each.name == proposal.target), None)
    if server is None:
        raise Unusable(RefusalReason.NO_SUCH_RESOURCE, "The agent is bound to no such MCP server.")
    if not isinstance(proposal.value, list):
        raise Unusable(RefusalReason.INVALID_VALUE, "List the tools that are allowed by name.")
    offered = catalogue.server_tools.get(server.name, ())
    for name in proposal.value:
        if offered and name not in (*offered, *(server.tools or ())):
            raise Unusable(
                RefusalReason.NO_SUCH_TOOL, f"The server {server.name} has no such tool."
            )
    change = _setting(spec, proposal, ("mcp_servers", server.name, "tools"), proposal.value)
    added = [
        name for name in proposal.value if server.tools is not None and name not in server.tools
    ]
    return change.but(widens=tuple(f"MCP tool {server.name}.{name}" for name in added))


def _tool(key: str | None, catalogue: Catalogue) -> KnownTool:
    if tool := catalogue.tool(key):
        return tool
    raise Unusable(RefusalReason.NO_SUCH_TOOL, "The agent has no such tool.")


def _not_allowed(message: str) -> Unusable:
    return Unusable(RefusalReason.SETTING_NOT_ALLOWED, message)


def _unchanged() -> Unusable:
    return Unusable(RefusalReason.NOTHING_CHANGED, "It changes nothing.")


RULES: dict[str, _Rule] = {
    **dict.fromkeys(SINGLE_VALUES, _single_value),
    **{f"capabilities.{name}": _capability for name in (*_ADDABLE, *_REMOVABLE)},
    "model": _model,
    "tool.name": _tool_text,
    "tool.description": _tool_text,
    "specialist.description": _specialist,
    "approval": _approval,
    "knowledge": _binding,
    "context_files": _binding,
    "mcp_servers.tools": _server_tools,
}
