"""Tries the edits on a few training questions, revises those that fall short, keeps the best."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from llm.helpers import Calls
from llm.helpers.improver import prompts, steps, topics
from llm.helpers.improver.brief import Brief, Room
from llm.helpers.improver.edits import Edit, Rewritten
from llm.helpers.improver.findings import LESSON_SIZE, Finding
from llm.helpers.improver.lines import Lines
from llm.helpers.improver.proposals import propose
from llm.helpers.improver.steps import Job
from llm.helpers.improver.text import fitted, key_words
from llm.helpers.structured import object_schema
from llm.messages import Request
from rules.evidence import AnyProposal, Evidence, Signal
from rules.matching import contains

_REVISED_AT_ONCE = 3
_SHOWN = 2
"""Of the answers that are still wrong, and of those that broke."""
_LINE_SIZE = 2 * LESSON_SIZE


@dataclass(frozen=True, slots=True)
class Trial:
    """How the changed agent did on training questions, some of which it had passed before."""

    fixed: frozenset[str]
    """The labels of their evidence."""
    failing: Sequence[Evidence]
    """The new answers, under the labels of the old ones."""
    broken: Sequence[Evidence]
    kept: int

    @property
    def score(self) -> tuple[int, int]:
        return len(self.fixed) - len(self.broken), -len(self.broken)

    def __str__(self) -> str:
        failed, passed = len(self.fixed) + len(self.failing), self.kept + len(self.broken)
        return (
            f"Tried on training questions: fixed {len(self.fixed)} of {failed} that failed, "
            f"broke {len(self.broken)} of {passed} that passed."
        )


TryOut = Callable[[Sequence[AnyProposal]], Awaitable[Trial | None]]
"""None if these changes cannot be tried."""


async def refine(
    job: Job, edits: list[Edit], lines: Lines, try_out: TryOut
) -> tuple[list[Edit], Trial | None]:
    """A revision is kept only if it does better, so a tie goes to the simpler edits."""

    async def tried(these: list[Edit]) -> Trial | None:
        return await try_out(propose(replace(job, refused=[]), these, lines))

    best = [edit for edit in edits if job.room.large or not _from_one_test(edit)] or edits
    if not (edits and job.brief.trials and (trial := await tried(best))):
        return edits, None
    spare = [e for e in edits if e not in best and _is_needed(e, trial, job.brief.instructions)]
    for attempt in range(1, job.brief.trials):
        if not trial.failing and not trial.broken:
            break
        revised = await _revised(job, best, trial, attempt)
        revised += spare if attempt == 1 else []
        if revised != best and (again := await tried(revised)) and again.score > trial.score:
            best, trial = revised, again
    return best, trial


def revising_bound(brief: Brief) -> Calls:
    """Asking for a topic in its place takes no more."""
    count = max(brief.trials - 1, 0) * _REVISED_AT_ONCE
    shown = _LINE_SIZE + LESSON_SIZE + 2 * _SHOWN * (3 * _part(brief) + 50)
    return steps.bound(count, _request(brief, "", "", []), shown)


def _from_one_test(edit: Edit) -> bool:
    """A small model learns one question by heart, so that edit waits until it proves needed."""
    runs = [run for finding in edit.findings for run in finding.runs]
    return len(runs) == 1 and runs[0].signal is Signal.FAILED_CASE


def _is_needed(edit: Edit, trial: Trial, instructions: str) -> bool:
    """One test that misses what the instructions do say shows a slip of the agent, not a gap."""
    wanted = edit.findings[0].wanted
    return not _about(edit, trial.fixed) and not (wanted and contains(instructions, wanted.text))


def _about(edit: Edit, labels: frozenset[str]) -> bool:
    return any(label in labels for finding in edit.findings for label in finding.labels)


async def _revised(job: Job, edits: list[Edit], trial: Trial, attempt: int) -> list[Edit]:
    wrong = [
        (edit, _still_failing(edit, trial), _broken_by(edit, edits, trial))
        for edit in _last_of_each_finding(edits)
    ]
    wrong.sort(key=lambda each: -len(each[1]) - len(each[2]))
    chosen = [each for each in wrong[:_REVISED_AT_ONCE] if each[1] or each[2]]
    results = await steps.together(_revise(job, *each, attempt) for each in chosen)
    instead = {id(each[0]): result for each, result in zip(chosen, results, strict=True)}
    return [new for edit in edits for new in instead.get(id(edit), [edit])]


def _last_of_each_finding(edits: list[Edit]) -> list[Edit]:
    return list({edit.findings[-1].lesson: edit for edit in edits}.values())


def _still_failing(edit: Edit, trial: Trial) -> list[Evidence]:
    """An edit from conversations alone answers for the questions that share its words."""
    own = [run for run in trial.failing if _about(edit, frozenset([run.label]))]
    if own or _about(edit, trial.fixed):
        return own
    told = " ".join(text for finding in edit.findings for text in finding.run.texts)
    return [run for run in trial.failing if set(key_words(told)) & set(key_words(run.question))]


def _broken_by(edit: Edit, edits: list[Edit], trial: Trial) -> list[Evidence]:
    """An answer that took up an edit's new words is that edit's doing."""

    def echoes(one: Edit, run: Evidence) -> bool:
        new = set(key_words(one.text)).difference(key_words(one.line.text if one.line else ""))
        said = " ".join([run.answer, *(call.name for call in run.tool_calls)])
        return not new.isdisjoint(key_words(said))

    return [
        run
        for run in trial.broken
        if echoes(edit, run) or not any(echoes(other, run) for other in edits)
    ]


async def _revise(
    job: Job, edit: Edit, failing: list[Evidence], broken: list[Evidence], attempt: int
) -> list[Edit]:
    finding = edit.findings[-1]
    if not job.room.large:
        return await _with_rule(job, edit, finding, examples=attempt > 1)
    rows = [_row(job.brief, "Still wrong", run) for run in failing[:_SHOWN]]
    rows += [_row(job.brief, "Right before, now wrong", run) for run in broken[:_SHOWN]]
    if not edit.text or len(edit.text.encode()) > _LINE_SIZE // 2:
        return [edit]
    request = _request(job.brief, edit.text, finding.lesson, rows)
    reply = await job.reply(request, Rewritten, f"revising “{edit.text}”")
    return [replace(edit, text=reply.line.strip()) if reply and reply.line.strip() else edit]


async def _with_rule(job: Job, edit: Edit, finding: Finding, examples: bool) -> list[Edit]:
    """A corrected line stays, with a plain rule below it. An added one gives way to the rule.

    A small model that is asked to revise a line makes it worse.
    """
    if not (topic := finding.topic or await topics.topic_of(job, finding.runs)):
        return [edit]
    topic = topics.with_examples(topic, finding.runs) if examples else topic
    rule = Edit(None, topics.rule(job.brief, topic, finding.wanted, finding.lesson), [finding])
    return [edit, rule] if edit.line else [rule]


def _part(brief: Brief) -> int:
    """The bytes of a question, an answer or its feedback."""
    return Room(brief.context_tokens).run // 12


def _row(brief: Brief, heading: str, run: Evidence) -> str:
    called = "".join(f"(called {call.name}) " for call in run.tool_calls)
    parts = (run.question, called + run.answer, " ".join(run.feedback))
    question, answer, feedback = (fitted(text, _part(brief)) for text in parts)
    return f"\n{heading}: {question} got {answer} Feedback: {feedback}"


def _request(brief: Brief, line: str, lesson: str, rows: list[str]) -> Request:
    message = f"Line: {fitted(line, _LINE_SIZE)}\nLesson: {fitted(lesson, LESSON_SIZE)}"
    schema = object_schema(line=steps.TEXT)
    return steps.request(prompts.REVISE, brief, message + "".join(rows), schema)
