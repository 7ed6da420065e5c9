"""Takes credentials out of text before it is stored in a case, shown or sent to a helper."""

import re
from typing import Any

MARKER = "[REDACTED]"

_PRIVATE_KEY = r"""(?P<secret>
    -----BEGIN[A-Z\ ]{1,20}PRIVATE\ KEY(?:\ BLOCK)?-----
    (?: (?:[^-]++|-(?!----))*+ -----END[A-Z\ ]{1,40}-----
      | (?:(?:\s|\\[rn])++[A-Za-z0-9+/=]{16,}+)*+  # cut off before its last line
    ))"""

_KNOWN_KEY = r"""(?<![A-Za-z0-9])(?P<secret>
      (?:rdk|whsec|[sr]k_live|[sr]k_test|github_pat)_[\w+/-]{12,}+=*+
    | (?:sk|xai|pplx|glpat|xox[a-z]|xapp)-(?![a-z-]{0,80}+(?!\w))[\w-]{16,}+  # no slug
    | (?:sk-|gh[opsur]_|hf_|gsk_|npm_|shp[a-z]{2}_)[A-Za-z0-9]{20,}+
    | (?:AKIA|ASIA)[A-Z0-9]{16}\b
    | (?:AIza|ya29\.|pypi-AgE)[\w-]{30,}+
    | (?<![_-])SG\.[\w-]{16,}+\.[\w-]{16,}+
    | (?<![_-])eyJ[\w-]{8,}+\.[\w-]{2,}+\.[\w.-]*[\w-]
    | (?<=hooks\.slack\.com/services/)[\w/]{20,}+
    )"""

_AUTHORIZATION = r"""(?i:
      authorization["']?[ \t]*+[:=][ \t]*+["']?(?:basic|bearer|token)[ ]++
    | \bbearer[ ]++(?=[\w.~+/-]{20}|(?=[\w.~+/-]{8})[A-Za-z._~+/-]*+\d)
    )(?P<secret>[\w.~+/-]++=*+)"""

_URL_PASSWORD = r"://[^\s/:@]*+:(?P<secret>[^\s/\"<>]+)@"
_URL_SIGNATURE = r"(?i:[?&](?:sig|(?:x-amz-|x-goog-)?signature)=)(?P<secret>[\w%+/=.-]{16,}+)"
_COOKIE = r"(?i:cookie):[ ]*+(?P<secret>[\w.-]++=[^\s;\"']++(?:;[ ]?[\w.-]++=[^\s;\"']++)*+)"

_PASSWORD = r"pass(?:word|wort|wd|phrase|code)|kennwort|(?<![a-z])pwd"
_SECRET_NAME = rf"""(?i:
      {_PASSWORD} | secret | (?<!page)(?<!page[_-])token
    | (?:api|access|account|secret|private|signing|encryption|subscription)[ _-]?key
    )"""
_NO_PLACEHOLDER = r"(?!\[REDACTED\]|\{\{|\$\{|<[\w -]{1,40}>)"
# Between quotation marks, or else up to white space, leaving the punctuation around it.
_VALUE = rf"""(?P<quote>\\?["'`])?{_NO_PLACEHOLDER}(?P<secret>(?(quote)
      (?:(?!(?P=quote))(?:\\.|[^\\\r\n])){{1,2000}}+(?=(?P=quote))
    | (?![\\"'`{{\[=])(?:[^\s"&]|&(?!\w++=))*[^\s"&'`,;.)}}\]]
    ))"""
# "Forgot password: click the link" goes on as a sentence, and `"token": null` holds nothing.
_NO_PROSE = r"(?!(?<!=)[^\W\d_]{1,8},?[ ]\w|\d{1,2}[ ]|(?i:null|none|true|false)\b|https?://)"
_ASSIGNED = rf"{_SECRET_NAME}(?:\\?[\"']|\*\*)?[ \t]*+[:=](?:\*\*)?+[ \t]*+{_NO_PROSE}{_VALUE}"
# "My password is wrong" tells none, so here the value has a digit or is quoted.
_TOLD = rf"""{_SECRET_NAME}[ ](?i:is|was|ist|lautet):?[ ]
    (?=["'`]|(?=\S{{4}})[^\s\d]{{0,64}}+\d){_VALUE}"""

_KEY_HINTS = ("_", "-", "akia", "asia", "aiza", "ya29.", "sg.", "eyj", "hooks.slack")
_NAME_HINTS = ("pass", "kennwort", "pwd", "secret", "token", "key")

# A pattern runs only on text that holds one of its hints, and most text holds none.
_PATTERNS = [
    (hints, re.compile(pattern, re.VERBOSE))
    for hints, pattern in [
        (("-----begin",), _PRIVATE_KEY),
        (_KEY_HINTS, _KNOWN_KEY),
        (("bearer", "authorization"), _AUTHORIZATION),
        (("://",), _URL_PASSWORD),
        (("sig=", "signature="), _URL_SIGNATURE),
        (("cookie:",), _COOKIE),
        (_NAME_HINTS, _ASSIGNED),
        (_NAME_HINTS, _TOLD),
    ]
]
_SECRET_KEY = re.compile(
    rf"(?:{_SECRET_NAME}|(?i:^(?:proxy-)?authorization|^(?:set-)?cookie|credential))s?(?<!okens)$",
    re.VERBOSE,
)


def redact(text: str) -> str:
    """Put `MARKER` in place of each credential. Doing it twice changes nothing more."""
    for pattern in _patterns_for(text):
        text = pattern.sub(_blank, text)
    return text


def credentials(text: str) -> set[str]:
    """The texts that `redact` takes for credentials."""
    return {found["secret"] for pattern in _patterns_for(text) for found in pattern.finditer(text)}


def _patterns_for(text: str) -> list[re.Pattern[str]]:
    lowered = text.lower()
    patterns = []
    for hints, pattern in _PATTERNS:
        for hint in hints:
            if hint in lowered:
                patterns.append(pattern)
                break
    return patterns


def _blank(found: re.Match[str]) -> str:
    start, end = found.span("secret")
    return found.string[found.start() : start] + MARKER + found.string[end : found.end()]


def redact_json(data: Any) -> Any:
    """`redact` for every text in JSON data. Values under keys such as `api_key` go entirely."""
    return _redact_json(data, secret=False)


def _redact_json(data: Any, secret: bool) -> Any:
    if isinstance(data, dict):
        return {
            _redact_json(key, False): _redact_json(item, secret or _names_a_secret(key))
            for key, item in data.items()
        }
    if isinstance(data, list | tuple):
        return [_redact_json(item, secret) for item in data]
    if secret and data not in (None, "") and not isinstance(data, bool):
        return MARKER
    return redact(data) if isinstance(data, str) else data


def _names_a_secret(key: object) -> bool:
    return _SECRET_KEY.search(str(key)) is not None
