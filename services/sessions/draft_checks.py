"""Whether a knowledge draft would help: the selected changes with and without it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlmodel import col, select

from models.agents import Agent
from models.datasets import CaseRevision, Dataset
from models.gaps import CheckLevel, KnowledgeCheck, KnowledgeDraft, Topic
from models.knowledge import KnowledgeBase
from models.sessions import Attempt, Expense, ImprovementSession
from rules.changes.applying import candidate_with
from rules.documents.passages import split
from rules.errors import ErrorCode, Refusal, conflict, invalid, not_found
from rules.gaps import file_stem, is_about
from rules.money import Price
from rules.pairs import TRIES
from rules.permissions import Permission
from rules.sessions.transitions import Move, Status, Step
from rules.spec import Candidate, NamedText
from rules.splits import MIN_HELD_OUT
from services.access.audit import audit
from services.access.policy import require
from services.datasets.queries import each_case
from services.evals import lifecycle
from services.evals.planning import Plan, SidePlan
from services.evals.pricing import ASSUMED_SHARE_ASKED_AGAIN
from services.gaps.drafts import drafts_by_id, require_draft, require_text
from services.gaps.lookup import Shelf, price_of_embedding
from services.gaps.topics import subjects_of
from services.knowledge import search
from services.knowledge.embedders import why_keywords_only
from services.sessions import money, pins, steps
from services.sessions.attribution import require_no_side_work
from services.sessions.moves import require_move, take_on, touch
from services.sessions.queries import attempt_of, sessions_by_id, steered
from services.spending import caps
from services.suggestions.checks import plan_sides
from services.suggestions.sources import material_of
from services.suites.catalogue import Basis
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class Wish:
    session_id: str
    draft_id: str
    level: CheckLevel
    cases: Sequence[str] | None = None
    """The wordings that a person chose, in place of those that share the topic's words."""


@dataclass(frozen=True, slots=True)
class Preview:
    session: ImprovementSession
    attempt: Attempt
    draft: KnowledgeDraft
    independent: list[CaseRevision]
    questions: list[CaseRevision]
    plan: Plan | None = None
    """None if the draft is not measurable."""

    @property
    def missing(self) -> int:
        return max(0, MIN_HELD_OUT - len(self.questions))


def preview_check(tx: Tx, wish: Wish) -> Preview:
    """It stores nothing."""
    session, draft = _at_result(tx, wish.session_id), require_draft(tx, wish.draft_id)
    if tx.db.get_one(Topic, draft.topic_id).agent_id != session.agent_id:
        raise not_found("The knowledge draft")
    require_text(draft)
    attempt = attempt_of(tx, session, session.selected_attempt)
    dataset = require(tx, Dataset, session.dataset_id, Permission.VIEW, Permission.RUN)
    held_out, read = set(attempt.held_out), material_of(tx, [draft.id])
    independent = [
        revision
        for case, revision in each_case(tx, dataset, version=session.dataset_version)
        if case.id in held_out and not read.includes(case, revision)
    ]
    preview = Preview(session, attempt, draft, independent, _chosen(tx, draft, independent, wish))
    return preview if preview.missing else replace(preview, plan=_plan(tx, preview, dataset, wish))


def start_check(
    tx: Tx, wish: Wish, confirmed: int, budget: int | None = None
) -> ImprovementSession:
    preview = preview_check(tx, wish)
    session, planned, number = preview.session, preview.plan, preview.attempt.number
    if planned is None:
        raise Refusal(ErrorCode.TOO_FEW_QUESTIONS, not_measurable(preview.missing))
    require_no_side_work(tx, session)
    price = money.allow(tx, session, planned.price, confirmed, budget)
    caps.require_room(tx, planned.account, planned.price.likely)
    check = KnowledgeCheck(
        organisation_id=tx.organisation_id,
        session_id=session.id,
        attempt=number,
        draft_id=preview.draft.id,
        level=wish.level,
        name=file_stem(preview.draft.title),
        requested_by=tx.caller.member_id,
    )
    money.charge(tx, session, Expense.KNOWLEDGE, tx.add(check).id, price, number)
    check.eval_run_id = lifecycle.start(tx, planned, check.id).id
    take_on(tx, session)
    audit(tx, "knowledge_draft.checked", check.draft_id, wish.level)
    touch(tx, session, "checking_draft")
    return session


def checks_by_session(tx: Tx, ids: list[str]) -> dict[str, list[KnowledgeCheck]]:
    """Oldest first, and only those whose draft the caller may read."""
    found: dict[str, list[KnowledgeCheck]] = {key: [] for key in sessions_by_id(tx, ids)}
    query = select(KnowledgeCheck).where(col(KnowledgeCheck.session_id).in_(found))
    checks = tx.db.exec(query.order_by(col(KnowledgeCheck.id))).all()
    drafts = drafts_by_id(tx, [check.draft_id for check in checks])
    for check in checks:
        if check.draft_id in drafts:
            found[check.session_id].append(check)
    return found


def not_measurable(missing: int) -> str:
    return (
        f"The draft is not measurable. A check needs {MIN_HELD_OUT} held-out questions about its "
        f"topic that it was not written from: {missing} missing."
    )


def _at_result(tx: Tx, session_id: str) -> ImprovementSession:
    """A session with nothing to fix in the agent has its result at its first halt."""
    session, _ = steered(tx, session_id)
    at_first_halt = (session.status, session.step) == (Status.WAITING, Step.UNDERSTAND)
    block = steps.blocked(tx, session.id) if at_first_halt else None
    if not (block and block.reason is steps.Block.NOTHING_TO_LEARN):
        if session.step is not Step.RESULT and not session.finished_at:
            raise conflict("A draft is checked from the result of a session.")
        require_move(session, Move.SELECT)
    pins.require_unmoved(tx, session)
    return session


def _chosen(
    tx: Tx, draft: KnowledgeDraft, independent: list[CaseRevision], wish: Wish
) -> list[CaseRevision]:
    if wish.cases is None:
        subjects = subjects_of(tx, draft.topic_id)
        about = ((each, " ".join((each.content.input, *each.content.tags))) for each in independent)
        return [each for each, text in about if is_about(text, subjects)]
    wanted = set(wish.cases)
    if not wanted <= {each.id for each in independent}:
        raise invalid("Choose among the held-out questions that the draft has not seen.", "cases")
    return [each for each in independent if each.id in wanted]


def _plan(tx: Tx, preview: Preview, dataset: Dataset, wish: Wish) -> Plan:
    session, attempt = preview.session, preview.attempt
    agent = require(tx, Agent, session.agent_id, Permission.RUN)
    without = candidate_with(session.base, (each.change for each in attempt.tested))
    name = f"attempt {attempt.number}" if attempt.tested else "today"
    with_draft = _with_draft(tx, without, preview.draft, wish.level)
    sides = [SidePlan(name, without), SidePlan(f"{name} + knowledge draft", with_draft)]
    basis = Basis(dataset, session.dataset_version, session.grading)
    planned = plan_sides(tx, agent, basis, sides, [(each, None) for each in preview.questions])
    return replace(planned, price=planned.price + _price_of_searches(tx, with_draft, preview))


def _with_draft(tx: Tx, without: Candidate, draft: KnowledgeDraft, level: CheckLevel) -> Candidate:
    """A temporary document is ranked as if it were in the first base, so its own comes first."""
    text, spec = (NamedText(name=file_stem(draft.title), body=draft.body),), without.spec
    if level is CheckLevel.CONTEXT:
        return without.model_copy(update={"extra_context": text})
    base = require(tx, KnowledgeBase, draft.base_id, Permission.RUN)
    if spec.endpoint or base.name not in spec.knowledge:
        raise conflict(f"Redraft does not search '{base.name}' for this agent.")
    if (
        base.embedder
        and not base.settings.keywords_only
        and (why := why_keywords_only(base.settings))
    ):
        raise conflict(f"The search of '{base.name}' cannot be checked, because {why}.")
    knowledge = tuple(sorted(spec.knowledge, key=lambda name: name != base.name))
    searching = spec.model_copy(update={"knowledge": knowledge})
    return without.model_copy(update={"spec": searching, "extra_documents": text})


def _price_of_searches(tx: Tx, candidate: Candidate, preview: Preview) -> Price:
    """Each search embeds its query, and on one side the draft. A try likely searches once."""
    searchable = search.prepare(tx, candidate.spec.knowledge)
    if not searchable.paid:
        return Price()
    first, questions = searchable.sources[0], [each.content.input for each in preview.questions]
    size = first.settings.passage_characters
    pieces = [piece.text for each in candidate.extra_documents for piece in split(each.body, size)]
    once = Shelf(searchable, {}).price(questions * 2)
    once += price_of_embedding(first.embedder, pieces * len(questions))
    return Price(
        likely=round(once.likely * (1 + (TRIES - 1) * ASSUMED_SHARE_ASKED_AGAIN)),
        at_most=once.at_most * TRIES * candidate.spec.max_steps,
    )
