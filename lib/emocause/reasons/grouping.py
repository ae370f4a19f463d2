"""Findings into named themes. Nothing here depends on the order of the results."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import regex

from emocause.reasons import embedding
from emocause.reasons.clustering import CHOSEN, NO_CLUSTER, Closeness, cluster
from emocause.reasons.saved_themes import SavedTheme
from emocause.reasons.theme import (
    NO_REASON,
    NO_THEME,
    Mention,
    Theme,
    kind_of_category,
    length_in_words,
    mentions_in,
)
from emocause.result import Result
from emocause.text.document import Finding

_WORD = regex.compile(r"\p{Han}|[^\W\p{Han}]+")
_LABEL_CHARACTERS = 70
_MANY_CAUSES = 100  # from here on, two alike are chance and a theme takes three texts


def find_themes(
    results: Sequence[Result], saved: Sequence[SavedTheme] | None = None, progress: bool = False
) -> tuple[list[Theme], list[Theme]]:
    """The themes, largest first; and for each kind, what fits none and what names no reason."""
    by_kind: dict[str, dict[str, list[Mention]]] = defaultdict(lambda: defaultdict(list))
    for position, finding in mentions_in(results):
        phrase = _wording(finding).lower() if finding.cause else ""
        by_kind[kind_of_category(finding.category)][phrase].append((position, finding))
    phrases = sorted({phrase for each in by_kind.values() for phrase in each} - {""})
    vectors = embedding.embed(phrases, progress) if phrases else np.zeros((0, 1))
    row = {phrase: at for at, phrase in enumerate(phrases)}

    themes, rest = [], []
    for kind, by_phrase in sorted(by_kind.items()):
        causeless, own = by_phrase.pop("", []), sorted(by_phrase)
        explained = {position for each in by_phrase.values() for position, _ in each}
        claims = [
            (x.name, each)
            for x in saved or ()
            if x.kind in ("", kind)
            for each in (x.name, *x.examples)
        ]
        if claims and own:
            cosines = (
                vectors[[row[each] for each in own]]
                @ embedding.embed([each.lower() for _, each in claims], False).T
            )
            claimed = defaultdict(list)
            for phrase, each in zip(own, cosines, strict=True):
                if each.max() > 0.6:
                    claimed[claims[each.argmax()][0]] += by_phrase.pop(phrase)
            themes += [Theme(name, kind, mentions) for name, mentions in claimed.items()]
            own = sorted(by_phrase)
        groups, strays = _grouped(
            [by_phrase[phrase] for phrase in own], vectors[[row[each] for each in own]], CHOSEN
        )
        themes += [_named(kind, group) for group in groups]
        unexplained = [each for each in causeless if each[0] not in explained]
        rest += [Theme(NO_THEME, kind, strays), Theme(NO_REASON, kind, unexplained)]
    themes.sort(key=lambda theme: (-len(theme.documents), theme.kind, theme.label))
    return themes, [each for each in rest if each.findings]


def _grouped(
    wordings: list[list[Mention]], vectors: np.ndarray, closeness: Closeness
) -> tuple[list[list[list[Mention]]], list[Mention]]:
    """Each theme's wordings, the best name first; and the mentions that are left over."""
    counts = np.array([len(dict(each)) for each in wordings], int)
    smallest = 2 if counts.sum() < _MANY_CAUSES else 3
    clusters, fit = cluster(vectors, counts, smallest, closeness)
    members = defaultdict(list)
    for at, number in enumerate(clusters):
        members[number].append(at)
    groups, strays = [], []
    for number, places in members.items():
        mentions = [mention for at in places for mention in wordings[at]]
        if number != NO_CLUSTER and len(dict(mentions)) >= smallest:
            groups.append(_best_first([wordings[at] for at in places], fit[places]))
        else:
            strays += mentions
    return groups, strays


def _best_first(wordings: list[list[Mention]], fit: np.ndarray) -> list[list[Mention]]:
    """A good name is typical in meaning, is a few words long, and has no rare or repeated word."""
    phrases = [_wording(each[0][1]).lower() for each in wordings]
    words = [_WORD.findall(phrase) or [phrase] for phrase in phrases]
    uses = Counter[str]()
    for own, mentions in zip(words, wordings, strict=True):
        uses.update(dict.fromkeys(own, len(mentions)))
    most = math.log(1 + max(uses.values()))

    def merit(at: int) -> float:
        rarest = math.log(min(uses[word] for word in words[at])) / most
        length = length_in_words(phrases[at])
        unwieldy = 0.025 * max(length - 4, 0) + 0.4 * max(2 - length, 0)
        repeated = 1 - len(set(words[at])) / len(words[at])
        return float(fit[at] + 0.2 * rarest - unwieldy - 0.5 * repeated)

    return [wordings[at] for at in sorted(range(len(wordings)), key=merit, reverse=True)]


def _named(kind: str, wordings: list[list[Mention]]) -> Theme:
    ((label, _),) = Counter(_wording(finding) for _, finding in wordings[0]).most_common(1)
    if len(label) > _LABEL_CHARACTERS:
        label = label[:_LABEL_CHARACTERS].rsplit(" ", 1)[0] + "…"
    # Each wording comes once before any comes again, so that the quotes differ.
    firsts, repeats = [each[0] for each in wordings], [m for each in wordings for m in each[1:]]
    return Theme(label, kind, firsts + repeats, True, examples=(label,))


def _wording(finding: Finding) -> str:
    words = " ".join(finding.spans[-1].text.split())
    return words.strip(" .,;:!。，；：！、") or finding.spans[-1].text
