"""An edit as the proposal that people see: its passage, its reasons and its quotes."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from llm.helpers.improver.edits import Edit
from llm.helpers.improver.findings import Finding, listed
from llm.helpers.improver.lines import Lines, tool_label
from llm.helpers.improver.steps import Job
from llm.helpers.improver.text import alike
from rules.changes.catalogue import KnownTool
from rules.evidence import AnyProposal, Citation, RefusalReason, SettingProposal, TextProposal
from rules.quotes import MAX_QUOTES


def propose(job: Job, edits: Sequence[Edit], lines: Lines) -> list[AnyProposal]:
    """All edits to one tool's description are one proposal."""
    changing = [edit for edit in edits if _is_new(job, edit, lines)]
    by_tool: dict[KnownTool, list[Edit]] = {}
    proposals: list[AnyProposal] = []
    for edit in changing:
        if edit.line and edit.line.tool:
            by_tool.setdefault(edit.line.tool, []).append(edit)
        else:
            proposals.append(_text_proposal(edit, lines))
    return proposals + [_tool_proposal(tool, own) for tool, own in by_tool.items()]


def reasons_for(findings: Sequence[Finding]) -> dict[str, Any]:
    labels = list(dict.fromkeys(label for finding in findings for label in finding.labels))
    return {
        "rationale": " ".join(f"From {listed(each.labels)}: {each.lesson}" for each in findings),
        "expected_effect": f"Better answers to questions like {listed(labels)}.",
        "citations": _citations(findings),
    }


def _is_new(job: Job, edit: Edit, lines: Lines) -> bool:
    """False, with the reason recorded, for an edit that changes nothing or was dismissed."""
    proposal = _text_proposal(edit, lines)
    if proposal.replacement == proposal.passage:
        message = f"The model left “{proposal.passage}” as it is."
        job.refuse(RefusalReason.NOTHING_CHANGED, message, edit.findings[0].lesson)
        return False
    if any(_repeats(proposal, dismissed) for dismissed in job.brief.dismissed):
        message = "A change like this was dismissed before."
        job.refuse(RefusalReason.DISMISSED_BEFORE, message, proposal.replacement)
        return False
    return True


def _repeats(proposal: TextProposal, dismissed: TextProposal) -> bool:
    same_place = proposal.passage.strip() == dismissed.passage.strip()
    return same_place and alike(proposal.replacement, dismissed.replacement)


def _text_proposal(edit: Edit, lines: Lines) -> TextProposal:
    passage, occurrence = _passage(edit, lines.text)
    replacement = edit.text if edit.line else lines.bullet + edit.text
    return TextProposal(
        passage=passage,
        occurrence=occurrence,
        replacement=replacement,
        **reasons_for(edit.findings),
    )


def _tool_proposal(tool: KnownTool, edits: Sequence[Edit]) -> SettingProposal:
    description = tool.description
    for (start, end), text in sorted(
        ((e.line.whole, e.text) for e in edits if e.line), reverse=True
    ):
        description = description[:start] + text.removeprefix(tool_label(tool)) + description[end:]
    reasons = reasons_for([finding for edit in edits for finding in edit.findings])
    return SettingProposal(
        setting="tool.description", target=tool.key, value=description.strip(), **reasons
    )


def _passage(edit: Edit, text: str) -> tuple[str, int | None]:
    if edit.line is None:
        return "", None
    start, passage = edit.line.start, edit.line.text
    if not edit.text and not edit.line.tool:
        start, end = edit.line.whole
        passage = text[start:end]
    return passage, text.count(passage, 0, start) + 1


def _citations(findings: Sequence[Finding]) -> tuple[Citation, ...]:
    """Where there are too many to keep, every answer gets a quote before any gets another."""
    by_label: dict[str, dict[Citation, None]] = {}
    for quote in (quote for finding in findings for quote in finding.quotes):
        by_label.setdefault(quote.run.label, {})[quote.citation] = None
    last_first = zip_longest(*map(reversed, by_label.values()))
    kept = [citation for turn in last_first for citation in turn if citation][:MAX_QUOTES]
    return tuple(citation for own in by_label.values() for citation in own if citation in kept)
