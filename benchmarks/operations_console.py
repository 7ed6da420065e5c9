"""The console's queries, read from its source, with the variables that a page would give them."""

import re
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from graphql import NonNullTypeNode, OperationType, parse, print_ast

from models.tables import metadata
from tests.support import ROOT, Api

_TABLES = {
    "Agent": "agent",
    "ArchitectChat": "architect_chat",
    "BodyProposal": "body_proposal",
    "Case": "case_revision",
    "Dataset": "dataset",
    "Document": "document",
    "Environment": "environment",
    "EvalRun": "eval_run",
    "Evaluation": "evaluation",
    "HelperRequest": "helper_request",
    "KnowledgeDraft": "knowledge_draft",
    "ImprovementSession": "improvement_session",
    "KnowledgeTopic": "knowledge_topic",
    "ReviewItem": "review_item",
    "Run": "run",
    "Suggestion": "suggestion",
    "Suite": "suite",
    "VersionedText": "context_file",
    "Webhook": "webhook",
}
_NAMES = {"dataset": "regression", "knowledgeBase": "handbook", "skill": "policy"}
_BY_NAME = {"model": "main", "query": "bulb", "wording": "Returns are free.", "skip": 0}
_BY_NAME |= {"compare": False, "stability": False, "fresh": False}
_BY_TYPE = {
    "Int": 1,
    "Boolean": True,
    "ApprovalState": "WAITING",
    "CaseOutcome": "UNCHANGED_FAIL",
    "CaseSourcesInput": {"ratedDown": 20},
    "DraftCheckLevel": "CONTEXT",
    "EvalType": "ANSWER",
    "RunSource": "PRODUCTION",
    "SuggestionShelf": "WAITING",
}


def newest(api: Api, table: str) -> str | None:
    with api.store.reading(None) as tx:
        return tx.db.connection().scalar(sa.select(sa.func.max(metadata.tables[table].c.id)))


def console_queries(api: Api) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """A name, a document and its variables. What asks for an agent is asked of two."""
    sources = sorted((ROOT / "web/console/src").glob("[!g]*/**/*.ts*"))
    texts = (
        text for s in sources for text in re.findall(r"graphql\(\s*`(.*?)`", s.read_text(), re.S)
    )
    definitions: list[Any] = [each for text in texts for each in parse(text).definitions]
    fragments = {d.name.value: print_ast(d) for d in definitions if not hasattr(d, "operation")}
    for query in (d for d in definitions if getattr(d, "operation", None) is OperationType.QUERY):
        document = "\n".join(_with_fragments(print_ast(query), fragments))
        for agent in ("shop", "support") if "agent(name:" in document else ("",):
            given = dict(_variables(api, query, document, agent))
            yield f"{query.name.value} {agent}".strip(), document, given


def _with_fragments(text: str, fragments: dict[str, str]) -> dict[str, None]:
    spread = (_with_fragments(fragments[n], fragments) for n in re.findall(r"\.\.\.(\w+)", text))
    return dict.fromkeys([text, *(part for parts in spread for part in parts)])


def _variables(api: Api, query: Any, document: str, agent: str) -> Iterator[tuple[str, Any]]:
    for definition in query.variable_definitions or ():
        name = definition.variable.name.value
        if name == "first":
            yield name, 25
        elif name == "endUser":
            yield name, "user 7"
        elif isinstance(definition.type, NonNullTypeNode):
            yield name, _value(api, name, print_ast(definition.type.type), document, agent)


def _value(api: Api, name: str, kind: str, document: str, agent: str) -> Any:
    """None where the store holds nothing to ask about."""
    if named := re.search(rf"(\w+)\(name: \${name}\b", document):
        return _NAMES.get(named[1], agent)
    if kind != "ID":
        return _BY_NAME.get(name, _BY_TYPE.get(kind))
    if name in ("agent", "draft"):
        return newest(api, "knowledge_draft" if name == "draft" else name)
    types = [each for each in re.findall(r"\bon (\w+)", document) if each in _TABLES]
    is_node = "node(id:" in document and types
    return newest(api, _TABLES[types[0]] if is_node else "context_file")
