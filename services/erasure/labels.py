"""Tags and names of criteria that only erased cases bore. Figures are filed under them."""

import json
import re

from sqlmodel import col, select

from models.architect import ArchitectMessage, Speaker
from models.datasets import Case, CaseRevision, Dataset
from models.evals import EvalRun, Side
from models.gaps import KnowledgeCheck
from models.suggestions import HelperRequest
from rules.cases import CaseContent
from rules.checks import Check, Criterion
from rules.comparison import Comparison
from services.datasets.from_runs import KEEP_WORKING, RATED_UP, WENT_WRONG
from services.erasure.rows import having
from services.work.transaction import Tx


def labels_only_on(tx: Tx, cases: list[Case]) -> set[str]:
    """One that another case of their datasets has too is the team's word, and stays."""
    ids, datasets = {each.id for each in cases}, {each.dataset_id for each in cases}
    contents = having(tx, CaseRevision.content, CaseRevision.case_id, ids)
    labels = {label for content in contents for label in _labels(content)}
    labels -= {KEEP_WORKING, RATED_UP, WENT_WRONG}
    for dataset in having(tx, Dataset, Dataset.id, datasets) if labels else ():
        labels -= _criteria(dataset.settings.checks)
        wordings = select(CaseRevision.case_id, col(CaseRevision.content))
        wordings = wordings.filter_by(dataset_id=dataset.id).execution_options(yield_per=1000)
        for case_id, content in tx.db.exec(wordings):
            if case_id not in ids:
                labels -= _labels(content)
    return labels


def erase_labels(tx: Tx, labels: set[str], eval_runs: set[str], datasets: set[str]) -> None:
    if not labels:
        return
    for side in having(tx, Side, Side.eval_run_id, eval_runs):
        side.comparison = _without(side.comparison, labels)
        if side.summary:
            kept = {name: n for name, n in side.summary.by_criterion.items() if name not in labels}
            side.summary = side.summary.model_copy(update={"by_criterion": kept})
    checks = having(tx, KnowledgeCheck, KnowledgeCheck.eval_run_id, eval_runs)
    for each in [*having(tx, EvalRun, EvalRun.id, eval_runs), *checks]:
        each.comparison = _without(each.comparison, labels)
    agents = set(having(tx, Dataset.agent_id, Dataset.id, datasets))
    for request in having(tx, HelperRequest, HelperRequest.agent_id, agents):
        if any(label in request.statistics for label in labels):
            request.statistics = ""


def chats_shown(tx: Tx, labels: set[str]) -> set[str]:
    """The Architect reads pass rates by tag and by check, which name no case."""
    if not labels:
        return set()
    names = "|".join(re.escape(json.dumps(each, ensure_ascii=False)[1:-1]) for each in labels)
    figure = re.compile(f'(?:Tag |Check |"tag": ?")(?:{names})[:"]')
    results = select(ArchitectMessage.chat_id, ArchitectMessage.content)
    results = results.filter_by(organisation_id=tx.organisation_id, speaker=Speaker.TOOL)
    return {chat_id for chat_id, text in tx.db.exec(results) if figure.search(text)}


def _labels(content: CaseContent) -> set[str]:
    return _criteria(content.checks).union(content.tags)


def _criteria(checks: tuple[Check, ...]) -> set[str]:
    return {check.name for check in checks if isinstance(check, Criterion)}


def _without(comparison: Comparison | None, labels: set[str]) -> Comparison | None:
    if comparison is None:
        return None
    kept = tuple(each for each in comparison.by_tag if each.tag not in labels)
    return comparison.model_copy(update={"by_tag": kept})
