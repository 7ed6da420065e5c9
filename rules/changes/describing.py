"""A change in words: by name, never by id."""

import json
from typing import Any

from rules.changes.kinds import (
    NOUNS,
    ApprovalChange,
    BindingChange,
    Change,
    SettingChange,
    SkillChange,
    TextChange,
)
from rules.diff import DiffLine, line_diff

_TITLES = {
    "tool.name": "Rename the tool {}",
    "tool.description": "Describe the tool {} anew",
    "specialist.description": "Describe the specialist {} anew",
    "mcp_servers.tools": "Change which tools of {} are allowed",
    "description": "Change the description",
    "model": "Change the model",
}


def title_of(change: Change) -> str:
    match change:
        case TextChange():
            return "Change the instructions" if change.passage else "Add to the instructions"
        case SkillChange():
            return f"Add the skill {change.wording.name}"
        case ApprovalChange():
            return f"Require approval for {', '.join(change.approvals)}"
        case BindingChange():
            return f"{'Bind' if change.bind else 'Unbind'} the {NOUNS[change.place]} {change.name}"
        case SettingChange(path=("capabilities", name)):
            return f"{'Remove' if change.after.written is None else 'Add'} the capability {name}"
        case SettingChange():
            return _TITLES.get(change.setting, f"Set {change.setting}").format(change.target)


def text_of(change: Change) -> tuple[str, str]:
    """What it replaces, and with what."""
    match change:
        case TextChange():
            return change.passage, change.wording
        case SkillChange():
            return "", f"{change.wording.description}\n\n{change.wording.body}"
        case ApprovalChange():
            return "", "\n".join(change.approvals)
        case BindingChange():
            line = f"{NOUNS[change.place]} {change.name}"
            return ("", line) if change.bind else (line, "")
        case SettingChange():
            return _as_text(change.before.shown), _as_text(change.wording.shown)


def diff_of(change: Change, instructions: str | None, context: int = 3) -> list[DiffLine]:
    """A change to the instructions is shown within them, if it still has its place there."""
    before, after = text_of(change)
    if isinstance(change, TextChange) and instructions is not None:
        head, tail = instructions[: change.anchor.start], instructions[change.anchor.end :]
        before, after = head + before + tail, head + after + tail
    return line_diff(before, after, context)


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(value)
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)
