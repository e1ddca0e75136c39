"""Collects the contenders' times, and compares only those that were taken with the cores equally far apart.

A virtual machine's host may move its cores at any time, which changes every time that depends on both of them.
"""
import argparse
import statistics
import sys
from collections import defaultdict
from pathlib import Path

from peers import ROOT, run

HERE = Path(__file__).resolve().parent
CLASSES = ROOT / "target" / "benchmarks"
OURS = "yonder"
# Cores that share no cache are at least this many times as far apart as the closest that were seen.
FAR_FACTOR = 3


def find_jdk() -> Path:
    """Gives the JDK that ./yonder uses."""
    return Path(run(["bash", "-c", 'source "$0" && require_jdk && printf %s "$jdk"', ROOT / "scripts" / "jdk.sh"]))


def count_of_rounds(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"is {text}, but must be at least 1")
    return int(text)


class Results:
    def __init__(self, jdk: Path):
        run([jdk / "bin" / "javac", "-d", CLASSES, HERE / "CoreDistance.java"])
        self.probe = [jdk / "bin" / "java", "-cp", CLASSES, "CoreDistance"]
        self.runs: list[tuple[int, str, dict[str, float]]] = []

    def add(self, contender: str, ns_by_case: dict[str, float]) -> None:
        """Call it as soon as the run has ended."""
        self.runs.append((int(run(self.probe)), contender, ns_by_case))

    def report(self) -> list[float]:
        """Prints a table for each distance, and gives every ratio of the fastest peer's median to ours."""
        closest = min(distance for distance, _, _ in self.runs)
        ratios = []
        for far in (False, True):
            runs = [each for each in self.runs if (each[0] >= FAR_FACTOR * closest) == far]
            if runs:
                print(f"with the cores {statistics.median(distance for distance, _, _ in runs):.0f} ns apart")
                ratios += tabulate(runs)
        if not ratios:
            sys.exit("yardstick: no run of Yonder found the cores as a peer's did; give more rounds")
        return ratios


def tabulate(runs: list[tuple[int, str, dict[str, float]]]) -> list[float]:
    samples: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for _, contender, ns_by_case in runs:
        for case, ns in ns_by_case.items():
            samples[case][contender].append(ns)
    print(f"{'case':15}{'contender':>17}{'runs':>6}{'ns':>12}{'least':>12}{'most':>12}{'ratio':>8}")
    ratios = []
    for case, by_name in sorted(samples.items()):
        medians = {name: statistics.median(times) for name, times in sorted(by_name.items())}
        peers = [ns for name, ns in medians.items() if name != OURS]
        for name, ns in medians.items():
            times = by_name[name]
            row = f"{case:15}{name:>17}{len(times):6}{ns:12.1f}{min(times):12.1f}{max(times):12.1f}"
            if name == OURS and peers:
                ratios.append(min(peers) / ns)
                row += f"{ratios[-1]:8.2f}"
            print(row)
    return ratios
