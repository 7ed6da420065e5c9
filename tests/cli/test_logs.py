import json
import logging

from cli.logs import Lines


def record(message, error=None):
    trace = error and (type(error), error, None)
    return logging.LogRecord("redraft", logging.ERROR, "", 0, message, (), trace)


def test_a_line_holds_no_secret():
    said = (
        "postgresql://me:sesame@db/x Bearer sesame /setup?token=sesame&a=1 api_key=sesame hunter2"
    )
    line = Lines(["hunter2"], as_json=True).format(record(said, ValueError(said)))

    assert "sesame" not in line and "hunter2" not in line
    assert json.loads(line)["error"].startswith("ValueError: postgresql://[hidden]@db/x")


def test_text_can_forge_no_line_and_steer_no_terminal():
    forged = record('one\n{"level": "info"}\x1b[2J')

    assert "\n" not in Lines([], as_json=True).format(forged)
    assert "\x1b" not in Lines([], as_json=False).format(forged)
