"""The text that a person touches: what the browser is told to draw, and what it may ask for."""

from bisect import bisect_right
from collections import Counter
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from emocause.text.document import Finding
from emocause.text.highlight import pieces
from emocause.widget.review import Review

_MOVES = {"step", "turn_to", "keep_to", "undo"}
_CHANGES = {"choose", "choose_back", "mark", "unmark", "categorise", "remove"}
_CHANGES |= {"set_checked", "accept", "start_over"}


class TextEditor(anywidget.AnyWidget):
    _esm = Path(__file__).with_suffix(".js").read_text("utf-8")
    _css = Path(__file__).with_suffix(".css").read_text("utf-8")
    state: Any = traitlets.Dict().tag(sync=True)

    def draw(self, review: Review, categories: tuple[str, ...]) -> None:
        entry, pile, chosen = review.entry, review.pile, review.chosen
        (row, result), pages = review.current(), entry.pages
        findings, shown = result.findings, pages[review.page]
        lies_on = [_pages_of(each, pages) for each in findings]
        per_page = Counter(page for each in lies_on for page in each)
        self.state = {
            "key": entry.key,
            "name": pile.title,
            "is_file": pile is not review.typed,
            "id": str(row.id),
            "position": pile.position,
            "count": len(pile.entries),
            "theme": review.theme,
            "in_theme": [bisect_right(review.within, pile.position), len(review.within)],
            "question": row.document.question,
            "checked": entry.edits.checked,
            "checked_count": sum(each.edits.checked for each in pile.entries),
            "resumed": entry.edits.resumed,
            "has_work": entry.has_work,
            "can_undo": bool(pile.history),
            "warning": result.warning or row.warning,
            "page": review.page,
            "per_page": [per_page[page] for page in range(len(pages))],
            "start": shown.start,
            "pieces": [
                {"text": result.text[each.start : each.end], **each._asdict()}
                for each in pieces(findings, shown)
            ],
            "findings": [
                {
                    "index": index,
                    "category": each.category,
                    "cue": each.cue and each.cue.text,
                    "cause": each.cause and each.cause.text,
                    "score": each.score,
                }
                for index, each in enumerate(findings)
                if review.page in lies_on[index] or each == chosen
            ],
            "chosen": findings.index(chosen) if chosen else None,
            "categories": list(dict.fromkeys([*categories, *pile.categories()])),
        }


def _pages_of(finding: Finding, pages: list[range]) -> set[int]:
    ends = (at for span in finding.spans for at in (span.start, span.end - 1))
    return {bisect_right(pages, at, key=lambda page: page.start) - 1 for at in ends}


def perform(review: Review, message: dict[str, Any]) -> None:
    """A change that was meant for a text no longer on show is ignored."""
    action, values = message["action"], message["values"]
    if action == "go_to":
        review.show(review.pile, *values)
    elif action in _MOVES or (action in _CHANGES and message["key"] == review.entry.key):
        getattr(review, action)(*values)
