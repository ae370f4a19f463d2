"""Records of format 1, in which a job's class, and so its record's name, implied some settings."""

import re
from typing import Any

# By a pattern for the record's name, what its configuration did not say.
_IMPLIED: dict[str, dict[str, Any]] = {
    "(no-keywords|audit-whole-folds|one-pass-5)/": {"filters": True},
    "audit-whole-folds/": {"parts": "whole folds"},
    "size-matched/": {"parts": "size-matched"},
    "(state-dropout|trials)/": {"parts": "no test"},
    "shipped-2/en": {"weights": "lib/emocause/assets/models/en-novels"},
    "shipped-2/zh": {"weights": "lib/emocause/assets/models/zh-news"},
    "psan-facebook-raw/": {"tested": False},
    "psan-facebook-raw/lora-": {"weights": "lib/emocause/assets/detectors/clause-attention"},
    "psan-facebook-raw/scaled-": {"weights": "lib/emocause/assets/detectors/psan"},
}
_BASELINES = ("inter-ec", "rankcp", "isml", "distance-tagger")
_NAME_SAYS_ALL = r"audit-counts/|psan-shipped/|psan-\w+/(linear-svm|rbf-svm|forest)-"


def former_name(name: str) -> str:
    name = re.sub(r"^trials/(.+)/(\w+)-01$", r"trials/\2-\1", name)
    return name.replace("psan-shipped/facebook-", "psan-shipped/")


def upgraded_job(stored: dict[str, Any], name: str, current: dict[str, Any]) -> dict[str, Any]:
    if re.match(_NAME_SAYS_ALL, name):
        return current
    if "configuration" not in stored:
        return stored
    configuration = stored["configuration"]
    for pattern, implied in _IMPLIED.items():
        if re.match(pattern, name):
            configuration = implied | configuration
    if configuration["name"] in _BASELINES:
        group = name.rpartition("/")[0]  # a trial's has its schedule too
        configuration = configuration | {"baseline": configuration["name"], "name": group}
    return stored | {"configuration": configuration}
