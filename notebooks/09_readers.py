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
# # What does more training buy?
#
# Our benchmark scores come from a cheap model: the one-pass reader on a **frozen** encoder, whose
# weights stay as they were pretrained. It trains in about a minute. Here we spend more in two ways.
# First we train the same reader harder. Then we let the encoder learn along with the layers on top,
# both in our reader and in the paper's cross reader.
#
# ## Training the frozen reader harder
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
# ### What each addition brings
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
from matplotlib.ticker import MaxNLocator

from emocause.text.document import LANGUAGES
from study.cdmrc import fine_tuning, published
from study.cdmrc.additions import BENCHMARK_OF, SCREENED_ON, improved_runs, screening_runs
from study.cdmrc.configurations import ALWAYS_BEST, HARMONIC
from study.cdmrc.corpora import BENCHMARKS
from study.cdmrc.reports.frames import average_precision, by_candidate
from study.cdmrc.reports.systems import System, by_split, headline, loaded, of_runs
from study.harness.output import save_figure, save_table, say, with_intervals
from study.harness.plot_style import GREY, new_figure
from study.harness.uncertainty import interval, over_splits
from study.harness.verdicts import gap, in_words

PLAIN, ALWAYS = "may answer no pair", "always the best pair"
runs = pd.DataFrame(
    {
        "language": LANGUAGES[language],
        "configuration": step,
        "average precision": average_precision(by_candidate(development)),
        "F1": development.scores["pair F1"].mean(),
        f"F1, {ALWAYS}": development.using(ALWAYS_BEST).scores["pair F1"].mean(),
        "seconds a run": run.provenance["wall_seconds"],
    }
    for language in BENCHMARK_OF
    for step, jobs in screening_runs(language).items()
    for run in loaded(jobs)
    for development in [of_runs([run.job]).on(1, "development")]
)
additions = runs.groupby(["language", "configuration"], sort=False, as_index=False).mean()
additions["seconds a run"] = additions["seconds a run"].map(round)
save_table(additions, "improved_additions", decimals=3)

# %% [markdown]
# ### On the test parts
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

# %%
(plain_zh, zh), (plain_en, en) = compared["zh20", PLAIN], compared["en10", PLAIN]
always_zh, always_en = (compared[name, ALWAYS][1].f1.value for name in ("zh20", "en10"))
paper_zh, paper_en = published.cdmrc_f1("zh20"), published.cdmrc_f1("en10")
say(f"""
In Chinese the additions bring {in_words(zh.over(plain_zh))}. The improved reader scores
{zh.f1.value:.3f}, which is {gap(zh.f1.value, paper_zh)} the published figure, though that one
includes the paper's emotion filter. In English they bring {in_words(en.over(plain_en))}, and the
reader scores {en.f1.value:.3f}, which is {gap(en.f1.value, paper_en)} the paper. Always giving a
pair makes these {always_zh:.3f} and {always_en:.3f}.
""")

# %% [markdown]
# ## Fine-tuning the encoder
#
# To **fine-tune** an encoder is to train its weights too. That is far slower, so we compare three
# readers on one split of the Chinese 8:1:1 benchmark, all with the encoder `bert-base-chinese`.
# [Notebook 02](02_method.ipynb) explains them.
#
# The paper fine-tunes all twelve layers for up to twenty epochs, which would take a CPU days. Our
# **cheaper training** of its cross reader uses ten. The lower five are frozen, so their states
# are computed once and kept on disk. The other five learn by **LoRA**, which leaves each weight
# matrix $W$ alone and learns a change $BA$ of rank 16 to it.
#
# | Reader | Its encoder | Its settings |
# |---|---|---|
# | Cross | LoRA, once for each query | Two epochs at higher rates; otherwise the paper's |
# | One-pass | Fine-tuned, once for a document | Five epochs; the frozen reader's threshold |
# | One-pass | Frozen, once for a document | Those of [notebook 04](04_results.ipynb) |
#
# No score uses an emotion filter. `change` is in pair F1, from the frozen reader. The development
# part chose each reader's epochs, so the scores there are a little flattered.
#
# The readers are scored on the same documents, so we draw those again at random, 2,000 times, and
# compare two readers on each draw. These intervals can show a large difference. They do not cover
# the luck of the random seed or of the training documents.

# %%
CROSS, TUNED, FROZEN = "Cross, cheaper training", "One-pass, fine-tuned", "One-pass, frozen"
tuned_jobs, frozen_jobs = fine_tuning.ONE_PASS_FINE_TUNED, fine_tuning.ONE_PASS_FROZEN
cross = fine_tuning.PAPER_MODEL
jobs = {CROSS: cross, TUNED: tuned_jobs[0], FROZEN: frozen_jobs[0]}
rows = []
for part in ("test", "development"):
    readers = {name: of_runs([job]).on(1, part) for name, job in jobs.items()}
    for name, each in readers.items():
        about = {"reader": name, "part": part, "documents": len(each.counts)}
        rows.append(about | each.row(readers[FROZEN]))
save_table(with_intervals(pd.DataFrame(rows).drop(columns="p")), "fine_tuning_scores", decimals=3)

# %%
test = {name: of_runs([job]) for name, job in jobs.items()}
effect = {name: in_words(test[name].over(test[FROZEN])) for name in (CROSS, TUNED)}
spread = headline("zh20").scores["pair F1"]
say(f"""
On this split's test part, fine-tuning the one-pass reader brings {effect[TUNED]}. The cross reader
shows {effect[CROSS]}. That does not show what the paper's full
training reaches. Nor does one split say much of the published mean of {len(spread)}, since the
frozen reader's F1 runs from {spread.min():.3f} to {spread.max():.3f} over them.
""")

# %% [markdown]
# To see where a reader loses its pairs, we decode the development part by the paper's rule for all
# three, and score the emotion clauses apart.

# %%
lost = {name: each.on(1, "development").using(HARMONIC).scores for name, each in test.items()}
lost = pd.concat(lost).droplevel(1)[["emotion P", "emotion R", "pair P", "pair R"]]
save_table(lost.reset_index(names="reader"), "fine_tuning_recall", decimals=2)

# %%
found, precise = lost["emotion R"], lost["pair P"]
say(f"""
The cross reader finds {found[CROSS]:.0%} of the emotion clauses. The one-pass reader finds
{found[FROZEN]:.0%} with a frozen encoder, and {found[TUNED]:.0%} with a fine-tuned one. Of the
pairs that a reader does give, between {precise.min():.0%} and {precise.max():.0%} are right.
""")

# %% [markdown]
# ### On further splits
#
# Each further split is another seed and another set of documents. Here is the fine-tuned one-pass
# reader on every split that it was trained on, with its `change` from the frozen reader there. The
# mean's interval is over those splits. The frozen reader's settings were chosen on the development
# parts of splits 2 to 6, which favours it there. [Notebook 04](04_results.ipynb) has the cross
# reader's further splits.

# %%
tuned, frozen, rows = of_runs(tuned_jobs), of_runs(frozen_jobs), []
for part in ("test", "development"):
    pairs = {n: (tuned.on(n, part), frozen.on(n, part)) for n in range(1, len(tuned_jobs) + 1)}
    splits = pd.DataFrame(
        {"part": part, "split": split, "frozen F1": old.f1.value, "fine-tuned F1": new.f1.value}
        | new.over(old).as_level("change")
        for split, (new, old) in pairs.items()
    )
    means = {"part": part, "split": "mean", **splits[["frozen F1", "fine-tuned F1"]].mean()}
    rows += [*splits.to_dict("records"), means | over_splits(splits["change"]).as_level("change")]
save_table(with_intervals(pd.DataFrame(rows)), "fine_tuning_splits", decimals=3)

# %%
ahead = (tuned.scores["pair F1"] > frozen.scores["pair F1"]).sum()
say(f"""
Over the test parts of {len(tuned_jobs)} splits, fine-tuning the one-pass reader brings
{in_words(tuned.over(frozen))}. It is ahead on {ahead} of them.
""")

# %% [markdown]
# ### Learning curves and cost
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
# The frozen reader's CPU minutes are those of its whole run, less the one pass in which its encoder
# reads the training documents. The others' count their updates alone. The cross reader's frozen
# layers read a query when it first comes up, so its minutes include what the cache still lacked.
# Times on different hardware compare only roughly.

# %%
further = [(TUNED, run) for run in loaded(tuned_jobs[1:])]
further += [(CROSS, run) for run in loaded(fine_tuning.PAPER_MODEL_SPLITS[1:])]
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
# ## All our readers beside the paper's
#
# SD is the standard deviation over a benchmark's splits.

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
few = of_runs(fine_tuning.PAPER_MODEL_SPLITS).scores["pair F1"]
on_few = f"{few.mean():.3f} ± {few.std():.3f} on {len(few)} splits"
table.loc["Our cheaper training of the cross reader", cross.benchmark] = on_few
theirs = [str(published.cdmrc_f1(name)) for name in table.columns]
table.loc[f"Published cross reader ({published.SOURCE})"] = theirs
table = table.fillna("not run").rename(columns=lambda name: BENCHMARKS[name].title)
save_table(table.reset_index(names="Test pair F1, mean ± SD over splits"), "improved_headline")
