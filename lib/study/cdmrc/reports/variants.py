"""The groups of systems that the notebooks compare, under the names that their tables use."""

from collections import defaultdict
from dataclasses import replace
from functools import cache

from emocause.cdmrc.model import new_reader
from emocause.method.decoding import Decoder
from study.cdmrc import ablations, published, scored
from study.cdmrc.baselines.rules import RuleRuns
from study.cdmrc.baselines.runs import baseline_runs
from study.cdmrc.configurations import HARMONIC, paper
from study.cdmrc.profiles import Profile
from study.cdmrc.reports.systems import OUR_RULE, PAPER_RULE, System, headline, of, of_rule, of_runs
from study.cdmrc.runs import TrainingRun
from study.harness.records import load_record

OURS = "CD-MRC"
BASELINES = {
    "inter-ec": "Inter-EC",
    "rankcp": "RankCP",
    "isml": "ISML",
    "distance-tagger": "Distance tagger",
}
# From ours to the paper's name for the nearest method.
PUBLISHED_AS = {"RankCP": "RANKCP", "Distance tagger": "Refinement"}


def rules(profile: Profile) -> list[str]:
    """The cross reader has no threshold chosen for our rule."""
    return [PAPER_RULE] if profile == "paper" else [PAPER_RULE, OUR_RULE]


def removals(rule: str, profile: Profile = "laptop") -> dict[str, System]:
    """The paper's Table 5."""
    trained = {
        OURS: ablations.FULL,
        "Without the E→C direction": ablations.ONLY_BACKWARD,
        "Without the C→E direction": ablations.ONLY_FORWARD,
        "Without the second turn": ablations.NO_SECOND_TURN,
        "Without the consistent loss": ablations.BY_ALPHA[0.0],
    }
    if profile != "paper":  # the cross reader has none
        trained["Without the keyword features"] = ablations.NO_KEYWORDS
    systems = {name: of(each, profile).by_rule(rule) for name, each in trained.items()}
    return systems | {
        "Without the emotion filter": systems[OURS],
        "With the NTUSD filter": systems[OURS].with_word_list(),
    }


def templates(rule: str, profile: Profile = "laptop") -> dict[str, System]:
    """The paper's Table 6."""
    return {style: of(each, profile).by_rule(rule) for style, each in ablations.BY_STYLE.items()}


def additions(rule: str, profile: Profile = "laptop") -> dict[str, System]:
    """The paper's Table 12."""
    joint, full = of(ablations.BY_ALPHA[0.0], profile), of(ablations.FULL, profile)
    forward = Decoder("mean", ablations.FULL.decoder.threshold, "e-c")
    alone = of(ablations.PLAIN_FORWARD, profile)
    steps = [alone, joint.using(forward), joint, full, full.with_word_list()]
    names = published.variants(12).index
    return {name: step.by_rule(rule) for name, step in zip(names, steps, strict=True)}


@cache
def methods(benchmark: str) -> dict[str, System]:
    """The baselines and CD-MRC, each at the best threshold for each split's development part."""
    neural = {title: of_runs(baseline_runs(name, benchmark)) for name, title in BASELINES.items()}
    tuned = {name: each.tuned() for name, each in (neural | {OURS: headline(benchmark)}).items()}
    return {"Keyword and offset": of_rule(RuleRuns("keyword-and-offset", benchmark))} | tuned


def under_filters(*jobs: TrainingRun) -> dict[str, System]:
    """The test parts under each emotion filter, decoded by the paper's rule."""
    splits = defaultdict(list)
    for result in (load_record(job).result for job in jobs):
        test = scored.from_json(result["predictions"]["test"])
        for name, stopped in result["stopped"].items():
            passed = [
                replace(each, candidates=[p for p in each.candidates if p.emotion not in emotions])
                for each, emotions in zip(test, stopped, strict=True)
            ]
            splits[name].append({"test": passed})
    return {name: System(each, [HARMONIC] * len(each)) for name, each in splits.items()}


def cross_reader_millions() -> float:
    """Its parameters outside the encoder, less the category layer, which the paper lacks."""
    reader = new_reader(replace(paper("zh").model, frozen=True), [])
    sizes = {name: value.numel() for name, value in reader.named_parameters()}
    return sum(size for name, size in sizes.items() if not name.startswith("category.")) / 1e6
