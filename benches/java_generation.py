"""Runs `generate` on real Java commits, and judges the saved tests with plain Maven.

    java_generation.py CASES.json CLONES --jdk8 HOME [--generator G] [ID...]

CLONES is as for regressions.py. A catch is a saved test that passes at `good`, fails at `bad` and
passes at `fix`. For a case with no `fix`, only the severity counts. Nothing is built beforehand.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from common import FOREWARN, clone_of, output

Case = dict[str, Any]


def run_saved_tests(case: Case, checkout: Path, classes: set[str]) -> None:
    """A file that names a class which has since moved must not keep the others from compiling."""
    command = ["mvn", "-B", "test", f"-Dtest={','.join(classes)}", *case["maven_args"]]
    log = output(*command, cwd=checkout, check=False)
    blamed = {Path(path) for path in re.findall(r"\[ERROR\] (/\S+\.java):\[", log)}
    broken = {path: path.read_bytes() for path in blamed if path.stem in classes}
    for path in broken:
        path.unlink()
    if broken:
        run_saved_tests(case, checkout, classes)
    for path, content in broken.items():
        path.write_bytes(content)


def passing_tests(case: Case, checkout: Path, revision: str, tests: list[str]) -> set[str]:
    """The saved tests are untracked, and so stay while the revision changes."""
    output("git", "checkout", "--quiet", "--force", "--detach", revision, cwd=checkout)
    output("git", "clean", "-qfdX", cwd=checkout)
    classes = {test.partition("#")[0].rpartition(".")[2] for test in tests}
    run_saved_tests(case, checkout, classes)
    passing = set()
    for report in checkout.glob("**/surefire-reports/TEST-*.xml"):
        # Surefire copies control characters into its report, which XML does not allow.
        text = re.sub(rb"[\x00-\x08\x0b-\x1f]|&#\d+;|\xef\xbf[\xbe\xbf]", b"", report.read_bytes())
        for result in ElementTree.fromstring(text).iter("testcase"):
            if not any(part.tag in ("failure", "error", "skipped") for part in result):
                passing.add(f"{result.get('classname')}#{result.get('name')}")
        report.unlink()
    return passing


def measure(case: Case, checkout: Path, arguments: argparse.Namespace) -> dict[str, Any]:
    os.environ.pop("JAVA_HOME", None)
    if case["jdk"] == 8:
        os.environ["JAVA_HOME"] = arguments.jdk8
    output("git", "checkout", "--quiet", "--detach", case["bad"], cwd=checkout)
    generate = ["generate", "HEAD", "--save", "--budget=90s", f"--generator={arguments.generator}"]
    started = time.perf_counter()
    finished = subprocess.run(
        [FOREWARN, "--format=json", *generate, "--", *case["maven_args"]],
        cwd=checkout,
        capture_output=True,
        text=True,
        check=False,
    )
    result = {"id": case["id"], "seconds": round(time.perf_counter() - started)}
    checkout.with_name("generated.json").write_text(finished.stdout + finished.stderr)
    if finished.returncode not in (0, 1):
        return result | {"error": finished.stderr.strip()[-200:]}
    answer = json.loads(finished.stdout)
    failing = [test["id"] for test in answer["tests"] if test["fails"]]
    result |= {"verdict": answer["verdict"], "severity": answer["severity"], "found": len(failing)}
    if "fix" in case and failing:
        good, bad, fix = (
            passing_tests(case, checkout, case[side], failing) for side in ("good", "bad", "fix")
        )
        ranks = [rank for rank, test in enumerate(failing, 1) if test in (good & fix) - bad]
        result |= {"ranks": ranks, "not_reproduced": len(set(failing) - (good - bad))}
    return result


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cases", type=Path)
    parser.add_argument("clones", type=Path)
    parser.add_argument("ids", nargs="*", help="run only these cases")
    parser.add_argument("--jdk8", help="the home of the JDK for the cases that need Java 8")
    parser.add_argument("--generator", default="amplify")
    parser.add_argument("--keep", type=Path, help="leave the checkouts and answers in this folder")
    arguments = parser.parse_intermixed_args()

    results = []
    for case in json.loads(arguments.cases.read_text()):
        if arguments.ids and case["id"] not in arguments.ids:
            continue
        with tempfile.TemporaryDirectory() as folder:
            checkout = Path(arguments.keep or folder, case["id"], case["repo"].split("/")[1])
            clone_of(case["repo"], arguments.clones, checkout)
            results.append(measure(case, checkout, arguments))
        print(results[-1], flush=True)
    best_ranks = [min(result["ranks"]) for result in results if result.get("ranks")]
    print(
        f"{len(results)} cases: {len(best_ranks)} caught, "
        f"{sum(rank <= 3 for rank in best_ranks)} among the first three, "
        f"{sum(result.get('severity') == 'crash' for result in results)} with a crash, "
        f"{sum('error' in result for result in results)} ended in an error"
    )


if __name__ == "__main__":
    main()
