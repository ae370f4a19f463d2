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
# # How well does it do, beside the published figures?
#
# A **benchmark** is a corpus with a fixed list of splits, and each **split** divides the documents
# into a training, a development and a test part. We train one model on each split, choose its epoch
# on the development part, and score the test part.
#
# **Precision** (P) is the share of predicted pairs that are correct, **recall** (R) is the share of
# labelled pairs that are found, and **F1** is their harmonic mean. A pair is correct only if both
# its clauses are. Emotion and cause scores count the clauses of the predicted pairs.
#
# **Our committed scores are those of the one-pass reader on a frozen encoder, and the published
# CD-MRC is the fine-tuned cross reader** ([notebook 02](02_method.ipynb) explains both). The
# paper's own model has only [one shortened run](22_fine_tuning.ipynb) here. After
# `./run_all.sh --retrain --profile paper` has trained it in full, set `profile` to `"paper"` to
# draw those records in place of ours.

# %% tags=["parameters"]
profile = "laptop"

# %% [markdown]
# ## A row to a split
#
# **Decoding** turns a model's probabilities into pairs, and one model can be decoded in several
# ways:
#
# - **Mean of directions** is our rule, and **harmonic** is the paper's.
# - The **NTUSD filter** also drops any pair whose emotion clause has no word from NTUSD, National
#   Taiwan University's public list of Chinese sentiment words. The paper filters Chinese only.
# - **Always the best pair** gives a document its likeliest pair even if none passes the threshold.
#   That suits a benchmark, where every document has a pair, and does not suit ordinary text.

# %%
import pandas as pd
import seaborn as sns

from study.cdmrc import published
from study.cdmrc.configurations import ALWAYS_BEST, HARMONIC
from study.cdmrc.corpora import BENCHMARKS
from study.cdmrc.corpus_statistics import CorpusStatistics
from study.cdmrc.reports.frames import by_epoch
from study.cdmrc.reports.systems import by_split, headline
from study.cdmrc.scored import category_accuracy
from study.harness.output import save_figure, save_table, say
from study.harness.plot_style import BLUE, ORANGE, new_figure
from study.harness.records import COMMITTED_RUNS, load_record
from study.harness.uncertainty import interval

READER = "Cross reader" if profile == "paper" else "One-pass reader"
MEAN, FILTERED = "mean of directions", "harmonic, NTUSD filter"
ALWAYS = "always the best pair (relies on every document having a pair)"

systems = {}
for name, benchmark in BENCHMARKS.items():
    system = headline(name, profile)
    systems[name, MEAN] = system.adjusted("mean")
    systems[name, "harmonic"] = system.using(HARMONIC)
    if benchmark.language == "zh":
        systems[name, FILTERED] = system.using(HARMONIC).with_word_list()
    systems[name, ALWAYS] = system.using(ALWAYS_BEST)

epochs = by_epoch(profile).query("chosen").rename(columns={"number": "epoch"})
epochs["benchmark"] = epochs["benchmark"].map({b.title: name for name, b in BENCHMARKS.items()})
scores = epochs[["benchmark", "split", "epoch"]].merge(by_split(systems, "benchmark", "decoding"))
assert len(scores.groupby(["benchmark", "split"])) == sum(b.splits for b in BENCHMARKS.values())
first_rows = scores.filter(regex="^(benchmark|split|epoch|decoding|pair)").head(4)
save_table(scores, "cdmrc_scores_by_split", view=first_rows)

# %% [markdown]
# ## Table 2: Chinese, ten folds
#
# The corpus is cut into ten **folds**, and each in turn is the test part. These splits have no
# development part, so we set aside a ninth of each training part. Our rows are means over the
# splits, and SD is their standard deviation. The published rows are from Cheng et al. (2023):
# the last is its own model, and the others are earlier methods under the names that it uses.


# %%
def beside_the_paper(benchmark: str, name: str) -> object:
    theirs = published.scores(benchmark)
    groups = scores[scores["benchmark"] == benchmark].groupby("decoding", sort=False)
    spread = groups[["emotion F1", "cause F1", "pair F1"]].std().add_suffix(" SD")
    ours = groups[list(theirs.columns)].mean().join(spread).add_prefix(f"{READER}, ", axis=0)
    source = f"published ({published.SOURCE}, Table {published.TABLE_OF[benchmark]})"
    table = pd.concat({source: theirs, "ours": ours}, names=["source", "method"])
    table = table.swaplevel().reset_index()

    view = table.replace(source, "published").sort_values("source", kind="stable")
    shown = ["emotion F1", "cause F1", "pair P", "pair R", "pair F1", "pair F1 SD"]
    return save_table(table, name, view=view[["method", "source", *shown]])


beside_the_paper("zh10", "cdmrc_table02_chinese_ten_folds")

# %% [markdown]
# ## Table 3: Chinese, twenty 8:1:1 splits
#
# Each split draws eight tenths for training, a tenth for development and a tenth for testing.

# %%
beside_the_paper("zh20", "cdmrc_table03_chinese_twenty_splits")

# %% [markdown]
# ## Table 4: English, ten 8:1:1 splits

# %%
beside_the_paper("en10", "cdmrc_table04_english")

# %% [markdown]
# ## How much do splits differ?

# %%
short = {MEAN: "mean", FILTERED: "with\nNTUSD", ALWAYS: "always\nbest"}
figure, panels = new_figure(3, height=3.9, sharey=True)
for axes, (name, rows) in zip(panels, scores.groupby("benchmark", sort=False), strict=True):
    data = {"data": rows.replace(short), "x": "decoding", "y": "pair F1", "ax": axes}
    sns.swarmplot(**data, color=BLUE, alpha=0.5, size=3.5)
    look = {"color": "black", "marker": "D", "markersize": 4, "err_kws": {"linewidth": 1}}
    sns.pointplot(**data, errorbar=interval, linestyle="none", capsize=0.15, **look)
    line = axes.axhline(published.cdmrc_f1(name), color=ORANGE, linestyle="--")
    axes.set(title=BENCHMARKS[name].title, xlabel="", ylabel="Test pair F1")
figure.legend([line], ["Published cross reader"], loc="outside lower center")
figure.suptitle(f"{READER}: each split (dots), and the mean with its 95% interval")
save_figure(figure, "cdmrc_table02-04_spread")

# %% [markdown]
# ## Categories
#
# The paper does not predict an emotion's category, and our models do. This is the share of
# correctly found emotion clauses that also get the right one of the six.

# %%
accuracy = pd.DataFrame(
    {"benchmark": benchmark.title, "accuracy": category_accuracy(parts["test"], system.decoders[0])}
    for name, benchmark in BENCHMARKS.items()
    for system in [headline(name, profile)]
    for parts in system.splits
)
table = accuracy.groupby("benchmark", sort=False)["accuracy"].agg(["mean", "std"])
save_table(table.set_axis(["category accuracy", "SD"], axis=1).reset_index(), "cdmrc_categories")

# %% [markdown]
# ## What the numbers say

# %%
decoding = "harmonic" if profile == "paper" else MEAN
lines = [f"{READER}, decoded by *{decoding}*:\n"]
for name, benchmark in BENCHMARKS.items():
    ours, theirs = systems[name, decoding].scores["pair F1"], published.cdmrc_f1(name)
    lines.append(
        f"\n- {benchmark.title}: {ours.mean():.4f} (from {ours.min():.3f} to {ours.max():.3f}), "
        f"{abs(ours.mean() - theirs):.4f} {'above' if ours.mean() > theirs else 'below'} "
        f"the published {theirs:.4f}."
    )
say(*lines)

# %%
chinese = load_record(CorpusStatistics("zh"), COMMITTED_RUNS).result
plain, filtered = (systems["zh10", row].f1.value for row in ("harmonic", FILTERED))
say(
    f"The NTUSD filter {'raises' if filtered > plain else 'lowers'} ten-fold F1 from {plain:.4f}",
    f"to {filtered:.4f}, where the paper reports a gain from its own filter. NTUSD has a word in",
    f"{chinese['emotion_clauses_in_word_list'] / chinese['emotion_clauses']:.1%} of the labelled",
    "emotion clauses, and the filter loses the rest. [Notebook 14](14_audit.ipynb) looks into the",
    "paper's filter, and [notebook 18](18_improved.ipynb) trains the one-pass reader better.",
)
