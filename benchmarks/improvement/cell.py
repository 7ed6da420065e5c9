"""One task with one seed: its questions, and how its agent is asked and graded outside Redraft."""

from dataclasses import dataclass

from benchmarks.improvement.counter import Counter, Json, Upstream
from benchmarks.improvement.questions import Question
from benchmarks.improvement.tasks import INSTRUCTIONS, Task, Texts
from rules.conversation import Answer, ToolCall
from rules.grading import run_checks

NO_PARAMETERS = {"type": "object", "properties": {}}


@dataclass(frozen=True)
class Models:
    agent: str
    helper: str
    context_tokens: int
    """The helper's."""
    upstream: Upstream


@dataclass(frozen=True)
class Graded:
    answer: Answer
    passed: bool
    reasons: list[str]
    """Of the checks that failed, or of all if none did."""


@dataclass(frozen=True)
class Cell:
    task: Task
    seed: int
    sets: dict[str, list[Question]]
    models: Models

    async def ask(self, texts: Texts, question: Question, paid: Counter | None = None) -> Graded:
        """Only the first reply is asked for, since that is where a tool is chosen."""
        reply = await (paid or self.models.upstream).complete(self._body(texts, question))
        message = reply["choices"][0]["message"]
        calls = [ToolCall(name=c["function"]["name"]) for c in message.get("tool_calls") or ()]
        answer = Answer(output=message.get("content") or "", tool_calls=tuple(calls))
        scores = run_checks(question.case, answer)
        failed = [score for score in scores if not score.passed]
        return Graded(answer, not failed, [score.reason for score in failed or scores])

    async def passes(self, texts: Texts) -> list[bool]:
        """On the third set, at nobody's cost."""
        return [(await self.ask(texts, question)).passed for question in self.sets["third"]]

    def _body(self, texts: Texts, question: Question) -> Json:
        """The request that Redraft makes too."""
        messages = {"system": texts[INSTRUCTIONS], "user": question.case.input}
        tools = [
            {"name": name, "description": texts[name], "parameters": NO_PARAMETERS}
            for name in self.task.tools
        ]
        return {
            "model": self.models.agent,
            "temperature": 0.0,
            "max_tokens": self.task.answer_tokens,
            "messages": [{"role": role, "content": text} for role, text in messages.items()],
        } | ({"tools": [{"type": "function", "function": t} for t in tools]} if tools else {})
