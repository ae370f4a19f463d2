"""What an extraction gives back."""

import json
import zlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any

from emocause.method.decoding import Decoder, Prediction, Strategy
from emocause.spans.findings import decoded_findings
from emocause.text.document import Clause, Document, Finding, clause_pair, in_reading_order
from emocause.text.highlight import standalone

if TYPE_CHECKING:
    import pandas

_FRAME_COLUMNS = [
    "emotion",
    "cause",
    "emotion_text",
    "cause_text",
    "category",
    "score",
    "cue_words",
    "cause_words",
]


@dataclass(frozen=True)
class Pair:
    emotion: Clause
    cause: Clause
    score: float | None  # a probability; None for a pair that was added by hand
    category: str | None


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """One document's findings, and the same by clause. In Jupyter it shows itself highlighted."""

    text: str
    clauses: list[Clause]
    pairs: list[Pair]
    _prediction: Prediction = field(default_factory=Prediction)
    _decoder: Decoder = Decoder()
    findings: list[Finding] = field(default_factory=list)
    model: str | None = None  # the name or folder of the model that read it, if one did
    threshold: float | None = None  # the one that chose its findings, if any did
    warning: str | None = None  # why the text was not read, or may have been misread
    question: str | None = None  # what the text answers, if that was given

    def decode(
        self, *, strategy: Strategy | None = None, threshold: float | None = None
    ) -> "Result":
        """The findings under another strategy or threshold. Nothing is encoded again."""
        decoder = self._decoder.adjusted(strategy, threshold)
        decoded = replace(self, threshold=decoder.threshold if decoder.has_threshold else None)
        if self._prediction.spans is not None:
            return with_findings(decoded, decoded_findings(self.text, self._prediction, decoder))
        chosen = [
            (each, each.score(decoder.directions))
            for each in decoder.decode(self._prediction.candidates)
        ]
        pairs = [
            Pair(self.clauses[each.emotion], self.clauses[each.cause], score, each.category)
            for each, score in chosen
        ]
        findings = [Finding(p.category, p.emotion.span, p.cause.span, p.score) for p in pairs]
        return replace(decoded, pairs=pairs, findings=in_reading_order(findings))

    def to_dict(self) -> dict[str, Any]:
        """The JSON Lines object, less its id. This is also the training format."""
        labels: dict[str, list[Any]] = {
            "pairs": [
                {
                    "emotion": pair.emotion.index,
                    "cause": pair.cause.index,
                    "score": None if pair.score is None else round(pair.score, 4),
                    "category": pair.category,
                }
                for pair in self.pairs
            ],
            "findings": [
                {
                    "category": each.category,
                    "cue": each.cue and asdict(each.cue),
                    "cause": each.cause and asdict(each.cause),
                    "score": None if each.score is None else round(each.score, 4),
                }
                for each in self.findings
            ],
        }
        return {
            "text": self.text,
            **({"question": self.question} if self.question else {}),
            "clauses": [asdict(clause) for clause in self.clauses],
            **labels,
            # They show later which of the two lists has been corrected.
            "checksums": list(map(checksum, labels.values())),
            **({"warning": self.warning} if self.warning else {}),
        }

    def to_dataframe(self) -> "pandas.DataFrame":
        """A row for each finding: the clauses that hold it, its category, score and words."""
        import pandas

        rows = []
        for each in self.findings:
            held = clause_pair(self.clauses, each) if self.clauses else ()
            clauses = [*held, *(self.clauses[at].text for at in held)] or [None] * 4
            words = [span and span.text for span in (each.cue, each.cause)]
            rows.append((*clauses, each.category, each.score, *words))
        return pandas.DataFrame(rows, columns=_FRAME_COLUMNS)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and self.to_dict() == other.to_dict()

    def __repr__(self) -> str:
        count = f"{len(self.findings)} finding{'s' * (len(self.findings) != 1)}"
        lines = [f"Result({count}{f'; {self.warning}' if self.warning else ''})"]
        for each in self.findings:
            cue, cause = (repr(span.text) if span else "-" for span in (each.cue, each.cause))
            score = "" if each.score is None else f"  {each.score:.2f}"
            lines.append(f"  {each.category or 'feeling'}  cue: {cue}  cause: {cause}{score}")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return standalone(self.text, self.findings, self.warning)


def checksum(labels: list[Any]) -> int:
    """Scores are left out, as programs that copy a file round them."""
    said = [
        {key: value for key, value in each.items() if key != "score" and value is not None}
        for each in labels
    ]
    return zlib.crc32(json.dumps(said, sort_keys=True).encode())


def prediction_of(result: Result) -> Prediction:
    """The probabilities behind a result."""
    return result._prediction


def with_findings(result: Result, findings: Iterable[Finding]) -> Result:
    """`result` with these findings, and a pair for each pair of clauses that holds one."""
    ordered, clauses = in_reading_order(findings), result.clauses
    surest_last = sorted(ordered, key=lambda each: 1.0 if each.score is None else each.score)
    by_pair = {clause_pair(clauses, each): each for each in surest_last if clauses}
    pairs = [
        Pair(clauses[emotion], clauses[cause], each.score, each.category)
        for (emotion, cause), each in sorted(by_pair.items(), key=lambda item: item[0])
    ]
    return replace(result, pairs=pairs, findings=ordered)


def labelled_result(document: Document) -> Result:
    """A labelled or corrected document, in the shape that a model gives."""
    empty = Result(document.text, list(document.clauses), [], question=document.question)
    return with_findings(empty, document.labelled_findings())
