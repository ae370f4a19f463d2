"""What a person did to one text, kept apart from what a model says of it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from emocause.spans.scores import spans_match
from emocause.text.document import Finding, Span, in_reading_order


@dataclass(frozen=True)
class Edits:
    added: tuple[Finding, ...] = ()
    removed: tuple[Finding, ...] = ()
    spared: tuple[Finding, ...] = ()  # like one of those, but the person saw both and left it
    # The findings of a checked or resumed text, which no model or threshold may change.
    fixed: tuple[Finding, ...] | None = None
    checked: bool = False
    resumed: bool = False

    def applied_to(self, predicted: Iterable[Finding]) -> list[Finding]:
        if self.fixed is not None:
            return in_reading_order(self.fixed)
        return in_reading_order([*filter(self._lets_stand, predicted), *self.added])

    def _lets_stand(self, found: Finding) -> bool:
        if _like_any(found, self.spared):
            return found not in self.removed
        return not _like_any(found, self.added + self.removed)

    def replacing(self, old: Finding | None, new: Finding | None, shown: list[Finding]) -> "Edits":
        """Without `old` it adds a finding, and without `new` it removes one. No other changes."""

        def changed(findings: tuple[Finding, ...]) -> tuple[Finding, ...]:
            kept = tuple(each for each in findings if each not in (old, new))
            return (*kept, new) if new else kept

        twins = [x for x in shown if x not in self.added and _like_any(x, filter(None, (old, new)))]
        return replace(
            self,
            added=changed(self.added),
            removed=(*self.removed, old) if old else self.removed,
            spared=tuple(each for each in dict.fromkeys([*self.spared, *twins]) if each != old),
            fixed=None if self.fixed is None else changed(self.fixed),
        )

    def as_checked(self, findings: Iterable[Finding]) -> "Edits":
        return replace(self, checked=True, fixed=tuple(findings))

    def as_unchecked(self) -> "Edits":
        return replace(self, checked=False, fixed=self.fixed if self.resumed else None)


def _like_any(one: Finding, others: Iterable[Finding]) -> bool:
    """Nearly the same words, as another model may end a span a word later."""

    def match(first: Span | None, second: Span | None) -> bool:
        return spans_match(first, second) if first and second else first is second

    return any(match(one.cue, each.cue) and match(one.cause, each.cause) for each in others)
