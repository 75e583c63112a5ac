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

MAX_TEXTS = 5000


def distinct_messages(repository: Path) -> list[str]:
    log = output("git", "log", "-z", "--format=%B", cwd=repository)
    return list(dict.fromkeys(log.split("\0")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="where the messages come from")
    parser.add_argument("--model", default="all-MiniLM-L6-v2")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    texts = distinct_messages(arguments.repository)[:MAX_TEXTS]
    model = SentenceTransformer(arguments.model, device=arguments.device)
    their_vectors_by_run = []

    def embed_with_peer() -> Cost:
        started = time.perf_counter()
        their_vectors_by_run.append(model.encode(texts, normalize_embeddings=True))
        return Cost(time.perf_counter() - started, megabytes=0)

    with tempfile.NamedTemporaryFile("w") as file:
        json.dump(texts, file)
        file.flush()
        options = ["--device", arguments.device, "--sentence-model", arguments.model]
        embed = [FOREWARN, "eval", "embed", file.name, *options]
        our_vectors = json.loads(output(*embed))
        side_by_side(
            f"{len(texts)} texts, start-up included",
            lambda: measure(*embed),
            "sentence-transformers, loaded",
            embed_with_peer,
            arguments.runs,
        )
    # The vectors have length one, so their dot product is their cosine.
    cosines = (their_vectors_by_run[0] * our_vectors).sum(axis=1)
    print(f"least cosine: {cosines.min():.6f}")


if __name__ == "__main__":
    main()
