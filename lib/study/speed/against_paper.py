"""The clause models against the paper's inference and against float32, on their own split."""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from statistics import median
from typing import Any, ClassVar, TypeVar

from emocause.extractor import CLAUSE_MODELS, Extractor
from emocause.method.metrics import Score
from emocause.result import Result
from emocause.text.document import Document, Language
from study.cdmrc.corpora import load_split
from study.cdmrc.own_text import Measurement, gold_pairs, total
from study.cdmrc.prose import as_typed
from study.cdmrc.shipped import SHIPPED_FROM
from study.harness.records import peak_megabytes
from study.speed.contenders import BARE, CONTENDERS, DEFAULT, Work
from study.speed.processes import new_process

DOCUMENTS = 190
SCALES = (1, 10)
TURNS = 7
Answer = TypeVar("Answer")


def documents_at(scale: int, language: Language) -> list[Document]:
    """Distinct texts. The smaller set is every tenth of the larger, by length."""
    test = load_split(SHIPPED_FROM[language], 1).test
    distinct = list({each.texts: each for each in test}.values())[:DOCUMENTS]
    by_length, step = sorted(distinct, key=lambda each: len(each.text)), SCALES[-1] // scale
    chosen = {each.id for each in by_length[step // 2 :: step]}
    return [each for each in distinct if each.id in chosen]


@dataclass(frozen=True)
class Timing(Measurement):
    """Each contender at each scale, in a process of its own so that its memory is its own."""

    @property
    def name(self) -> str:
        return f"speed/{self.language}-timing"

    def measure(self) -> dict[str, Any]:
        rows = []
        for scale in SCALES:
            in_turn = _apart(_timed_in_turn, self.language, scale)
            for name in CONTENDERS:
                row = {"contender": name, "scale": scale} | _apart(
                    _timed, name, self.language, scale
                )
                rows.append(row | {"seconds": in_turn.get(name, row["seconds"])})
        return {"rows": rows, "widget_seconds": _apart(_widget_seconds, self.language)}

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        return {
            f"documents a second, {row['contender']}": row["documents"] / median(row["seconds"])
            for row in result["rows"]
            if row["scale"] == SCALES[-1]
        }


def _apart(function: Callable[..., Answer], *arguments: Any) -> Answer:
    with new_process() as process:
        return process.submit(function, *arguments).result()


def _seconds(work: Work) -> float:
    started = time.perf_counter()
    work()
    return round(time.perf_counter() - started, 3)


def _warmed_up(name: str, language: Language, scale: int) -> Work:
    prepared = CONTENDERS[name](language)
    prepared(load_split(SHIPPED_FROM[language], 1).development[:4])()
    return prepared(documents_at(scale, language))


def _timed(name: str, language: Language, scale: int) -> dict[str, Any]:
    seconds = [_seconds(_warmed_up(name, language, scale))]
    documents = len(documents_at(scale, language))
    return {"documents": documents, "seconds": seconds, "peak_megabytes": peak_megabytes()}


def _timed_in_turn(language: Language, scale: int) -> dict[str, list[float]]:
    """These two differ by less than a machine's speed drifts, so they take turns."""
    work = {name: _warmed_up(name, language, scale) for name in (DEFAULT, BARE)}
    seconds: dict[str, list[float]] = {name: [] for name in work}
    for name in [*work] * TURNS:
        seconds[name].append(_seconds(work[name]))
    return seconds


def _widget_seconds(language: Language) -> list[float]:
    """From a press of the button until the views hold their new HTML."""
    from emocause.widget.demo import new_panel

    panel, seconds = new_panel(CLAUSE_MODELS[language]), []
    for document in documents_at(1, language):
        panel.text.value = as_typed(document, language).text
        seconds.append(_seconds(panel.find.click))
    return seconds


@dataclass(frozen=True)
class Fidelity(Measurement):
    """The default against float32, and against itself with each text read alone."""

    parts: ClassVar = ("development", "test")

    @property
    def name(self) -> str:
        return f"speed/{self.language}-fidelity"

    def measure(self) -> dict[str, Any]:
        split = load_split(SHIPPED_FROM[self.language], 1)
        default, exact = (
            Extractor.load(CLAUSE_MODELS[self.language], float32=each) for each in (False, True)
        )
        return {part: self._compare(default, exact, getattr(split, part)) for part in self.parts}

    def _compare(
        self, default: Extractor, exact: Extractor, documents: list[Document]
    ) -> dict[str, Any]:
        prose = [as_typed(each, self.language) for each in documents]
        texts = [each.text for each in prose]
        results = {"default": default.extract_many(texts), "float32": exact.extract_many(texts)}
        found = {
            name: [text.corpus_pairs(one.pairs) for text, one in zip(prose, each, strict=True)]
            for name, each in results.items()
        }
        alone = list(zip(map(default.extract, texts), results["default"], strict=True))
        return {
            "documents": len(documents),
            "pairs": {
                name: asdict(total(each, gold_pairs(documents))) for name, each in found.items()
            },
            "agreement": asdict(total(found["default"], found["float32"])),
            "changed_when_alone": sum(_scores(a).keys() != _scores(b).keys() for a, b in alone),
            "largest_change_when_alone": max(
                abs(score - _scores(b).get(pair, 0))
                for a, b in alone
                for pair, score in _scores(a).items()
            ),
        }

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        return {f"test F1, {name}": Score(**n).f1 for name, n in result["test"]["pairs"].items()}


def _scores(result: Result) -> dict[tuple[int, int], float]:
    return {(pair.emotion.index, pair.cause.index): pair.score or 0.0 for pair in result.pairs}
