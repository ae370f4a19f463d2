"""A prediction over spans, decoded into findings."""

from emocause.method.decoding import Decoder, Prediction, Proposal
from emocause.text.document import Finding, Span


def decoded_findings(text: str, prediction: Prediction, decoder: Decoder) -> list[Finding]:
    spans, findings = prediction.spans or [], []
    for pair in decoder.decode(prediction.candidates):
        cue, cause = spans[pair.emotion], spans[pair.cause]
        findings.append(
            Finding(
                pair.category,
                _span(text, cue) if cue.is_cue else None,
                None if cause.is_cue else _span(text, cause),
                pair.score(decoder.directions),
            )
        )
    return findings


def _span(text: str, proposal: Proposal) -> Span:
    return Span.within(text, proposal.start, proposal.end)
