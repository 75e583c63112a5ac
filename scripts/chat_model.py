"""Writes a small chat model in llama.cpp's format, for the tests to serve.

usage: chat_model.py OUT.gguf
"""

import json
import sys
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def download_json(name: str) -> Any:
    return json.loads(Path(hf_hub_download(MODEL, name)).read_text())


def add_architecture(writer: Any, config: Any) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def add_tokenizer(writer: Any, config: Any) -> None:
    tokenizer = download_json("tokenizer.json")
    ids_by_token = tokenizer["model"]["vocab"]
    tokens = sorted(ids_by_token, key=ids_by_token.get)
    special_tokens = {token["content"] for token in tokenizer["added_tokens"]}
    token_types = [
        gguf.TokenType.CONTROL if token in special_tokens else gguf.TokenType.NORMAL
        for token in tokens
    ]
    # A merge is stored either as one string or as a list of its two parts.
    merges = [
        merge if isinstance(merge, str) else " ".join(merge)
        for merge in tokenizer["model"]["merges"]
    ]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(token_types)
    writer.add_token_merges(merges)
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(download_json("tokenizer_config.json")["chat_template"])


def with_halves_interleaved(weights: Any, head_count: int) -> Any:
    """Reorders each head's rows, since llama.cpp rotates neighbours and transformers halves."""
    halves = weights.reshape(head_count, 2, -1, weights.shape[1])
    return np.ascontiguousarray(halves.swapaxes(1, 2).reshape(weights.shape))


def add_weights(writer: Any, config: Any) -> None:
    gguf_names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(hf_hub_download(MODEL, "model.safetensors")).items():
        weights = tensor.float().numpy()
        layer_kind = name.split(".")[-2]
        if layer_kind == "q_proj":
            weights = with_halves_interleaved(weights, config["num_attention_heads"])
        elif layer_kind == "k_proj":
            weights = with_halves_interleaved(weights, config["num_key_value_heads"])
        is_matrix = weights.ndim == 2
        precision = gguf.GGMLQuantizationType.Q8_0 if is_matrix else gguf.GGMLQuantizationType.F32
        gguf_name = gguf_names.get_name(name, try_suffixes=[".weight"])
        writer.add_tensor(gguf_name, gguf.quantize(weights, precision), raw_dtype=precision)


def main(out: Path) -> None:
    config = download_json("config.json")
    # The file gets its name only when it is whole, so that an interrupted run is done again.
    partial = out.with_suffix(".partial")
    writer = gguf.GGUFWriter(partial, "llama")
    add_architecture(writer, config)
    add_tokenizer(writer, config)
    add_weights(writer, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    partial.rename(out)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
