"""Time parsetune beside the PyTorch baseline, on the same treebank and machine, and print the ratios."""

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

BASELINE = str(Path(__file__).with_name("torch_baseline.py"))


class Measure(NamedTuple):
    name: str
    batch: int
    trials: int
    threads: int  # in all
    steps: int


MEASURES = {
    "cpu": [
        Measure("two cores, one trial, 5,000-word batches", 5000, 1, 2, 4),
        Measure("two cores, a trial on each, 1,000-word batches", 1000, 2, 2, 20),
    ],
    "cuda": [
        Measure("one trial, 5,000-word batches", 5000, 1, 2, 100),
        Measure("one trial, 1,000-word batches", 1000, 1, 2, 200),
        Measure("eight trials at once, 5,000-word batches", 5000, 8, 8, 100),
    ],
}


def total_speed(command: list[str], processes: int) -> float:
    running = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(processes)]
    outputs = [process.communicate()[0] for process in running]
    if any(process.returncode for process in running):
        sys.exit(f"failed: {' '.join(command)}")
    return sum(float(json.loads(output)["words_per_s"]) for output in outputs)


def compare(m: Measure, binary: str, treebank: str, device: str, rounds: int) -> tuple[float, float, str]:
    """Gives the median speeds of parsetune and of PyTorch, and the precision at which PyTorch was fastest."""
    common = [treebank, "--device", device, "--batch", str(m.batch)]
    ours = [binary, "bench", *common, "--preset", "paper", "--json", "--threads", str(m.threads), "--parallel", str(m.trials)]

    def pytorch(precision: str) -> float:
        flags = ["--threads", str(m.threads // m.trials), "--steps", str(m.steps), "--precision", precision]
        return total_speed([sys.executable, BASELINE, *common, *flags], m.trials)

    first, precision = max((pytorch(p), p) for p in ("fp32", "bf16"))
    our_speeds, their_speeds = [total_speed(ours, 1)], [first]
    for _ in range(rounds - 1):  # in turns, so that a machine's moods reach both
        their_speeds.append(pytorch(precision))
        our_speeds.append(total_speed(ours, 1))
    return statistics.median(our_speeds), statistics.median(their_speeds), precision


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("binary")
    flags.add_argument("treebank")
    flags.add_argument("--device", choices=list(MEASURES), default="cpu")
    flags.add_argument("--rounds", type=int, default=3)
    args = flags.parse_args()
    print(f"{'training words/s':<48}{'parsetune':>10}{'PyTorch':>9}{'':7}{'ratio':>6}")
    for measure in MEASURES[args.device]:
        ours, theirs, precision = compare(measure, args.binary, args.treebank, args.device, args.rounds)
        print(f"{measure.name:<48}{ours:>10,.0f}{theirs:>9,.0f} ({precision}){ours / theirs:>5.1f}x", flush=True)


if __name__ == "__main__":
    main()
