"""The agents and the datasets of a store, one on a line."""

from typing import Any

from cli.output import count, finish, out
from models.agents import Agent, AgentVersion
from models.knowledge import KnowledgeBase
from services.access.policy import visible
from services.agents.drafts import list_agents
from services.agents.versions import versions_by_id
from services.datasets.browsing import counts_by_dataset
from services.datasets.catalogue import list_datasets
from services.suggestions.panel import waiting_suggestions
from services.work.transaction import Tx


def print_agents(tx: Tx, as_json: bool) -> None:
    agents = list_agents(tx).all(tx)
    versions = versions_by_id(tx, [each.latest_version_id or "" for each in agents])
    rows = [_agent_row(tx, each, versions.get(each.latest_version_id or "")) for each in agents]
    finish(as_json, {"agents": rows}, lambda: _show("agents", rows, [*map(_agent_facts, rows)]))


def print_datasets(tx: Tx, as_json: bool) -> None:
    datasets = list_datasets(tx).all(tx)
    counts = counts_by_dataset(tx, [each.id for each in datasets])
    ids = [each.agent_id or each.knowledge_base_id or "" for each in datasets]
    tested = visible(tx, Agent, ids) | visible(tx, KnowledgeBase, ids)
    rows: list[dict[str, Any]] = [
        each.model_dump(include={"id", "name", "version"})
        | {"tests": tested[tested_id].name}
        | {"cases": counts[each.id].total, "held_out": counts[each.id].held_out}
        for each, tested_id in zip(datasets, ids, strict=True)
    ]
    facts = [
        f"{count(row['cases'], 'case')} for {row['tests']}, {row['held_out']:,} held out"
        for row in rows
    ]
    finish(as_json, {"datasets": rows}, lambda: _show("datasets", rows, facts))


def _agent_row(tx: Tx, agent: Agent, latest: AgentVersion | None) -> dict[str, Any]:
    return {
        "id": agent.id,
        "name": agent.name,
        "version": latest.number if latest else None,
        "unpublished_changes": latest is None or latest.spec != agent.draft,
        "waiting_suggestions": len(waiting_suggestions(tx, agent)),
    }


def _agent_facts(row: dict[str, Any]) -> str:
    facts = [f"v{row['version']}" if row["version"] else "not published"]
    if row["version"] and row["unpublished_changes"]:
        facts.append("with unpublished changes")
    if row["waiting_suggestions"]:
        facts.append(f"{count(row['waiting_suggestions'], 'suggestion')} waiting")
    return ", ".join(facts)


def _show(kind: str, rows: list[dict[str, Any]], facts: list[str]) -> None:
    if not rows:
        out.say(f"There are no {kind}. `redraft apply` loads them from a project file.")
    for row, said in zip(rows, facts, strict=True):
        out.say((row["id"], "dim"), "  ", (row["name"], "bold"), f"  {said}")
