# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Where does it go wrong?
#
# One F1 hides which pairs are hard. Here we divide the test documents and their pairs into groups,
# score each group, and then read single documents on which the models differ. A **gold** pair is
# one that the corpus labels.
#
# The sections on distance, category and kinds of error follow one recorded `configuration`.
# `"one-pass"` is our CD-MRC; try one of the methods of [notebook 04](04_results.ipynb), such as
# `"rankcp"` or `"isml"`. The single documents are read by the models of one `split`.

# %% tags=["parameters"]
configuration = "one-pass"
split = 1

# %% [markdown]
# ## Table 8: one pair, or several
#
# These are the Chinese test folds, divided by a document's number of gold pairs. `change` is from
# CD-MRC on the same documents, and the brackets hold 95% intervals.

# %%
from collections import Counter

import pandas as pd
import seaborn as sns
from IPython.display import HTML
from matplotlib.ticker import PercentFormatter

from emocause import Extractor
from emocause.method.metrics import Score
from emocause.widget.turns import turns
from study.cdmrc import published
from study.cdmrc.baselines.runs import baseline_runs
from study.cdmrc.corpora import BENCHMARKS
from study.cdmrc.fine_tuning import CROSS_WEIGHTS, PAPER_MODEL
from study.cdmrc.profiles import benchmark_runs
from study.cdmrc.reports import cases, frames, variants
from study.cdmrc.reports.catalogue import recorded_system
from study.cdmrc.reports.error_kinds import ERROR_KINDS, errors
from study.cdmrc.reports.systems import PAPER_RULE, headline, loaded, of_runs
from study.harness.output import save_figure, save_table, say, show_table, with_intervals
from study.harness.plot_style import new_figure
from study.harness.records import ROOT
from study.harness.uncertainty import pooled_rates

COUNT, METHOD = "pairs in the document", "method (our re-implementation)"
methods = variants.methods("zh10")
groups = {"one": lambda d: len(d.gold_kinds) == 1, "several": lambda d: len(d.gold_kinds) > 1}
rows = []
for group, belongs in groups.items():
    within = {name: each.only(belongs) for name, each in methods.items()}
    rows += [{COUNT: group, METHOD: name} | within[name].row(within["CD-MRC"]) for name in within]

by_count = pd.DataFrame(rows)
by_count["key"] = by_count[COUNT] + ": " + by_count[METHOD].replace(variants.PUBLISHED_AS)
by_count = frames.beside_published(by_count, "key", 8).drop(columns="key")
view = with_intervals(by_count[::-1].sort_values(COUNT, kind="stable"))
shown = [COUNT, METHOD, "P", "R", "F1", "change", "published F1"]
save_table(by_count, "cdmrc_table08_pair_count", view=view[shown])

# %%
one, several = by_count[by_count[METHOD] == "CD-MRC"].itertuples()
say(f"""
CD-MRC scores {one.F1:.3f} on documents with one pair. On those with several it scores
{several.F1:.3f}, with a precision of {several.P:.3f} and a recall of {several.R:.3f}.
""")

# %% [markdown]
# ## Table 9: size
#
# A model's size is its number of trained weights, or **parameters**, outside the encoder. Ours
# include the layers that make clause vectors from a frozen encoder, which a fine-tuned one does not
# need. Thresholds are chosen on each development part. The paper's cross reader can be counted
# without training it, and has no mean score of ours.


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
        rows += [(title, document.id, *kind, Score(0, 0, 1)) for kind in document.gold_kinds]
        for pair in predicted:
            kind = pair.cause - pair.emotion, pair.gold_category or pair.category
            rows.append((title, document.id, *kind, Score(int(pair.correct), 1, 0)))
columns = ["benchmark", "document", "distance", "category", "count"]
pairs = pd.DataFrame(rows, columns=columns).fillna({"category": "none"})


def scored_by(groups: pd.Series) -> pd.DataFrame:
    return pd.DataFrame(
        {"benchmark": title, "group": group, "gold pairs": sum(each["count"], Score()).gold}
        | pooled_rates(each["document"], each["count"])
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

# %%
chinese, english = (rows.set_index("group")["F1"] for _, rows in by_distance.groupby("benchmark"))
say(f"""
In Chinese, F1 runs from {chinese.max():.2f} at a distance of {chinese.idxmax()} down to
{chinese.min():.2f} at {chinese.idxmin()}. In English it runs from {english.max():.2f} at
{english.idxmax()} down to {english.min():.2f} at {english.idxmin()}.
""")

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

# %%
chinese, english = (rows.set_index("kind")["share"] for _, rows in kinds.groupby("benchmark"))
say(f"""
The commonest error in Chinese is "{chinese.idxmax()}", with {chinese.max():.0%} of all. In English
it is "{english.idxmax()}", with {english.max():.0%}.
""")

# %% [markdown]
# To read the test documents behind each bar of `"one-pass"`, run this cell in JupyterLab. It
# downloads the corpus when you press the button. What it shows is not saved with the notebook,
# unless you turn on "Save Widget State"; do not commit a notebook that was saved so.

# %% tags=["nbval-ignore-output"]
from study.cdmrc.reports.error_browser import ErrorBrowser

ErrorBrowser().view

# %% [markdown]
# ## Table 10: single cases, against other methods
#
# The corpora may not be shown here, so the cases are our own sample documents. They are
# model-labelled, and no model here was trained on them. Each clause has its number in brackets, and
# a pair is written (emotion clause, cause clause). A model is **right** on a document if it gives
# exactly the labelled pairs.
#
# **A fixed rule picks the cases**, so that we cannot pick flattering ones. Where CD-MRC is right,
# on one pair and on several, we take the sample that the fewest other models get right. Where it is
# wrong, we take the sample that the most others get right, and one that none does. Ties go to the
# first sample, and a kind of case that no sample has is left out.
#
# The **cross reader** is the paper's own model, as [trained on split 1](09_readers.ipynb) whatever
# `split` is. "CD-MRC" is our one-pass reader.

# %%
read = {}


def of_split(systems: dict) -> dict:
    return {name: each.on(split) for name, each in systems.items()}


def show_cases(systems: dict, language: str, name: str) -> HTML:
    read[name] = cases.sample_cases(systems, language)
    chosen = cases.choose(read[name], "CD-MRC")
    save_table(cases.cases_table(chosen), f"cdmrc_{name}")
    return HTML("".join(case.html(reason) for reason, case in chosen.items()))


cross = {"Cross reader": of_runs([PAPER_MODEL])}
show_cases(cross | of_split(methods), "zh", "table10_cases_chinese")

# %% [markdown]
# The cross reader's weights are kept in `results/models/cross-zh`, and `Extractor.load` opens that
# folder. Here it reads the first of those cases afresh, and lists every pair that it weighed, with
# its two turns in each direction. Put any Chinese text in place of `clauses`.

# %% tags=["nbval-ignore-output"]
first = next(iter(cases.choose(read["table10_cases_chinese"], "CD-MRC").values()))
clauses = list(first.document.texts)
result = Extractor.load(ROOT / CROSS_WEIGHTS).extract(clauses)
HTML(result._repr_html_() + turns(result, "zh"))

# %% [markdown]
# In English we have no such run of the cross reader.

# %%
show_cases(of_split(variants.methods("en10")), "en", "table10_cases_english")

# %% [markdown]
# ## Table 11: single cases, against CD-MRC without one of its parts
#
# These are the three ablations of [notebook 05](05_ablations.ipynb) that the paper shows, decoded
# by its rule.

# %%
parts = ("second turn", "C→E direction", "consistent loss")
removed = variants.removals(PAPER_RULE)
ablated = {name: removed[name] for name in [*(f"Without the {part}" for part in parts), "CD-MRC"]}
show_cases(of_split(ablated), "zh", "table11_cases_ablations")

# %% [markdown]
# Chosen cases only illustrate. This is the share of all the samples on which each model is right,
# and the evidence for a method or a part is in notebooks 04 and 05.

# %%
titles = ["Chinese", "English", "Chinese, by the paper's rule"]
right = {
    title: pd.DataFrame({name: name in each.right for name in each.found} for each in every).mean()
    for title, every in zip(titles, read.values(), strict=True)
}
show_table(pd.concat(right, axis=1).reset_index(names="model"), decimals=2)
