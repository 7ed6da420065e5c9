"""Where an agent picks a label or a tool, a topic moves to the line of the right one."""

import re
from collections.abc import Sequence

from llm.helpers.improver.brief import Brief
from llm.helpers.improver.edits import Edit, addition
from llm.helpers.improver.findings import Finding
from llm.helpers.improver.lines import Line, Lines
from llm.helpers.improver.text import share_in
from llm.helpers.improver.topics import tool_named

_LATER_ITEM = re.compile(r"(?:, | and | or )((?:(?! and | or )[^,.;])+)")


def with_choices(
    brief: Brief, edits: Sequence[Edit], findings: Sequence[Finding], lines: Lines
) -> list[Edit]:
    """The edits, and those for findings with a topic. A line still has only one."""
    by_line = {edit.line: edit for edit in edits if edit.line}
    added = [edit for edit in edits if not edit.line]
    for finding in findings:
        assert finding.wanted
        right = _lines_of(brief, finding.wanted.text, lines)[-1:]
        for line in [
            *right,
            *(each for each in _mistaken(brief, finding, lines) if each not in right),
        ]:
            old = by_line.get(line, Edit(line, line.text, ()))
            text = _widened(old, finding) if line in right else _narrowed(old.text, finding)
            if text != old.text:
                by_line[line] = Edit(line, text, [*old.findings, finding])
        if not any(line in by_line and finding in by_line[line].findings for line in right):
            added.append(addition(finding) if right else _new_definition(finding, lines))
    return [*by_line.values(), *added]


def _lines_of(brief: Brief, name: str, lines: Lines) -> list[Line]:
    if tool := tool_named(brief, name):
        return [line for line in lines.all if line.tool == tool]
    return lines.defining(name)


def _mistaken(brief: Brief, finding: Finding, lines: Lines) -> list[Line]:
    """The lines of what the agent picked instead."""
    picked = (run.tool_calls[0].name if run.tool_calls else run.answer for run in finding.runs)
    return [line for name in dict.fromkeys(picked) for line in _lines_of(brief, name, lines)]


def _widened(edit: Edit, finding: Finding) -> str:
    if share_in(finding.topic, edit.text) > 0.5:
        return edit.text
    if edit.line and edit.line.tool:
        return f"{edit.text.rstrip()} Use it for messages about {finding.topic}."
    return f"{edit.text.rstrip('.')}, {finding.topic}"


def _narrowed(text: str, finding: Finding) -> str:
    """Without the items of its list that claim these questions."""
    about = " ".join([finding.topic, *(run.question for run in finding.runs)])

    def kept(item: re.Match[str]) -> str:
        claims = share_in(item[1], about) > 0.5 and share_in(item[1], finding.topic)
        return "" if claims else item[0]

    return _LATER_ITEM.sub(kept, text)


def _new_definition(finding: Finding, lines: Lines) -> Edit:
    """Instructions that end in a list of labels get one more."""
    own = [line for line in lines.all if not line.tool]
    wanted = finding.wanted
    if wanted and wanted.kind == "answer" and len(own) > 1 and all(line.label for line in own[-2:]):
        return Edit(None, f"{wanted.text}: {finding.topic}", [finding])
    return addition(finding)
