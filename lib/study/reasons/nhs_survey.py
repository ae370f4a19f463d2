"""`--date` and `--rating` on a real survey, as a job: one NHS trust's two questions.

The file's other trust writes some dates with the day first, and some with the month first.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from emocause.extractor import Extractor
from emocause.reasons.summary import reasons
from study.everyday.sources import NHS_SURVEY
from study.harness.downloads import fetch, hashes_of
from study.harness.records import Job, Outcome, load_record


@dataclass(frozen=True)
class NhsSurvey(Job):
    questions: tuple[str, ...] = ("What was good?", "What could we do better?")

    name = "reasons/nhs-survey"

    def compute(self, folder: Path) -> Outcome:
        table = pd.read_csv(fetch(NHS_SURVEY), dtype=str, keep_default_na=False)
        table = table[table["FFT question"].isin(self.questions)]
        asked = list(zip(table["FFT answer"], table["FFT question"], strict=True))
        texts, questions = zip(*dict.fromkeys(asked), strict=True)
        results = Extractor.load("auto").extract_many(texts, question=questions)
        read = dict(zip(dict.fromkeys(asked), results, strict=True))
        ratings = pd.to_numeric(table["FFT categorical answer"])
        ratings = ratings.where(ratings <= 5)  # the codes 6 and 7 are not on the scale
        found = reasons([read[each] for each in asked], dates=table["Date"], ratings=ratings)

        themes = found.to_dataframe().loc[:, :"priority"].drop(columns="quote")
        frames = {"themes": themes, "periods": found.to_dataframe(by_period=True)}
        # A new theme is named in a patient's words, which a record may not hold.
        new = dict.fromkeys(each.label for each in found.themes if each.new)
        names = {"theme": {label: f"(new theme {n})" for n, label in enumerate(new, 1)}}
        result = {
            name: json.loads(frame.replace(names).to_json(orient="records", double_precision=4))
            for name, frame in frames.items()
        }
        return Outcome(result | {"low is good": found.low_is_good}, hashes_of([NHS_SURVEY]))

    def headline(self, result: dict[str, Any]) -> dict[str, float]:
        sums = [row for row in result["themes"] if row["theme"].startswith("(any")]
        return {f"{row['question']} {row['theme']}": row["share"] for row in sums}

    def table(self, name: str) -> pd.DataFrame:
        return pd.DataFrame(load_record(self).result[name])
