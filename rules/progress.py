"""The states of background work."""

from enum import StrEnum


class WorkStatus(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    PAUSED = "paused"
    COMPLETED = "completed"
    FAILED = "failed"
    CANCELLED = "cancelled"

    @property
    def under_way(self) -> bool:
        return self in (WorkStatus.QUEUED, WorkStatus.RUNNING)

    @property
    def resumable(self) -> bool:
        return self not in (WorkStatus.COMPLETED, WorkStatus.CANCELLED)
