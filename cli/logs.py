"""The log of a server or a worker: JSON lines on standard error, or plain lines on a terminal."""

import json
import logging
import re
import sys
from datetime import UTC, datetime
from typing import Any

from cli.output import inert
from services.work.settings import Settings

HIDDEN = "[hidden]"
_CREDENTIALS = re.compile(
    r"(?<=://)[^\s/]+(?=@)"
    r"|(?<=bearer )[\w.~+/=-]+"
    r"|(?:(?<=token=)|(?<=password=)|(?<=key=))[^\s&'\"]+",
    re.IGNORECASE,
)


class Lines(logging.Formatter):
    """`extra={"facts": {...}}` adds fields. Facts are ids and numbers, never users' text."""

    def __init__(self, secrets: list[str], as_json: bool) -> None:
        super().__init__()
        self._secrets, self._as_json = secrets, as_json

    def format(self, record: logging.LogRecord) -> str:
        moment = datetime.fromtimestamp(record.created, UTC)
        message = self._without_secrets(record.getMessage())
        facts: dict[str, Any] = getattr(record, "facts", {})
        trace = record.exc_info and self._without_secrets(self.formatException(record.exc_info))
        if not self._as_json:
            words = [f"{moment.astimezone():%X}", record.levelname.lower(), message]
            line = " ".join(words + [f"{name}={value}" for name, value in facts.items()])
            return inert(f"{line}\n{trace}" if trace else line)
        entry = {
            "time": moment.isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "process": record.process,
            "message": message,
        }
        return json.dumps(entry | facts | ({"error": trace} if trace else {}))

    def _without_secrets(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, HIDDEN)
        return _CREDENTIALS.sub(HIDDEN, text)


def start_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Lines(settings.secrets(), as_json=not sys.stderr.isatty()))
    # Below warnings, libraries log addresses and bodies.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("redraft").setLevel(settings.log_level.upper())
    # Dramatiq has a critical line for every attempt to reach Redis; the wake-ups say it once.
    logging.getLogger("dramatiq").setLevel(logging.CRITICAL + 1)
