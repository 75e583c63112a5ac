"""Replays recorded streams with every risk model and every selector, and prints a Markdown table.

usage: risk_models.py STREAM.csv...

Each cell holds the G-mean, the share of commits tested, and the fault detection rate (FDR).
"""

import sys

from common import forewarn_json

MODELS = ["boosted", "logistic", "prior", "lines-added", "odasc", "humla", "eco-humla", "auditee"]
SELECTORS = ["adaptive", "risk", "threshold", "dqn"]


def cell(stream: str, model: str, selector: str) -> str:
    report = forewarn_json("eval", "risk", stream, "--model", model, "--selector", selector)
    g_mean = report["model"]["g_mean"]
    figures = f"{g_mean:.3f} / {report['share_tested']:.0%} / {report['fdr']:.3f}"
    # Leaving out the leading zeros keeps the table narrow.
    return figures.replace("0.", ".")


def print_row(cells: list[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_table(stream: str) -> None:
    print_row([stream, *SELECTORS])
    for model in MODELS:
        print_row([f"`{model}`", *(cell(stream, model, selector) for selector in SELECTORS)])


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for path in sys.argv[1:]:
        print_table(path)
