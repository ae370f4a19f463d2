"""The everyday models' records as tidy frames. None needs a corpus."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import pandas as pd

from emocause.method.metrics import Score
from emocause.spans.scores import score_findings
from emocause.text.document import CATEGORIES, LANGUAGES, Language
from study.everyday.labels import Use, labelled_texts
from study.everyday.long_reading import JoinedPassages
from study.everyday.outcomes import Judged, judged, measures
from study.everyday.plan import ADAPTATIONS, LONG_READINGS, SYSTEMS
from study.everyday.readings import HeldOutReading, PeoplesReading, SystemName
from study.everyday.sources import SOURCES
from study.harness.records import load_record
from study.harness.uncertainty import Estimate, pooled_change, pooled_f1


def _tested(system: SystemName, language: Language, use: Use = "test") -> list[Judged]:
    result = load_record(HeldOutReading(system, language)).result
    return judged(labelled_texts(language, use), result["found"], result["threshold"])


def _cause_f1(texts: Sequence[Judged]) -> Estimate:
    return pooled_f1((each.text.sha256, each.scores.cause) for each in texts)


def _row(texts: Sequence[Judged]) -> dict[str, Any]:
    return {"texts": len(texts)} | _cause_f1(texts).as_level("cause F1") | measures(texts)


def label_counts() -> pd.DataFrame:
    """A row to a labelled text, with its number of findings of each category."""
    return pd.DataFrame(
        {"language": language, "source": text.source, "use": text.use}
        | {name: sum(each.category == name for each in text.findings) for name in CATEGORIES}
        for language in LANGUAGES
        for text in labelled_texts(language)
    )


def agreement() -> pd.DataFrame:
    """The second labelling of some test texts, scored against the first."""
    rows = []
    for language in LANGUAGES:
        first = {text.sha256: text for text in labelled_texts(language, "test")}
        both = [Judged(first[x.sha256], x.findings) for x in labelled_texts(language, "second")]
        rows.append({"language": language} | _row(both))
    return pd.DataFrame(rows)


def held_out_scores() -> pd.DataFrame:
    """A row to a system and a group of texts: all test texts, some sources, the behaviour test."""
    rows = []
    for language in LANGUAGES:
        for system in SYSTEMS:
            texts = _tested(system, language)
            groups = {
                "test": texts,
                "test-only sources": [x for x in texts if SOURCES[x.text.source].test_only],
                "behaviour test": _tested(system, language, "behaviour"),
            }
            for each in texts:
                groups.setdefault(each.text.source, []).append(each)
            rows += [
                {"language": language, "system": system, "part": name} | _row(group)
                for name, group in groups.items()
            ]
    return pd.DataFrame(rows)


def category_scores() -> pd.DataFrame:
    """Strict cause F1 of each category on the test part, with the number of its labelled causes."""
    rows = []
    for language in LANGUAGES:
        texts = _tested("everyday", language)
        for name in CATEGORIES:
            total = Score()
            for text in texts:
                sides = text.found, text.text.findings
                total += score_findings(
                    *([x for x in s if x.category == name] for s in sides)
                ).cause
            rows.append((language, name, total.gold, total.precision, total.recall, total.f1))
    return pd.DataFrame(rows, columns=["language", "category", "causes", "P", "R", "F1"])


def _as_theirs(source: str, label: str, found: list[str]) -> tuple[set[str], set[str]]:
    """A source's label and our categories, the surest first, in that source's own terms."""
    if source == "goemotions":  # several to a text
        return set(label.split(",")), set(found or ["neutral"])
    if source == "ewect-test":  # one to a text, and it has no disgust
        return {label}, {[*found, "neutral"][0].replace("disgust", "anger")}
    sides = {
        "positive" if each == "happiness" else "negative" for each in found if each != "surprise"
    }
    rating = "positive" if label in "12" else "negative" if label in "45" else "neither"
    return {rating}, sides if len(sides) == 1 else {"neither"}


def peoples_scores(source: str) -> pd.DataFrame:
    """Each system's F1 for each of the labels that people gave to a source's whole texts."""
    rows = []
    for system in SYSTEMS:
        counts = load_record(PeoplesReading(system, source)).result["counts"]
        correct, predicted, gold = Counter[str](), Counter[str](), Counter[str]()
        for label, found, count in counts:
            theirs, ours = _as_theirs(source, label, found.split(",") if found else [])
            for tally, names in ((correct, theirs & ours), (predicted, ours), (gold, theirs)):
                tally.update(dict.fromkeys(names, count))
        rows += [
            {"labels": source, "texts": sum(row[2] for row in counts), "system": system}
            | {"label": name, "F1": Score(correct[name], predicted[name], gold[name]).f1}
            for name in sorted(gold)
        ]
    return pd.DataFrame(rows)


def joined_passages() -> pd.DataFrame:
    return pd.DataFrame({"model": x} | load_record(JoinedPassages(x)).result for x in LANGUAGES)


def long_readings() -> pd.DataFrame:
    return pd.DataFrame(
        {"model": job.language, "characters": job.characters}
        | {"findings": record.result["findings"], "CPU seconds": round(record.result["seconds"])}
        | {
            "peak MB": record.provenance["peak_megabytes"],
            "hardware": record.provenance["hardware"],
        }
        for job in LONG_READINGS
        for record in [load_record(job)]
    )


def adaptation_scores() -> pd.DataFrame:
    """A test-only source's test texts, before and after training on labels of its kind."""
    rows = {}
    for job in ADAPTATIONS:
        shipped = _tested("everyday", SOURCES[job.source].language)
        before = [each for each in shipped if each.text.source == job.source]
        after = judged(job.test_texts(), load_record(job).result["found"], 0)
        change = pooled_change(
            *([each.scores.cause for each in texts] for texts in (after, before))
        )
        rows[job.source, 0] = {"source": job.source, "labels": 0} | _row(before)
        rows[job.source, job.labels] = (
            {"source": job.source, "labels": job.labels} | _row(after) | change.as_level("change")
        )
    return pd.DataFrame(rows.values())
