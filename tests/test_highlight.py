"""Results, explanations and the two turns as HTML."""

import html
import re

from hypothesis import given
from hypothesis import strategies as st

from emocause import Finding, Result, Span
from emocause.method.decoding import Candidate, Prediction, Proposal
from emocause.result import labelled_result
from emocause.text.build import build_document
from emocause.text.highlight import highlighted, pieces
from emocause.widget.turns import turns

MIA = "Mia lost her passport and her keys, so she was terrified."


def span(words, text=MIA):
    return Span.within(text, text.index(words), text.index(words) + len(words))


def result_of(text, *findings):
    return labelled_result(build_document("1", text).with_findings(findings))


def bare(page):
    """What is read when every tag is dropped."""
    return html.unescape(re.sub("<[^>]*>", "", re.sub("</t[dh]>", "|", page)))


def test_a_result_reads_well_without_any_style():
    one = Finding("fear", span("terrified"), span("lost her passport"))
    assert bare(highlighted(MIA, [one])) == (
        "Mia lost her passport [cause of fear] and her keys, so she was terrified [fear]."
    )
    page = result_of(MIA, one, Finding("fear", one.cue, span("her keys")))._repr_html_()
    assert "keys [2: cause of fear], so she was terrified [1, 2: fear]." in bare(page)
    assert "<style" not in page


def test_a_missing_cue_or_cause_is_named():
    findings = Finding("anger", None, span("Mia lost")), Finding(None, span("terrified"), None)
    text = bare(result_of(MIA, *findings)._repr_html_())
    assert "1|anger|no cue|Mia lost|" in text
    assert "2||terrified|no cause|" in text


def test_markup_in_a_text_or_a_category_stays_text():
    text = "<img src=x> cost $5 and $6"
    page = result_of(text, Finding("<script>", span("<img", text), span("x> cost", text)))
    assert "<img" not in page._repr_html_() and "<script" not in page._repr_html_()
    assert "&lt;img" in page._repr_html_()


ends = st.lists(st.integers(0, 20), min_size=2, max_size=2, unique=True).map(sorted)
spans = ends.map(lambda each: Span.within(MIA, *each))


@given(st.lists(st.builds(Finding, st.none(), spans, st.none() | spans), max_size=5), ends)
def test_every_character_is_drawn_once_with_all_its_spans(findings, shown):
    drawn = [
        (at, sorted(piece.cue_of), sorted(piece.cause_of))
        for piece in pieces(findings, range(*shown))
        for at in range(piece.start, piece.end)
    ]

    def holding(at, role):
        held = [getattr(each, role) for each in findings]
        return [index for index, s in enumerate(held) if s and s.start <= at < s.end]

    assert drawn == [(at, holding(at, "cue"), holding(at, "cause")) for at in range(*shown)]


def test_the_two_turns_over_spans_name_a_missing_partner():
    roles = {"lost her passport": False, "her keys": False, "so": True, "terrified": True}
    proposals = [Proposal(span(w).start, span(w).end, is_cue) for w, is_cue in roles.items()]
    candidates = [
        Candidate(3, 0, 0.9, 0.81, 0.7, 0.82),
        Candidate(1, 1, 0.6, 0.63, 0.6, 0.63),
        Candidate(2, 2, 0.5, 0.54, 0.5, 0.54),
    ]
    prediction = Prediction([0, 0, 0.5, 0.9], [0.7, 0.6, 0, 0], candidates, proposals)
    forward, backward = bare(turns(Result(MIA, [], [], prediction))).split("C→E")
    assert forward.count("|0.") == backward.count("|0.") == 4
    assert "so|0.50|no cause|0.54|terrified|0.90|lost her passport|0.81|" in forward
    assert "lost her passport|0.70|terrified|0.82|her keys|0.60|no cue|0.63|" in backward


def test_the_two_turns_over_clauses_show_every_feeling():
    document = build_document("1", None, [f"clause {number}" for number in range(7)])
    candidates = [Candidate(at, at, 0.9, 0.8, 0.7, 0.6) for at in range(7)]
    prediction = Prediction([0.9] * 7, [0.7] * 7, candidates)
    text = bare(turns(Result(document.text, list(document.clauses), [], prediction)))
    assert all(f"clause {at}|0.90|clause {at}|0.80" in text for at in range(7))
    assert "Find cause clauses given the emotion clause …" in text
