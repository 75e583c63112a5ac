"""Prints the tools' answers as Markdown tables."""

import statistics
from collections.abc import Sequence

from selection.changes import TESTMON, Change
from selection.faults import FAULT_KINDS, Kind

KINDS_BY_GROUP = {
    "faults": FAULT_KINDS,
    "commits": [Kind.COMMIT],
    "undone commits": [Kind.UNDONE_COMMIT],
}


def print_report(changes_by_project: dict[str, list[Change]], label: str) -> None:
    """Compares the answers stored under the label with those of testmon."""
    tools = [label, TESTMON]
    by_project = {}
    for project, changes in changes_by_project.items():
        for group, kinds in KINDS_BY_GROUP.items():
            by_project[f"{project}, {group}"] = [each for each in changes if each.kind in kinds]
    print_table(by_project, tools)

    everything = [change for changes in changes_by_project.values() for change in changes]
    with_testmon = [change for change in everything if TESTMON in change.selected]
    without_testmon = [change for change in everything if TESTMON not in change.selected]
    for changes in (with_testmon, without_testmon):
        by_kind = {str(kind): [each for each in changes if each.kind == kind] for kind in Kind}
        by_kind["all faults"] = [each for each in changes if each.kind in FAULT_KINDS]
        by_kind["all but patches"] = [each for each in changes if each.kind != Kind.PATCH]
        print_table(by_kind, tools)

    for change in everything:
        if change.kind == Kind.PATCH:
            counts = {tool: change.count_run_by(tool) for tool in change.selected}
            print(f"{change.name}: of {len(change.tests)} tests, {counts}")


def print_table(changes_by_row: dict[str, list[Change]], tools: list[str]) -> None:
    heads = ["", "Changes", "With failures", "Failing tests"]
    for tool in tools:
        heads += [f"Missed, {tool}", f"Tests run, {tool}: median / median share / mean share"]
    print_row(heads)
    print_row(["---"] * len(heads))
    for name, all_changes in changes_by_row.items():
        changes = [change for change in all_changes if tools[0] in change.selected]
        if not changes:
            continue
        failing_counts = [len(change.failing) for change in changes if change.failing]
        cells = [name, len(changes), len(failing_counts), sum(failing_counts)]
        for tool in tools:
            cells += cells_of_tool(changes, tool)
        print_row(cells)
    print()


def cells_of_tool(changes: list[Change], tool: str) -> list[str]:
    if any(tool not in change.selected for change in changes):
        return ["", ""]
    missed_counts = [len(change.missed_by(tool)) for change in changes if change.missed_by(tool)]
    counts = [change.count_run_by(tool) for change in changes]
    shares = [change.count_run_by(tool) / len(change.tests) for change in changes]
    return [
        f"{sum(missed_counts)} in {len(missed_counts)} changes",
        (
            f"{statistics.median(counts):g} / {statistics.median(shares):.1%}"
            f" / {statistics.mean(shares):.1%}"
        ),
    ]


def print_row(cells: Sequence[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |")
