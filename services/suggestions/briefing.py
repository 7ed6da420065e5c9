"""What a helper is told about an agent and its evidence."""

from sqlmodel import col, select

from llm.helpers import improver
from models.agents import Agent
from models.datasets import Case
from models.suggestions import Source
from rules.cases import Split
from rules.changes.describing import text_of
from rules.evidence import Syllabus, TextProposal
from rules.spec import Spec
from services.spending.profiles import Model
from services.suggestions.catalogue import catalogue_of
from services.suggestions.proposals import dismissed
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
    read = select(Source.derived_id, Source.case_id, col(Case.split)).join(
        Case, col(Case.id) == Source.case_id
    )
    rows = tx.db.exec(read.where(col(Source.derived_id).in_({each.origin for each in turned_down})))
    tainted = {
        origin
        for origin, case_id, split in rows
        if (case_id in syllabus.unread if syllabus.dataset_id else split is Split.HELD_OUT)
    }
    texts = (text_of(each.change) for each in turned_down if each.origin not in tainted)
    return [TextProposal(passage=old, replacement=new, rationale="") for old, new in texts]
