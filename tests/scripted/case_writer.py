"""A scripted case writer, for `ModelServer.script`."""

import json
import re

from llm.helpers.case_writer import CRITERION, QUESTIONS
from tests.scripted.server import system_of

_ROW = re.compile(r'^([A-Za-z ]+): (".*")$', re.MULTILINE)


def repeat_complaint(read):
    return f"The answer heeds this: {read.get('Complaint', 'it is helpful')}"


def case_writer_replies(criterion=repeat_complaint):
    """A script that answers the case writer's requests, and returns None for all others.

    `criterion(read)` gets the request's texts by their labels.
    """

    def script(body):
        system = system_of(body)
        if not system.startswith((CRITERION, QUESTIONS)):
            return None
        asked = next(m["content"] for m in body["messages"] if m["role"] == "user")
        read = {label: json.loads(text) for label, text in _ROW.findall(asked)}
        if system.startswith(CRITERION):
            return json.dumps({"criterion": criterion(read)})
        keys = body["response_format"]["json_schema"]["schema"]["properties"]
        first = read.get("Already written", "").count("?") + 1
        return json.dumps(
            {k: f"Question {n} on {read['Topic']}?" for n, k in enumerate(keys, first)}
        )

    return script
