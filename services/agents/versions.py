"""Publishing, and reading and comparing versions."""

from dataclasses import dataclass

from sqlmodel import col, select
from sqlmodel.sql.expression import SelectOfScalar

from models.agents import Agent, AgentVersion
from rules.diff import DiffLine, line_diff
from rules.errors import not_found
from rules.permissions import Permission
from rules.review import parts_that_differ
from rules.spec import Spec
from services.access.audit import audit
from services.access.policy import permitted_ids, require
from services.agents.promotions import follow_publishing
from services.work.paging import Listing
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class Published:
    agent: Agent
    version: AgentVersion


@dataclass(frozen=True, slots=True)
class PartDiff:
    part: str
    lines: list[DiffLine]


def publish(tx: Tx, agent_id: str) -> Agent:
    """Freeze the draft as the next version. Nothing happens if it equals the last one."""
    agent = require(tx, Agent, agent_id, Permission.PUBLISH)
    latest = latest_version(tx, agent)
    if latest and latest.spec == agent.draft:
        return agent
    version = AgentVersion(
        organisation_id=agent.organisation_id,
        agent_id=agent.id,
        number=latest.number + 1 if latest else 1,
        spec=agent.draft,
        published_by=tx.caller.member_id,
    )
    agent.latest_version_id = tx.add(version).id
    audit(tx, "agent.published", agent.id, f"v{version.number}")
    tx.emit(agent.id, "published", version.id)
    follow_publishing(tx, version)
    tx.announce(Published(agent, version))
    return agent


def latest_version(tx: Tx, agent: Agent) -> AgentVersion | None:
    return tx.db.get(AgentVersion, agent.latest_version_id) if agent.latest_version_id else None


def draft_name(tx: Tx, agent: Agent) -> str:
    """What to call the draft in a result: "v2" while it equals that version."""
    latest = latest_version(tx, agent)
    return f"v{latest.number}" if latest and latest.spec == agent.draft else "draft"


def list_versions(tx: Tx, agent_id: str) -> Listing[AgentVersion]:
    return Listing(_readable(tx).where(AgentVersion.agent_id == agent_id), AgentVersion.number)


def versions_by_id(tx: Tx, ids: list[str]) -> dict[str, AgentVersion]:
    return {row.id: row for row in tx.db.exec(_readable(tx).where(col(AgentVersion.id).in_(ids)))}


def spec_at(tx: Tx, agent_id: str, number: int | None) -> Spec:
    """A version's spec, or without a number the draft's."""
    if number is None:
        return require(tx, Agent, agent_id, Permission.VIEW).draft
    query = _readable(tx).where(AgentVersion.agent_id == agent_id, AgentVersion.number == number)
    if version := tx.db.exec(query).first():
        return version.spec
    raise not_found(f"Version {number}")


def diff_versions(tx: Tx, agent_id: str, old: int | None, new: int | None) -> list[PartDiff]:
    """The parts of the spec that differ. None stands for the draft."""
    parts = parts_that_differ(spec_at(tx, agent_id, old), spec_at(tx, agent_id, new))
    return [PartDiff(part, line_diff(*texts)) for part, texts in parts.items()]


def versions_by_number(tx: Tx, keys: list[tuple[str, int]]) -> dict[tuple[str, int], AgentVersion]:
    """By the agent's id and the version's number."""
    query = _readable(tx).where(
        col(AgentVersion.agent_id).in_({agent_id for agent_id, _ in keys}),
        col(AgentVersion.number).in_({number for _, number in keys}),
    )
    return {(row.agent_id, row.number): row for row in tx.db.exec(query)}


def _readable(tx: Tx) -> SelectOfScalar[AgentVersion]:
    agents = permitted_ids(tx, Agent, Permission.VIEW)
    return select(AgentVersion).where(col(AgentVersion.agent_id).in_(agents))
