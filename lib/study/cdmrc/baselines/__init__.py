"""Our versions of other methods, on the one-pass reader's clause vectors."""

from study.cdmrc.baselines.base import Baseline
from study.cdmrc.baselines.inter_ec import InterEC
from study.cdmrc.baselines.isml import ISML
from study.cdmrc.baselines.rank_cp import RankCP
from study.cdmrc.baselines.tagger import DistanceTagger

BASELINES: dict[str, type[Baseline]] = {
    "inter-ec": InterEC,
    "rankcp": RankCP,
    "isml": ISML,
    "distance-tagger": DistanceTagger,
}
