"""Follows a page as its reader would: types its commands, and makes the edits of its diffs."""

import argparse
import itertools
import re
import shlex
from string import Template

import httpx2

from tests.docs import forked
from tests.docs.pages import SHELLS, blocks
from tests.servers import PATIENCE, UNSET, eventually

INSTALLING = ("make", "pip", "source")
PLACEHOLDER = r"\b[a-z]{3}_(?=…)"

_CURL = argparse.ArgumentParser("curl")
_CURL.add_argument("url")
_CURL.add_argument("-H", action="append")
_CURL.add_argument("-d")


class Reader:
    def __init__(self, folder, model_url):
        self.folder, self.model_url, self.logs = folder, model_url, folder
        self.variables = UNSET | {"REDRAFT_HOME": str(folder / "home")}
        self.printed, self.started, self.url = [], [], None

    def follow(self, page):
        for block in blocks(*SHELLS, "diff", pages=[page]):
            if block.language == "diff":
                self._remove_lines(block)
                continue
            for line in block.text.replace("\\\n", "").splitlines():
                for filled in self._with_ids(line, block):
                    self._type(filled, f"{block}: {filled}")

    def close(self):
        for process in self.started:
            process.terminate()
            process.join()

    def _with_ids(self, line, block):
        """`sug_…` stands for each such id in the last output that had any."""
        prefixes = re.findall(PLACEHOLDER, line)
        for ids in itertools.product(*(self._ids(prefix, block) for prefix in prefixes)):
            filled = line
            for prefix, each in zip(prefixes, ids, strict=True):
                filled = filled.replace(f"{prefix}…", each)
            yield filled

    def _ids(self, prefix, block):
        for output in reversed(self.printed):
            if found := re.findall(rf"\b{prefix}[\w-]{{20,}}", output):
                return dict.fromkeys(found)
        raise AssertionError(f"{block}: no command has printed an id like {prefix}…")

    def _type(self, line, place):
        expected = re.search(r"# exits with (\d)", line)
        match shlex.split(Template(line).safe_substitute(self.variables), comments=True):
            case ["cd", folder]:
                self.folder /= folder
            case ["export", assignment]:
                self.variables.update([assignment.split("=", 1)])
            case ["curl", *arguments]:
                self._curl(_CURL.parse_args(arguments), place)
            case ["redraft", "serve"]:
                self._serve(place)
            case ["redraft", *arguments]:
                self._redraft(arguments, int(expected[1]) if expected else 0, place)
            case [program, *_]:
                assert program in INSTALLING, f"{place}\nThis test cannot run {program}."

    def _start(self, arguments):
        log = self.logs / f"{len(self.started)}.log"
        log.touch()
        self.started.append(forked.start(arguments, self.folder, self.variables, log))
        return self.started[-1], log

    def _redraft(self, arguments, expected, place):
        process, log = self._start(arguments)
        process.join(PATIENCE)
        self.printed.append(log.read_text())
        assert process.exitcode == expected, f"{place}\n{self.printed[-1]}"
        if arguments[0] == "init":
            self._name_our_model(self.folder.joinpath(*arguments[1:], "redraft.yaml"))

    def _name_our_model(self, file):
        text, changed = re.subn(r"# base_url: \S+", f"base_url: {self.model_url}", file.read_text())
        assert changed == 1
        file.write_text(text)

    def _serve(self, place):
        process, log = self._start(["serve", "--port", "0"])
        eventually(lambda: "one-time link" in log.read_text() or not process.is_alive())
        assert process.is_alive(), f"{place}\n{log.read_text()}"
        self.url = re.search(r"serving at (\S+)", log.read_text())[1]

    def _curl(self, given, place):
        assert given.url.startswith("http://127.0.0.1:8000/"), place
        url = given.url.replace("http://127.0.0.1:8000", self.url)
        headers = dict(header.split(": ", 1) for header in given.H)
        reply = httpx2.post(
            url, headers=headers, content=given.d, timeout=PATIENCE, trust_env=False
        )
        self.printed.append(reply.text)
        refused = re.search(r'"errors"|"userErrors": ?\[\{', reply.text)
        assert reply.is_success and not refused, f"{place}\n{reply.text}"

    def _remove_lines(self, block):
        file = self.folder / "redraft.yaml"
        text = file.read_text()
        for line in block.text.splitlines(keepends=True):
            assert line[0] == "-" and line[1:] in text, f"{block}: cannot take out {line}"
            text = text.replace(line[1:], "")
        file.write_text(text)
