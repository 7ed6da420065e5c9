"""What a helper is told about an agent and its evidence."""

from typing import TypeVar

from sqlmodel import col, select

from llm.helpers import improver
from models.agents import Agent
from models.datasets import Case, CaseRevision, Dataset
from rules.cases import Split
from rules.changes.catalogue import KnownTool
from rules.evidence import Syllabus, TextProposal
from rules.redaction import redact
from rules.spec import Spec, Specialist
from services.evals.held_out import Material
from services.spending.profiles import Model
from services.suggestions.catalogue import catalogue_of
from services.suggestions.proposals import dismissed
from services.suggestions.sources import written_from
from services.work.transaction import Tx

Described = TypeVar("Described", Spec, Specialist, KnownTool)


def brief_for(
    tx: Tx,
    agent: Agent,
    spec: Spec,
    model: Model,
    syllabus: Syllabus,
    statistics: str,
    guidance: str,
) -> improver.Brief:
    """All but the evidence. A line that holds a credential cannot be changed from it."""
    catalogue = catalogue_of(tx, spec)
    tools = tuple(map(_redacted, catalogue.tools))
    shown = _redacted(spec).model_copy(
        update={"specialists": tuple(map(_redacted, spec.specialists))}
    )
    return improver.Brief(
        redact(spec.instructions),
        (),
        model.context_tokens,
        statistics,
        _dismissed(tx, agent, syllabus),
        redact(guidance),
        (shown, catalogue.model_copy(update={"tools": tools})),
    )


def _redacted(part: Described) -> Described:
    return part.model_copy(update={"description": redact(part.description)})


def _dismissed(tx: Tx, agent: Agent, syllabus: Syllabus) -> list[TextProposal]:
    """A change that was written from a question now held out could carry it, so it is not shown."""
    turned_down = dismissed(tx, agent)
    if not turned_down:
        return []
    tainted = written_from(
        tx, {each.origin for each in turned_down}, _held_out(tx, agent, syllabus)
    )
    texts = (each.change.texts for each in turned_down if each.origin not in tainted)
    return [
        TextProposal(passage=redact(old), replacement=redact(new), rationale="")
        for old, new in texts
    ]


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
