"""What tests use to act as a user: the real schema in this process, and the real command."""

import asyncio
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from llm.call import close_clients
from rules.permissions import Caller, Role
from schema.context import Context
from services.access.callers import authenticate_key
from services.access.keys import create_program_key
from services.app import executor_for
from services.work import outbox
from services.work.store import Store
from web.graphql_schema import schema

ROOT = Path(__file__).parent.parent


@dataclass
class Api:
    store: Store
    caller: Caller

    def execute(self, query, /, **variables):
        context = Context(self.store, self.caller)
        return asyncio.run(schema.execute(query, variables, context_value=context))

    def query(self, query, /, **variables):
        result = self.execute(query, **variables)
        if result.errors:
            raise result.errors[0].original_error or result.errors[0]
        return result.data

    def attempt(self, name, selection="", /, **arguments):
        """Call one mutation by name. Its arguments' types are looked up in the schema."""
        types = schema._schema.mutation_type.fields[name].args
        declared = ", ".join(f"${key}: {types[key].type}" for key in arguments)
        passed = ", ".join(f"{key}: ${key}" for key in arguments)
        call = f"{name}({passed})" if arguments else name
        head = f"mutation({declared})" if arguments else "mutation"
        document = f"{head} {{ {call} {{ {selection} userErrors {{ code message field }} }} }}"
        return self.query(document, **arguments)[name]

    def do(self, name, selection="", /, **arguments):
        payload = self.attempt(name, selection, **arguments)
        errors = payload.pop("userErrors")
        assert errors == [], errors
        return next(iter(payload.values())) if len(payload) == 1 else payload

    def refusal(self, name, /, **arguments):
        (error,) = self.attempt(name, **arguments)["userErrors"]
        return error

    def node(self, node_id, kind, selection):
        document = f"query($id: ID!) {{ node(id: $id) {{ ... on {kind} {{ {selection} }} }} }}"
        return self.query(document, id=node_id)["node"]

    def as_role(self, role):
        with self.store.writing(self.caller) as tx:
            _, secret = create_program_key(tx, role, Role(role))
            return Api(self.store, authenticate_key(tx, secret))

    def work(self):
        """Do every job that is due, as a worker would."""

        async def drain():
            executor, never = executor_for(self.store), asyncio.Event()
            while jobs := await self.store.read(None, outbox.due):
                await asyncio.gather(*(executor.execute(job, never) for job in jobs))
            await close_clients()

        asyncio.run(drain())


@dataclass
class Command:
    """`redraft` in a process of its own, in the folder `cwd`."""

    cwd: Path
    env: dict

    def start(self, *arguments):
        return subprocess.Popen(
            [sys.executable, ROOT / "redraft.py", *map(str, arguments)],
            cwd=self.cwd,
            env=os.environ | self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def __call__(self, *arguments, expect=0):
        process = self.start(*arguments)
        try:
            stdout, stderr = process.communicate(timeout=600)
        finally:
            process.kill()
        assert process.returncode == expect, stdout + stderr
        return subprocess.CompletedProcess(arguments, expect, stdout, stderr)

    def json(self, *arguments, expect=0):
        return json.loads(self(*arguments, "--json", expect=expect).stdout)
