"""A scripted judge, for `ModelServer.script`."""

import json
import re

from llm.helpers.judge_prompt import COUNTER_EXAMPLE, INSTRUCTIONS
from tests.scripted.server import system_of

_GRADE = re.compile(r'^(grade_\d+) ("(?:[^"\\]|\\.)*"): ', re.MULTILINE)


def is_judge(body):
    return system_of(body).startswith(INSTRUCTIONS)


def judge_replies(decide):
    """A script that answers the judge's requests, and returns None for all others.

    `decide(name, question, answer, reference)` says whether a grade passes. The name is a
    criterion's, "reference_answer" or "counter_example"; the reference may be None.
    """

    def script(body):
        if not is_judge(body):
            return None
        asked = next(m["content"] for m in body["messages"][::-1] if m["content"].startswith("{"))
        read, _ = json.JSONDecoder().raw_decode(asked)
        schemas = body["response_format"]["json_schema"]["schema"]["properties"]
        grades = {}
        for key, quoted_name in _GRADE.findall(asked):
            name = json.loads(quoted_name)
            passed = decide(name, read["question"], read["answer"], read.get("reference_answer"))
            grades[key] = {
                "quote": " ".join(read["answer"].split()[:8]),
                "reason": f"The answer {'passes' if passed else 'fails'} {name}.",
                "verdict": _verdict(name, passed, schemas[key]["properties"]["verdict"]),
                "unsure": False,
            }
        return json.dumps(grades)

    return script


def _verdict(name, passed, schema):
    if schema["type"] == "integer":
        return 5 if passed else 1
    return "yes" if bool(passed) != (name == COUNTER_EXAMPLE.name) else "no"
