"""The questions that a draft is written from. None of them is held out anywhere."""

from collections.abc import Sequence

from sqlmodel import col, select

from models.datasets import Case, CaseRevision, Dataset
from models.gaps import Gap, Topic
from models.runs import Run
from models.sessions import Attempt, ImprovementSession
from rules.cases import Split
from rules.evidence import Evidence, Signal
from rules.personal_details import without_personal_details
from rules.redaction import redact
from services.runs.queries import ratings_by_run
from services.suggestions.evidence import Item
from services.work.transaction import Tx

MOST_QUESTIONS = 8
GAPS_CONSIDERED = 500


def questions_for(tx: Tx, topic: Topic) -> tuple[str, list[Item]]:
    """A title, and distinct questions with their comments. Commented ones are preferred."""
    query = select(Gap, Run).join(Run).where(Gap.topic_id == topic.id)
    recent = tx.db.exec(query.order_by(col(Gap.id).desc()).limit(GAPS_CONSIDERED)).all()
    barred = _held_out(tx, topic.agent_id, [gap for gap, _ in recent])
    usable = [(gap, run) for gap, run in recent if barred.isdisjoint((gap.question_key, run.id))]
    ratings = ratings_by_run(tx, [run.id for _, run in usable])
    comments = {key: [r.comment for r in given if r.comment] for key, given in ratings.items()}
    distinct: dict[str, tuple[Gap, Run]] = {}
    for gap, run in sorted(usable, key=lambda pair: not comments[pair[1].id]):
        distinct.setdefault(gap.question_key, (gap, run))
    read = sorted(list(distinct.values())[:MOST_QUESTIONS], key=lambda pair: pair[0].id)
    return read[0][0].subject if read else "", [_item(run, comments[run.id]) for _, run in read]


def _item(run: Run, comments: list[str]) -> Item:
    """The question is stored as it was asked, so that its fingerprint meets its copies."""
    said = tuple(without_personal_details(redact(comment)) for comment in comments)
    evidence = Evidence(
        label="", signal=Signal.RATED_DOWN, question=redact(run.input), feedback=said
    )
    return Item(run.id, evidence)


def _held_out(tx: Tx, agent_id: str, gaps: Sequence[Gap]) -> set[str]:
    """Of these gaps' fingerprints and runs, those that a dataset or the open session holds out."""
    attempts = select(col(Attempt.held_out)).join(ImprovementSession)
    is_open = ImprovementSession.agent_id == agent_id, col(ImprovementSession.finished_at).is_(None)
    drawn = {case for held_out in tx.db.exec(attempts.where(*is_open)) for case in held_out}
    query = (
        select(Case, CaseRevision.input_key)
        .join(CaseRevision)
        .join(Dataset, col(Dataset.id) == Case.dataset_id)
    )
    same_question = col(CaseRevision.input_key).in_({gap.question_key for gap in gaps})
    same_run = col(Case.source_run_id).in_([gap.run_id for gap in gaps])
    return {
        mark
        for case, key in tx.db.exec(
            query.where(Dataset.agent_id == agent_id, same_question | same_run)
        )
        if case.split is Split.HELD_OUT or case.id in drawn
        for mark in (key, case.source_run_id or key)
    }
