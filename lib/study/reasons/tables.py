"""The recorded figures about themes, as tidy frames."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from study.harness.records import Job, load_record
from study.harness.uncertainty import with_interval
from study.reasons.corpora import CORPORA
from study.reasons.cost import ThemeCost
from study.reasons.subject_layer import SubjectLayer
from study.reasons.topic_match import OURS, TopicMatch, best_f1, marked

MATCHES = list(map(TopicMatch, CORPORA))
COSTS = [ThemeCost(100_000)]
THEME_JOBS: list[Job] = [SubjectLayer(), *MATCHES, *COSTS]
_RESAMPLES = 1000


def topic_scores() -> pd.DataFrame:
    """A row for each corpus and method. The lead's interval is a paired bootstrap over texts."""
    return pd.DataFrame([row for job in MATCHES for row in _scores(job)])


def _scores(job: TopicMatch) -> Iterator[dict[str, Any]]:
    result = load_record(job).result
    answers = result["texts"]
    topics = marked(list(result["topics"].values()), answers)
    draws = np.random.default_rng(0).multinomial(answers, [1 / answers] * answers, _RESAMPLES)
    themes = {name: marked(each["themes"], answers) for name, each in result["methods"].items()}
    f1 = {
        name: np.array([best_f1(rows, topics, each).mean() for each in (np.ones(answers), *draws)])
        for name, rows in themes.items()
    }
    for name, rows in themes.items():
        lead = f1[OURS] - f1[name]
        yield {
            "corpus": CORPORA[job.corpus].title,
            "part": job.part,
            "texts": answers,
            "method": name,
            "themes": len(rows),
            "mean F1": f1[name][0],
            "causes with no theme": result["methods"][name]["no theme"],
        } | ({} if name == OURS else with_interval(lead[0], lead[1:]).as_level("our lead"))


def cost_table() -> pd.DataFrame:
    records = [load_record(job) for job in COSTS]
    return pd.DataFrame(
        {
            "causes": f"{job.causes:,}",
            "different wordings": f"{record.result['wordings']:,}",
            "CPU seconds": round(record.result["seconds"]),
            "peak MB": record.provenance["peak_megabytes"],
            "processor": record.provenance["hardware"],
        }
        for job, record in zip(COSTS, records, strict=True)
    )
