"""Training runs that serve the audit."""

from study.cdmrc.ablations import FULL, NO_KEYWORDS
from study.cdmrc.corpora import REBALANCED
from study.cdmrc.runs import on_every_split

NO_KEYWORD_RUNS = on_every_split(NO_KEYWORDS, "zh10")
_WHOLE_FOLDS = NO_KEYWORDS.changed("audit-whole-folds", parts="whole folds")
WHOLE_FOLD_RUNS = on_every_split(_WHOLE_FOLDS, "zh10")
SIZE_MATCHED_RUNS = on_every_split(FULL.changed("size-matched", parts="size-matched"), "zh10")
REBALANCED_RUNS = on_every_split(FULL, REBALANCED)
