"""What a person did to one text, kept apart from what a model says of it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from emocause.spans.scores import spans_match
from emocause.text.document import Finding, Span, in_reading_order


@dataclass(frozen=True)
class Edits:
    added: tuple[Finding, ...] = ()
    removed: tuple[Finding, ...] = ()
    # The findings of a checked or resumed text, which no model or threshold may change.
    fixed: tuple[Finding, ...] | None = None
    checked: bool = False
    resumed: bool = False

    def applied_to(self, predicted: Iterable[Finding]) -> list[Finding]:
        if self.fixed is not None:
            return in_reading_order(self.fixed)
        ruled_on = self.added + self.removed
        kept = [each for each in predicted if not any(_alike(each, other) for other in ruled_on)]
        return in_reading_order([*kept, *self.added])

    def replacing(self, old: Finding | None, new: Finding | None) -> "Edits":
        """Without `old` it adds a finding, and without `new` it removes one."""

        def changed(findings: tuple[Finding, ...]) -> tuple[Finding, ...]:
            kept = tuple(each for each in findings if each not in (old, new))
            return (*kept, new) if new else kept

        return replace(
            self,
            added=changed(self.added),
            removed=(*self.removed, old) if old else self.removed,
            fixed=None if self.fixed is None else changed(self.fixed),
        )

    def as_checked(self, findings: Iterable[Finding]) -> "Edits":
        return replace(self, checked=True, fixed=tuple(findings))

    def as_unchecked(self) -> "Edits":
        return replace(self, checked=False, fixed=self.fixed if self.resumed else None)


def _alike(one: Finding, other: Finding) -> bool:
    """Nearly the same words, as another model may end a span a word later."""

    def match(first: Span | None, second: Span | None) -> bool:
        return spans_match(first, second) if first and second else first is second

    return match(one.cue, other.cue) and match(one.cause, other.cause)
