"""Runs the neural methods on a GPU and on the CPU, and checks that the results agree.

It needs the two built binaries side by side, and a Python with the PyTorch that the worker was built
for. It makes its own small model and data, and uses no network.
"""

import argparse
import importlib.util
import json
import math
import os
import random
import struct
import subprocess
import sys
import tempfile
import time
from array import array
from collections.abc import Callable
from pathlib import Path
from typing import Any

WORDS, WIDTH, LAYERS = 500, 128, 2
draw = random.Random(1)


def write_json(path: Path, value: object) -> Path:
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(value))
    return path


def write_weights(path: Path) -> None:
    """A BERT with random weights, as safetensors."""
    tables = {"word": WORDS, "position": 64, "token_type": 2}
    shapes = {f"embeddings.{name}_embeddings.weight": [n, WIDTH] for name, n in tables.items()}
    parts = {"embeddings.LayerNorm": [WIDTH]}
    dense = "attention.self.query attention.self.key attention.self.value attention.output.dense"
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        for name in [*dense.split(), "intermediate.dense", "output.dense"]:
            parts[f"{layer}.{name}"] = [WIDTH, WIDTH]
        for name in ("attention.output", "output"):
            parts[f"{layer}.{name}.LayerNorm"] = [WIDTH]
    for name, shape in parts.items():
        shapes.update({f"{name}.weight": shape, f"{name}.bias": [WIDTH]})
    header, body = {}, b""
    for name, shape in shapes.items():
        centre = float(name.endswith("LayerNorm.weight"))
        values = array("f", (draw.gauss(centre, 0.1) for _ in range(math.prod(shape)))).tobytes()
        span = [len(body), len(body) + len(values)]
        header[name], body = {"dtype": "F32", "shape": shape, "data_offsets": span}, body + values
    text = json.dumps(header).encode()
    path.write_bytes(struct.pack("<Q", len(text)) + text + body)


def embedding(folder: Path, size: int) -> list[str | Path]:
    model, vocabulary = folder / "model", {f"w{number}": number for number in range(WORDS)}
    shape = {"num_hidden_layers": LAYERS, "num_attention_heads": 4, "layer_norm_eps": 1e-12}
    write_json(model / "config.json", {"model_type": "bert", "hidden_act": "gelu", **shape})
    write_json(model / "modules.json", [{"path": "pooling", "type": "Pooling"}])
    write_json(model / "pooling/config.json", {"pooling_mode": "mean"})
    write_json(model / "sentence_bert_config.json", {"max_seq_length": 64})
    words = {"type": "WordLevel", "vocab": vocabulary, "unk_token": "w0"}
    write_json(model / "tokenizer.json", {"pre_tokenizer": {"type": "Whitespace"}, "model": words})
    write_weights(model / "model.safetensors")
    texts = [" ".join(draw.choices(list(vocabulary), k=draw.randint(1, 80))) for _ in range(size)]
    return ["eval", "embed", write_json(folder / "texts.json", texts), "--sentence-model", model]


def selection(folder: Path, size: int) -> list[str | Path]:
    features = "fix,ns,nd,nf,entropy,la,ld,lt,ndev,age,nuc,exp,rexp,sexp"
    rows = [f"commit,time,{features},found_after_days,test_finds"]
    for number in range(600 + size):
        added = 1 << draw.randrange(9)
        outcome = f"{draw.randint(1, 9)},1" if draw.random() < added / 300 else ",0"
        rows.append(
            f"c{number},{10**9 + number * 40000},0,1,1,2,0,{added},3,90,2,4,7,3,9,1,{outcome}"
        )
    (folder / "stream.csv").write_text("\n".join(rows))
    return ["eval", "risk", folder / "stream.csv", "--selector", "dqn", "--test-share", "0.3"]


def ordering(folder: Path, size: int) -> list[str | Path]:
    pairs = {(draw.randrange(16), draw.randrange(16)) for _ in range(50)}
    plain = {"attribute": 0, "dynamic": 0, "inherits": False}
    edges = [
        {"from": f"C{a}", "to": f"C{b}", "method": draw.randint(1, 9), **plain}
        for a, b in pairs
        if a != b
    ]
    graph = {"classes": [{"name": f"C{number}"} for number in range(16)], "edges": edges}
    training = ["--solver", "lm-cito", "--episodes", str(8 * size)]
    return ["order", "classes", "--graph", write_json(folder / "graph.json", graph), *training]


def least_cosine(ours: Any, theirs: Any) -> tuple[str, bool]:
    cosine = min(sum(a * b for a, b in zip(*pair)) for pair in zip(ours, theirs, strict=True))
    return f"least cosine {cosine:.6f}", cosine >= 0.999


def close(field: str, tolerance: float) -> Callable[[Any, Any], tuple[str, bool]]:
    """Rounding and the devices' random numbers lead training apart, so these are not equal."""
    return lambda ours, theirs: (
        f"{field} {ours[field]:.3f} and {theirs[field]:.3f}",
        math.isclose(ours[field], theirs[field], rel_tol=tolerance),
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("forewarn", type=Path, help="the main binary")
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--size", type=int, default=5000, help="texts, and other work to match")
    given, torch = parser.parse_args(), importlib.util.find_spec("torch")
    if not (torch and torch.origin):
        sys.exit("This Python has no PyTorch.")
    # The worker may have been built where PyTorch lay elsewhere.
    libraries = [
        str(Path(torch.origin).parent / "lib"),
        *os.getenv("LD_LIBRARY_PATH", "").split(":"),
    ]
    os.environ["LD_LIBRARY_PATH"] = ":".join(filter(None, libraries))

    def run(arguments: list[str | Path], device: str) -> tuple[Any, float]:
        started = time.perf_counter()
        command = [given.forewarn.absolute(), "--format=json", "--device", device, *arguments]
        done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
        if done.returncode:
            sys.exit(done.returncode)
        return json.loads(done.stdout), time.perf_counter() - started

    methods = [
        ("Sentence-BERT", embedding, least_cosine),
        ("DQN", selection, close("fdr", 0.15)),
        ("LM-CITO", ordering, close("ocplx", 0.25)),
    ]
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for name, prepare, compare in methods:
            arguments = prepare(Path(folder), given.size)
            (ours, seconds), (theirs, cpu_seconds) = (
                run(arguments, given.device),
                run(arguments, "cpu"),
            )
            figures, agrees = compare(ours, theirs)
            failures += not agrees
            times = f"{seconds:.1f} s on {given.device}, {cpu_seconds:.1f} s on the CPU"
            print(f"{name} {'agrees' if agrees else 'DIFFERS'}: {figures}; {times}")
    if given.device.startswith("cuda"):
        subprocess.run(["nvidia-smi", "--list-gpus"], check=False)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
