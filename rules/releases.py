"""The settings of environments and suites, as the API and the project file give them."""

from datetime import UTC, datetime
from typing import Self
from zoneinfo import ZoneInfo

from pydantic import Field, field_validator, model_validator

from rules.thresholds import Threshold
from rules.values import Name, Text, Value

PRODUCTION = "production"


class EnvironmentEntry(Value):
    follows: bool | None = None
    """Whether it takes each version that is published. Left out, a new one is pinned."""


class SuiteSettings(Threshold):
    guards: bool = False
    """Whether its environment takes a version only after it passed on that version."""
    on_publish: bool = False
    on_change: bool = False
    """Of a skill, context file or knowledge base that the served version binds."""
    schedule: Text | None = Field(default=None, max_length=200)
    time_zone: Text = Field(default="UTC", max_length=100)

    @property
    def threshold(self) -> Threshold:
        return Threshold(
            allowed_regressions=self.allowed_regressions, min_pass_rate=self.min_pass_rate
        )

    def next_due(self, after: datetime) -> datetime | None:
        from cronsim import CronSim

        if self.schedule is None:
            return None
        due = next(CronSim(self.schedule, after.astimezone(ZoneInfo(self.time_zone))), None)
        return due and due.astimezone(UTC)

    @field_validator("time_zone")
    @classmethod
    def _a_known_zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            raise ValueError("give a time zone like Europe/Berlin") from None
        return name

    @field_validator("schedule")
    @classmethod
    def _five_fields(cls, schedule: str | None) -> str | None:
        # cronsim also reads six fields, which would buy a run every second.
        if schedule is not None and len(schedule.split()) != 5:
            raise ValueError("give the five fields of a cron schedule, like '0 6 * * 1-5'")
        return schedule

    @model_validator(mode="after")
    def _comes_due(self) -> Self:
        from cronsim import CronSimError

        try:
            if self.schedule and not self.next_due(datetime(2020, 1, 1, tzinfo=UTC)):
                raise ValueError("the schedule never comes due")
        except CronSimError as error:
            raise ValueError(f"the schedule cannot be read: {str(error).lower()}") from None
        return self


class SuiteEntry(SuiteSettings):
    dataset: Name
    environment: Name = PRODUCTION

    @property
    def settings(self) -> SuiteSettings:
        return SuiteSettings(**self.model_dump(exclude={"dataset", "environment"}))
