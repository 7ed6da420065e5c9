"""The kinds of change, one in each module."""

from typing import Annotated

from pydantic import Field

from rules.changes.kinds.approval import ApprovalChange
from rules.changes.kinds.base import Kind
from rules.changes.kinds.binding import BindingChange
from rules.changes.kinds.setting import SettingChange
from rules.changes.kinds.skill import SkillChange
from rules.changes.kinds.text import TextChange
from rules.values import Value

Change = TextChange | SettingChange | ApprovalChange | BindingChange | SkillChange


class StoredChange(Value):
    change: Annotated[Change, Field(discriminator="type")]


__all__ = [
    "ApprovalChange",
    "BindingChange",
    "Change",
    "Kind",
    "SettingChange",
    "SkillChange",
    "StoredChange",
    "TextChange",
]
