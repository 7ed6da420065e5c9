"""An agent with its draft."""

from typing import Any

from cli.output import count, out
from cli.views.diffs import show_diff
from cli.views.releases import describe_environment, show_environment
from models.agents import Agent
from services.agents.environments import environments_of
from services.agents.versions import diff_versions, latest_version
from services.suggestions.panel import waiting_suggestions
from services.work.transaction import Tx


def describe_agent(tx: Tx, agent: Agent) -> dict[str, Any]:
    latest = latest_version(tx, agent)
    return {
        "id": agent.id,
        "name": agent.name,
        "version": latest.number if latest else None,
        "draft": {"revision": agent.revision, "spec": agent.draft},
        "latest_version": {"number": latest.number, "spec": latest.spec} if latest else None,
        "unpublished_changes": latest is None or latest.spec != agent.draft,
        "waiting_suggestions": len(waiting_suggestions(tx, agent)),
        "environments": [describe_environment(each) for each in environments_of(tx, agent.id)],
    }


def show_agent(tx: Tx, agent: Agent) -> None:
    latest, draft = latest_version(tx, agent), agent.draft
    standing = f"v{latest.number}" if latest else "not published"
    out.say(
        (agent.name, "bold"), f"  {standing}, draft revision {agent.revision}, model {draft.model}"
    )
    show_environments(tx, agent)
    if draft.description:
        out.say((draft.description, "dim"))
    out.say("\n", draft.instructions.rstrip("\n"))
    for part in diff_versions(tx, agent.id, latest.number, None) if latest else ():
        out.say((f"\nUnpublished change to {part.part}", "bold"))
        show_diff(part.lines)
    if waiting := len(waiting_suggestions(tx, agent)):
        out.say(f"\n{count(waiting, 'suggestion')} waiting: redraft suggestion list {agent.name}")


def show_environments(tx: Tx, agent: Agent) -> None:
    for environment in environments_of(tx, agent.id):
        show_environment(environment)
