"""Names by which one entry of a project file points to another, or to something in Redraft."""

from collections.abc import Iterator

from cli.project.entries import near_miss
from models.agents import Agent
from models.columns import Resource
from models.connections import Endpoint, McpServer, Remote
from models.knowledge import ContextFile, KnowledgeBase, Skill
from rules.files.yaml_document import Document, KeyPath
from rules.project import Project
from services.access.policy import find_named
from services.runs.connections import list_remotes
from services.spending.profiles import list_profiles
from services.work.transaction import Tx

Reference = tuple[KeyPath, str, str | None]
"""Where it stands, the section that it points into, and the name, if one is set."""

_REMOTES: dict[str, type[Remote]] = {"endpoints": Endpoint, "mcp_servers": McpServer}
_RESOURCES: dict[str, type[Resource]] = {
    "agents": Agent,
    "knowledge": KnowledgeBase,
    "skills": Skill,
    "context_files": ContextFile,
}


def check_references(tx: Tx, document: Document, project: Project) -> None:
    """Refuse, with its line, a name that neither the file nor Redraft has."""
    for path, section, name in _references(project):
        known = getattr(project, section)
        if name and name not in known and not _is_stored(tx, section, name):
            others = f"; this file has {', '.join(known)}" if known else ""
            problem = f"'{name}' is neither under '{section}' nor in Redraft"
            raise document.refusal(path, problem + (near_miss(name, known) or others))


def _references(project: Project) -> Iterator[Reference]:
    for name, base in project.knowledge.items():
        yield ("knowledge", name, "embedding_model"), "models", base.settings.embedding_model
    for name, agent in project.agents.items():
        spec = agent.spec
        yield ("agents", name, "model"), "models", spec.model
        yield ("agents", name, "endpoint"), "endpoints", spec.endpoint
        for key in ("knowledge", "skills", "context_files"):
            yield from ((("agents", name, key), key, each) for each in getattr(spec, key))
        for key, section in (("mcp_servers", "mcp_servers"), ("specialists", "agents")):
            yield from ((("agents", name, key), section, each.name) for each in getattr(spec, key))
    for name, dataset in project.datasets.items():
        yield ("datasets", name, "agent"), "agents", dataset.agent
        yield ("datasets", name, "knowledge"), "knowledge", dataset.knowledge
        for key in ("judge_model", "improver_model", "case_writer_model"):
            yield ("datasets", name, key), "models", getattr(dataset.settings, key)


def _is_stored(tx: Tx, section: str, name: str) -> bool:
    if section in _RESOURCES:
        return find_named(tx, _RESOURCES[section], name) is not None
    stored = list_remotes(tx, _REMOTES[section]) if section in _REMOTES else list_profiles(tx)
    return any(each.name == name for each in stored.all(tx))
