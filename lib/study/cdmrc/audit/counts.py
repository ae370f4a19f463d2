"""What the audit counts in the corpus files themselves."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from emocause.cdmrc.keywords import Keywords, phrases_in
from emocause.text.document import Document
from emocause.text.normalise import normalise
from study.cdmrc.audit.filters import FLAGS_FILE, released_flags
from study.cdmrc.corpora import BENCHMARKS, CORPUS_FILES, REBALANCED, load_corpus, load_split
from study.harness.downloads import hashes_of
from study.harness.records import Job, Outcome


class Place(NamedTuple):
    """One clause of the corpus. It is numbered from 1, as in the files."""

    document: str
    clause: int
    text: str
    flagged: bool
    emotion: bool


def flag_evidence(places: list[Place], keywords: set[str]) -> dict[str, Any]:
    by_text = defaultdict(list)
    for place in places:
        by_text[place.text].append(place)
    conflicts = [group for group in by_text.values() if len({p.flagged for p in group}) == 2]
    # A word list that matches a text also matches every text that contains it.
    unflagged = "\n".join(place.text for place in places if not place.flagged)
    contained = [place for place in places if place.flagged and place.text in unflagged]
    others = [p for p in places if not p.emotion and phrases_in(p.text, keywords, "zh")]
    return {
        "clauses": len(places),
        "flagged": sum(place.flagged for place in places),
        "emotions": sum(place.emotion for place in places),
        "emotions_flagged": sum(place.emotion and place.flagged for place in places),
        "conflicts": [
            [(p.document, p.clause, p.flagged, p.emotion) for p in group] for group in conflicts
        ],
        "contained": len(contained),
        "contained_emotions": sum(place.emotion for place in contained),
        "others_with_keyword": len(others),
        "others_with_keyword_flagged": sum(place.flagged for place in others),
    }


def _flags() -> Outcome:
    corpus, keywords, places = load_corpus("zh"), Keywords("zh"), []
    keywords.learn(corpus)
    for each in corpus:
        flags, emotions = released_flags(each), {label.emotion for label in each.labels}
        places += [
            Place(each.id, at + 1, text, at in flags, at in emotions)
            for at, text in enumerate(each.texts)
        ]
    result = flag_evidence(places, set(keywords.counts))
    return Outcome(result, hashes_of([*CORPUS_FILES["zh"], FLAGS_FILE]))


def overlaps(training: list[Document], test: list[Document]) -> dict[str, tuple[float, bool]]:
    """By test document: the most of its clauses, as a share, that one training document has too,
    and whether training labels one of its emotion clauses as such."""
    holders = defaultdict(set)
    for document in training:
        for text in document.texts:
            holders[text].add(document.id)
    labelled = {each.texts[label.emotion] for each in training for label in each.labels}
    found = {}
    for each in test:
        shared = Counter(holder for text in each.texts for holder in holders[text])
        seen = any(each.texts[label.emotion] in labelled for label in each.labels)
        found[each.id] = round(max(shared.values(), default=0) / len(each.clauses), 4), seen
    return found


def _english_overlap() -> Outcome:
    splits = [load_split("en10", at + 1) for at in range(BENCHMARKS["en10"].splits)]
    result = {"splits": [overlaps(split.training, split.test) for split in splits]}
    return Outcome(result, hashes_of(name for split in splits for name in split.files))


def _rebalanced() -> Outcome:
    def texts(document: Document) -> tuple[str, ...]:
        return tuple(normalise(text, "zh") for text in document.texts)

    originals, corpus = {texts(d): d for d in load_corpus("zh")}, load_corpus(REBALANCED)
    twins = [(each, originals[texts(each)]) for each in corpus if texts(each) in originals]
    fewer = sum(len(each.labels) < len(twin.labels) for each, twin in twins)
    result = {"documents": len(corpus), "same_text": len(twins), "fewer_pairs": fewer}
    return Outcome(result, hashes_of([*CORPUS_FILES["zh"], *CORPUS_FILES[REBALANCED]]))


COUNTED = {"flags": _flags, "english-overlap": _english_overlap, "rebalanced": _rebalanced}


@dataclass(frozen=True)
class Counts(Job):
    of: str  # a name in `COUNTED`

    @property
    def name(self) -> str:
        return f"audit-counts/{self.of}"

    def compute(self, folder: Path) -> Outcome:
        return COUNTED[self.of]()
