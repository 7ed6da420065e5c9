"""Safetensors weights of the Llama family to a quantised GGUF file, with NumPy alone."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Quantisation
from numpy.typing import NDArray

from llm.local.vocabulary import Vocabulary, read_vocabulary, write_vocabulary
from rules.errors import invalid

_ARCHITECTURES = {"llama": gguf.MODEL_ARCH.LLAMA, "smollm3": gguf.MODEL_ARCH.SMOLLM3}
_STORED_AS = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}
_ROWS_AT_ONCE = 256


@dataclass(frozen=True, slots=True)
class Source:
    config: dict[str, Any]
    vocabulary: Vocabulary


def read_model(folder: Path) -> Source:
    """The settings of a downloaded model. Refuses one that `convert` would get wrong."""
    try:
        config = json.loads((folder / "config.json").read_bytes())
        if config["model_type"] not in _ARCHITECTURES:
            raise ValueError(f"its architecture is {config['model_type']}")
        if config.get("rope_scaling") or "rope_theta" not in config:
            raise ValueError("its rotary positions are not the plain kind")
        return Source(config, read_vocabulary(folder, config["vocab_size"]))
    except (FileNotFoundError, KeyError) as error:
        reason = f"it lacks {Path(getattr(error, 'filename', str(error))).name}"
    except ValueError as error:
        reason = str(error)
    raise invalid(f"Redraft cannot convert this model: {reason}. Name a .gguf file of it instead.")


def convert(source: Source, weights: Path, target: Path, progress: Callable[[str], None]) -> None:
    tensors = dict(pair for file in sorted(weights.glob("*.safetensors")) for pair in _read(file))
    if not tensors:
        raise invalid("This model has no safetensors weights. Name a .gguf file of it instead.")
    architecture = _ARCHITECTURES[source.config["model_type"]]
    names = gguf.get_tensor_name_map(architecture, source.config["num_hidden_layers"])
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[architecture])
    _write_dimensions(writer, source.config)
    write_vocabulary(writer, source.vocabulary)
    for done, (stored_name, tensor) in enumerate(tensors.items()):
        if done % (len(tensors) // 10 + 1) == 0:
            progress(f"Converting the model: {100 * done // len(tensors)}%")
        if name := names.get_name(stored_name, try_suffixes=(".weight", ".bias")):
            _add_tensor(writer, name, _in_rotary_order(name, tensor, source.config))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _read(file: Path) -> Iterator[tuple[str, NDArray[Any]]]:
    """A file is the length of a JSON header, the header, then the bytes that it describes."""
    data = np.memmap(file, mode="r")
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    header = json.loads(data[8:start].tobytes())
    header.pop("__metadata__", None)
    for name, entry in header.items():
        if entry["dtype"] not in _STORED_AS:
            raise invalid(f"Redraft cannot convert weights stored as {entry['dtype']}.")
        first, last = entry["data_offsets"]
        values = np.asarray(data[start + first : start + last])
        yield name, values.view(_STORED_AS[entry["dtype"]]).reshape(entry["shape"])


def _write_dimensions(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    head_size = config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"]
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(_key_heads(config))
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    writer.add_rope_dimension_count(head_size)
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _key_heads(config: dict[str, Any]) -> int:
    return int(config.get("num_key_value_heads") or config["num_attention_heads"])


def _in_rotary_order(name: str, tensor: NDArray[Any], config: dict[str, Any]) -> NDArray[Any]:
    """Transformers rotates row i of a head with row i + half; llama.cpp rotates neighbours."""
    heads = {"attn_q": config["num_attention_heads"], "attn_k": _key_heads(config)}
    if (count := heads.get(name.split(".")[-2])) is None:
        return tensor
    return tensor[np.arange(len(tensor)).reshape(count, 2, -1).transpose(0, 2, 1).ravel()]


def _add_tensor(writer: gguf.GGUFWriter, name: str, tensor: NDArray[Any]) -> None:
    if tensor.ndim == 1:
        writer.add_tensor(name, _as_float(tensor))
        return
    # The token table also scores the output, where four bits would cost the most accuracy.
    kind = Quantisation.Q4_0 if name.startswith("blk.") else Quantisation.Q8_0
    pieces = np.split(tensor, range(_ROWS_AT_ONCE, len(tensor), _ROWS_AT_ONCE))
    blocks = np.concatenate([gguf.quantize(_as_float(piece), kind) for piece in pieces])
    writer.add_tensor(name, blocks, raw_dtype=kind)


def _as_float(tensor: NDArray[Any]) -> NDArray[np.float32]:
    if tensor.dtype == np.uint16:  # A bfloat16 is the upper half of a float32.
        return (tensor.astype(np.uint32) << 16).view(np.float32)
    return tensor.astype(np.float32)
