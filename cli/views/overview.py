"""The agents and the datasets of a store, one on a line."""

from typing import Any

from cli.output import count, finish, out
from cli.views.agents import describe_agent
from models.agents import Agent
from models.knowledge import KnowledgeBase
from services.access.policy import visible
from services.agents.drafts import list_agents
from services.datasets.browsing import counts_by_dataset
from services.datasets.catalogue import list_datasets
from services.work.transaction import Tx

_AGENT_KEYS = ("id", "name", "version", "unpublished_changes", "waiting_suggestions")


def print_agents(tx: Tx, as_json: bool) -> None:
    described = (describe_agent(tx, agent) for agent in list_agents(tx).all(tx))
    rows = [{key: each[key] for key in _AGENT_KEYS} for each in described]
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
