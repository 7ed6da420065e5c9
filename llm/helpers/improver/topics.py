"""Plain rules for a small model's lessons: it only names the topic, which it does well."""

from collections.abc import Sequence

from pydantic import BaseModel

from llm.helpers.improver import prompts, steps
from llm.helpers.improver.brief import Brief
from llm.helpers.improver.corrections import is_figure
from llm.helpers.improver.steps import Job
from llm.helpers.improver.text import fitted
from llm.helpers.structured import object_schema
from llm.messages import Request
from rules.changes.catalogue import KnownTool
from rules.evidence import Evidence, Signal, Wanted
from rules.values import Text

_QUESTIONS = 5
_QUESTION_SIZE = 200
_EXAMPLES = 3


class _Named(BaseModel):
    topic: Text


async def topic_of(job: Job, runs: Sequence[Evidence]) -> str:
    """Empty if the model did not say."""
    rows = "\n".join(fitted(run.question, _QUESTION_SIZE) for run in runs[:_QUESTIONS])
    named = await job.reply(_request(job.brief, rows), _Named, f"reading {runs[0].label}")
    return " ".join(named.topic.split()).rstrip(".") if named else ""


def rule(brief: Brief, topic: str, wanted: Wanted | None, lesson: str = "") -> str:
    """A figure says nothing by itself, so the lesson that has it is given in its place."""
    opening = f"For messages about {topic},"
    if wanted is None:
        return f"{opening} follow this: {lesson}"
    if wanted.kind == "tool":
        tool = tool_named(brief, wanted.text)
        return f"{opening} call the tool {tool.name if tool else wanted.text}."
    if wanted.kind == "answer":
        return f"{opening} answer only: {wanted.text}"
    if wanted.text in lesson and is_figure(wanted):
        return f"{opening} always say: {lesson}"
    return f'{opening} always mention "{wanted.text}".'


def with_examples(topic: str, runs: Sequence[Evidence]) -> str:
    """Only test questions, which the agent's owner chose. A user's words never become orders."""
    tests = (run.question for run in runs if run.signal is Signal.FAILED_CASE)
    short = [fitted(text, _QUESTION_SIZE) for text in tests if len(text) < _QUESTION_SIZE // 2]
    return f"{topic} (such as {' or '.join(short[:_EXAMPLES])})" if short else topic


def tool_named(brief: Brief, name: str) -> KnownTool | None:
    """By its own name, which checks use. An MCP tool's key has its server in front."""
    tools = brief.agent[1].tools if brief.agent else ()
    return next((tool for tool in tools if name in (tool.key, tool.key.partition(".")[2])), None)


def _request(brief: Brief, rows: str) -> Request:
    return steps.request(prompts.TOPIC, brief, rows, object_schema(topic=steps.TEXT))
