"""A review sets the draft against the last version. Only findings that hold up are kept."""

from collections.abc import Sequence

from models.agents import Agent, AgentVersion
from models.suggestions import Finding, HelperRequest
from rules import quotes
from rules.errors import invalid
from rules.evidence import RefusalReason, RefusedIdea, TextProposal
from rules.proposals import safe_idea
from rules.redaction import MARKER, credentials, redact
from rules.review import ChangedLine, Remark, changed_lines, mend_of
from rules.spec import Spec
from services.agents.versions import latest_version
from services.suggestions.evidence import Item
from services.suggestions.quotes import store_quotes
from services.work.transaction import Tx

MOST_LINES = 2000


def reviewed_version(tx: Tx, agent: Agent) -> AgentVersion:
    if version := latest_version(tx, agent):
        return version
    raise invalid(f"The agent '{agent.name}' has no published version to compare the draft with.")


def lines_to_review(version: Spec, draft: Spec) -> list[ChangedLine]:
    """Without credentials, also where one runs over several lines."""
    lines = changed_lines(version, draft)
    if not lines:
        raise invalid("The draft equals the last version, so there is nothing to review.")
    if len(lines) > MOST_LINES:
        raise invalid(f"{len(lines):,} lines changed, and a review reads at most {MOST_LINES:,}.")
    secrets = credentials(version.instructions) | credentials(draft.instructions)
    parts = {part.strip() for secret in secrets for part in secret.splitlines()}
    return [
        line.model_copy(
            update={"text": MARKER if line.text.strip() in parts else redact(line.text)}
        )
        for line in lines
    ]


def store_findings(
    tx: Tx,
    request: HelperRequest,
    lines: Sequence[ChangedLine],
    remarks: Sequence[Remark],
    read: Sequence[Item],
) -> tuple[list[TextProposal], list[RefusedIdea]]:
    """Keep the remarks that hold up. Answers the changes that those propose, and the others."""
    sources = {item.evidence.label: item.evidence.quotable for item in read}
    proposals: list[TextProposal] = []
    refused = []
    for remark in remarks:
        verified = quotes.verify(remark.citations, sources)
        if not 1 <= remark.line <= len(lines):
            refused.append(_dropped(remark, RefusalReason.NOT_IN_DIFF, "It names no changed line."))
        elif remark.claims_support and not verified.kept:
            refused.append(_dropped(remark, RefusalReason.UNSUPPORTED, "No quote supports it."))
        else:
            _store(tx, request, lines[remark.line - 1], remark, verified, read)
            proposals += filter(
                None, [mend_of(request.base.instructions, lines[remark.line - 1], remark)]
            )
    return proposals, refused


def _store(
    tx: Tx,
    request: HelperRequest,
    line: ChangedLine,
    remark: Remark,
    verified: quotes.Verified,
    read: Sequence[Item],
) -> None:
    labels = {item.run_id: item.evidence.label for item in read}
    finding = Finding(
        organisation_id=request.organisation_id,
        request_id=request.id,
        effect=remark.effect,
        statement=redact(quotes.label_ids(remark.statement, labels)),
        line=line,
        dropped_quotes=verified.dropped,
    )
    store_quotes(tx, tx.add(finding).id, verified.kept, read)


def _dropped(remark: Remark, reason: RefusalReason, message: str) -> RefusedIdea:
    return RefusedIdea(
        reason=reason, message=f"A finding was dropped. {message}", idea=safe_idea(remark.statement)
    )
