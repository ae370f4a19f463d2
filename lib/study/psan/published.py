"""F1 as published by Zuo et al. (2020), in Tables 1 to 3. None of these figures is ours."""

from pathlib import Path

import pandas as pd

SOURCE = "Zuo et al. 2020"
TITLE = f"published F1 ({SOURCE})"


def figures() -> pd.DataFrame:
    """By our names for a corpus and a model. `note` marks the paper's columns of other data."""
    table = pd.read_csv(Path(__file__).parents[1] / "assets" / "published_psan.csv")
    return table.rename(columns={"F1": TITLE})
