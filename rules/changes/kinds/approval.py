"""Tools that should ask a person first."""

from typing import Any, Literal

from rules.changes.kinds.base import PartChange


class ApprovalChange(PartChange):
    type: Literal["approval"]

    @property
    def title(self) -> str:
        return f"Require approval for {', '.join(self.approvals)}"

    @property
    def texts(self) -> tuple[str, str]:
        return "", "\n".join(self.approvals)

    def write(self, data: dict[str, Any]) -> dict[str, Any]:
        """It has nothing but its `approvals`, which accepting adds and no undo lifts."""
        return data
