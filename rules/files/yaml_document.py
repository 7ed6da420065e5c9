"""YAML as plain data that remembers where each value stands in the text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import ReaderError

from rules.errors import Refusal, invalid
from rules.files.spelled import Spelled
from rules.files.text import MAX_NESTING, TOO_DEEP, shown

MAX_VALUES = 500_000
"""With aliases written out, and every 100 characters of text counted as one more."""
MERGE = "<<"
_EMPTY_DOCUMENTS = 10

KeyPath = Sequence[str | int]

_NULL = re.compile("|~|null|Null|NULL")
_NUMBER_OR_TRUTH = re.compile(
    r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|true|True|TRUE|false|False|FALSE"
)


@dataclass
class Node:
    line: int
    column: int
    start: int
    end: int
    """For a block list or mapping, the end of its last value."""
    style: str = ""
    """One of `'"|>` for text, `{` for flow, `*` for an alias, and empty for plain or block."""
    anchor: str | None = None
    data: Any = None
    entries: dict[str, tuple["Node", "Node"]] = field(default_factory=dict)
    """A mapping's own keys and values, without merged ones."""
    items: list["Node"] = field(default_factory=list)
    size: int = 1
    height: int = 0


@dataclass(frozen=True)
class Document:
    name: str
    root: Node

    def place(self, path: KeyPath) -> str:
        """File, line and key, as far down the path as the text goes."""
        node, line = self.root, self.root.line
        for step in path:
            if isinstance(step, int) and step < len(node.items):
                node = node.items[step]
                line = node.line
            elif isinstance(step, str) and step in node.entries:
                key, node = node.entries[step]
                line = key.line
        return f"{self.name}, line {line}" + (f", {'.'.join(map(str, path))}" if path else "")

    def refusal(self, path: KeyPath, problem: str) -> Refusal:
        return invalid(f"{self.place(path)}: {problem}", *map(str, path))


def parse_document(text: str, name: str) -> Document:
    """Messages quote no line of the file, which may hold a secret."""
    try:
        return Document(name, _Builder(text, name).root())
    except MarkedYAMLError as error:
        raise invalid(_syntax_problem(error, name)) from None
    except (ValueError, OverflowError):
        raise invalid(
            f"{name} is not valid YAML: an escape in double quotes is no character."
        ) from None
    except AssertionError:  # how the library refuses a `%YAML` line
        raise invalid(f"{name} asks for a version of YAML other than 1.1 and 1.2.") from None
    except ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise invalid(
            f"{name}, line {line}: YAML does not allow the character U+{error.character:04X}. "
            "Remove it, and save the file as UTF-8."
        ) from None


def _syntax_problem(error: MarkedYAMLError, name: str) -> str:
    line = (error.problem_mark or error.context_mark).line + 1
    since = (
        f", {error.context} from line {error.context_mark.line + 1}" if error.context_mark else ""
    )
    return (
        f"{name}, line {line}: not valid YAML: {error.problem}{since}. "
        "Indent with spaces, and put text that holds ': ' or starts with a sign in quotes."
    )


class _Builder:
    def __init__(self, text: str, name: str) -> None:
        self.name = name
        self.events: Iterator[Any] = YAML(typ="safe", pure=True).parse(text)
        self.anchors: dict[str, Node] = {}

    def root(self) -> Node:
        root = Node(1, 0, 0, 0)
        nodes = (self._node(e, 0) for e in self.events if isinstance(e, events.NodeEvent))
        for count, node in enumerate(nodes):
            if count > _EMPTY_DOCUMENTS or (root.data is not None and node.data is not None):
                raise self._refusal(node, "a second document starts here; remove the '---'")
            root = root if node.data is None else node
        return root

    def _node(self, event: Any, depth: int) -> Node:
        mark = event.start_mark
        node = Node(mark.line + 1, mark.column, mark.index, event.end_mark.index)
        if depth > MAX_NESTING:
            raise self._refusal(node, TOO_DEEP)
        if isinstance(event, events.AliasEvent):
            return self._alias(node, event.anchor)
        if event.tag and not event.tag.startswith("tag:yaml.org,2002:"):
            raise self._refusal(node, "tags are not read; put text that starts with '!' in quotes")
        if isinstance(event, events.ScalarEvent):
            node.style, node.data = event.style or "", _scalar(event)
            node.size += len(event.value) // 100
        else:
            self._collection(node, event, depth)
        if event.anchor:
            node.anchor = event.anchor
            self.anchors[event.anchor] = node
        return node

    def _alias(self, node: Node, anchor: str) -> Node:
        if (target := self.anchors.get(anchor)) is None:
            raise self._refusal(node, f"the anchor {shown(anchor)} is not defined above its alias")
        node.style, node.data, node.size, node.height = "*", target.data, target.size, target.height
        return node

    def _collection(self, node: Node, opening: Any, depth: int) -> None:
        children = []
        while not isinstance(event := next(self.events), events.CollectionEndEvent):
            children.append(child := self._node(event, depth + 1))
            node.size, node.height = node.size + child.size, max(node.height, child.height + 1)
            if node.size > MAX_VALUES:
                raise self._refusal(child, f"holds more than {MAX_VALUES:,} values, with aliases")
        if node.height > MAX_NESTING:
            raise self._refusal(node, TOO_DEEP)
        node.style = "{" if opening.flow_style else ""
        node.end = event.end_mark.index if opening.flow_style else children[-1].end
        if isinstance(opening, events.MappingStartEvent):
            self._mapping(node, children)
        else:
            node.items, node.data = children, [child.data for child in children]

    def _mapping(self, node: Node, children: list[Node]) -> None:
        for key, value in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key.data, str):
                raise self._refusal(key, "a key must be text; put text like {{name}} in quotes")
            if first := node.entries.get(key.data):
                raise self._refusal(
                    key, f"{shown(key.data)} is already set in line {first[0].line}"
                )
            node.entries[str(key.data)] = key, value
        own = {name: value.data for name, (_, value) in node.entries.items() if name != MERGE}
        node.data = self._merged(node.entries[MERGE][1]) | own if MERGE in node.entries else own

    def _merged(self, value: Node) -> dict[str, Any]:
        sources = value.data if isinstance(value.data, list) else [value.data]
        if not all(isinstance(source, dict) for source in sources):
            raise self._refusal(value, "'<<' merges mappings only")
        return {key: item for source in reversed(sources) for key, item in source.items()}

    def _refusal(self, node: Node, problem: str) -> Refusal:
        return invalid(f"{self.name}, line {node.line}: {problem}")


def _scalar(event: Any) -> Any:
    if event.style or event.tag == "tag:yaml.org,2002:str":
        return event.value
    if _NULL.fullmatch(event.value):
        return None
    return Spelled(event.value) if _NUMBER_OR_TRUTH.fullmatch(event.value) else event.value
