"""Writing a knowledge draft: only on request, after its own estimate, as work of its own."""

from dataclasses import dataclass

from sqlmodel import col, select

from llm.helpers import Ask, drafter
from llm.helpers.structured import UnusableReply
from models.agents import Agent
from models.columns import now
from models.datasets import Dataset
from models.gaps import KnowledgeDraft, Passages, Topic
from models.knowledge import KnowledgeBase
from models.spending import Purpose
from rules.errors import conflict, invalid
from rules.gaps import placeholder
from rules.money import Price
from rules.permissions import Permission
from rules.personal_details import without_personal_details
from rules.progress import WorkStatus
from rules.redaction import redact
from services.access.audit import audit
from services.access.policy import permitted, require
from services.gaps.drafts import JOB, require_draft, set_text
from services.gaps.lookup import Shelf, editable_bases, look_up, shelf_of
from services.gaps.questions import questions_for
from services.gaps.topics import require_topic
from services.spending import caps
from services.spending.gateway import price_of
from services.spending.helper_calls import forget_calls, helper_session
from services.spending.profiles import Model, load_model
from services.suggestions.evidence import Item
from services.suggestions.queries import IMPROVE
from services.suggestions.sources import record_sources, sources_of
from services.work import outbox
from services.work.execution import Work
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class Plan:
    topic: Topic
    base: KnowledgeBase
    model: Model
    title: str
    questions: list[Item]
    price: Price


def plan_draft(tx: Tx, topic_id: str, base_id: str | None = None) -> Plan:
    """It stores nothing, and is refused if the writing would be."""
    topic = require_topic(tx, topic_id)
    agent = require(tx, Agent, topic.agent_id, *IMPROVE)
    if topic.document_id:
        raise conflict("A document covers this topic already.")
    base, model = _base_for(tx, agent, base_id), _model_for(tx, agent)
    title, questions = questions_for(tx, topic)
    if not questions:
        raise invalid("Every question of this topic is held out, so no helper may read it.")
    runs = [item.evidence for item in questions]
    price = price_of(model, drafter.workload(model.context_tokens, runs))
    price += shelf_of(tx, agent.draft, [base]).price(run.question for run in runs)
    caps.require_room(tx, _account(topic), price.likely)
    return Plan(topic, base, model, title, questions, price)


def start_draft(
    tx: Tx, topic_id: str, confirmed: int, base_id: str | None = None
) -> KnowledgeDraft:
    """An earlier text stays until the new one is written. Work that stopped is not bought again."""
    plan = plan_draft(tx, topic_id, base_id)
    caps.require_confirmed(plan.price, confirmed)
    draft = _draft_for(tx, plan)
    outbox.enqueue(tx, JOB, draft.id)
    draft.model, draft.title = plan.model.name, plan.title
    draft.asked = [item.run_id for item in plan.questions]
    read = {item.run_id: item for item in (*sources_of(tx, draft.id), *plan.questions)}
    record_sources(tx, draft.id, list(read.values()))
    caps.allow_more(tx, draft.id, plan.price.at_most)
    audit(tx, "knowledge_draft.requested", draft.id)
    set_status(tx, draft.id, WorkStatus.QUEUED)
    return draft


def set_status(tx: Tx, draft_id: str, status: WorkStatus, reason: str | None = None) -> None:
    draft = tx.db.get_one(KnowledgeDraft, draft_id)
    draft.status, draft.reason = status, reason
    tx.emit(tx.db.get_one(Topic, draft.topic_id).agent_id, f"knowledge_draft.{status}", draft.id)


async def write_draft(work: Work) -> None:
    draft, account, model, shelf, questions = await work.write(_begin, work.subject_id)

    def keep(tx: Tx, found: list[tuple[str, Passages]]) -> None:
        row = tx.db.get_one(KnowledgeDraft, draft.id)
        row.passages = row.passages | dict(found)

    wanted = {q.run_id: q.evidence.question for q in questions if q.run_id not in draft.passages}
    await look_up(work, account, shelf, wanted, keep)
    passages = (await work.read(require_draft, draft.id)).passages
    async with helper_session(work, account, model) as ask:
        written = await work.together(
            _section(ask, model, q, passages[q.run_id]) for q in questions
        )
    await work.finish(_store, draft.id, written)


def _base_for(tx: Tx, agent: Agent, base_id: str | None) -> KnowledgeBase:
    if base_id is not None:
        require(tx, KnowledgeBase, base_id, Permission.EDIT)
    for base in editable_bases(tx, agent.draft):
        if base_id in (None, base.id):
            return base
    raise invalid("A draft needs a knowledge base that the agent uses and that you may edit.")


def _model_for(tx: Tx, agent: Agent) -> Model:
    """The improver's, as the agent's oldest dataset that names one has it."""
    query = permitted(tx, Dataset, Permission.VIEW).where(Dataset.agent_id == agent.id)
    named = (
        each.settings.improver_model for each in tx.db.exec(query.order_by(col(Dataset.id))).all()
    )
    return load_model(tx, next(filter(None, named), agent.draft.model))


def _account(topic: Topic, draft_id: str = "") -> caps.Account:
    return caps.Account(
        topic.organisation_id, topic.agent_id, Purpose.IMPROVEMENT, draft_id, draft_id
    )


def _draft_for(tx: Tx, plan: Plan) -> KnowledgeDraft:
    """Text from one knowledge base does not move to the readers of another."""
    query = select(KnowledgeDraft).where(KnowledgeDraft.topic_id == plan.topic.id)
    draft = tx.db.exec(query).first()
    if draft is None:
        return tx.add(
            KnowledgeDraft(
                organisation_id=tx.organisation_id, topic_id=plan.topic.id, base_id=plan.base.id
            )
        )
    if draft.base_id != plan.base.id:
        require(tx, KnowledgeBase, draft.base_id, Permission.EDIT)
        set_text(tx, draft, "", edited=False)
        draft.base_id, draft.passages, draft.source_documents = plan.base.id, {}, []
    draft.document_id = None
    return draft


def _begin(tx: Tx, draft_id: str) -> tuple[KnowledgeDraft, caps.Account, Model, Shelf, list[Item]]:
    draft = require_draft(tx, draft_id)
    topic = tx.db.get_one(Topic, draft.topic_id)
    agent = require(tx, Agent, topic.agent_id, *IMPROVE)
    shelf = shelf_of(tx, agent.draft, [require(tx, KnowledgeBase, draft.base_id, Permission.EDIT)])
    set_status(tx, draft.id, WorkStatus.RUNNING)
    model = load_model(tx, draft.model)
    return draft, _account(topic, draft.id), model, shelf, _questions(tx, draft)


def _questions(tx: Tx, draft: KnowledgeDraft) -> list[Item]:
    read = {item.run_id: item for item in sources_of(tx, draft.id)}
    if not read.keys() >= set(draft.asked):
        raise conflict("A conversation that it read was erased meanwhile. Ask for it again.")
    return [read[run_id] for run_id in draft.asked]


async def _section(
    ask: Ask, model: Model, item: Item, passages: Passages
) -> tuple[drafter.Section, str | None]:
    """With the document that it rests on. After an unusable reply a person writes all of it."""
    texts = [text for _, text in passages]
    try:
        section = await drafter.write_section(ask, model.context_tokens, item.evidence, texts)
    except UnusableReply:
        question = " ".join(item.evidence.question.split())[:200]
        return drafter.Section(question, placeholder("the drafter gave no usable reply")), None
    return section, None if section.passage is None else passages[section.passage][0]


def _store(tx: Tx, draft_id: str, written: list[tuple[drafter.Section, str | None]]) -> None:
    draft = require_draft(tx, draft_id)
    _questions(tx, draft)
    sections = [
        drafter.Section(without_personal_details(each.heading), each.text) for each, _ in written
    ]
    set_text(tx, draft, redact(drafter.assemble(draft.title, sections)), edited=False)
    draft.source_documents = sorted({document for _, document in written if document})
    draft.passages, draft.written_at = {}, now()
    forget_calls(tx, draft.id)
    set_status(tx, draft.id, WorkStatus.COMPLETED)
