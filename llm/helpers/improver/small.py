"""What is decided by shared words in place of a small model, which gets it wrong too often.

Unaided, such a model drops the new figure, picks an unrelated line, and overwrites it.
"""

from collections import Counter
from collections.abc import Sequence

from llm.helpers.improver.lines import Line
from llm.helpers.improver.text import key_words, share_in
from rules.evidence import Evidence, Signal


def new_figures(run: Evidence) -> str:
    """The numbers that only the feedback or the expected answer has: the likely correction."""
    return ", ".join(sorted(word for word in _news(run) if word[0].isdigit()))


def same_correction(lesson: str, run: Evidence, other: Evidence) -> bool:
    """Whether `other` asks about the topic of a lesson, and is told the same new figures."""
    figures = new_figures(run)
    on_topic = share_in(other.question, f"{lesson} {run.question}") > 0
    return bool(figures) and figures == new_figures(other) and on_topic


def only_repeats_a_check(lesson: str, run: Evidence) -> bool:
    """What one question's check asks for would, as an instruction, hold for every question."""
    if run.signal is not Signal.FAILED_CASE or share_in(lesson, run.question):
        return False
    return share_in(lesson, " ".join(run.feedback)) >= 0.5


def related(lines: list[Line], lesson: str, answer: str) -> list[Line]:
    """The lines that the lesson may be about. One word in common with a long line is chance."""
    return [
        line
        for line in lines
        if share_in(line.text, lesson) >= 0.2
        or share_in(lesson, line.text) >= 0.4
        or _repeated(line, answer)
    ]


def obvious(lines: list[Line], lesson: str, answer: str) -> Line | None:
    """The one line that the bad answer repeats and the lesson speaks of."""
    found = [line for line in lines if share_in(line.text, lesson) and _repeated(line, answer)]
    return found[0] if len(found) == 1 else None


def with_stale_figure(lines: Sequence[Line], lesson: str, runs: Sequence[Evidence]) -> Line | None:
    """The line whose figure most of the bad answers give, where the lesson has another."""
    if not (new := _figures(lesson)):
        return None
    answers = [(run.answer, _figures(run.answer) - _figures(run.question)) for run in runs]
    votes = Counter(
        line
        for line in lines
        if (old := _figures(line.text)) and old.isdisjoint(new)
        for answer, given in answers
        if old <= given and share_in(line.text, answer) >= 0.25
    )
    (best, most), (_, next_most), *_ = [*votes.most_common(2), (None, 0), (None, 0)]
    return best if most > max(next_most, 1) else None


def is_correction(line: Line, rewritten: str, lesson: str, run: Evidence) -> bool:
    """False if a rewrite misses the lesson's point, or wipes out a line that was not at fault."""
    if rewritten == line.text:
        return share_in(lesson, line.text) == 1
    point = _news(run).intersection(key_words(lesson))
    point = {word for word in point if word[0].isdigit()} or point
    if point and point.isdisjoint(key_words(rewritten)):
        return False
    kept_or_blamed = share_in(line.text, f"{rewritten} {run.answer}")
    return share_in(line.text, rewritten) > 0 and kept_or_blamed > 0.5


def _figures(text: str) -> set[str]:
    return {word for word in key_words(text) if word[0].isdigit()}


def _news(run: Evidence) -> set[str]:
    told = key_words(" ".join([*run.feedback, run.expected or ""]))
    return set(told).difference(key_words(f"{run.question} {run.answer}"))


def _repeated(line: Line, answer: str) -> bool:
    return share_in(line.text, answer) > 0.6
