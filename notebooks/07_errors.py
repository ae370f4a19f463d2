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
# # Where does it go wrong?
#
# One F1 hides which pairs are hard. Here we divide the test documents and their pairs into groups,
# and score each group. A **gold** pair is one that the corpus labels.
#
# The sections from "By distance" on follow one recorded configuration. `"one-pass"` is our CD-MRC;
# try a baseline, such as `"rankcp"` or `"isml"`.

# %% tags=["parameters"]
configuration = "one-pass"

# %% [markdown]
# ## Table 8: one pair, or several
#
# These are the Chinese test folds, divided by a document's number of gold pairs. The methods are
# those of [notebook 04](04_results.ipynb), `change` is from CD-MRC on the same documents, and the
# brackets hold 95% intervals.

# %%
from collections import Counter

import pandas as pd
import seaborn as sns
from matplotlib.ticker import PercentFormatter

from study.cdmrc import published
from study.cdmrc.baselines.neural_runs import baseline_runs
from study.cdmrc.corpora import BENCHMARKS
from study.cdmrc.profiles import benchmark_runs
from study.cdmrc.reports import frames, variants
from study.cdmrc.reports.catalogue import recorded_system
from study.cdmrc.reports.error_kinds import ERROR_KINDS, errors
from study.cdmrc.reports.systems import by_split, headline, loaded
from study.harness.output import save_figure, save_table, say, with_intervals
from study.harness.plot_style import new_figure

COUNT, METHOD = "pairs in the document", "method (our re-implementation)"
methods = variants.methods("zh10")
groups = {"one": lambda d: len(d.gold_kinds) == 1, "several": lambda d: len(d.gold_kinds) > 1}
systems = {(g, name): each.only(groups[g]) for g in groups for name, each in methods.items()}
scores = by_split(systems, COUNT, METHOD)
scores["change"] = scores["pair F1"] - scores.groupby([COUNT, "split"])["pair F1"].transform("last")

by_count = frames.summary(scores, COUNT, METHOD)
by_count["key"] = by_count[COUNT] + ": " + by_count[METHOD].replace(variants.PUBLISHED_AS)
by_count = frames.beside_published(by_count, "key", 8).drop(columns="key")
view = with_intervals(by_count[::-1].sort_values(COUNT, kind="stable"))
shown = [COUNT, METHOD, "P", "R", "F1", "change", "published F1"]
save_table(by_count, "cdmrc_table08_pair_count", view=view[shown])

# %% [markdown]
# ## Table 9: size
#
# A model's size is its number of trained weights, or **parameters**, outside the encoder. Ours
# include the layers that make clause vectors from a frozen encoder, which a fine-tuned one does not
# need. Thresholds are chosen as in notebook 04. The paper's cross reader can be counted without
# training it, and has no score.


# %%
def millions(jobs: list) -> float:
    return loaded(jobs[:1])[0].head_parameters / 1e6


source = f"published ({published.SOURCE}, Table 9)"
rows = [(name, source, *values) for name, values in published.TABLE_9.items()]
for method, title in variants.BASELINES.items():
    size = millions(baseline_runs(method, "zh10"))
    rows.append((title, "our re-implementation", methods[title].f1.value, None, size))
f1 = methods[variants.OURS].f1.value, headline("zh20").tuned().f1.value
rows.append(("CD-MRC, one-pass reader", "ours", *f1, millions(benchmark_runs("zh10"))))
rows.append(("CD-MRC, cross reader", "ours", None, None, variants.cross_reader_millions()))
sizes = pd.DataFrame(rows, columns=["method", "source", "F1, ten folds", "F1, 8:1:1", "size"])
sizes["millions of parameters"] = sizes.pop("size").map("{:.2f}".format)
save_table(sizes, "cdmrc_table09_size", view=sizes[::-1])

# %% [markdown]
# ## By distance
#
# We make a frame with a row for each gold pair and each predicted pair of all test parts. Some
# groups are too small to score split by split, so their counts are added up over the splits. The
# intervals then come from a **bootstrap**: we draw the documents at random, with replacement, 2,000
# times, and see how far F1 moves. At a negative distance the cause stands before its emotion.

# %%
models = {BENCHMARKS[name].title: recorded_system(configuration, name) for name in ("zh10", "en10")}
rows = []
for title, model in models.items():
    for document, predicted in model.decoded():
        rows += [(title, document.id, *kind, 0, 0, 1) for kind in document.gold_kinds]
        for pair in predicted:
            kind = pair.cause - pair.emotion, pair.gold_category or pair.category
            rows.append((title, document.id, *kind, int(pair.correct), 1, 0))
columns = ["benchmark", "document", "distance", "category", "correct", "predicted", "gold"]
pairs = pd.DataFrame(rows, columns=columns).fillna({"category": "none"})


def scored_by(groups: pd.Series) -> pd.DataFrame:
    return pd.DataFrame(
        {"benchmark": title, "group": group, "gold pairs": each["gold"].sum()} | frames.pooled(each)
        for (title, group), each in pairs.groupby(["benchmark", groups])
    )


def draw(table: pd.DataFrame, title: str) -> object:
    figure, panels = new_figure(2, sharex=True)
    for axes, (benchmark, rows) in zip(panels, table.groupby("benchmark"), strict=True):
        labels = rows["group"] + rows["gold pairs"].map(" ({:,})".format)
        sns.scatterplot(rows, x="F1", y=labels, ax=axes)
        axes.hlines(labels, rows["F1 low"], rows["F1 high"])
        axes.set(
            title=benchmark, xlabel="Pair F1, with its 95% interval", ylabel="", xlim=(-0.02, 1)
        )
    figure.suptitle(f"{title} (in brackets: gold pairs)")
    return figure


by_distance = scored_by(pairs["distance"].clip(-3, 3))
names = ["-3 or further", "-2", "-1", "0", "+1", "+2", "+3 or further"]
by_distance["group"] = [names[distance + 3] for distance in by_distance["group"]]
save_table(by_distance, "cdmrc_analysis_distance")
save_figure(draw(by_distance, "By cause clause minus emotion clause"), "cdmrc_analysis_distance")

# %% [markdown]
# ## By category
#
# A predicted pair counts under the gold category of its emotion clause or, if that is not a gold
# emotion clause, under the predicted category.

# %%
by_category = scored_by(pairs["category"])
assert by_category["gold pairs"].sum() == by_distance["gold pairs"].sum()
save_table(by_category, "cdmrc_analysis_category")
save_figure(draw(by_category, "By category"), "cdmrc_analysis_category")

# %% [markdown]
# ## Kinds of error
#
# Choosing the wrong cause makes two errors: a wrong pair and a missed one. A gold pair that scores
# under 0.02 is not in the records, so we cannot say whether its emotion was found.

# %%
rows = []
for title, model in models.items():
    total = sum((errors(document, predicted) for document, predicted in model.decoded()), Counter())
    rows += [(title, kind, total[kind], total[kind] / total.total()) for kind in ERROR_KINDS]
kinds = pd.DataFrame(rows, columns=["benchmark", "kind", "errors", "share"])
save_table(kinds, "cdmrc_analysis_errors")

figure, axes = new_figure(height=3.9)
sns.barplot(kinds, x="share", y="kind", hue="benchmark", ax=axes)
for bars, (_, rows) in zip(axes.containers, kinds.groupby("benchmark"), strict=True):
    axes.bar_label(bars, rows["errors"].tolist(), padding=3)
axes.set(title="Kinds of error", xlabel="Share of all errors, and their number", ylabel="")
axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
save_figure(figure, "cdmrc_analysis_errors")

# %% [markdown]
# ## What the numbers say

# %%
one, several = by_count[by_count[METHOD] == variants.OURS].to_dict("records")
say(
    f"CD-MRC scores {one['F1']:.3f} on documents with one pair and {several['F1']:.3f} on those",
    f"with several, where its precision is {several['P']:.3f} and its recall {several['R']:.3f}.",
)

# %%
lines = []
for title, rows in kinds.groupby("benchmark"):
    commonest = rows.loc[rows["share"].idxmax()]
    f1 = by_distance[by_distance["benchmark"] == title].set_index("group")["F1"]
    lines.append(
        f"\n- {title}: F1 runs from {f1.max():.2f} at a distance of {f1.idxmax()} down to "
        f"{f1.min():.2f} at {f1.idxmin()}. The commonest error, at {commonest['share']:.0%}, is "
        f"*{commonest['kind']}*."
    )
say(*lines)

# %% [markdown]
# # What do the differences look like in a document?
#
# The corpora may not be shown here, so the cases are our own sample documents. They are
# model-labelled, and no model here was trained on them. Each model is the one that was trained on
# this split of its benchmark:

# %% tags=["parameters"]
split = 1

# %% [markdown]
# **A fixed rule picks the cases**, so that we cannot pick flattering ones. Where CD-MRC is right,
# on one pair and on several, we take the sample that the fewest other models get right. Where it is
# wrong, we take the sample that the most others get right, and one that none does. Ties go to the
# first sample. Cases only illustrate; the evidence is in notebooks [05](05_ablations.ipynb) and
# [04](04_results.ipynb).
#
# A pair is written (emotion clause, cause clause), and clauses are counted from 0.
#
# ## Table 10: against our re-implemented baselines

# %%
from study.cdmrc.reports import cases, variants
from study.cdmrc.reports.systems import PAPER_RULE
from study.harness.output import save_table, say

english = cases.sample_cases(variants.methods("en10"), "en", split)
save_table(cases.cases_table(cases.choose(english)), "cdmrc_table10_cases_english")
cases.show(cases.choose(english))

# %%
chinese = cases.sample_cases(variants.methods("zh10"), "zh", split)
save_table(cases.cases_table(cases.choose(chinese)), "cdmrc_table10_cases_chinese")
cases.show(cases.choose(chinese))

# %% [markdown]
# ## Table 11: against CD-MRC without one of its parts
#
# These are the three ablations that the paper shows, decoded by its rule.

# %%
parts = ("second turn", "C→E direction", "consistent loss")
systems = variants.removals(PAPER_RULE)
shown = {name: systems[name] for name in [*(f"Without the {part}" for part in parts), "CD-MRC"]}
ablated = cases.sample_cases(shown, "zh", split)
assert any(case and not case.right for case in cases.choose(ablated).values())
save_table(cases.cases_table(cases.choose(ablated)), "cdmrc_table11_cases_ablations")
cases.show(cases.choose(ablated))

# %% [markdown]
# ## The real test documents, by kind of error
#
# Run this cell in JupyterLab to browse them. It downloads the corpus when you press the button.
# What it shows is not saved with the notebook, unless you turn on "Save Widget State"; do not
# commit a notebook that was saved so.

# %% tags=["nbval-ignore-output"]
from study.cdmrc.reports.error_browser import ErrorBrowser

ErrorBrowser().view

# %% [markdown]
# ## What the numbers say

# %%
lines = []
for title, every in (("English", english), ("Chinese", chinese), ("Chinese ablations", ablated)):
    right = {name: sum(each.found[name] == each.gold for each in every) for name in every[0].found}
    counts = "; ".join(f"{name}: {count}" for name, count in right.items())
    lines.append(f"\n- {title}, samples wholly right out of {len(every)}. {counts}.")
say(*lines)
