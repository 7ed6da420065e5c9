"""Hands one mail to the server that the settings name."""

import contextlib
import smtplib
import ssl
from email.message import EmailMessage
from email.utils import formatdate
from urllib.parse import unquote, urlsplit

from services.notifications.letters import Letter
from services.work.settings import Settings

TIMEOUT_SECONDS = 30
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


class TryLater(Exception):
    """The server certainly has not taken the mail, and may take it later."""


def send(settings: Settings, mail_id: str, letter: Letter) -> None:
    """After any error but `TryLater`, the mail was refused for good or may have left."""
    assert settings.smtp_url, "a mail is claimed only where a server is set"
    message = _compose(settings, mail_id, letter)
    with contextlib.ExitStack() as stack:
        try:
            server = _connect(settings.smtp_url.get_secret_value(), stack)
        except OSError as error:
            raise TryLater(str(error)) from error
        try:
            server.send_message(message, to_addrs=[letter.to])
        except OSError as error:
            if _is_temporary(error):
                raise TryLater(str(error)) from error
            raise
        with contextlib.suppress(OSError):
            server.quit()


def _compose(settings: Settings, mail_id: str, letter: Letter) -> EmailMessage:
    message = EmailMessage()
    message["From"], message["To"] = settings.mail_from, letter.to
    message["Subject"] = f"Redraft: {letter.subject}"
    message["Date"] = formatdate()
    message["Message-ID"] = f"<{mail_id}@{message['From'].addresses[0].domain}>"
    message["Auto-Submitted"] = "auto-generated"
    message.set_content("\n\n".join(letter.paragraphs), cte="quoted-printable")
    return message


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
