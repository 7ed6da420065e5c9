"""One question being answered: by whom, with what, and whether for real."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from rules.conversation import Question, ToolCall
from rules.tools import Tool
from services.runs.prepared import Prepared
from services.runs.transcript import Transcript
from services.spending.gateway import Gateway, OnText


@dataclass(frozen=True, slots=True)
class Isolation:
    """No tool that writes or reaches outside is executed."""

    recording: tuple[ToolCall, ...] = ()
    """The calls of the run that the case came from, whose results are replayed."""
    save: Callable[[], None] = lambda: None
    """Hands the transcript on, to be stored soon."""


@dataclass(frozen=True, slots=True)
class Live:
    """Tools are executed, and calls that need approval wait for it."""

    run_id: str
    user: str | None
    remembers: str | None
    """Whose notes the memory holds, if anyone's."""
    save: Callable[[], Awaitable[None]]
    """Stores the transcript. It raises if the run was cancelled."""
    on_text: OnText | None = None


@dataclass(slots=True)
class Answering:
    prepared: Prepared
    question: Question
    gateway: Gateway
    mode: Isolation | Live
    transcript: Transcript
    tools: dict[str, Tool] = field(default_factory=dict)
    """By key."""

    @property
    def live(self) -> Live | None:
        return self.mode if isinstance(self.mode, Live) else None

    async def save(self) -> None:
        if isinstance(self.mode, Live):
            await self.mode.save()
        else:
            self.mode.save()


class ToolFailure(Exception):
    """A call did not work. The model is told why, and may try something else."""
