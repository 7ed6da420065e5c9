"""A scripted classifier and drafter, for `ModelServer.script`."""

import json
import re

from llm.helpers.classifier import CAUSE, PASSAGE
from llm.helpers.drafter import SECTION
from tests.scripted.server import system_of

_ROW = re.compile(r'^([A-Za-z ]+): (".*")$', re.MULTILINE)
_NUMBERED = re.compile(r'^\[\d+\] (".*")$', re.MULTILINE)


def is_classifier(body):
    return system_of(body).startswith((CAUSE, PASSAGE))


def is_drafter(body):
    return system_of(body).startswith(SECTION)


def gap_replies(subjects):
    """A script that answers those two helpers, and returns None for all others.

    `subjects` maps a word of a question to its subject. An answer that says "not know" lacked
    knowledge, and a source or passage has the answer if it holds that word and a digit.
    """

    def script(body):
        if not (is_classifier(body) or is_drafter(body)):
            return None
        asked = next(
            m["content"] for m in reversed(body["messages"]) if "Question:" in m["content"]
        )
        read = {label: json.loads(text) for label, text in _ROW.findall(asked)}
        word = next((word for word in subjects if word in read["Question"].lower()), "")
        subject = subjects.get(word, "something else")
        if system_of(body).startswith(CAUSE):
            said = {"subject": subject, "problem": "It did not help.", "kind": _kind(read)}
            return json.dumps(said | {"line": 0})
        texts = [json.loads(text) for text in _NUMBERED.findall(asked)]
        stating = (n for n, t in enumerate(texts, 1) if word in t.lower() and re.search(r"\d", t))
        number = next(stating, 0)
        if is_classifier(body):
            return json.dumps({"passage": number})
        text = texts[number - 1] if number else ""
        return json.dumps({"heading": subject.capitalize(), "source": number, "text": text})

    return script


def _kind(read):
    if "not know" in read.get("Answer", ""):
        return "did not know"
    return "right" if "pity" in read.get("Feedback", "") else "wrong"
