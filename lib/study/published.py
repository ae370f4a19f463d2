"""Figures published by Cheng et al., ACM TOIS 41(4), 2023. None of them is ours."""

from pathlib import Path

import pandas as pd

from emocause.data.document import Language

SOURCE = "Cheng et al. 2023"
TABLE_OF = {"zh10": 2, "zh20": 3, "en10": 4}
HEAD_PARAMETERS_MILLIONS = 0.40  # Table 9

TABLE_1: dict[str, dict[Language, float]] = {
    "Documents": {"zh": 1945, "en": 2843},
    "Pairs": {"zh": 2167, "en": 3215},
    "Clauses per document": {"zh": 14.77, "en": 7.69},
    "Documents with one pair": {"zh": 1746, "en": 2537},
    "Documents with two pairs": {"zh": 177, "en": 256},
    "Documents with more pairs": {"zh": 22, "en": 50},
}


def scores(benchmark: str) -> pd.DataFrame:
    """The paper's Table 2, 3 or 4, indexed by method."""
    table = pd.read_csv(Path(__file__).parent / "assets" / "published_scores.csv")
    return table[table.pop("table") == TABLE_OF[benchmark]].set_index("method")


def cdmrc_f1(benchmark: str) -> float:
    return float(scores(benchmark)["pair F1"]["CD-MRC"])
