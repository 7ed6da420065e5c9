"""An edit as the proposal that people see: its passage, its reasons and its quotes."""

from itertools import zip_longest

from llm.helpers.improver.edits import Edit
from llm.helpers.improver.findings import listed
from llm.helpers.improver.lines import Lines
from llm.helpers.improver.steps import Job
from llm.helpers.improver.text import alike
from rules.evidence import Citation, RefusalReason, TextProposal
from rules.quotes import MAX_QUOTES


def propose(job: Job, edit: Edit, lines: Lines) -> TextProposal | None:
    """None, with the reason recorded, for an edit that changes nothing or was dismissed."""
    proposal = _proposal(edit, lines)
    if proposal.replacement == proposal.passage:
        message = f"The model left “{proposal.passage}” as it is."
        job.refuse(RefusalReason.NOTHING_CHANGED, message, edit.findings[0].lesson)
        return None
    if any(_repeats(proposal, dismissed) for dismissed in job.brief.dismissed):
        message = "A change like this was dismissed before."
        job.refuse(RefusalReason.DISMISSED_BEFORE, message, proposal.replacement)
        return None
    return proposal


def _repeats(proposal: TextProposal, dismissed: TextProposal) -> bool:
    same_place = proposal.passage.strip() == dismissed.passage.strip()
    return same_place and alike(proposal.replacement, dismissed.replacement)


def _proposal(edit: Edit, lines: Lines) -> TextProposal:
    passage, occurrence = _passage(edit, lines.text)
    labels = list(dict.fromkeys(label for finding in edit.findings for label in finding.labels))
    reasons = (f"From {listed(finding.labels)}: {finding.lesson}" for finding in edit.findings)
    return TextProposal(
        passage=passage,
        occurrence=occurrence,
        replacement=edit.text if edit.line else lines.bullet + edit.text,
        rationale=" ".join(reasons),
        expected_effect=f"Better answers to questions like {listed(labels)}.",
        citations=_citations(edit),
    )


def _passage(edit: Edit, text: str) -> tuple[str, int | None]:
    if edit.line is None:
        return "", None
    start, passage = edit.line.start, edit.line.text
    if not edit.text:
        start, end = edit.line.whole
        passage = text[start:end]
    return passage, text.count(passage, 0, start) + 1


def _citations(edit: Edit) -> tuple[Citation, ...]:
    """Where there are too many to keep, every answer gets a quote before any gets another."""
    by_label: dict[str, dict[Citation, None]] = {}
    for quote in (quote for finding in edit.findings for quote in finding.quotes):
        by_label.setdefault(quote.run.label, {})[quote.citation] = None
    last_first = zip_longest(*map(reversed, by_label.values()))
    kept = [citation for turn in last_first for citation in turn if citation][:MAX_QUOTES]
    return tuple(citation for own in by_label.values() for citation in own if citation in kept)
