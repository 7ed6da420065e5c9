"""A byte-level BPE tokenizer and its chat template, from a model's files into GGUF."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf

_LLAMA_3_SPLIT = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
_SPLITTERS = {
    ("ByteLevel",): "gpt-2",
    ("Digits", "ByteLevel"): "smollm",
    (_LLAMA_3_SPLIT, "ByteLevel"): "llama-bpe",
}
"""llama.cpp knows the ways of cutting text into words by name only."""

_SAID = r"""{{- content.lstrip("\n") + "<|im_end|>\n" -}}"""
_SAID_AND_CALLED = (
    r"""{{- content.lstrip("\n") -}}{%- for call in message.tool_calls or [] -%}"""
    r"""{{- '<tool_call>\n{"name": "' + call.function.name + '", "arguments": ' -}}"""
    r"""{{- (call.function.arguments | tojson) + "}\n</tool_call>" -}}"""
    r"""{%- endfor -%}{{- "<|im_end|>\n" -}}"""
)


@dataclass(frozen=True, slots=True)
class Vocabulary:
    splitter: str
    tokens: list[str]
    kinds: list[gguf.TokenType]
    merges: list[str]
    first_token: int | None
    last_token: int
    chat_template: str


def read_vocabulary(folder: Path, size: int) -> Vocabulary:
    """Raises `ValueError`, `KeyError` or `FileNotFoundError` for a tokenizer of another kind."""
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    settings = json.loads((folder / "tokenizer_config.json").read_bytes())
    splitter = _splitter(tokenizer["pre_tokenizer"] or {})
    tokens, kinds = _tokens(tokenizer, size)
    merges = tokenizer["model"]["merges"]
    template = folder / "chat_template.jinja"
    return Vocabulary(
        splitter=splitter,
        tokens=tokens,
        kinds=kinds,
        merges=[merge if isinstance(merge, str) else " ".join(merge) for merge in merges],
        first_token=tokens.index(settings["bos_token"]) if settings.get("bos_token") else None,
        last_token=tokens.index(settings["eos_token"]),
        chat_template=showing_tool_calls(
            template.read_text("utf-8") if template.exists() else settings["chat_template"]
        ),
    )


def showing_tool_calls(template: str) -> str:
    """SmolLM3's template asks for tool calls and never shows one.

    llama.cpp learns their form from the template, so it would hand each back as plain text.
    """
    return template if "tool_calls" in template else template.replace(_SAID, _SAID_AND_CALLED)


def write_vocabulary(writer: gguf.GGUFWriter, vocabulary: Vocabulary) -> None:
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(vocabulary.splitter)
    writer.add_token_list(vocabulary.tokens)
    writer.add_token_types(vocabulary.kinds)
    writer.add_token_merges(vocabulary.merges)
    if vocabulary.first_token is not None:
        writer.add_bos_token_id(vocabulary.first_token)
    writer.add_eos_token_id(vocabulary.last_token)
    writer.add_add_bos_token(False)  # The chat template writes it where the model wants one.
    writer.add_chat_template(vocabulary.chat_template)


def _splitter(description: dict[str, Any]) -> str:
    steps = description.get("pretokenizers", [description])
    key = tuple(step.get("pattern", {}).get("Regex") or step.get("type") for step in steps)
    if key not in _SPLITTERS:
        raise ValueError("its tokenizer is not a byte-level BPE that Redraft knows")
    return _SPLITTERS[key]


def _tokens(tokenizer: dict[str, Any], size: int) -> tuple[list[str], list[gguf.TokenType]]:
    known = {n: (text, gguf.TokenType.NORMAL) for text, n in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        known[added["id"]] = (added["content"], kind)
    entries = [known.get(n, (f"[PAD{n}]", gguf.TokenType.UNUSED)) for n in range(size)]
    return [text for text, _ in entries], [kind for _, kind in entries]
