"""`Explainer`: does a message hold a causal explanation, and where?"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from typing import Any

from emocause.errors import EmocauseError
from emocause.extractor import check_many
from emocause.files.inputs import Row, chunks
from emocause.paths import ASSETS
from emocause.psan import DEFAULT_MODEL, MODELS
from emocause.psan.detector import THRESHOLD, Detector, Verdict
from emocause.psan.drawing import explained
from emocause.psan.message import Message
from emocause.psan.parsing import parsed, parser
from emocause.psan.store import load_detector
from emocause.psan.units import passages, units_of, unparsed
from emocause.text.build import build_document
from emocause.text.document import Clause, Document
from emocause.text.highlight import framed
from emocause.text.script import warn_of_wrong_script

SHIPPED_DETECTORS = ASSETS / "detectors"


@dataclass(frozen=True)
class Explanation:
    """One message's verdict. In Jupyter it shows itself highlighted."""

    text: str
    causal: bool
    score: float  # a probability
    clause: Clause | None  # the most explanatory; None unless the message is causal
    _shares: dict[Clause, float] = field(default_factory=dict, repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """The JSON Lines object, less its id."""
        return {
            "text": self.text,
            "causal": self.causal,
            "score": round(self.score, 4),
            "clause": self.clause and asdict(self.clause),
        }

    def _repr_html_(self) -> str:
        return framed(explained(self.text, self.score, self.clause, self._shares))


class Explainer:
    """Detects causal explanations in English messages. Get one from `Explainer.load`."""

    def __init__(self, detector: Detector, name: str, device: str | None = None) -> None:
        self._detector, self._origin = detector, (name, device)

    @classmethod
    def load(cls, model: str = DEFAULT_MODEL, *, device: str | None = None) -> "Explainer":
        """Open "clause-attention" or, with spaCy's parser installed, "psan"."""
        if model not in MODELS:
            raise EmocauseError(f"the model must be {' or '.join(map(repr, MODELS))}: {model!r}")
        detector = load_detector(SHIPPED_DETECTORS / model, device)
        if detector.settings.needs_parser:
            parser()
        return cls(detector, model, device)

    def __reduce__(self) -> tuple[Any, ...]:
        """It is pickled as its name, and each process loads it once."""
        return _loaded_again, self._origin

    def explain(self, text: str) -> Explanation:
        return self.explain_many([text])[0]

    def explain_many(self, texts: Iterable[str]) -> list[Explanation]:
        """`explain` for each item, batched and in order."""
        check_many(texts, "explain")
        rows = [_row(number, text) for number, text in enumerate(texts)]
        return [explanation for _, explanation in stream_explanations(self, rows)]


def stream_explanations(
    explainer: Explainer, rows: Iterable[Row]
) -> Iterator[tuple[Row, Explanation]]:
    for chunk in chunks(rows):
        found = document_explanations(explainer, [row.document for row in chunk])
        yield from zip(chunk, found, strict=True)


def shares_of(explanation: Explanation) -> dict[Clause, float]:
    """Each clause's share of the attention."""
    return explanation._shares


@lru_cache(maxsize=2)
def _loaded_again(model: str, device: str | None) -> Explainer:
    return Explainer.load(model, device=device)


def document_explanations(explainer: Explainer, documents: Sequence[Document]) -> list[Explanation]:
    """A long message is as causal as its most causal passage."""
    detector = explainer._detector
    warn_of_wrong_script((each.text for each in documents), "en", suggest_model=False)
    units = [units_of(each) for each in documents]
    divided = [passages(each.text, cut) for each, cut in zip(documents, units, strict=True)]
    read = parsed if detector.settings.needs_parser else unparsed
    messages = read([passage for each in divided for passage in each])
    judged = zip(messages, detector.verdicts(messages), strict=True)
    return [
        _explanation(document.text, cut, [next(judged) for _ in pieces])
        for document, cut, pieces in zip(documents, units, divided, strict=True)
    ]


def _explanation(
    text: str, units: Sequence[Clause], judged: Sequence[tuple[Message, Verdict]]
) -> Explanation:
    if not judged:
        return Explanation(text, False, 0.0, None)
    message, verdict = max(judged, key=lambda each: each[1].score)
    clauses = [units[unit.index] for unit in message.units]
    shares = dict(zip(clauses, verdict.shares, strict=True))
    causal = verdict.score > THRESHOLD
    return Explanation(
        text, causal, verdict.score, clauses[verdict.unit] if causal else None, shares
    )


def _row(number: int, text: object) -> Row:
    if not isinstance(text, str):
        raise EmocauseError(
            f"message {number} must be a string, not {str(text)[:40]} ({type(text).__name__}); "
            "for a missing text, pass ''"
        )
    return Row(number, build_document(str(number), text))
