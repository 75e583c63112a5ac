"""Embeds 5,000 commit messages beside sentence-transformers, and compares the vectors.

Run it with a Python that has sentence-transformers.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

from common import FOREWARN, Cost, measure, output, side_by_side
from sentence_transformers import SentenceTransformer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="where the messages come from")
    parser.add_argument("--model", default="all-MiniLM-L6-v2")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()
    log = output("git", "log", "-z", "--format=%B", cwd=given.repository)
    texts = list(dict.fromkeys(log.split("\0")))[:5000]
    model = SentenceTransformer(given.model, device=given.device)
    theirs = []

    def encode() -> Cost:
        started = time.perf_counter()
        theirs.append(model.encode(texts, normalize_embeddings=True))
        return Cost(time.perf_counter() - started, 0)

    with tempfile.NamedTemporaryFile("w") as file:
        print(json.dumps(texts), file=file, flush=True)
        embed = [FOREWARN, "eval", "embed", file.name, "--device", given.device]
        embed += ["--sentence-model", given.model]
        ours = json.loads(output(*embed))
        name, peer = f"{len(texts)} texts, start-up included", "sentence-transformers, loaded"
        side_by_side(name, lambda: measure(*embed), peer, encode, given.runs)
    print(f"least cosine: {(theirs[0] * ours).sum(axis=1).min():.6f}")


if __name__ == "__main__":
    main()
