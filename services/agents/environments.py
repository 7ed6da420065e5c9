"""Environments, and which version answers under an environment's name."""

from sqlalchemy import and_
from sqlmodel import col, select
from sqlmodel.sql.expression import SelectOfScalar

from models.agents import Agent, AgentVersion, Deployment, Environment
from models.suites import Suite
from rules.errors import conflict, invalid, not_found
from rules.permissions import Permission
from rules.releases import PRODUCTION
from services.access.audit import audit
from services.access.policy import permitted_ids, require
from services.access.resources import Named
from services.work.paging import Listing
from services.work.transaction import Tx

MAX_ENVIRONMENTS = 50

_SERVED = and_(
    col(AgentVersion.agent_id) == Environment.agent_id,
    col(AgentVersion.number) == Environment.version,
)


def serving(tx: Tx, agent_id: str, environment: str | None) -> AgentVersion:
    """It checks no access: a specialist answers for callers who may not see it."""
    name = PRODUCTION if environment is None else environment
    query = select(AgentVersion).join(Environment, _SERVED)
    here = Environment.agent_id == agent_id, Environment.name == name
    if version := tx.db.exec(query.where(*here)).first():
        return version
    agent = tx.db.get_one(Agent, agent_id)
    environment_named(tx, agent, name)
    if agent.latest_version_id is None:
        raise invalid(f"The agent '{agent.name}' has no published version. Publish it first.")
    raise invalid(f"'{name}' serves no version of '{agent.name}' yet. Promote one first.")


def served_versions(tx: Tx) -> list[tuple[Environment, AgentVersion]]:
    """Those of the whole organisation, whoever asks."""
    query = select(Environment, AgentVersion).join(AgentVersion, _SERVED)
    own = query.where(Environment.organisation_id == tx.organisation_id)
    return list(tx.db.exec(own.order_by(col(Environment.id))))


def environments_of(tx: Tx, agent_id: str) -> list[Environment]:
    """The agent was fetched with the right to view it."""
    query = select(Environment).where(Environment.agent_id == agent_id)
    return list(tx.db.exec(query.order_by(col(Environment.id))))


def environment_named(tx: Tx, agent: Agent, name: str) -> Environment:
    for environment in environments_of(tx, agent.id):
        if environment.name == name:
            return environment
    raise not_found(f"The environment '{name}' of the agent '{agent.name}'")


def environments_by_id(tx: Tx, ids: list[str]) -> dict[str, Environment]:
    return {row.id: row for row in tx.db.exec(_readable(tx).where(col(Environment.id).in_(ids)))}


def environments_by_agent(tx: Tx, ids: list[str]) -> dict[str, list[Environment]]:
    found: dict[str, list[Environment]] = {agent_id: [] for agent_id in ids}
    query = _readable(tx).where(col(Environment.agent_id).in_(ids))
    for row in tx.db.exec(query.order_by(col(Environment.id))):
        found[row.agent_id].append(row)
    return found


def require_environment(tx: Tx, environment_id: str, *needed: Permission) -> Environment:
    """`needed` is asked of its agent."""
    environment = environments_by_id(tx, [environment_id]).get(environment_id)
    if environment is None:
        raise not_found("The environment")
    require(tx, Agent, environment.agent_id, *needed)
    return environment


def list_deployments(tx: Tx, environment_id: str) -> Listing[Deployment]:
    environment = require_environment(tx, environment_id)
    query = select(Deployment).where(Deployment.environment_id == environment.id)
    return Listing(query, Deployment.id)


def add_environment(tx: Tx, agent_id: str, name: str) -> Environment:
    """It is pinned, and serves nothing yet."""
    agent = require(tx, Agent, agent_id, Permission.PUBLISH)
    Named.parse({"name": name})
    taken = [each.name for each in environments_of(tx, agent.id)]
    if name in taken:
        raise conflict(f"The agent already has an environment '{name}'.")
    if len(taken) >= MAX_ENVIRONMENTS:
        raise invalid(f"An agent has at most {MAX_ENVIRONMENTS} environments.")
    added = tx.add(Environment(organisation_id=tx.organisation_id, agent_id=agent.id, name=name))
    record(tx, added, "created")
    return added


def delete_environment(tx: Tx, environment_id: str) -> Agent:
    environment = require_environment(tx, environment_id, Permission.PUBLISH)
    agent = tx.db.get_one(Agent, environment.agent_id)
    if environment.name == PRODUCTION:
        raise invalid("Every agent keeps its production environment.")
    if tx.db.exec(select(Suite.id).where(Suite.environment_id == environment.id)).first():
        raise conflict("This environment has suites. Delete those first.")
    if _answers_as_specialist(tx, agent, environment):
        raise conflict("Another agent asks this environment as a specialist.")
    record(tx, environment, "deleted")
    tx.db.delete(environment)
    return agent


def record(tx: Tx, environment: Environment, what: str, detail: str = "") -> None:
    """Tell the audit log and the agent's subscribers."""
    audit(tx, f"environment.{what}", environment.agent_id, f"{environment.name} {detail}".strip())
    tx.emit(environment.agent_id, f"environment.{what}", environment.id)


def _answers_as_specialist(tx: Tx, agent: Agent, environment: Environment) -> bool:
    agents = tx.db.exec(select(Agent).where(Agent.organisation_id == tx.organisation_id))
    specs = [each.draft for each in agents] + [each.spec for _, each in served_versions(tx)]
    asked = {(each.name, each.environment) for spec in specs for each in spec.specialists}
    return (agent.name, environment.name) in asked


def _readable(tx: Tx) -> SelectOfScalar[Environment]:
    agents = permitted_ids(tx, Agent, Permission.VIEW)
    return select(Environment).where(col(Environment.agent_id).in_(agents))
