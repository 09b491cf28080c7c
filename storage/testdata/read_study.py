"""Prints what Optuna, or its dashboard, reads in a study: read_study.py optuna|optuna_dashboard FILE."""

import importlib
import json
import sys
import wsgiref.util

import optuna


def through_optuna(url: str) -> None:
    study = optuna.load_study(study_name="test", storage=url)
    print(study.direction.name, *(trial.state.name for trial in study.trials))
    best = study.best_trial
    print(best.value, best.params["hidden"], best.params["name"] == "句法", best.intermediate_values, best.user_attrs["note"])


def through_dashboard(url: str) -> None:
    """Calls the dashboard's application in this process, with the request that its page makes."""
    application = importlib.import_module("optuna_dashboard").wsgi(url)
    request = {"PATH_INFO": "/api/studies/1", "QUERY_STRING": "after=0"}
    wsgiref.util.setup_testing_defaults(request)
    study = json.loads(b"".join(application(request, lambda *_: None)))
    print(*(trial["state"] for trial in study["trials"]))


{"optuna": through_optuna, "optuna_dashboard": through_dashboard}[sys.argv[1]]("sqlite:///" + sys.argv[2])
