"""Scripted replies to the improver's steps."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

from llm.helpers.improver import prompts


@dataclass(frozen=True)
class Fix:
    about: str
    """Text in a bad answer's question, answer or feedback. For a grade, the answer is quoted."""
    old: str | None
    """Text in the line to change, or None to add a line."""
    new: str
    """The whole new line, without its list marker. An empty one deletes the line."""
    revised: str | None = None
    """What it writes in its place after a trial in which that fell short."""

    @property
    def lesson(self):
        return self.new or f"Forget this: {self.old}"


def improver_replies(fixes: list[Fix], settings=(), skills=()) -> Callable[[dict], str | None]:
    """From a chat-completions request to its reply's content; None if it is not the improver's."""
    steps = {
        prompts.READ.task: _read,
        prompts.MERGE.task: lambda *_: {"sets": []},
        prompts.CONFIGURE.task: lambda *_: {"settings": list(settings)},
        prompts.SKILL.task: lambda *_: {"skills": list(skills)},
        prompts.TOPIC.task: _topic,
        prompts.REVISE.task: _revise,
        prompts.LOCATE.task: _locate,
        prompts.REWRITE.task: _rewrite,
    }

    def reply(body):
        first, last = (body["messages"][place].get("content") for place in (0, -1))
        step = next((step for task, step in steps.items() if str(first).startswith(task)), None)
        return json.dumps(step(fixes, last)) if step else None

    return reply


def _read(fixes, message):
    findings = [{"lesson": fix.lesson, "quotes": _quotes(fix.about, message)} for fix in fixes]
    return {"findings": [finding for finding in findings if finding["quotes"]]}


def _locate(fixes, message):
    old = _fix_taught(fixes, message).old
    return {"lines": _rows_with(old, message) if old else []}


def _rewrite(fixes, message):
    return {"line": _fix_taught(fixes, message).new}


def _topic(fixes, message):
    return {"topic": next((fix.about for fix in fixes if fix.about in message), "")}


def _revise(fixes, message):
    line = json.loads(re.findall(r'^Line: (".*")$', message, re.MULTILINE)[0])
    return {"line": next((fix.revised for fix in fixes if fix.new == line), None) or line}


def _quotes(text, message):
    graded = re.findall(r'^\[(\d+)\] .*((?:\n(?:Feedback|Expected): ".*")+)', message, re.MULTILINE)
    escaped = json.dumps(text, ensure_ascii=False)[1:-1]
    return _rows_with(text, message) + [int(n) for n, grades in graded if escaped in grades]


def _rows_with(text, message):
    rows = re.findall(r'^\[(\d+)\] (?:\w+: )?(".*")$', message, re.MULTILINE)
    return [int(number) for number, row in rows if text in json.loads(row)]


def _fix_taught(fixes, message):
    shown = json.loads(re.findall(r'^Lesson: (".*")$', message, re.MULTILINE)[0])
    return next(fix for fix in fixes if fix.lesson.startswith(shown.removesuffix(" [shortened]")))
