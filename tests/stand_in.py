"""Models for the widget's tests that find fixed phrases, and need no encoder."""

import re

from emocause import Result
from emocause.errors import EmocauseError
from emocause.method.decoding import Candidate, Prediction, Proposal
from emocause.widget.panel import LoadedModel, Panel

CUES = {"furious": ("anger", 0.9), "worried": ("fear", 0.6)}
CAUSES = {
    "first": {"we waited three hours": ("anger", 0.9), "staff were lovely": ("happiness", 0.7)},
    "second": {"waited three hours": ("anger", 0.9), "the soup was cold": ("sadness", 0.8)},
}
IMPROVE = "What should we improve?"  # only as its answer is "The parking" a complaint
LONG_WORD = "Donaudampfschifffahrtsgesellschaftskapitänsmütze"


def read_with(name, rows):
    """A cue goes with the cause that follows it; any other phrase is a finding by itself."""
    known = CUES | CAUSES[name]
    for row in rows:
        found = list(re.finditer("|".join(known), row.document.text))
        spans = [Proposal(*each.span(), each[0] in CUES) for each in found]
        scores = [known[each[0]][1] for each in found]
        candidates, at = [], 0
        while at < len(found):
            joined = [each.is_cue for each in spans[at : at + 2]] == [True, False]
            category, score = known[found[at][0]]
            candidates.append(Candidate(at, at + joined, score, 1, score, 1, category))
            at += 1 + joined
        prediction = Prediction(scores, scores, candidates, spans)
        text, clauses, question = row.document.text, row.document.clauses, row.document.question
        if (question == IMPROVE and text == "The parking") or text == LONG_WORD:
            answer = Candidate(0, 0, 0.9, 1, 0.9, 1, "anger")
            prediction = Prediction([0], [0.9], [answer], [Proposal(0, len(text), False)])
        yield Result(text, list(clauses), [], prediction, question=question).decode()


def load(name):
    if name not in CAUSES:
        raise EmocauseError("this model cannot be had")
    return LoadedModel(lambda rows: read_with(name, rows), ("anger", "fear", "happiness"))


def panel():
    return Panel([*CAUSES, "missing"], load)


def page():
    """A panel, and a button that replaces it: one kernel then serves many tests."""
    import ipywidgets as ui

    from answers import by_last_word
    from emocause.reasons import embedding

    embedding.embed = by_last_word
    reset = ui.Button(description="Reset")
    box = ui.VBox([panel().view, reset])
    reset.on_click(lambda _: setattr(box, "children", [panel().view, reset]))
    return box
