"""A theme, and the kinds of feeling that themes keep apart."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from emocause.result import Result
from emocause.text.document import Finding

COMPLAINT, PRAISE, NO_CATEGORY = "complaint", "praise", "no category"
NO_THEME, NO_REASON = "(fits no theme)", "(no reason given)"
NO_SUBJECT = "(none)"
_KINDS = dict.fromkeys(["anger", "sadness", "fear", "disgust"], COMPLAINT) | {"happiness": PRAISE}
_QUOTES = 3

Mention = tuple[int, Finding]  # a position in the results, and one of that result's findings


@dataclass(frozen=True)
class Theme:
    """Causes of one kind that mean much the same."""

    label: str
    kind: str  # "complaint", "praise", or any other category, such as "surprise"
    findings: list[Mention] = field(repr=False)  # the most typical first
    new: bool = False  # not among the saved themes or, if none were given, of no subject
    subject: str = NO_SUBJECT  # the one that it was found by
    examples: tuple[str, ...] = field(default=(), repr=False)  # phrases that are safe to pass on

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
