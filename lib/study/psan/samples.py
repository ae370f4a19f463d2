"""Model-labelled messages, written for this project, and their recorded parses."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from emocause.errors import EmocauseError
from emocause.psan.message import Message
from emocause.psan.parsing import parsed, parser, spans_of
from emocause.psan.units import MESSAGE_WORDS
from study.cdmrc.runs import file_hash
from study.harness.records import Job, Outcome, load_record
from study.psan import corpora
from study.psan.corpora import Example, Labelled, as_passages

MESSAGES = Path(__file__).parents[1] / "assets" / "messages_en.jsonl"


def sample_frame() -> pd.DataFrame:
    lines = pd.read_json(MESSAGES, lines=True).rename(columns={"text": "message"})
    return lines.assign(causal=lines["explanation"].fillna("") != "")


def sample_messages() -> list[Labelled]:
    rows = sample_frame()[["message", "causal", "explanation"]].to_numpy()
    return [
        Labelled(text, causal, spans_of([reason], text)[0] if causal else None)
        for text, causal, reason in rows
    ]


@dataclass(frozen=True)
class SampleParses(Job):
    """Lets the notebooks run PSAN without the parser."""

    name = "psan-shipped/sample-parses"

    def compute(self, folder: Path) -> Outcome:
        parses = corpora.parses_of(as_passages(sample_messages()))
        result = {"parser_version": parser().meta["version"], "parses": parses}
        return Outcome(result, {MESSAGES.name: file_hash(MESSAGES)})


def parsed_samples() -> list[Example]:
    labelled, parses = sample_messages(), load_record(SampleParses()).result["parses"]
    return corpora.labelled_examples(corpora.with_parses(as_passages(labelled), parses), labelled)


def parsed_message(text: str) -> Message:
    """A sample's parse is recorded. Any other text needs the parser."""
    if not 0 < len(text.split()) <= MESSAGE_WORDS:
        raise EmocauseError(f"the message must have between 1 and {MESSAGE_WORDS} words")
    recorded = {each.message.text: each.message for each in parsed_samples()}
    return recorded.get(text) or parsed(as_passages([Labelled(text, False)]))[0]
