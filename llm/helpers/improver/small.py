"""What is decided by shared words in place of a small model, which gets it wrong too often.

Unaided, such a model drops the new figure, picks an unrelated line, and overwrites it.
"""

from llm.helpers.improver.groups import Group
from llm.helpers.improver.lines import Line
from llm.helpers.improver.text import key_words, share_in


def new_figures(group: Group) -> str:
    """The numbers that only the feedback or the expected answer has: the likely correction."""
    said = set(key_words(" ".join(f"{run.question} {run.answer}" for run in group.bad)))
    quoted = key_words(" ".join(quote.citation.text for quote in group.quotes))
    return ", ".join(word for word in quoted if word[0].isdigit() and word not in said)


def related(lines: list[Line], lesson: str, answer: str) -> list[Line]:
    """The lines that the lesson may be about."""
    return [line for line in lines if share_in(line.text, lesson) or _repeated(line, answer)]


def obvious(lines: list[Line], lesson: str, answer: str) -> Line | None:
    """The one line that the bad answer repeats and the lesson speaks of."""
    found = [line for line in lines if share_in(line.text, lesson) and _repeated(line, answer)]
    return found[0] if len(found) == 1 else None


def is_correction(line: Line, rewritten: str, lesson: str, answer: str) -> bool:
    """False if a rewrite ignores a new lesson, or wipes out a line that was not at fault."""
    if rewritten == line.text:
        return share_in(lesson, line.text) == 1
    return share_in(line.text, rewritten) > 0 and share_in(line.text, f"{rewritten} {answer}") > 0.5


def _repeated(line: Line, answer: str) -> bool:
    return share_in(line.text, answer) > 0.6
