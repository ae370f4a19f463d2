"""Findings into themes: saved ones first, then subjects, and clusters of what is left.

Only the last step looks at more than one cause, and none depends on the order of the results.
"""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from emocause.files.sheets import same_name
from emocause.reasons.clustering import CLOSE, can_be_shown, central_phrases
from emocause.reasons.embedding import unit
from emocause.reasons.saved_themes import SavedTheme
from emocause.reasons.subjects import Cause, Reading, shipped_subjects, wording
from emocause.reasons.theme import (
    COMPLAINT,
    NO_CATEGORY,
    NO_REASON,
    NO_SUBJECT,
    NO_THEME,
    PRAISE,
    Mention,
    Theme,
    kind_of_category,
    mentions_in,
)
from emocause.result import Result
from emocause.text.document import CATEGORIES

_LIKE_AN_EXAMPLE = 0.42  # the least cosine between a cause and a phrase that a person gave
_SIDES = {COMPLAINT: -1, PRAISE: 1}
# A theme named "Rude staff" takes no praise, and one named "Friendly staff" no complaint.
_TONES_OF_NAMES = {COMPLAINT: (-1, 0.15), PRAISE: (-0.08, 1)}
_MANY_CAUSES = 100  # from here on, two alike are chance and a new theme takes three texts
_EXAMPLES = 3


def find_themes(
    results: Sequence[Result], saved: Sequence[SavedTheme] | None = None, progress: bool = False
) -> tuple[list[Theme], list[Theme]]:
    """The themes, largest first; and for each kind, what fits none and what names no reason."""
    by_kind: dict[str, list[Mention]] = defaultdict(list)
    for mention in mentions_in(results):
        by_kind[kind_of_category(mention[1].category)].append(mention)
    usual = {"", NO_CATEGORY, *_SIDES, *CATEGORIES, *map(same_name, by_kind)}
    for kind in sorted({row.kind for row in saved or ()} - usual):
        warnings.warn(f"no finding is of the saved themes' kind {kind!r}", stacklevel=2)

    causes = [
        Cause.within(results[at].text, finding.cause)
        for at, finding in chain(*by_kind.values())
        if finding.cause
    ]
    reading, start = shipped_subjects().read(causes, progress), 0
    themes, rest = [], []
    for kind, mentions in by_kind.items():
        caused = [each for each in mentions if each[1].cause]
        own = Reading._make(column[start : start + len(caused)] for column in reading)
        found, start = _themes(kind, caused, own, saved) if caused else [], start + len(caused)
        explained = dict(caused)
        themes += [each for each in found if each.label != NO_THEME]
        rest += [replace(each, new=False) for each in found if each.label == NO_THEME]
        rest.append(Theme(NO_REASON, kind, [x for x in mentions if x[0] not in explained]))
    themes.sort(key=lambda theme: (-len(theme.documents), theme.kind, theme.label))
    return themes, sorted((x for x in rest if x.findings), key=lambda each: each.kind)


def _themes(
    kind: str, mentions: list[Mention], reading: Reading, saved: Sequence[SavedTheme] | None
) -> list[Theme]:
    rows = [row for row in saved or () if row.kind in ("", same_name(kind))]
    labels = _saved_labels(reading, rows, kind)
    labels = [x or subject for x, subject in zip(labels, reading.subjects, strict=True)]
    left = [at for at, label in enumerate(labels) if label == NO_SUBJECT]
    smallest = 2 if len(mentions) < _MANY_CAUSES else 3
    clustered = _new_labels([mentions[at] for at in left], reading.vectors[left], smallest)
    for at, label in zip(left, clustered, strict=True):
        labels[at] = label

    members = defaultdict(list)
    for at, label in enumerate(labels):
        members[label].append(at)
    themes, subjects, named = [], set(reading.subjects), {row.name for row in rows}
    for label, places in members.items():
        findings = _typical_first([mentions[at] for at in places], reading.vectors[places], kind)
        subject = label if label in subjects else NO_SUBJECT
        examples = _examples(findings) if label in subjects else (label,)
        new = subject == NO_SUBJECT if saved is None else label not in named
        themes.append(Theme(label, kind, findings, new, subject, examples))
    return _with_true_examples(themes)


def _saved_labels(reading: Reading, rows: Sequence[SavedTheme], kind: str) -> list[str]:
    """Each cause's saved theme, or "". A person's own phrases come before a subject."""
    subjects = shipped_subjects()
    owners = {x: row.name for row in reversed(rows) if row.name != NO_THEME for x in row.subjects}
    given: list[tuple[str, np.ndarray]] = []
    clustered: list[tuple[str, np.ndarray]] = []
    deleted: list[tuple[str, np.ndarray]] = []
    for row in rows:
        phrases = row.examples if row.subjects else (row.name, *row.examples)
        own = subjects.read(list(map(Cause.alone, phrases)))
        taken = set(row.subjects)
        if not taken:
            low, high = _TONES_OF_NAMES.get(kind, (-1, 1))
            if not row.kind and not low <= own.vectors[0] @ subjects.tone <= high:
                continue
            stood_for = subjects.stood_for(own)
            taken = {stood_for} - {NO_SUBJECT} - owners.keys()
            owners |= dict.fromkeys(taken, row.name)
        for vector, subject in zip(own.vectors, own.subjects, strict=True):
            if NO_SUBJECT in taken:
                (deleted if row.name == NO_THEME else clustered).append((row.name, vector))
            elif subject not in taken:
                given.append((row.name, vector))
    owners = {x: NO_THEME for row in rows for x in row.subjects} | owners
    choices = zip(
        _nearest(reading.vectors, given, _LIKE_AN_EXAMPLE),
        reading.subjects,
        _nearest(reading.vectors, clustered, CLOSE),
        _nearest(reading.vectors, deleted, CLOSE),
        strict=True,
    )
    return [
        chosen or ((cluster or gone) if subject == NO_SUBJECT else owners.get(subject, ""))
        for chosen, subject, cluster, gone in choices
    ]


def _new_labels(mentions: list[Mention], vectors: np.ndarray, smallest: int) -> list[str]:
    phrases = list(map(_words, mentions))
    names = [phrases[at] for at in central_phrases(phrases, vectors, smallest)]
    names = list(dict.fromkeys(name[0].upper() + name[1:] for name in names))
    # By the name alone, so that the theme takes the same causes once it is saved.
    named = shipped_subjects().read(list(map(Cause.alone, names))).vectors
    labels = _nearest(vectors, list(zip(names, named, strict=True)), CLOSE)
    texts = defaultdict(set)
    for label, (position, _) in zip(labels, mentions, strict=True):
        texts[label].add(position)
    return [label if label and len(texts[label]) >= smallest else NO_THEME for label in labels]


def _nearest(vectors: np.ndarray, named: list[tuple[str, np.ndarray]], least: float) -> list[str]:
    if not named:
        return [""] * len(vectors)
    targets = np.array([vector for _, vector in named], np.float32)
    cosines = (targets @ vector for vector in vectors)
    return [named[each.argmax()][0] if each.max() >= least else "" for each in cosines]


def _typical_first(mentions: list[Mention], vectors: np.ndarray, kind: str) -> list[Mention]:
    """By closeness to the rest, tone and score. Each wording comes once before any comes again."""
    ideal = unit(vectors.mean(0, np.float32)) + _SIDES.get(kind, 0) * shipped_subjects().tone / 2
    merits = vectors @ ideal + [(finding.score or 1) / 2 for _, finding in mentions]
    ranked = [mentions[at] for at in np.argsort(-merits, kind="stable")]
    firsts = {_words(each).lower(): each for each in reversed(ranked)}
    return sorted(ranked, key=lambda each: firsts[_words(each).lower()] is not each)


def _examples(mentions: list[Mention]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(can_be_shown, map(_words, mentions))))[:_EXAMPLES]


def _with_true_examples(themes: list[Theme]) -> list[Theme]:
    """Without those that lack their theme's subject by themselves, and so would widen it."""
    phrases = [x for theme in themes if theme.subject != NO_SUBJECT for x in theme.examples]
    read = shipped_subjects().read(list(map(Cause.alone, phrases))).subjects
    alone = dict(zip(phrases, read, strict=True))

    def true_of(theme: Theme) -> tuple[str, ...]:
        return tuple(phrase for phrase in theme.examples if alone[phrase] == theme.subject)

    return [x if x.subject == NO_SUBJECT else replace(x, examples=true_of(x)) for x in themes]


def _words(mention: Mention) -> str:
    return wording(mention[1].spans[-1].text)
