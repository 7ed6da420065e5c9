from pkgutil import resolve_name

import uvicorn

from tests.limits import calls
from tests.limits.page import STATED, stated

CONSTANTS = {
    "Request body": "web.graphql.http:MAX_BODY",
    "Values in a JSON body": "rules.json_size:MAX_VALUES",
    "Nesting of a JSON body": "web.graphql.parameters:MAX_NESTING",
    "GraphQL document": "web.graphql.documents:MAX_CHARACTERS",
    "Tokens of a document": "web.graphql.documents:MAX_TOKENS",
    "Nesting of fields": "web.graphql.limits:MAX_DEPTH",
    "Aliases": "web.graphql.limits:MAX_ALIASES",
    "[Cost]": "web.graphql.limits:MAX_COST",
    "Page size": "services.work.paging:MAX_PAGE",
    "Ids in one argument": "web.graphql.limits:MAX_IDS",
    "Text that a query": "web.graphql.limits:MAX_SOUGHT",
    "Requests, new sockets": "web.graphql.quotas:MAX_PER_MINUTE",
    "Open subscriptions": "web.graphql.quotas:MAX_OPEN",
    "Body of a sign-in": "web.auth_routes:MAX_BODY_BYTES",
    "Spans or log records": "web.otlp.decoding:MAX_ITEMS",
    "Fields in a protobuf": "web.otlp.wire_size:MAX_FIELDS",
    "Spans of a trace": "services.traces.ingest:MAX_SPANS_IN_TRACE",
    "New agents": "services.traces.agents:MAX_NEW_AGENTS",
    "Case or run file": "rules.files.text:MAX_BYTES",
    "Rows": "rules.files.text:MAX_ROWS",
    "Columns": "rules.files.text:MAX_COLUMNS",
    "Rows down to": "rules.files.columns:HEADER_WITHIN_ROWS",
    "Cells of a workbook": "rules.files.workbook:MAX_CELLS",
    "Values in one JSON row": "rules.json_size:MAX_VALUES",
    "Nesting of JSON or YAML": "rules.files.text:MAX_NESTING",
    "Project file": "cli.project.disk:MAX_TEXT_BYTES",
    "Values in YAML": "rules.files.yaml_document:MAX_VALUES",
    "promptfoo file": "rules.files.promptfoo:MAX_YAML_BYTES",
    "promptfoo tests": "rules.files.promptfoo:MAX_WRITTEN_OUT",
    "Document file": "rules.documents.reading:MAX_BYTES",
    "Text of a document": "rules.documents.reading:MAX_CHARACTERS",
    "Pages of a PDF": "rules.documents.reading:MAX_PAGES",
    "Passages": "rules.documents.passages:MAX_PASSAGES",
    "Depth of specialists": "services.runs.prepared:MAX_DEPTH",
    "Specialists that": "services.runs.prepared:MAX_SPECIALISTS",
    "Environments": "services.agents.environments:MAX_ENVIRONMENTS",
    "Suites": "services.suites.catalogue:MAX_SUITES",
    "Reason for overriding": "services.agents.promotions:MAX_REASON",
    "Text that variables": "rules.variables:MAX_FILLED_IN",
    "Note on an approval": "services.runs.approvals:MAX_NOTE",
    "Tool calls in one step": "services.runs.calls:MAX_CALLS_PER_STEP",
    "Nesting of a call's": "services.runs.calls:MAX_NESTING",
    "Memory notes": "services.runs.memory:MAX_NOTES",
    "Text to search cases": "services.datasets.browsing:MAX_SEARCH",
    "Models in an eval run": "services.evals.planning:MAX_MODELS",
    "Note on a grade": "services.evals.review:MAX_NOTE",
    "Suggestions that wait": "services.suggestions.proposals:MOST_WAITING",
    "Changed lines": "services.suggestions.reviews:MOST_LINES",
    "Attempts": "rules.sessions.transitions:MAX_ATTEMPTS",
    "Note to the improver": "services.sessions.steps:MAX_NOTE",
    "Knowledge draft": "services.gaps.drafts:MAX_CHARACTERS",
    "Messages in a chat": "services.architect.chats:MAX_MESSAGES",
    "Webhooks": "services.webhooks.catalogue:MAX_WEBHOOKS",
    "Tools that an MCP": "llm.mcp_client:MAX_TOOLS",
    "Reply of an MCP": "llm.mcp_client:MAX_RESPONSE_BYTES",
    "Reply of an agent's": "llm.endpoints:MAX_REPLY_BYTES",
    "Reply of a model": "llm.outbound:MAX_RESPONSE_BYTES",
    "Fetched page": "llm.pages:MAX_PAGE_BYTES",
    "A tool's result": "services.runs.calls:RESULT_CHARACTERS",
    "Query of a knowledge": "services.knowledge.search:MAX_QUERY_CHARACTERS",
    "Quotes": "rules.quotes:MAX_QUOTES",
}


def test_the_page_states_the_limits_of_the_code():
    in_code = {what: resolve_name(name) for what, name in CONSTANTS.items()}
    in_code["WebSocket message"] = uvicorn.Config(None, log_config=None).ws_max_size

    assert {what: stated(what) for what in in_code} == in_code
    # The other rows are held by trying their exact size, and one more.
    assert len(in_code.keys() | calls.CALLS.keys()) == len(STATED)
