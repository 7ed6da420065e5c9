"""The job in which the case writer writes, and its drafts are stored."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlmodel import col, select

from llm.helpers import Ask, case_writer
from models.agents import Agent
from models.case_drafts import CaseDraft, CaseWriting, DraftState
from models.datasets import Dataset
from rules.cases import CaseContent
from rules.checks import Criterion
from rules.progress import WorkStatus
from rules.redaction import redact
from rules.splits import input_key
from services.datasets.drafts import make_cases
from services.datasets.sampling import known_questions
from services.datasets.writing import controlled, new_draft, set_status
from services.datasets.writing_plan import account_of, needs_criterion
from services.spending.caps import Account
from services.spending.helper_calls import forget_calls, helper_session
from services.spending.profiles import Model, load_model
from services.work.execution import Work
from services.work.transaction import Tx

CRITERION_NAME = "expected behaviour"
_PLAIN = "The answer deals with what was asked, or says plainly that it cannot."


@dataclass(frozen=True, slots=True)
class _Task:
    writing: CaseWriting
    account: Account
    model: Model
    brief: case_writer.Brief
    drafts: Sequence[CaseDraft]
    known: set[str]


async def write_cases(work: Work) -> None:
    task = await work.write(_begin, work.subject_id)
    async with helper_session(work, task.account, task.model) as ask:
        seeded = [draft.content for draft in task.drafts if needs_criterion(draft.content)]
        cases = [*seeded, *await _from_topics(work, ask, task)]
        written = await work.together(
            case_writer.write_criterion(ask, task.brief, case) for case in cases
        )
    ids = [draft.id for draft in task.drafts if needs_criterion(draft.content)]
    graded = list(map(_with_criterion, cases, written))
    by_draft = dict(zip(ids, graded, strict=False))
    await work.finish(_store, task.writing.id, by_draft, graded[len(ids) :], written.count(None))


def _begin(tx: Tx, writing_id: str) -> _Task:
    writing = controlled(tx, writing_id)
    model = load_model(tx, writing.model)
    set_status(tx, writing, WorkStatus.RUNNING)
    return _Task(
        writing,
        account_of(tx.db.get_one(Agent, writing.agent_id), writing.id),
        model,
        case_writer.Brief(writing.about, writing.guidance, model.context_tokens),
        _drafts(tx, writing),
        known_questions(tx, writing.dataset_id) if writing.topics else set(),
    )


async def _from_topics(work: Work, ask: Ask, task: _Task) -> list[CaseContent]:
    topics, wanted = task.writing.topics, task.writing.per_topic
    written = await work.together(
        case_writer.write_questions(ask, task.brief, topic, wanted) for topic in topics
    )
    cases = {
        input_key(question): CaseContent(input=question, tags=(topic,))
        for topic, questions in zip(topics, written, strict=True)
        for question in map(redact, questions)
    }
    return [case for key, case in cases.items() if key not in task.known]


def _with_criterion(case: CaseContent, written: str | None) -> CaseContent:
    """A complaint replaces the bad answer. It is kept whole, since models drop its very point."""
    text = redact(written or _PLAIN)
    if case.note and case.note not in text:
        text += f" It gives no cause for this complaint about an earlier answer: {case.note}"
    check = Criterion(type="criterion", name=CRITERION_NAME, description=text)
    counter_example = None if case.note else case.counter_example
    return case.model_copy(update={"checks": (check,), "counter_example": counter_example})


def _store(
    tx: Tx, writing_id: str, by_draft: dict[str, CaseContent], new: list[CaseContent], plain: int
) -> None:
    writing = controlled(tx, writing_id)
    drafts = [*_drafts(tx, writing), *(new_draft(writing, content) for content in new)]
    for draft in drafts:
        draft.content, draft.state = by_draft.get(draft.id, draft.content), DraftState.WAITING
    tx.db.add_all(drafts)
    if writing.at_once:
        make_cases(tx, tx.db.get_one(Dataset, writing.dataset_id), drafts, reviewed=False)
    writing.written, writing.summary = len(drafts), _summary(writing, len(drafts), plain)
    forget_calls(tx, writing.id)
    set_status(tx, writing, WorkStatus.COMPLETED)


def _drafts(tx: Tx, writing: CaseWriting) -> Sequence[CaseDraft]:
    query = select(CaseDraft).where(CaseDraft.writing_id == writing.id)
    return tx.db.exec(query.order_by(col(CaseDraft.id))).all()


def _summary(writing: CaseWriting, written: int, plain: int) -> str:
    what = "Unreviewed cases added" if writing.at_once else "Drafts that wait for a person"
    parts = [f"{what}: {written:,}."]
    if missing := writing.planned - written:
        parts.append(f"Left out as repeated or unusable: {missing:,}.")
    if plain:
        parts.append(f"With a standard criterion, since the model's was unusable: {plain:,}.")
    return " ".join(parts)
