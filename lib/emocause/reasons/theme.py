"""Findings into named themes. Nothing here depends on the order of the results."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import regex

from emocause.reasons.clustering import CHOSEN, NO_CLUSTER, Closeness, cluster
from emocause.result import Result
from emocause.text.document import Finding

COMPLAINT, PRAISE, NO_CATEGORY = "complaint", "praise", "no category"
NO_THEME, NO_REASON = "(fits no theme)", "(no reason given)"
_KINDS = dict.fromkeys(["anger", "sadness", "fear", "disgust"], COMPLAINT) | {"happiness": PRAISE}
_WORD = regex.compile(r"\p{Han}|[^\W\p{Han}]+")
_QUOTES = 3
_LABEL_CHARACTERS = 70
_MANY_CAUSES = 100  # from here on, two alike are chance and a theme takes three texts

Mention = tuple[int, Finding]  # a position in the results, and one of that result's findings


@dataclass(frozen=True)
class Theme:
    """Causes of one kind that mean much the same."""

    label: str
    kind: str  # "complaint", "praise", or any other category, such as "surprise"
    findings: list[Mention] = field(repr=False)  # the most typical first

    @cached_property
    def documents(self) -> list[int]:
        return sorted({position for position, _ in self.findings})

    @cached_property
    def counts(self) -> dict[str, int]:
        """Documents by category."""
        return {name: len(places) for name, places in by_category(self.findings).items()}

    @property
    def quotes(self) -> list[Finding]:
        return [finding for _, finding in self.findings[:_QUOTES]]


def kind_of_category(category: str | None) -> str:
    return _KINDS.get((category or "").lower(), category or NO_CATEGORY)


def length_in_words(text: str) -> float:
    """Roughly: a word takes about six bytes, in English and in Chinese."""
    return len(text.encode(errors="replace")) / 6


def mentions_in(results: Sequence[Result]) -> list[Mention]:
    """Every finding, in the order of the texts' own words."""
    mentions = [(at, finding) for at, result in enumerate(results) for finding in result.findings]
    return sorted(mentions, key=lambda each: (results[each[0]].text, each[1].category or ""))


def by_category(mentions: Iterable[Mention]) -> dict[str, list[int]]:
    """The documents that hold each category, the commonest first."""
    places = defaultdict(set)
    for position, finding in mentions:
        places[finding.category or NO_CATEGORY].add(position)
    return {
        name: sorted(places[name]) for name in sorted(places, key=lambda n: (-len(places[n]), n))
    }


def find_themes(
    mentions: Sequence[Mention],
    embed: Callable[[Sequence[str]], np.ndarray],
    closeness: Closeness = CHOSEN,
) -> tuple[list[Theme], list[Theme]]:
    """The themes, largest first; and for each kind, what fits none and what names no reason."""
    by_kind: dict[str, dict[str, list[Mention]]] = defaultdict(lambda: defaultdict(list))
    for position, finding in mentions:
        phrase = _wording(finding).lower() if finding.cause else ""
        by_kind[kind_of_category(finding.category)][phrase].append((position, finding))
    phrases = sorted({phrase for each in by_kind.values() for phrase in each} - {""})
    vectors = embed(phrases) if phrases else np.zeros((0, 1))
    row = {phrase: at for at, phrase in enumerate(phrases)}

    themes, rest = [], []
    for kind, by_phrase in sorted(by_kind.items()):
        causeless, own = by_phrase.pop("", []), sorted(by_phrase)
        groups, strays = _grouped(
            [by_phrase[phrase] for phrase in own], vectors[[row[each] for each in own]], closeness
        )
        themes += [_named(kind, group) for group in groups]
        explained = {position for each in by_phrase.values() for position, _ in each}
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
    return Theme(label, kind, firsts + repeats)


def _wording(finding: Finding) -> str:
    words = " ".join(finding.spans[-1].text.split())
    return words.strip(" .,;:!。，；：！、") or finding.spans[-1].text
