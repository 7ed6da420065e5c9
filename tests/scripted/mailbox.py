"""A mail server on loopback that keeps what it is given."""

import email
import email.policy
import ipaddress
import socketserver
import ssl
import threading
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


class _Conversation(socketserver.StreamRequestHandler):
    def handle(self):
        with suppress(OSError):  # A client that distrusts the certificate hangs up.
            self.converse()
        self.request.close()

    def converse(self):
        if self.server.encryption == "smtps":
            self.encrypt()
        self.reply("220 stand-in")
        while line := self.rfile.readline().decode().strip():
            verb = line[:4].upper()
            self.server.commands.append(line)
            self.server.in_the_clear += [] if isinstance(self.request, ssl.SSLSocket) else [verb]
            if verb == "STAR":
                self.reply("220 go on")
                self.encrypt()
            elif verb != "DATA":
                offer = "250-STARTTLS\r\n" * (self.server.encryption == "smtp")
                usual = {"EHLO": f"250-stand-in\r\n{offer}250 AUTH PLAIN", "AUTH": "235 ok"}
                self.reply((usual | self.server.replies).get(verb, "250 ok"))
            elif not self.take_mail():
                return

    def encrypt(self):
        self.finish()
        self.request = self.server.tls.wrap_socket(self.request, server_side=True)
        self.setup()

    def take_mail(self):
        self.reply("354 go on")
        text = b"".join(iter(self.rfile.readline, b".\r\n"))
        self.server.mails.append(email.message_from_bytes(text, policy=email.policy.default))
        if not self.server.hangs_up:
            self.reply("250 taken")
        return not self.server.hangs_up

    def reply(self, text):
        self.wfile.write(f"{text}\r\n".encode())


@contextmanager
def mailbox():
    """`replies` replaces the answer to a command. With `hangs_up`, no mail is acknowledged."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Conversation) as server:
        server.mails, server.commands, server.replies, server.hangs_up = [], [], {}, False
        server.encryption, server.in_the_clear = None, []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def encrypt(server, scheme, path):
    """Have it speak TLS as that scheme does, with a self-signed certificate written to `path`."""
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=mail")
    day, today = timedelta(days=1), datetime.now(UTC)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    unsigned = x509.CertificateBuilder(name, name, key.public_key(), 1, today - day, today + day)
    certificate = unsigned.add_extension(address, critical=False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(pem) + secret)
    server.encryption, server.tls = scheme, ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server.tls.load_cert_chain(path)
