"""An agent's runs, a page at a time."""

from dataclasses import dataclass

from sqlmodel import col, func, or_, select

from models.agents import Agent
from models.datasets import Dataset
from models.runs import Run, Standing
from models.tallies import RunTally
from rules.conversation import RunSource, RunStatus, Thumb
from rules.errors import invalid
from rules.permissions import Permission
from services.access.policy import permitted_ids, require
from services.agents.kinds import Condition, counted_version, newest_ids, of_kinds
from services.work.paging import Listing, Page, page_size
from services.work.transaction import Tx

SEARCHED = 10_000

_RATED = {Thumb.DOWN: (Standing.DOWN_WITH_COMMENT, Standing.DOWN), Thumb.UP: (Standing.UP,)}


@dataclass(frozen=True, slots=True)
class RunFilter:
    source: RunSource = RunSource.PRODUCTION
    status: RunStatus | None = None
    thumb: Thumb | None = None
    version: int | None = None
    conversation: str | None = None
    text: str | None = None
    among: int | None = SEARCHED
    """How many of the source's newest runs are searched for `text`. None searches all."""


@dataclass(frozen=True, slots=True, kw_only=True)
class _OfKinds(Listing[Run]):
    agent_id: str
    which: list[Condition]

    def page(self, tx: Tx, first: int | None = None, after: str | None = None) -> Page[Run]:
        ids = newest_ids(tx, self.agent_id, page_size(first) + 1, *self.which, before=after)
        return Listing(select(Run).where(col(Run.id).in_(ids)), Run.id).page(tx, first)


def list_runs(tx: Tx, agent_id: str, wanted: RunFilter) -> Listing[Run]:
    require(tx, Agent, agent_id, Permission.RUNS_VIEW)
    which = _kinds(tx, wanted)
    query = select(Run).where(of_kinds(agent_id, *which))
    if not (wanted.conversation or wanted.text):
        tally = select(func.sum(RunTally.count)).where(RunTally.agent_id == agent_id, *which)
        return _OfKinds(query, Run.id, tally=tally, agent_id=agent_id, which=which)
    if wanted.conversation:
        query = query.where(Run.conversation == wanted.conversation)
    else:
        query = query.where(Run.source == wanted.source)
    if newest := newest_unsearched(tx, agent_id, wanted):
        query = query.where(Run.id > newest)
    if text := wanted.text:
        said = (col(part).icontains(text, autoescape=True) for part in (Run.input, Run.output))
        query = query.where(or_(*said))
    return Listing(query, Run.id)


def newest_unsearched(tx: Tx, agent_id: str, wanted: RunFilter) -> str | None:
    """The id from which on runs are too old to be searched. A conversation is searched whole."""
    if wanted.among is not None and wanted.among < 1:
        raise invalid("Search at least one run.", "among")
    if not wanted.text or wanted.conversation or wanted.among is None:
        return None
    own = select(Run.id).where(Run.agent_id == agent_id, Run.source == wanted.source)
    return tx.db.exec(own.order_by(col(Run.id).desc()).offset(wanted.among).limit(1)).first()


def _kinds(tx: Tx, wanted: RunFilter) -> list[Condition]:
    which: list[Condition] = [RunTally.source == wanted.source]
    if wanted.source is not RunSource.PRODUCTION:  # Those have no dataset.
        dataset = col(RunTally.dataset_id)
        which.append(dataset.is_(None) | dataset.in_(permitted_ids(tx, Dataset, Permission.VIEW)))
    if wanted.status:
        which.append(RunTally.status == wanted.status)
    if wanted.thumb:
        which.append(col(RunTally.standing).in_([int(each) for each in _RATED[wanted.thumb]]))
    if wanted.version is not None:
        which += [counted_version() == wanted.version, wanted.version > 0]
    return which
