"""The two turns of each direction as tables, so that the method can be followed on any text."""

from collections import defaultdict

from emocause.method.decoding import Prediction
from emocause.method.queries import TURNS, Direction, Kind, Style, query_text
from emocause.result import Result, prediction_of
from emocause.text.document import Language, Span
from emocause.text.highlight import bar, escape, framed, quiet, table

_TITLES: dict[Direction, str] = {
    "e-c": "Feeling first, then its cause (E→C)",
    "c-e": "Cause first, then its feeling (C→E)",
}
_SPAN_QUERIES = {
    Kind.EMOTION: "Which words show a feeling?",
    Kind.CAUSE: "Which words are a cause?",
    Kind.CAUSE_OF_EMOTION: "Which cause goes with this cue?",
    Kind.EMOTION_OF_CAUSE: "Which cue goes with this cause?",
}
_INTRODUCTION = (
    "Turn 1 gives each answer a probability. Turn 2 asks again about each likely answer. A "
    "finding's score is worked out from its two turns in both directions: the surer they are, the "
    "higher it is. A dash means that no pair was likely enough to keep."
)


def turns(
    result: Result, language: Language = "en", style: Style = "find", shown: range | None = None
) -> str:
    """Every answer of the first turn that starts in the characters `shown`, with its second turn.

    `language` and `style` word the queries of a model that reads clauses.
    """
    prediction = prediction_of(result)
    if not prediction.emotions:
        return framed(f"<p>{quiet('The first turn has no answer for this text.')}</p>")
    tables = []
    for direction, kinds in TURNS.items():
        queries = [
            _SPAN_QUERIES[kind] if prediction.spans else query_text(language, style, kind, "…")
            for kind in kinds
        ]
        first, second = (
            f"Turn {number}<br>{quiet(escape(query))}" for number, query in enumerate(queries, 1)
        )
        rows = _rows(result, prediction, direction, shown or range(len(result.text)))
        tables.append(f"<p><b>{_TITLES[direction]}</b></p>{table([first, '', second, ''], rows)}")
    return framed(f"<p>{quiet(_INTRODUCTION)}</p>{''.join(tables)}")


def _rows(
    result: Result, prediction: Prediction, direction: Direction, shown: range
) -> list[list[str]]:
    forward, proposals = direction == "e-c", prediction.spans
    spans = [Span.within(result.text, each.start, each.end) for each in proposals or ()]
    spans = spans or [clause.span for clause in result.clauses]
    answers = defaultdict(list)
    for pair in prediction.candidates:
        target, answer = (pair.emotion, pair.cause) if forward else (pair.cause, pair.emotion)
        words = escape(spans[answer].text)
        if proposals and answer == target:
            words = f"<i>{'no cause' if forward else 'no cue'}</i>"
        if probability := pair.turns(direction)[1]:
            answers[target].append((probability, words))
    rows = []
    for index, probability in enumerate(prediction.emotions if forward else prediction.causes):
        if spans[index].start not in shown or (proposals and proposals[index].is_cue != forward):
            continue
        first = [escape(spans[index].text), _bar(probability)]
        seconds = [[words, _bar(value)] for value, words in sorted(answers[index], reverse=True)]
        for second in seconds or [["–", ""]]:
            rows.append(first + second)
            first = ["", ""]
    return rows


def _bar(probability: float) -> str:
    return bar(probability, f"{probability:.2f}", probability > 0.5)
