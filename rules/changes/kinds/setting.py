"""A new value at one path of the spec."""

import json
from typing import Any, Literal, Self

from rules.anchoring import Unusable
from rules.changes.kinds.base import Kind, PartChange, changes_nothing
from rules.changes.paths import Gone, Path, value_at, with_value
from rules.errors import Refusal, invalid
from rules.evidence import RefusalReason
from rules.spec import ApprovalMode, Spec
from rules.values import Value, storable

_TITLES = {
    "tool.name": "Rename the tool {}",
    "tool.description": "Describe the tool {} anew",
    "specialist.description": "Describe the specialist {} anew",
    "mcp_servers.tools": "Change which tools of {} are allowed",
    "description": "Change the description",
    "model": "Change the model",
}


class Worded(Value):
    """A value as the spec stores it, where None is the default, and as it takes effect."""

    written: Any = None
    shown: Any = None

    @property
    def text(self) -> str:
        if isinstance(self.shown, list):
            return "\n".join(self.shown)
        if self.shown is None or isinstance(self.shown, str):
            return self.shown or ""
        return json.dumps(self.shown, ensure_ascii=False)


def present(spec: Spec, path: Path) -> Worded:
    return Worded(
        written=value_at(spec.stored(), path), shown=value_at(spec.model_dump(mode="json"), path)
    )


def worded(spec: Spec, path: Path, value: Any) -> Worded:
    """A value as the spec would hold it, or `Unusable` if it would not."""
    try:
        return present(Spec.parse(with_value(spec.stored(), path, value)), path)
    except Gone:
        message = f"The agent has no such {path[0]}."
        raise Unusable(RefusalReason.NO_SUCH_RESOURCE, message) from None
    except Refusal as refusal:
        raise Unusable(RefusalReason.INVALID_VALUE, f"The value is not valid. {refusal}") from None


class SettingChange(PartChange):
    type: Literal["setting"]
    setting: str
    target: str | None = None
    path: Path
    before: Worded
    after: Worded
    editable: bool = False
    own: Worded | None = None
    kept: Worded | None = None

    @property
    def wording(self) -> Worded:
        return self.after if self.own is None else self.own

    @property
    def title(self) -> str:
        if len(self.path) == 2 and self.path[0] == "capabilities":
            verb = "Remove" if self.after.written is None else "Add"
            return f"{verb} the capability {self.path[1]}"
        return _TITLES.get(self.setting, f"Set {self.setting}").format(self.target)

    @property
    def texts(self) -> tuple[str, str]:
        return self.before.text, self.wording.text

    @property
    def kind(self) -> Kind:
        return Kind.TOOL if self.setting.startswith("tool.") else Kind.CONFIGURATION

    @property
    def part(self) -> Path:
        return self.path

    @property
    def is_prose(self) -> bool:
        return isinstance(self.after.shown, str)

    @property
    def is_editable(self) -> bool:
        return self.editable

    def reworded(self, spec: Spec, wording: str) -> Self:
        if not self.editable:
            return super().reworded(spec, wording)
        own = self._own_value(spec, storable(wording))
        if own.shown == self.before.shown:
            raise changes_nothing()
        return self.but(own=own)

    def write(self, data: dict[str, Any]) -> dict[str, Any]:
        old, new = (self.wording, self.before) if self.applied else (self.before, self.wording)
        if value_at(data, self.path) != old.written:
            raise Gone
        data = with_value(data, self.path, new.written)
        approval = (*self.path[:2], "approval")
        more_tools = self.path[0] == "mcp_servers" and self.widens and not self.applied
        if more_tools and value_at(data, approval) == ApprovalMode.NEVER:
            return with_value(data, approval, ApprovalMode.WRITING)
        return data

    def _own_value(self, spec: Spec, wording: str) -> Worded:
        is_text = self.path[-1] in ("name", "description")
        try:
            return worded(spec, self.path, wording if is_text else json.loads(wording))
        except Unusable as problem:
            raise invalid(str(problem), "text") from None
        except (ValueError, RecursionError):
            message = "Give a number, true or false, or null for the default."
            raise invalid(message, "text") from None
