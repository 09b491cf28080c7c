"""Runs Optuna studies whose trials are scored by the other end of the pipe, one JSON value a line."""

import json
import sys
from typing import TypedDict

import optuna


class Dimension(TypedDict):
    name: str
    low: float
    high: float
    step: int
    log: bool
    choices: list[str] | None
    parent: str
    under: str


def sampler(name: str, seed: int) -> optuna.samplers.BaseSampler:
    if name == "gp":
        return optuna.samplers.GPSampler(seed=seed)
    joint = name == "multivariate"
    return optuna.samplers.TPESampler(seed=seed, multivariate=joint, group=joint)


def typed(d: Dimension, text: str) -> str | float:
    if d["choices"]:
        return text
    return int(text) if d["step"] else float(text)


def suggest(trial: optuna.Trial, d: Dimension) -> str:
    if d["choices"]:
        return str(trial.suggest_categorical(d["name"], d["choices"]))
    if d["step"]:
        return str(trial.suggest_int(d["name"], int(d["low"]), int(d["high"]), step=d["step"], log=d["log"]))
    return str(trial.suggest_float(d["name"], d["low"], d["high"], log=d["log"]))


def run(study: optuna.Study, space: list[Dimension], first: dict[str, str], trials: int) -> None:
    study.enqueue_trial({d["name"]: typed(d, first[d["name"]]) for d in space if d["name"] in first})
    for _ in range(trials):
        trial = study.ask()
        point: dict[str, str] = {}
        for d in space:
            if not d["parent"] or point.get(d["parent"]) == d["under"]:
                point[d["name"]] = suggest(trial, d)
        print(json.dumps(point), flush=True)
        score: float | None = json.loads(sys.stdin.readline())
        study.tell(trial, score, optuna.trial.TrialState.FAIL if score is None else None)


def main() -> None:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    while line := sys.stdin.readline():
        request = json.loads(line)
        study = optuna.create_study(direction="maximize", sampler=sampler(request["sampler"], request["seed"]))
        run(study, request["space"], request["first"], request["trials"])


if __name__ == "__main__":
    main()
