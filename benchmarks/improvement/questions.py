"""Questions from public data sets, and their seeded division into sets."""

import csv
import json
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rules.cases import CaseContent
from rules.splits import input_key

SHARES = {"conversations": 2, "train": 3, "held_out": 5, "third": 8}
"""Each set has so many questions on what was right, and twice as many on the fault."""

_LONGEST_MESSAGE = 70
_WORDS_AROUND = 8


@dataclass(frozen=True)
class Question:
    case: CaseContent
    comment: str
    """What a user says about a wrong answer. It is made up."""


Topic = Callable[[Path], list[Question]]


def question(text: str, comment: str, grading: dict[str, Any]) -> Question:
    return Question(CaseContent.model_validate({"input": text, **grading}), comment)


def banking(intent: str, comment: str, grading: dict[str, Any]) -> Topic:
    """The short messages of one intent of banking77."""

    def read(data: Path) -> list[Question]:
        with (data / "banking77/train.csv").open(newline="", encoding="utf-8") as file:
            texts = [r["text"].strip() for r in csv.DictReader(file) if r["category"] == intent]
        return [question(t, comment, grading) for t in texts if len(t) <= _LONGEST_MESSAGE]

    return read


def xquad(data: Path) -> Iterator[tuple[str, str, str]]:
    """The words around the answer, the question and the answer."""
    articles = json.loads((data / "xquad/xquad.en.json").read_bytes())["data"]
    for paragraph in (each for article in articles for each in article["paragraphs"]):
        for asked in paragraph["qas"]:
            answer, text = asked["answers"][0], paragraph["context"]
            place, words = len(text[: answer["answer_start"]].split()), text.split()
            around = words[max(place - _WORDS_AROUND, 0) : place + _WORDS_AROUND]
            yield " ".join(around), asked["question"].strip(), answer["text"]


def divided(
    data: Path, faulty: Sequence[Topic], fine: Sequence[Topic], seed: int
) -> dict[str, list[Question]]:
    """No question is in two sets, and each set takes the topics in turn."""
    rng = random.Random(seed)
    on_fault, on_fine = (_in_turn(data, topics, rng) for topics in (faulty, fine))
    sets = {}
    for name, share in SHARES.items():
        sets[name] = [next(on_fault) for _ in range(2 * share)]
        sets[name] += [next(on_fine) for _ in range(share)]
        rng.shuffle(sets[name])
    return sets


def _in_turn(data: Path, topics: Sequence[Topic], rng: random.Random) -> Iterator[Question]:
    pools = [list({input_key(q.case.input): q for q in topic(data)}.values()) for topic in topics]
    for pool in pools:
        rng.shuffle(pool)
    return (each for turn in zip(*pools, strict=False) for each in turn)
