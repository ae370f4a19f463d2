"""A stand-in for finding themes, so that the tests of the report need no model."""

from collections import defaultdict

from emocause.reasons.theme import NO_REASON, Theme, kind_of_category, mentions_in


def by_hand(results, saved=None, progress=False):
    """A cause's last word names its theme."""
    found = defaultdict(list)
    for at, finding in mentions_in(results):
        label = finding.cause.text.split()[-1] if finding.cause else NO_REASON
        found[label, kind_of_category(finding.category)].append((at, finding))
    names = [each.name for each in saved or ()]
    themes = [Theme(*key, own, bool(saved) and key[0] not in names) for key, own in found.items()]
    themes.sort(key=lambda theme: -len(theme.documents))
    return [x for x in themes if x.label != NO_REASON], [x for x in themes if x.label == NO_REASON]
