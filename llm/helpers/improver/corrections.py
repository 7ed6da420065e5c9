"""What each bad answer lacks. Those that lack the same are one lesson for a small model."""

from collections.abc import Sequence

from llm.helpers.improver.lines import Lines
from llm.helpers.improver.text import share_in, stems
from rules.evidence import Evidence, Signal, Wanted

_LABEL_WORDS = 3


def with_wanted(evidence: Sequence[Evidence], lines: Lines) -> list[Evidence]:
    """A comment may name what a test misses too, or a label that the instructions define."""
    labels = [line.label for line in lines.all if line.label]
    tested = [run.wanted for run in evidence if run.wanted]
    defined = [Wanted(kind="answer", text=label) for label in labels]
    known = {frozenset(stems(each.text)): each for each in (*defined, *tested)}
    return [
        run.model_copy(update={"wanted": _named_in(run, known, labels)})
        if run.signal is Signal.RATED_DOWN
        else run
        for run in evidence
    ]


def by_correction(bad: Sequence[Evidence]) -> list[list[Evidence]]:
    """In order. One figure may stand for two things, so those must also share a word."""
    together: dict[Wanted | str, list[Evidence]] = {}
    for run in bad:
        others = together.get(run.wanted, []) if run.wanted else []
        apart = others and run.wanted and is_figure(run.wanted) and not _same_topic(run, others)
        together.setdefault(run.label if apart else run.wanted or run.label, []).append(run)
    return list(together.values())


def is_choice(wanted: Wanted, answers: int, lines: Lines) -> bool:
    """A tool or a label, as against a fact that one question asks for."""
    is_label = wanted.kind == "answer" and (answers > 1 or bool(lines.defining(wanted.text)))
    return is_label or wanted.kind == "tool"


def is_figure(wanted: Wanted) -> bool:
    return wanted.kind == "words" and any(map(str.isdigit, wanted.text))


def _named_in(
    run: Evidence, known: dict[frozenset[str], Wanted], labels: list[str]
) -> Wanted | None:
    """Feedback may also name what was given, as the wrong one."""
    told = set(stems(" ".join(run.feedback)))
    said = set(stems(" ".join([run.answer, *(call.name for call in run.tool_calls)])))
    gave_a_label = len(said) <= _LABEL_WORDS or run.answer.strip().startswith(tuple(labels))
    named = [
        wanted
        for words, wanted in known.items()
        if words and words <= told
        if (gave_a_label and words != said if wanted.kind == "answer" else not words <= said)
    ]
    return named[0] if len(named) == 1 else None


def _same_topic(run: Evidence, others: list[Evidence]) -> bool:
    theirs = " ".join(f"{other.question} {other.answer}" for other in others[:5])
    return share_in(f"{run.question} {run.answer}", theirs) > 0
