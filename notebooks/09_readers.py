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
# # Does better training close the gap to the published scores?
#
# The one-pass reader trains about a million weights on about two thousand documents, and soon knows
# them by heart. The `improved` configuration makes that harder in two ways. Both act on the
# **states**, the vectors that the frozen encoder gives the tokens, and neither costs anything once
# the model is trained.
#
# - **Dropout on the states** sets a random share of each state to zero in training: 30% in Chinese
#   and 40% in English.
# - **Adversarial training** repeats each step with the states $h$ moved a distance $\epsilon$ in
#   the direction that most raises the loss: $h + \epsilon\, g / \lVert g \rVert$, where
#   $g = \nabla_h \mathcal L$ over a document. $\epsilon$ is 3 in Chinese and 1 in English.
#
# A model so hindered needs more epochs, and is less sure of itself. It uses the weights of its last
# epoch. In English its learning rate is 0.0015 in place of 0.0006, and its threshold 0.3 in place
# of 0.35.
#
# ## What each addition brings
#
# These are scores on the development parts of splits 2 to 4. The additions were chosen on those
# same documents, from more than a dozen candidates, so the gains here flatter them. Each row keeps
# the rows above it and is one run to a split, so F1 moves by about 0.01 through luck alone.
#
# **Average precision** is the area under the curve of precision against recall. It needs no
# threshold, and is steadier than F1. **Always the best pair** gives every document its likeliest
# pair, which suits only a benchmark, where every document has one. `one-pass` chose its epoch on
# these documents, which favours it a little. The English learning rate suits adversarial training,
# so the row before that one only shows what such training brings.

# %%
import pandas as pd
import seaborn as sns

from emocause.text.document import LANGUAGES
from study.cdmrc import published
from study.cdmrc.additions import BENCHMARK_OF, SCREENED_ON, improved_runs, screening_runs
from study.cdmrc.configurations import ALWAYS_BEST
from study.cdmrc.corpora import BENCHMARKS
from study.cdmrc.fine_tuning import paper_model
from study.cdmrc.reports.frames import average_precision, by_candidate
from study.cdmrc.reports.one_split import part_of
from study.cdmrc.reports.systems import System, by_split, headline, loaded, of_runs
from study.cdmrc.scored import score
from study.harness.output import save_figure, save_table, say, with_intervals
from study.harness.plot_style import GREY, new_figure
from study.harness.uncertainty import interval

PLAIN, ALWAYS = "may answer no pair", "always the best pair"
runs = pd.DataFrame(
    {
        "language": LANGUAGES[language],
        "configuration": step,
        "average precision": average_precision(by_candidate(of_runs([run.job]), "development")),
        "F1": score(run.predictions["development"], run.decoder).pair.f1,
        f"F1, {ALWAYS}": score(run.predictions["development"], ALWAYS_BEST).pair.f1,
        "seconds a run": run.provenance["wall_seconds"],
    }
    for language in BENCHMARK_OF
    for step, jobs in screening_runs(language).items()
    for run in loaded(jobs)
)
additions = runs.groupby(["language", "configuration"], sort=False, as_index=False).mean()
additions["seconds a run"] = additions["seconds a run"].map(round)
save_table(additions, "improved_additions", decimals=3)

# %% [markdown]
# ## On the test parts
#
# Each language's last row was trained once on every split, and uses no emotion filter. `change` is
# its difference from `one-pass` on the same split; [notebook 05](05_ablations.ipynb) explains the
# 95% intervals in brackets.
#
# Splits share documents, so some that served to choose the additions are test documents of other
# splits. Those are the **screening documents**, and the last two columns leave them out.


# %%
def unscreened(system: System) -> System:
    seen = {each.id for split in SCREENED_ON for each in system.splits[split - 1]["development"]}
    return system.only(lambda document: document.id not in seen)


compared = {}
for language, name in BENCHMARK_OF.items():
    before, after = headline(name), of_runs(improved_runs(language))
    compared[name, PLAIN] = before, after
    compared[name, ALWAYS] = before.using(ALWAYS_BEST), after.using(ALWAYS_BEST)

tested = pd.DataFrame(
    {"benchmark": BENCHMARKS[name].title, "decoding": decoding}
    | after.f1.as_level("F1")
    | {"one-pass F1": before.f1.value}
    | after.over(before).as_change()
    | {"F1 without the screening documents": unscreened(after).f1.value}
    | {"one-pass F1 without them": unscreened(before).f1.value}
    for (name, decoding), (before, after) in compared.items()
)
assert tested["F1"].between(0.4, 1).all()
save_table(tested, "improved_test", view=with_intervals(tested))

# %%
sides = {"one-pass": 0, "improved": 1}
systems = {(*key, side): pair[at] for key, pair in compared.items() for side, at in sides.items()}
scores = by_split(systems, "benchmark", "decoding", "model")

figure, panels = new_figure(2, height=3.6)
for axes, (name, rows) in zip(panels, scores.groupby("benchmark", sort=False), strict=True):
    look = {"markers": ["o", "s"], "linestyle": "none", "dodge": 0.25, "errorbar": interval}
    sns.pointplot(rows, x="decoding", y="pair F1", hue="model", ax=axes, **look)
    axes.axhline(published.cdmrc_f1(name), color=GREY, linestyle="--", label="published")
    axes.set(title=BENCHMARKS[name].title, xlabel="", ylabel="Test pair F1, with 95% interval")
    axes.get_legend().remove()
figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
save_figure(figure, "improved_test")

# %% [markdown]
# ## All our readers beside the paper's
#
# [Notebook 09](09_readers.ipynb) has the runs that fine-tune the encoder.

# %%
rows = {
    "Our one-pass reader": {name: headline(name) for name in BENCHMARKS},
    "Our improved one-pass reader": {n: compared[n, PLAIN][1] for n in BENCHMARK_OF.values()},
    "The same, always giving a pair": {n: compared[n, ALWAYS][1] for n in BENCHMARK_OF.values()},
}
every = {(row, name): each for row, systems in rows.items() for name, each in systems.items()}
f1 = by_split(every, "row", "benchmark").groupby(["row", "benchmark"])["pair F1"]
spread = f1.agg(lambda splits: f"{splits.mean():.3f} ± {splits.std():.3f}")
table = spread.unstack().loc[list(rows), list(BENCHMARKS)]
cross = paper_model()
score = f"{part_of(cross).f1.value:.3f} on split {cross.split} alone"
table.loc[f"Our run of the cross reader, for {cross.schedule}", cross.benchmark] = score
theirs = [str(published.cdmrc_f1(name)) for name in table.columns]
table.loc[f"Published cross reader ({published.SOURCE})"] = theirs
table = table.fillna("not run").rename(columns=lambda name: BENCHMARKS[name].title)
save_table(table.reset_index(names="Test pair F1, mean ± SD over splits"), "improved_headline")

# %% [markdown]
# ## What the numbers say

# %%
lines = []
for (name, decoding), (before, after) in compared.items():
    level, theirs, gain = after.f1, published.cdmrc_f1(name), after.over(before)
    place = "within" if level.low <= theirs <= level.high else "outside"
    lines.append(
        f"\n- {BENCHMARKS[name].title}, {decoding}: {level.value:.4f}, which is "
        f"{abs(level.value - theirs):.4f} {'above' if level.value > theirs else 'below'} the "
        f"published {theirs}. That figure lies {place} our interval. The change from `one-pass` "
        f"is {gain}: {gain.direction}."
    )
say(*lines, "\n\nThe published Chinese figure includes the paper's emotion filter.")

# %% [markdown]
# # What does fine-tuning the encoder buy?
#
# Our other benchmark scores come from a **frozen** encoder, whose weights stay as they were
# pretrained. The paper **fine-tunes** it: the encoder learns along with the layers on top. Three
# readers are compared on split 1 of the Chinese 8:1:1 benchmark, all with `bert-base-chinese`.
#
# | Reader | Its encoder | Its settings |
# |---|---|---|
# | Cross | Fine-tuned, once for each query | The paper's batch, rates, losses and decoding |
# | One-pass | Fine-tuned, once for a document | The frozen reader's rate and threshold |
# | One-pass | Frozen, once for a document | Those of [notebook 04](04_results.ipynb) |
#
# The cross reader is the paper's model, which [notebook 02](02_method.ipynb) explains. **Its
# schedule is shorter than the paper's, with warm-up and decay fitted to it.** The fine-tuned
# one-pass reader runs for five epochs, with the same rate for the encoder and eight documents to a
# batch. Nothing was tuned for either, and no score uses an emotion filter unless it says so.
#
# **What one split can show.** The readers are scored on the same documents, so we draw those again
# at random, 2,000 times, and compare two readers on each draw. The 95% intervals in brackets come
# from that. They cover the luck of the test documents, and can show a large difference.
#
# **What it cannot show.** The intervals do not cover the luck of the random seed or of the training
# documents. They are too wide to settle a small difference, and one split's score is no estimate
# of a published mean of twenty.

# %%
import pandas as pd
import seaborn as sns
from matplotlib.ticker import MaxNLocator

from study.cdmrc import published
from study.cdmrc.fine_tuning import (
    FROZEN_FILTERED,
    ONE_PASS_FINE_TUNED,
    ONE_PASS_FROZEN,
    SEGMENTED,
    UNSEGMENTED,
    paper_model,
)
from study.cdmrc.reports.one_split import part_of, under_filters
from study.cdmrc.reports.systems import headline, loaded
from study.harness.output import save_figure, save_table, say, with_intervals
from study.harness.plot_style import GREY, new_figure
from study.harness.uncertainty import over_splits

CROSS, TUNED, FROZEN = "Cross, fine-tuned", "One-pass, fine-tuned", "One-pass, frozen"
jobs = {CROSS: paper_model(), TUNED: ONE_PASS_FINE_TUNED[0], FROZEN: ONE_PASS_FROZEN[0]}
say(
    f"**The cross reader here was trained for {jobs[CROSS].schedule}.**",
    f"Its run, `{jobs[CROSS].name}`, has the longest schedule of those with a record.",
)

# %% [markdown]
# ## The scores
#
# `change` is in pair F1, from the frozen reader. The development part chose each reader's epoch, so
# its scores are a little flattered.

# %%
test = {name: part_of(job) for name, job in jobs.items()}
development = {name: part_of(job, "development") for name, job in jobs.items()}
scores = pd.DataFrame(
    {"reader": name, "part": part, "documents": len(each.documents)} | each.row(readers[FROZEN])
    for part, readers in {"test": test, "development": development}.items()
    for name, each in readers.items()
)
save_table(with_intervals(scores), "fine_tuning_scores", decimals=3)

# %% [markdown]
# Each further split is another seed and another set of documents. Here is the fine-tuned one-pass
# reader on every split that it was trained on, with its `change` from the frozen reader there.
# The mean's interval comes from the corrected t-test over those splits. The frozen reader's
# settings were chosen on the development parts of splits 2 to 6, which favours it there.

# %%
both = list(zip(ONE_PASS_FINE_TUNED, ONE_PASS_FROZEN, strict=True))
rows, changes = [], {}
for part in ("test", "development"):
    pairs = {tuned.split: (part_of(tuned, part), part_of(frozen, part)) for tuned, frozen in both}
    splits = pd.DataFrame(
        {"part": part, "split": split, "frozen F1": old.f1.value, "fine-tuned F1": new.f1.value}
        | new.over(old).as_level("change")
        for split, (new, old) in pairs.items()
    )
    changes[part] = splits["change"]
    means = {"part": part, "split": "mean", **splits[["frozen F1", "fine-tuned F1"]].mean()}
    rows += [*splits.to_dict("records"), means | over_splits(changes[part]).as_level("change")]
save_table(with_intervals(pd.DataFrame(rows)), "fine_tuning_splits", decimals=3)

# %% [markdown]
# ## Learning curves and cost
#
# The one-pass readers' loss is a mean over documents. A cross reader's is a mean over queries, so
# it lies lower for that reason alone. An epoch shows the cross reader each document once for every
# query about it, and so is several times as long.

# %%
runs = dict(zip(jobs, loaded(list(jobs.values())), strict=True))
epochs = pd.DataFrame(
    {"reader": name} | epoch.to_dict() for name, run in runs.items() for epoch in run.history
)
figure, panels = new_figure(2, height=3.5)
lines = {"x": "number", "hue": "reader", "style": "reader", "markers": True}
sns.lineplot(epochs, y="dual_loss", ax=panels[0], **lines)
sns.lineplot(epochs, y="development_f1", ax=panels[1], legend=False, **lines)
for axes, label in zip(panels, ["Dual loss in training", "Development pair F1"], strict=True):
    axes.set(xlabel="Epoch", ylabel=label)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
figure.suptitle("One run of each reader on Chinese 8:1:1 split 1")
save_figure(figure, "fine_tuning_curves")

# %% [markdown]
# A fine-tuned reader's CPU minutes add up the threads, and count its updates alone. The frozen
# reader's are those of its whole run on one thread, without the one pass in which its encoder reads
# the corpus. Times on different hardware compare only roughly.

# %%
further = [(TUNED, run) for run in loaded(ONE_PASS_FINE_TUNED[1:])]
cost = pd.DataFrame(
    {
        "reader": name,
        "split": run.job.split,
        "chosen epoch": f"{run.chosen_epoch} of {len(run.history)}",
        "CPU minutes": run.provenance["wall_seconds"] / 60
        if name == FROZEN
        else sum(epoch.cpu_seconds for epoch in run.history) / 60,
        "most MB": run.provenance["peak_megabytes"],
        "hardware": run.provenance["hardware"],
    }
    for name, run in [*runs.items(), *further]
).sort_values(["reader", "split"])
save_table(cost, "fine_tuning_cost", decimals=1)

# %% [markdown]
# ## Every strategy
#
# These are the test scores under each way of [combining the directions](06_thresholds.ipynb).
# `change` is from harmonic, the paper's choice, with the same reader. No threshold was chosen for
# the cross reader's `mean`, so it is 0.5.

# %%
strategies = pd.DataFrame(
    {"reader": name} | row for name, reader in test.items() for row in reader.strategy_rows()
)
save_table(strategies, "fine_tuning_strategies", 3, view=with_intervals(strategies))

# %% [markdown]
# ## The emotion filters
#
# [Notebook 08](08_audit.ipynb) explains the filters. Here they filter each reader's test
# predictions, decoded by the harmonic strategy, and `change` is from no filter. **The released
# flags follow the test documents' labels, so their rows are not results of ours.**

# %%
FILTERS = {
    "none": "None",
    "ntusd": "NTUSD",
    "keywords": "The training part's keywords",
    "flags": "The released flags (leak gold labels)",
}
filtered = {name: under_filters(job) for name, job in (jobs | {FROZEN: FROZEN_FILTERED}).items()}
filters = pd.DataFrame(
    {"reader": name, "filter": title} | under[key].row(under["none"])
    for name, under in filtered.items()
    for key, title in FILTERS.items()
)
save_table(filters, "fine_tuning_filters", 3, view=with_intervals(filters))

# %%
figure, panels = new_figure(2, height=3.8)
for axes, table, by, base in zip(
    panels, [strategies, filters], ["strategy", "filter"], ["harmonic", "no filter"], strict=True
):
    for at, (name, rows) in enumerate(table.dropna().groupby("reader", sort=False)):
        places = [place + (at - (len(jobs) - 1) / 2) / 5 for place in range(len(rows))]
        reach = [rows["change"] - rows["change low"], rows["change high"] - rows["change"]]
        axes.errorbar(rows["change"], places, xerr=reach, fmt="oXs"[at], label=name)
    axes.set_yticks(range(len(rows)), rows[by].str.wrap(19))
    axes.axvline(0, color=GREY, linewidth=1)
    axes.set(xlabel=f"Change in F1 from {base}, with 95% interval")
    axes.xaxis.set_major_locator(MaxNLocator(5))
    axes.invert_yaxis()
figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
save_figure(figure, "fine_tuning_changes")

# %% [markdown]
# ## Segments in the paper's text and in its code
#
# BERT adds one of two **segment embeddings**, A or B, to every token. In the paper's text (Section
# 3.4.1) the clauses take turns as A and B, and our cross reader follows it. The paper's released
# code (`src/model.py` of `zifengcheng/CD-MRC`, at commit `022b8d0`) builds those marks and does not
# pass them to BERT, so that every token is in A.
#
# Here the cross reader is trained both ways, for one epoch each, and `change` is from the text's
# way. The two runs also drew different dropout, and only the first multiplied in bfloat16. The
# intervals do not cover that.

# %%
ways = {"Taking turns, as in the text": SEGMENTED, "All in A, as in the code": UNSEGMENTED}
rows, without_segments = [], {}
for part in ("development", "test"):
    readers = {name: part_of(job, part) for name, job in ways.items()}
    as_text, as_code = readers.values()
    without_segments[part] = as_code.over(as_text)
    rows += [{"segments": name, "part": part} | each.row(as_text) for name, each in readers.items()]
save_table(with_intervals(pd.DataFrame(rows)), "fine_tuning_segments", decimals=3)

# %% [markdown]
# The strategies need not rank alike in the two runs. These are the test scores with every token in
# A, and `change` is from harmonic.

# %%
ranked = pd.DataFrame(part_of(UNSEGMENTED).strategy_rows())
save_table(with_intervals(ranked), "fine_tuning_segments_strategies", decimals=3)

# %% [markdown]
# ## What the numbers say

# %%
lines = []
gains = {name: test[name].over(test[FROZEN]) for name in (CROSS, TUNED)}
for name, gain in gains.items():
    under = filtered[name]
    flags, ntusd = (under[key].over(under["none"]) for key in ("flags", "ntusd"))
    own = strategies[strategies["reader"] == name]
    better, worse = (
        own.query(side)["strategy"] for side in ("`change low` > 0", "`change high` < 0")
    )
    lines += [
        f"\n- **{name}:** the test F1 on split 1 is {test[name].f1.value:.3f}.",
        f"Its change from the frozen reader is {gain}: {gain.direction}.",
        f"\n    - Strategies that are clearly better than harmonic: {', '.join(better) or 'none'}.",
        f"Clearly worse: {', '.join(worse) or 'none'}.",
        f"\n    - The released flags change its F1 by {flags}: {flags.direction}.",
        f"The public dictionary changes it by {ntusd}: {ntusd.direction}.",
    ]
if gains[CROSS].high < 0:
    lines += [
        f"\n- **The cross reader is clearly behind after {jobs[CROSS].schedule}.** That does not",
        "show what the full schedule reaches, and its strategies may rank otherwise by then.",
    ]
lines += [f"\n- **With every token in segment A,** after {UNSEGMENTED.schedule}:"]
lines += [
    f"\n    - The cross reader's {part} F1 changes by {change}: {change.direction}."
    for part, change in without_segments.items()
]
apart = ranked.query("`change low` > 0 or `change high` < 0")["strategy"]
lines += [f"\n    - Strategies that clearly differ from harmonic: {', '.join(apart) or 'none'}."]
mean, ahead = over_splits(changes["test"]), (changes["test"] > 0).sum()
spread = headline("zh20").scores["pair F1"]
say(
    *lines,
    f"\n- **Over {len(both)} splits,** fine-tuning the one-pass reader changes test F1 by {mean}:",
    f"{mean.direction}. It is ahead on {ahead} of them.",
    f"\n- The published mean of {len(spread)} splits, with the paper's filter, is",
    f"{published.cdmrc_f1('zh20')} ({published.SOURCE}). Over those splits the frozen reader's F1",
    f"ranges from {spread.min():.3f} to {spread.max():.3f}, so one split says little of that mean.",
)
