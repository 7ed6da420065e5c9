"""Hands one mail to the server that the settings name."""

import contextlib
import smtplib
import ssl
from email.message import EmailMessage
from urllib.parse import unquote, urlsplit

TIMEOUT_SECONDS = 30
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


class TryLater(Exception):
    """The server certainly has not taken the mail, and may take it later."""


def send(url: str, message: EmailMessage, recipient: str) -> None:
    """After any error but `TryLater`, the mail was refused for good or may have left."""
    with contextlib.ExitStack() as stack:
        try:
            server = _connect(url, stack)
        except OSError as error:
            raise TryLater(str(error)) from error
        try:
            server.send_message(message, to_addrs=[recipient])
        except OSError as error:
            if _is_temporary(error):
                raise TryLater(str(error)) from error
            raise
        with contextlib.suppress(OSError):
            server.quit()


def _connect(url: str, stack: contextlib.ExitStack) -> smtplib.SMTP:
    parts, tls = urlsplit(url), ssl.create_default_context()
    host, encrypted = parts.hostname or "", parts.scheme == "smtps"
    server = (
        smtplib.SMTP_SSL(host, parts.port or 465, timeout=TIMEOUT_SECONDS, context=tls)
        if encrypted
        else smtplib.SMTP(host, parts.port or 587, timeout=TIMEOUT_SECONDS)
    )
    stack.callback(server.close)
    server.ehlo_or_helo_if_needed()
    # Where a password would cross the network, a server that offers no encryption is an error.
    insists = parts.username and host not in _THIS_MACHINE
    if not encrypted and (insists or server.has_extn("starttls")):
        server.starttls(context=tls)
    if parts.username:
        server.login(unquote(parts.username), unquote(parts.password or ""))
    return server


def _is_temporary(error: OSError) -> bool:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return all(400 <= code < 500 for code, _ in error.recipients.values())
    return isinstance(error, smtplib.SMTPResponseException) and 400 <= error.smtp_code < 500
