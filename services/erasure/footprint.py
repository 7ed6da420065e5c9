"""Everything that came from one person. It follows recorded sources, and never searches text."""

from dataclasses import dataclass

from sqlmodel import col, select

from models.access import Member
from models.body_proposals import BodyProposal, ProposalState
from models.datasets import Case, CaseRevision
from models.erasure import Part
from models.evals import ITS_CASE, EvalCase, Try
from models.gaps import Gap, KnowledgeDraft
from models.runs import Rating, Run
from models.suggestions import Source, Suggestion, SuggestionState
from rules.errors import invalid, not_found
from rules.permissions import Role
from services.access.members import members_by_id, require_manager
from services.erasure.labels import labels_only_on
from services.erasure.members import guidance_by
from services.erasure.rows import having
from services.erasure.trails import trails_of
from services.runs.recording import ANONYMOUS
from services.work.transaction import Tx, chunks

_ACCEPTED = (SuggestionState.ACCEPTED, SuggestionState.EDITED)


@dataclass(frozen=True, slots=True)
class Footprint:
    member: Member | None
    runs: set[str]
    expired: set[str]
    """Their runs that retention deleted, and from which something was derived."""
    ratings: list[Rating]
    """Theirs, on any run."""
    copied: set[str]
    """The runs whose copies hold their words: their own, and those that they commented on."""
    cases: list[Case]
    labels: set[str]
    """The tags and names of criteria that only those cases have."""
    answers: set[str]
    """To those cases, in eval runs."""
    read: set[str]
    """The runs through which a helper may have read their words."""
    readers: set[str]
    """The requests, sessions and suggestions that read one of those, or a member's own words."""
    suggestions: list[Suggestion]
    proposals: list[BodyProposal]
    drafts: list[KnowledgeDraft]

    @property
    def withdrawn(self) -> list[Suggestion]:
        return [each for each in self.suggestions if each.state not in _ACCEPTED]

    @property
    def accepted(self) -> list[str]:
        """What a person took into a spec, a skill, a context file or a knowledge base."""
        return [
            *(each.id for each in self.suggestions if each.state in _ACCEPTED),
            *(each.skill_id for each in self.suggestions if each.skill_id),
            *(each.id for each in self.proposals if each.state is ProposalState.APPLIED),
            *(each.document_id for each in self.drafts if each.document_id),
        ]


def footprint_of(tx: Tx, end_user: str | None, member_id: str | None) -> Footprint:
    member, name = _who(tx, end_user, member_id)
    runs, trails = _runs(tx, name, member), trails_of(tx, name)
    expired = trails[Part.ASKED]
    here = Rating.organisation_id == tx.organisation_id
    ratings = list(tx.db.exec(select(Rating).where(here, Rating.rater == name).order_by(Rating.id)))
    copied = (
        runs | expired | trails[Part.COMMENTED] | {each.run_id for each in ratings if each.comment}
    )
    cases = having(tx, Case, Case.source_run_id, copied)
    answers = _answers(tx, [each.id for each in cases])
    read = copied | answers | trails[Part.RATED] | {each.run_id for each in ratings}
    readers = set(having(tx, Source.derived_id, Source.run_id, read))
    readers |= _worded_by(tx, member) if member else set()
    labels, written = labels_only_on(tx, cases), _written(tx, readers, read)
    return Footprint(
        member, runs, expired, ratings, copied, cases, labels, answers, read, readers, *written
    )


def _worded_by(tx: Tx, member: Member) -> set[str]:
    """The requests that they guided with a note, and the suggestions that they wrote themselves."""
    by_hand = col(Suggestion.request_id).is_(None)
    own = having(tx, Suggestion.id, Suggestion.proposed_by, [member.id], by_hand)
    return {*guidance_by(tx, member), *own}


def _who(tx: Tx, end_user: str | None, member_id: str | None) -> tuple[Member | None, str]:
    """With the name that their ratings bear."""
    require_manager(tx)
    if bool(end_user) == bool(member_id):
        raise invalid("Name either an end user or a member.")
    if end_user == ANONYMOUS:
        raise invalid(f"'{ANONYMOUS}' stands for everyone who gave no name.", "end_user")
    if end_user:
        return None, end_user
    member = members_by_id(tx, [member_id or ""]).get(member_id or "")
    if member is None:
        raise not_found("The member")
    if member.is_program:
        raise invalid("A program is no person. Name one of its end users.", "member")
    require_manager(tx, Role(member.role))
    return member, member.id


def _runs(tx: Tx, name: str, member: Member | None) -> set[str]:
    """With the turns of their conversations that name nobody, and what specialists answered."""
    theirs = Run.asked_by == name if member else Run.end_user == name
    query = select(Run.id, Run.agent_id, Run.conversation)
    own = tx.db.exec(query.where(Run.organisation_id == tx.organisation_id, theirs)).all()
    found = {run_id for run_id, _, _ in own}
    for agent_id in {agent for _, agent, _ in own}:
        talks = {talk for _, agent, talk in own if talk and agent == agent_id}
        unnamed = Run.agent_id == agent_id, col(Run.end_user).is_(None)
        found.update(having(tx, Run.id, Run.conversation, talks, *unnamed))
    return _with_delegates(tx, found)


def _with_delegates(tx: Tx, run_ids: set[str]) -> set[str]:
    below = set(having(tx, Run.id, Run.parent_id, run_ids)) - run_ids
    return run_ids | _with_delegates(tx, below) if below else run_ids


def _answers(tx: Tx, case_ids: list[str]) -> set[str]:
    query = select(Try.run_id).join_from(Try, EvalCase, ITS_CASE).join(CaseRevision)
    queries = (query.where(col(CaseRevision.case_id).in_(piece)) for piece in chunks(case_ids))
    return {run_id for each in queries for run_id in tx.db.exec(each) if run_id}


def _written(
    tx: Tx, readers: set[str], read: set[str]
) -> tuple[list[Suggestion], list[BodyProposal], list[KnowledgeDraft]]:
    """A draft bears the title of its topic, which any gap of the topic may have given."""
    topics = set(having(tx, Gap.topic_id, Gap.run_id, read))
    drafts = having(tx, KnowledgeDraft, KnowledgeDraft.id, readers)
    drafts += having(tx, KnowledgeDraft, KnowledgeDraft.topic_id, topics)
    return (
        having(tx, Suggestion, Suggestion.request_id, readers)
        + having(tx, Suggestion, Suggestion.id, readers),
        having(tx, BodyProposal, BodyProposal.request_id, readers),
        list({each.id: each for each in drafts}.values()),
    )
