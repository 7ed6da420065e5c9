"""What a helper is told about an agent and its evidence."""

from sqlmodel import col, select

from llm.helpers import improver
from models.agents import Agent
from models.datasets import Case, CaseRevision, Dataset
from rules.cases import Split
from rules.changes.describing import text_of
from rules.evidence import Syllabus, TextProposal
from rules.spec import Spec
from services.evals.held_out import Material
from services.spending.profiles import Model
from services.suggestions.catalogue import catalogue_of
from services.suggestions.proposals import dismissed
from services.suggestions.sources import written_from
from services.work.transaction import Tx


def brief_for(
    tx: Tx,
    agent: Agent,
    spec: Spec,
    model: Model,
    syllabus: Syllabus,
    statistics: str,
    guidance: str,
) -> improver.Brief:
    """All but the evidence."""
    return improver.Brief(
        spec.instructions,
        (),
        model.context_tokens,
        statistics,
        _dismissed(tx, agent, syllabus),
        guidance,
        (spec, catalogue_of(tx, spec)),
    )


def _dismissed(tx: Tx, agent: Agent, syllabus: Syllabus) -> list[TextProposal]:
    """A change that was written from a question now held out could carry it, so it is not shown."""
    turned_down = dismissed(tx, agent)
    if not turned_down:
        return []
    tainted = written_from(
        tx, {each.origin for each in turned_down}, _held_out(tx, agent, syllabus)
    )
    texts = (text_of(each.change) for each in turned_down if each.origin not in tainted)
    return [TextProposal(passage=old, replacement=new, rationale="") for old, new in texts]


def _held_out(tx: Tx, agent: Agent, syllabus: Syllabus) -> Material:
    """The questions that stay unread, in every wording, and the runs that they came from."""
    query = (
        select(Case.id, col(Case.split), Case.source_run_id, CaseRevision.input_key)
        .join(CaseRevision)
        .join(Dataset, col(Dataset.id) == Case.dataset_id)
        .where(Dataset.agent_id == agent.id)
    )
    material = Material()
    for case_id, split, run_id, key in tx.db.exec(query):
        if case_id in syllabus.unread if syllabus.dataset_id else split is Split.HELD_OUT:
            material.case_ids.add(case_id)
            material.question_keys.add(key)
            material.run_ids.update(filter(None, [run_id]))
    return material
