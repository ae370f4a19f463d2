"""The records of everyday text as tidy frames. None needs a corpus."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import pandas as pd

from emocause.method.metrics import Score
from emocause.spans.scores import are_right, score_findings, side
from emocause.text.document import CATEGORIES, LANGUAGES
from study.everyday.labels import LabelledText, labelled_texts
from study.everyday.outcomes import Judged, judged, measures
from study.everyday.plan import ADAPTATIONS, LONG_READINGS, PEOPLES, REVIEWS
from study.everyday.readings import Reading
from study.harness.records import load_record
from study.harness.uncertainty import pooled_change, pooled_f1


def recorded(job: Reading, threshold: float | None = None) -> list[Judged]:
    """By default, at the system's own threshold."""
    result = load_record(job).result
    chosen = result["threshold"] if threshold is None else threshold
    return judged(job.texts(), result["found"], chosen)


def _row(texts: Sequence[Judged]) -> dict[str, Any]:
    causes = [(each.text.sha256, each.scores.cause) for each in texts]
    f1 = pooled_f1(causes).as_level("cause F1") if any(x.gold for _, x in causes) else {}
    return {"texts": len(texts)} | f1 | measures(texts)


def _about(job: Reading) -> dict[str, Any]:
    return {"language": LANGUAGES[job.language] if job.language else "all", "system": job.system}


def scores(
    jobs: Iterable[Reading], part: Callable[[LabelledText], str | None] = lambda text: text.use
) -> pd.DataFrame:
    """A row to each job and part of its texts. A text whose part is None is left out."""
    rows = []
    for job in jobs:
        texts = recorded(job)
        for name in dict.fromkeys(filter(None, (part(each.text) for each in texts))):
            chosen = [each for each in texts if part(each.text) == name]
            rows.append(_about(job) | {"part": name} | _row(chosen))
    return pd.DataFrame(rows)


def agreement() -> pd.DataFrame:
    """The second labelling of some test texts, scored against the first."""
    rows = []
    for language, name in LANGUAGES.items():
        first = {text.sha256: text for text in labelled_texts(language, "test")}
        both = [Judged(first[x.sha256], x.findings) for x in labelled_texts(language, "second")]
        rows.append({"language": name} | _row(both))
    return pd.DataFrame(rows)


def category_scores(jobs: Iterable[Reading]) -> pd.DataFrame:
    """Strict cause F1 of each category, with the number of its labelled causes."""
    rows = []
    for job in jobs:
        both = [(each.found, each.text.findings) for each in recorded(job)]
        for name in CATEGORIES:
            kept = ([[x for x in each if x.category == name] for each in text] for text in both)
            total = sum((score_findings(*text).cause for text in kept), Score())
            rows.append(_about(job) | {"category": name, "causes": total.gold, "F1": total.f1})
    return pd.DataFrame(rows)


def scored_findings(jobs: Iterable[Reading]) -> pd.DataFrame:
    """A row to every finding, also to those that the threshold would hide."""
    return pd.DataFrame(
        _about(job) | {"score": finding.score, "right": right, "shown": finding in shown.found}
        for job in jobs
        for each, shown in zip(recorded(job, 0), recorded(job), strict=True)
        for finding, right in zip(
            each.found, are_right(each.found, each.text.findings), strict=True
        )
    )


def calibration_bins(findings: pd.DataFrame) -> pd.DataFrame:
    """Ten bins of equal width. Their `error`s add up to the expected calibration error."""
    bins = findings.groupby((findings["score"] * 10).astype(int).clip(upper=9).rename("bin"))
    table = bins[["score", "right"]].mean().assign(findings=bins.size())
    gaps = (table["score"] - table["right"]).abs()
    return table.assign(error=gaps * table["findings"] / len(findings))


def adaptation_scores() -> pd.DataFrame:
    """A test-only source's test texts, before and after training on labels of its kind."""
    rows = []
    for job in ADAPTATIONS:
        after, shipped = recorded(job), recorded(Reading(job.system, job.language))
        before = [each for each in shipped if each.text.source == job.adapted_to]
        change = pooled_change(*([x.scores.cause for x in texts] for texts in (after, before)))
        about = {"source": job.adapted_to, "labels": len(job.texts("adaptation"))}
        rows += [about | {"labels": 0} | _row(before), about | _row(after) | change.as_change()]
    return pd.DataFrame(rows)


def review_scores() -> pd.DataFrame:
    return pd.DataFrame(
        {"corpus": job.corpus, "model": job.model, "language": language, "sentences": len(rows)}
        | pooled_f1((str(at), Score(*row[:3])) for at, row in enumerate(rows)).as_level("side F1")
        | {"targets found": sum(row[3] for row in rows) / sum(row[4] for row in rows)}
        for job in REVIEWS
        for language, rows in load_record(job).result.items()
    )


def _as_theirs(source: str, label: str, found: list[str]) -> tuple[set[str], set[str]]:
    """A source's label and our categories, the surest first, in that source's own terms."""
    if source == "goemotions":  # several to a text
        return set(label.split(",")), set(found or ["neutral"])
    if source == "ewect-test":  # one to a text, and it has no disgust
        return {label}, {[*found, "neutral"][0].replace("disgust", "anger")}
    sides = {str(side(each)) for each in found} - {"surprise"}
    rating = "happiness" if label in "12" else "anger" if label in "45" else "neutral"
    return {rating}, sides if len(sides) == 1 else {"neutral"}


def peoples_scores() -> pd.DataFrame:
    """Each system's mean F1 over the labels that people gave to a source's whole texts."""
    rows = []
    for job in PEOPLES:
        counts = load_record(job).result["counts"]
        correct, predicted, gold = Counter[str](), Counter[str](), Counter[str]()
        for label, found, count in counts:
            theirs, ours = _as_theirs(job.source, label, found.split(",") if found else [])
            for tally, names in ((correct, theirs & ours), (predicted, ours), (gold, theirs)):
                tally.update(dict.fromkeys(names, count))
        f1 = sum(Score(correct[x], predicted[x], gold[x]).f1 for x in sorted(gold)) / len(gold)
        rows.append((job.source, sum(row[2] for row in counts), job.system, f1))
    return pd.DataFrame(rows, columns=["source", "texts", "system", "macro F1"])


def long_readings() -> pd.DataFrame:
    return pd.DataFrame(
        {"model": job.model, "language": LANGUAGES[job.language], "texts": job.passages}
        | {"joined": name, **measured, "peak MB": record.provenance["peak_megabytes"]}
        for job in LONG_READINGS
        for record in [load_record(job)]
        for name, measured in record.result.items()
    )
