"""Runs the neural methods on a GPU and on the CPU, and checks that the results agree.

It needs the two built binaries side by side, and a Python with the PyTorch that the worker was
built for. It makes its own small model and data, and uses no network.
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
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# This is the shape of the made-up BERT.
VOCABULARY_SIZE = 500
WIDTH = 128
LAYERS = 2
MAX_TOKENS = 64
LINEAR_LAYERS = [
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
]
# Some texts are longer than the model's limit, so that cutting them is checked too.
MAX_WORDS = 80

MIN_COMMITS = 600
SECONDS_BETWEEN_COMMITS = 40_000
CLASSES = 16
DEPENDENCY_DRAWS = 50
EPISODES_PER_TEXT = 8

MIN_COSINE = 0.999
# Rounding and the devices' own random numbers lead training apart, so its results are only close.
FDR_TOLERANCE = 0.15
COST_TOLERANCE = 0.25

RNG = random.Random(1)

Arguments = list[str | Path]


@dataclass
class Comparison:
    agrees: bool
    figures: str


@dataclass
class Method:
    name: str
    # Writes input of the given size into a folder, and returns forewarn's arguments for it.
    prepare: Callable[[Path, int], Arguments]
    # Takes the JSON from the device that is checked, and that from the CPU.
    compare: Callable[[Any, Any], Comparison]


@dataclass
class Run:
    result: Any
    seconds: float


def write_json(path: Path, value: object) -> Path:
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(value))
    return path


def bert_tensor_shapes() -> dict[str, list[int]]:
    shapes = {
        "embeddings.word_embeddings.weight": [VOCABULARY_SIZE, WIDTH],
        "embeddings.position_embeddings.weight": [MAX_TOKENS, WIDTH],
        "embeddings.token_type_embeddings.weight": [2, WIDTH],
    }

    def add_with_bias(name: str, shape: list[int]) -> None:
        shapes[f"{name}.weight"] = shape
        shapes[f"{name}.bias"] = [WIDTH]

    add_with_bias("embeddings.LayerNorm", [WIDTH])
    for number in range(LAYERS):
        layer = f"encoder.layer.{number}"
        for name in LINEAR_LAYERS:
            add_with_bias(f"{layer}.{name}", [WIDTH, WIDTH])
        add_with_bias(f"{layer}.attention.output.LayerNorm", [WIDTH])
        add_with_bias(f"{layer}.output.LayerNorm", [WIDTH])
    return shapes


def write_random_weights(path: Path) -> None:
    """Writes safetensors, which is the length of a JSON header, that header, and the numbers."""
    header = {}
    body = b""
    for name, shape in bert_tensor_shapes().items():
        mean = 1.0 if name.endswith("LayerNorm.weight") else 0.0
        numbers = array("f", (RNG.gauss(mean, 0.1) for _ in range(math.prod(shape))))
        start = len(body)
        body += numbers.tobytes()
        header[name] = {"dtype": "F32", "shape": shape, "data_offsets": [start, len(body)]}
    header_bytes = json.dumps(header).encode()
    path.write_bytes(struct.pack("<Q", len(header_bytes)) + header_bytes + body)


def write_sentence_model(model: Path, words: list[str]) -> None:
    config = {
        "model_type": "bert",
        "hidden_act": "gelu",
        "num_hidden_layers": LAYERS,
        "num_attention_heads": 4,
        "layer_norm_eps": 1e-12,
    }
    ids_by_word = {word: number for number, word in enumerate(words)}
    tokenizer = {
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": ids_by_word, "unk_token": words[0]},
    }
    write_json(model / "config.json", config)
    write_json(model / "modules.json", [{"path": "pooling", "type": "Pooling"}])
    write_json(model / "pooling/config.json", {"pooling_mode": "mean"})
    write_json(model / "sentence_bert_config.json", {"max_seq_length": MAX_TOKENS})
    write_json(model / "tokenizer.json", tokenizer)
    write_random_weights(model / "model.safetensors")


def prepare_embedding(folder: Path, size: int) -> Arguments:
    model = folder / "model"
    words = [f"w{number}" for number in range(VOCABULARY_SIZE)]
    write_sentence_model(model, words)
    texts = [" ".join(RNG.choices(words, k=RNG.randint(1, MAX_WORDS))) for _ in range(size)]
    return ["eval", "embed", write_json(folder / "texts.json", texts), "--sentence-model", model]


def prepare_selection(folder: Path, size: int) -> Arguments:
    """Writes commits that differ only in their added lines, on which the risk depends."""
    features = "fix,ns,nd,nf,entropy,la,ld,lt,ndev,age,nuc,exp,rexp,sexp"
    rows = [f"commit,time,{features},found_after_days,test_finds"]
    for number in range(MIN_COMMITS + size):
        commit_time = 10**9 + number * SECONDS_BETWEEN_COMMITS
        lines_added = 2 ** RNG.randrange(9)
        is_defective = RNG.random() < lines_added / 300
        outcome = f"{RNG.randint(1, 9)},1" if is_defective else ",0"
        rows.append(f"c{number},{commit_time},0,1,1,2,0,{lines_added},3,90,2,4,7,3,9,1,{outcome}")
    stream = folder / "stream.csv"
    stream.write_text("\n".join(rows))
    return ["eval", "risk", stream, "--selector", "dqn", "--test-share", "0.3"]


def prepare_ordering(folder: Path, size: int) -> Arguments:
    pairs = {(RNG.randrange(CLASSES), RNG.randrange(CLASSES)) for _ in range(DEPENDENCY_DRAWS)}
    calls_only = {"attribute": 0, "dynamic": 0, "inherits": False}
    edges = [
        {"from": f"C{user}", "to": f"C{used}", "method": RNG.randint(1, 9), **calls_only}
        for user, used in pairs
        if user != used
    ]
    classes = [{"name": f"C{number}"} for number in range(CLASSES)]
    graph = write_json(folder / "graph.json", {"classes": classes, "edges": edges})
    episodes = str(EPISODES_PER_TEXT * size)
    return ["order", "classes", "--graph", graph, "--solver", "lm-cito", "--episodes", episodes]


def compare_vectors(on_device: Any, on_cpu: Any) -> Comparison:
    # The vectors have length one, so their dot product is their cosine.
    least_cosine = min(
        sum(x * y for x, y in zip(device_vector, cpu_vector))
        for device_vector, cpu_vector in zip(on_device, on_cpu, strict=True)
    )
    return Comparison(least_cosine >= MIN_COSINE, f"least cosine {least_cosine:.6f}")


def field_is_close(field: str, tolerance: float) -> Callable[[Any, Any], Comparison]:
    def compare(on_device: Any, on_cpu: Any) -> Comparison:
        agrees = math.isclose(on_device[field], on_cpu[field], rel_tol=tolerance)
        return Comparison(agrees, f"{field} {on_device[field]:.3f} and {on_cpu[field]:.3f}")

    return compare


METHODS = [
    Method("Sentence-BERT", prepare_embedding, compare_vectors),
    Method("DQN", prepare_selection, field_is_close("fdr", FDR_TOLERANCE)),
    Method("LM-CITO", prepare_ordering, field_is_close("ocplx", COST_TOLERANCE)),
]


def use_own_libtorch() -> None:
    """Points the worker at this Python's libtorch, since it may have been built elsewhere."""
    torch = importlib.util.find_spec("torch")
    if not torch or not torch.origin:
        sys.exit("This Python has no PyTorch.")
    folders = [str(Path(torch.origin).parent / "lib")]
    folders += [folder for folder in os.getenv("LD_LIBRARY_PATH", "").split(":") if folder]
    os.environ["LD_LIBRARY_PATH"] = ":".join(folders)


def run(forewarn: Path, arguments: Arguments, device: str) -> Run:
    started = time.perf_counter()
    command = [forewarn.absolute(), "--format=json", "--device", device, *arguments]
    finished = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if finished.returncode != 0:
        sys.exit(finished.returncode)
    return Run(json.loads(finished.stdout), time.perf_counter() - started)


def check(method: Method, options: argparse.Namespace, folder: Path) -> bool:
    """Runs a method on both devices, prints the result, and says whether they agree."""
    arguments = method.prepare(folder, options.size)
    on_device = run(options.forewarn, arguments, options.device)
    on_cpu = run(options.forewarn, arguments, "cpu")
    comparison = method.compare(on_device.result, on_cpu.result)
    verdict = "agrees" if comparison.agrees else "DIFFERS"
    times = f"{on_device.seconds:.1f} s on {options.device}, {on_cpu.seconds:.1f} s on the CPU"
    print(f"{method.name} {verdict}: {comparison.figures}; {times}")
    return comparison.agrees


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("forewarn", type=Path, help="the main binary")
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--size", type=int, default=5000, help="texts, and other work to match")
    options = parser.parse_args()
    use_own_libtorch()
    with tempfile.TemporaryDirectory() as folder:
        agreements = [check(method, options, Path(folder)) for method in METHODS]
    if options.device.startswith("cuda"):
        subprocess.run(["nvidia-smi", "--list-gpus"], check=False)
    return 0 if all(agreements) else 1


if __name__ == "__main__":
    sys.exit(main())
