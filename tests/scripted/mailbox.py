"""A mail server on loopback that keeps what it is given."""

import email
import email.policy
import socketserver
import threading
from contextlib import contextmanager


class _Conversation(socketserver.StreamRequestHandler):
    def handle(self):
        self.reply("220 stand-in")
        while line := self.rfile.readline().decode().strip():
            verb = line[:4].upper()
            self.server.commands.append(line)
            if verb == "DATA":
                if not self.take_mail():
                    return
            else:
                usual = {"EHLO": "250-stand-in\r\n250 AUTH PLAIN", "AUTH": "235 ok", "QUIT": "221"}
                self.reply((usual | self.server.replies).get(verb, "250 ok"))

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
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
