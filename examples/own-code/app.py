"""The shop's web app: /chat and /rate for its customers, and /redraft for evals."""

import json
import sys
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.error import URLError

import adapter
import agent
from standardwebhooks import WebhookVerificationError


def chat(body, headers):
    question = json.loads(body)["input"]
    agent_id, spec = adapter.served()
    output, calls = agent.answer(spec, question)
    run = {"id": str(uuid.uuid4()), "input": question, "output": output}
    adapter.report(agent_id, run | {"version": spec["version"], "toolCalls": calls})
    return run


def rate(body, headers):
    rating = json.loads(body)
    adapter.rate(adapter.served()[0], rating["id"], rating["thumb"].upper(), rating.get("comment"))
    return {}


def redraft(body, headers):
    request = adapter.verified(body, headers)
    tools = adapter.isolated(agent.call_tool, request) if request["eval"] else agent.call_tool
    output, calls = agent.answer(request["spec"], request["input"], request["history"], tools)
    return {"output": output, "tool_calls": calls}


ROUTES = {"/chat": chat, "/rate": rate, "/redraft": redraft}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        if self.path not in ROUTES:
            return self.send_error(404)
        body = self.rfile.read(int(self.headers["content-length"]))
        try:
            status, reply = 200, ROUTES[self.path](body, self.headers)
        except WebhookVerificationError:
            status, reply = 401, {}
        except (URLError, TimeoutError):
            # The provider is away, which an eval must not count against the agent.
            status, reply = 503, {}
        except Exception as error:
            self.log_error("%r", error)
            status, reply = 500, {}
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.end_headers()
        return self.wfile.write(json.dumps(reply).encode())


class Server(ThreadingHTTPServer):
    request_queue_size = 128  # Evals ask many questions at once.


if __name__ == "__main__":
    server = Server(("127.0.0.1", int(sys.argv[1]) if sys.argv[1:] else 8100), Handler)
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
