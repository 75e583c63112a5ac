"""Every risk model with every selector, on recorded streams: G-mean / share tested / FDR.

usage: risk_models.py STREAM.csv...
"""

import json
import sys

from common import FOREWARN, output

MODELS = ["logistic", "prior", "lines-added", "odasc", "humla", "eco-humla", "auditee"]
SELECTORS = ["adaptive", "risk", "threshold", "dqn"]


def cell(stream: str, model: str, selector: str) -> str:
    choice = ["--model", model, "--selector", selector]
    report = json.loads(output(FOREWARN, "--format=json", "eval", "risk", stream, *choice))
    figures = (
        f"{report['model']['g_mean']:.3f} / {report['share_tested']:.0%} / {report['fdr']:.3f}"
    )
    return figures.replace("0.", ".")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for path in sys.argv[1:]:
        print(f"| {path} | {' | '.join(SELECTORS)} |")
        for name in MODELS:
            cells = (cell(path, name, selector) for selector in SELECTORS)
            print(f"| `{name}` | {' | '.join(cells)} |", flush=True)
