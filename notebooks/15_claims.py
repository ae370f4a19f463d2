# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Which of the paper's claims hold?
#
# We test each claim on our own runs. **A one-pass reader on a frozen encoder cannot refute a claim
# about the paper's fine-tuned cross reader.** So where it gives the verdict, "does not hold"
# means that a claim does not carry over to what we tested. The verdicts on the released files and
# on the model's size bear on the paper directly. The last section judges the cross reader
# itself, on one shortened run.
#
# Most claims are a gain in pair F1, on the ten Chinese folds unless they say otherwise. We measure
# the same gain split by split, with the 95% interval of [notebook 08](08_ablations.ipynb), and the
# verdict follows from that interval:
#
# | Verdict | When |
# |---|---|
# | holds | The interval is above zero, whatever the size of the gain |
# | does not hold | It is not, and it lies wholly below the published gain |
# | inconclusive | It holds both zero and the published gain |
# | not testable here | Our runs cannot bear on the claim |

# %%
import pandas as pd

from study.cdmrc import published
from study.cdmrc.ablations import BY_ALPHA
from study.cdmrc.audit.counts import FlagCounts
from study.cdmrc.audit.runs import NO_KEYWORD_RUNS
from study.cdmrc.corpora import BENCHMARKS
from study.cdmrc.fine_tuning import paper_model
from study.cdmrc.reports import variants
from study.cdmrc.reports.frames import audited
from study.cdmrc.reports.one_split import part_of, under_filters
from study.cdmrc.reports.systems import PAPER_RULE, headline, of
from study.harness.output import save_table, say, show_table
from study.harness.records import load_record
from study.harness.uncertainty import Estimate, over_splits
from study.harness.verdicts import FAILS, HOLDS, INCONCLUSIVE, UNTESTABLE, verdict

COLUMNS = ["claim", f"published ({published.SOURCE})", "ours", "verdict", "because", "tested on"]
ONE_PASS = "frozen one-pass reader"


def gain(claim: str, where: str, theirs: float | None, ours: Estimate, on: str = ONE_PASS) -> list:
    stated = where if theirs is None else f"{theirs:+.4f} ({where})"
    return [claim, stated, str(ours), *verdict(ours, theirs), on]


def reaches(benchmark: str) -> list[str]:
    return [
        f"The fine-tuned cross reader reaches its published F1 ({BENCHMARKS[benchmark].title})",
        f"{published.cdmrc_f1(benchmark):.4f} (Table {published.TABLE_OF[benchmark]})",
    ]


def untrained(benchmark: str) -> list[str]:
    ours = f"{headline(benchmark).f1.value:.4f}, from another reader"
    return [*reaches(benchmark), ours, UNTESTABLE, "it was not trained on these splits", ONE_PASS]


def shown(rows: list) -> object:
    return show_table(pd.DataFrame(rows, columns=COLUMNS).drop(columns="tested on"))


# %% [markdown]
# ## It beats other methods
#
# The other methods are our re-implementations from [notebook 11](11_baselines.ipynb), where the
# distance tagger stands for Refinement. On the Chinese folds the published gains include the
# paper's emotion filter, and ours do not.

# %%
on_methods = []
for benchmark in ("zh10", "en10"):
    systems, theirs = variants.methods(benchmark), published.scores(benchmark)["pair F1"]
    title, where = BENCHMARKS[benchmark].title, f"Table {published.TABLE_OF[benchmark]}"
    for name in variants.BASELINES.values():
        if (rival := variants.PUBLISHED_AS.get(name, name)) in theirs:
            lead = theirs["CD-MRC"] - theirs[rival], systems["CD-MRC"].over(systems[name])
            on = f"{ONE_PASS}, no filter, against our {name}"
            on_methods.append(gain(f"CD-MRC beats {rival} ({title})", where, *lead, on))
on_methods += [untrained("zh10"), untrained("en10")]
shown(on_methods)

# %% [markdown]
# ## The emotion filter helps
#
# The paper filters with the ANTUSD dictionary, which is not public. NTUSD is a public one, and the
# released flags are the file that the paper's code uses. **The flags follow the test documents'
# labels**, so their gain cannot be had on new text. [Notebook 14](14_audit.ipynb) shows this.

# %%
table5 = published.variants(5)
by_filter = table5["F1"]["CD-MRC"] - table5["F1"]["Without the emotion filter"]
f1 = {n: audited(NO_KEYWORD_RUNS, PAPER_RULE, n)["pair F1"] for n in ("none", "ntusd", "flags")}
filters = [
    ("ntusd", "a sentiment dictionary", ", with NTUSD in place of ANTUSD"),
    ("flags", "the released flags", "; the flags leak gold labels"),
]
on_the_filter = []
for name, by, note in filters:
    ours, on = over_splits(f1[name] - f1["none"]), f"{ONE_PASS} without keyword features{note}"
    on_the_filter.append(gain(f"Filtering emotions by {by} helps", "Table 5", by_filter, ours, on))

conflicts = len(load_record(FlagCounts()).result["conflicts"])
on_the_filter.append(
    [
        "The released filter is a look-up of a clause's words in a dictionary",
        "section 4.3",
        f"{conflicts} clause texts occur both flagged and unflagged",
        FAILS if conflicts else INCONCLUSIVE,
        "a dictionary flags equal texts alike",
        "the released files; no reader",
    ]
)
shown(on_the_filter)

# %% [markdown]
# ## Each part of the method helps
#
# These are the models of [notebook 08](08_ablations.ipynb), decoded by the paper's rule.

# %%
systems, on_parts = variants.removals(PAPER_RULE), []
parts = ["E→C direction", "C→E direction", "second turn", "consistent loss"]
for part, measure in [*((part, "F1") for part in parts), ("consistent loss", "P")]:
    claim, row = f"The {part} raises {measure.replace('P', 'precision')}", f"Without the {part}"
    claimed = table5[measure]["CD-MRC"] - table5[measure][row]
    ours = systems["CD-MRC"].over(systems[row], f"pair {measure}")
    on_parts.append(gain(claim, "Table 5", claimed, ours))

alone, joint, *_ = variants.additions(PAPER_RULE).values()
claimed = published.variants(12)["F1"].diff().iloc[1]
on_parts.append(gain("Training both directions helps E→C", "Table 12", claimed, joint.over(alone)))
usual, high = (of(BY_ALPHA[alpha]).by_rule(PAPER_RULE) for alpha in (0.1, 0.4))
on_parts.append(gain("α = 0.1 beats α = 0.4", "Figure 5", None, usual.over(high)))
shown(on_parts)

# %% [markdown]
# ## Natural queries and the harmonic strategy are best
#
# [Notebook 09](09_templates.ipynb) has the templates, and [notebook 10](10_strategies.ipynb) the
# strategies.

# %%
systems, theirs, on_queries = variants.templates(PAPER_RULE), published.variants(6)["F1"], []
for claim, style in (
    ("A natural template beats a bare phrase", "phrase"),
    ("Template words beat the target clause alone", "only-target"),
):
    row = gain(
        claim, "Table 6", theirs["find"] - theirs[style], systems["find"].over(systems[style])
    )
    because = "our encoder never reads a template with a document"
    on_queries.append([*row[:3], UNTESTABLE, because, ONE_PASS])

model, theirs = headline("zh10"), published.variants(7)["F1"]
rivals = ["union", "intersection", "complementary", "e-c"]
ranked = [*(("harmonic", rival) for rival in rivals), ("e-c", "c-e")]
for better, worse in ranked:
    lead = theirs[better] - theirs[worse], model.adjusted(better).over(model.adjusted(worse))
    on_queries.append(gain(f"The {better} strategy beats {worse}", "Table 7", *lead))
shown(on_queries)

# %% [markdown]
# ## Several pairs are harder, and the model is small
#
# Both are from [notebook 12](12_analysis.ipynb).

# %%
model, theirs = variants.methods("zh10")["CD-MRC"], published.variants(8)["F1"]
one = model.only(lambda document: len(document.gold_kinds) == 1)
several = model.only(lambda document: len(document.gold_kinds) > 1)
claim = "Documents with one pair are easier than those with several"
claimed = theirs["one: CD-MRC"] - theirs["several: CD-MRC"]
size, stated = variants.cross_reader_millions(), published.HEAD_PARAMETERS_MILLIONS
on_the_rest = [
    gain(claim, "Table 8", claimed, one.over(several)),
    [
        "The model's size outside the encoder is as stated",
        f"{stated:.2f}M (Table 9)",
        f"{size:.2f}M",
        HOLDS if round(size, 2) == stated else FAILS,
        "counted with the projection that the paper's code has",
        "cross reader",
    ],
]
shown(on_the_rest)

# %% [markdown]
# ## On the paper's own model
#
# [Notebook 22](22_fine_tuning.ipynb) has one run of the cross reader, on split 1 of the Chinese
# 8:1:1 benchmark and on a shortened schedule. The claims on the filter and the strategies are
# judged again on it. **A reader that is trained for longer may behave otherwise.** The intervals
# come from resampling that split's test documents, and leave out the luck of the seed. The
# published gains are means over the ten folds, and the paper compares its strategies with its
# filter on, while we use none. One split can neither confirm nor refute a mean of twenty, whatever
# its score.

# %%
job = paper_model()
cross, under = part_of(job), under_filters(job)
CROSS = f"cross reader, {job.schedule}, one 8:1:1 split"
level = f"{cross.f1.value:.4f} (95% interval {cross.f1.low:.4f} to {cross.f1.high:.4f})"
because = f"one split, {job.schedule} and no filter"
after = f"With the cross reader after {job.schedule}"
on_their_model = [[*reaches("zh20"), level, INCONCLUSIVE, because, CROSS]]
for name, by, note in filters:
    claim = f"{after}, filtering emotions by {by} helps"
    change = under[name].over(under["none"])
    on_their_model.append(gain(claim, "Table 5", by_filter, change, CROSS + note))
theirs = published.variants(7)["F1"]
for better, worse in ranked:
    claim = f"{after}, the {better} strategy beats {worse}"
    lead = theirs[better] - theirs[worse], cross.adjusted(better).over(cross.adjusted(worse))
    on_their_model.append(gain(claim, "Table 7", *lead, CROSS))
shown(on_their_model)

# %% [markdown]
# ## What the numbers say

# %%
rows = on_methods + on_the_filter + on_parts + on_queries + on_the_rest + on_their_model
claims = pd.DataFrame(rows, columns=COLUMNS)
assert claims["claim"].is_unique
tally = claims["verdict"].value_counts().reset_index(name="claims")
save_table(claims, "cdmrc_claims", view=tally)

# %%
say(
    "We disagree with the paper on these, as far as they were tested:\n",
    *(f"\n- {row.claim}: {row.because}." for row in claims.itertuples() if row.verdict == FAILS),
)
