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
# # How does a reader learn?
#
# An **epoch** is one pass over the training documents, in which the optimiser (Adam) lowers the
# losses of [notebook 02](02_method.ipynb) in small steps, one for each **batch** of examples. The
# size of a step, the **learning rate**, rises for the first tenth of the steps and then falls to
# zero. After each epoch we score the **development** documents, which are not trained on, and in
# the end use the best epoch. The **test** documents are scored only then. The score is F1, which is
# 1 when the predicted pairs are exactly the labelled ones.
#
# ## Train one yourself
#
# A **benchmark** is a corpus with a fixed list of **splits**, each of which divides it into those
# three parts. `zh10` and `zh20` divide the Chinese corpus, and `en10` the English one.
#
# Change a value below and run the notebook. From a shell, that is
# `./run_all.sh --only 03 --set alpha=0.4 --set template=phrase`.
#
# | Parameter | Meaning |
# |---|---|
# | `benchmark` | `"samples"`; or a corpus and its number of splits: `"en10"`, `"zh10"`, `"zh20"` |
# | `split` | Which split of the benchmark, from 1; it is also the random seed |
# | `alpha` | α, the probability of a pseudo query, whose right answer is "none" |
# | `template` | `"find"`, `"which"`, `"where"`, `"phrase"`, `"only-target"` or `"no-target"` |
# | `profile` | Whose records the last section draws: `"laptop"` (ours) or `"paper"` |
#
# The samples are 40 model-labelled English documents, and train in seconds with a small encoder.
# They show that the machinery works, and nothing about accuracy. A benchmark downloads its corpus,
# and the first run takes some minutes more, while the encoder reads each document once.

# %% tags=["parameters"]
benchmark = "samples"
split = 1
alpha = 0.1
template = "find"
profile = "laptop"

# %%
from dataclasses import replace

import pandas as pd
import seaborn as sns
from matplotlib.ticker import MaxNLocator
from tqdm import tqdm

from emocause.cdmrc.fitting import fit, score_reader
from emocause.method.decoding import Decoder
from study.cdmrc import configurations
from study.cdmrc.ablations import BY_STYLE
from study.cdmrc.corpora import BENCHMARKS
from study.cdmrc.reports.frames import by_epoch
from study.cdmrc.reports.systems import of_runs
from study.cdmrc.runs import SAMPLES, TrainingRun, load_run
from study.cdmrc.scored import score
from study.harness.output import save_figure, save_table, say, show_table, with_intervals
from study.harness.plot_style import new_figure
from study.harness.records import load_record
from study.harness.verdicts import in_words
from study.plan import CROSS_ON_SAMPLES, FINE_TUNED

for value, allowed in ((benchmark, [SAMPLES, *BENCHMARKS]), (template, BY_STYLE)):
    if value not in allowed:
        raise ValueError(f"{value!r} is not one of {', '.join(allowed)}")
if not 0 <= alpha <= 1:
    raise ValueError("alpha is a probability, from 0 to 1")

if benchmark == SAMPLES:
    usual = configurations.small_one_pass()
else:
    usual = configurations.one_pass(BENCHMARKS[benchmark].language)
yours = replace(
    usual,
    model=replace(usual.model, style=template),
    training=replace(usual.training, alpha=alpha),
    decoder=Decoder("cartesian") if template == "no-target" else usual.decoder,  # no second turn
)


def train(configuration: configurations.Configuration) -> tuple:
    """The epochs, and the scores on the test part."""
    job = TrainingRun(configuration, benchmark, split)
    parts, settings = job.load_split(), replace(configuration.training, seed=split)
    reader, decoder = job.new_model(parts), configuration.decoder
    quick = benchmark == SAMPLES  # one bar for all epochs, in place of one for each
    with tqdm(total=settings.epochs, unit="epoch", disable=not quick) as bar:
        shown = {"progress": not quick, "after_epoch": lambda epoch: bar.update()}
        history = fit(reader, parts.training, parts.development, settings, decoder, **shown)
    return history, score_reader(reader, parts.test, decoder)


def recorded(job: TrainingRun) -> tuple:
    run = load_run(job)
    return run.history, score(run.predictions["test"], run.decoder)


runs = {f"Yours: α = {alpha}, {template}": train(yours)}

# %% [markdown]
# For comparison we add the usual settings, if you changed them, or the recorded run of this split.
# On the samples we also add the paper's **cross reader** with the same small encoder. It takes
# minutes, so it comes from a **record**, the stored outcome of an earlier run. Its loss is per
# query, and the others' is per document. In the table, **precision** (P) is the share of predicted
# pairs that are right, and **recall** (R) the share of labelled pairs that are found.

# %%
if benchmark != SAMPLES:
    runs["Recorded: α = 0.1, find"] = recorded(TrainingRun(usual, benchmark, split))
else:
    if yours != usual:
        runs["Usual: α = 0.1, find"] = train(usual)
    runs["Cross reader"] = recorded(CROSS_ON_SAMPLES)
for history, _ in runs.values():
    assert history[-1].losses["dual_loss"] < history[0].losses["dual_loss"]


def curves(epochs: pd.DataFrame, by: str, title: str) -> object:
    figure, panels = new_figure(2, height=3.5)
    lines = {"x": "number", "hue": by, "style": by, "markers": True, "errorbar": ("pi", 100)}
    sns.lineplot(epochs, y="dual_loss", ax=panels[0], **lines)
    sns.lineplot(epochs, y="development_f1", ax=panels[1], legend=False, **lines)
    for axes, label in zip(panels, ["Dual loss in training", "Development pair F1"], strict=True):
        axes.set(xlabel="Epoch", ylabel=label)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    panels[0].get_legend().remove()
    figure.suptitle(title)
    return figure


epochs = pd.DataFrame({"run": n} | e.to_dict() for n, (history, _) in runs.items() for e in history)
save_figure(curves(epochs, "run", f"One run each on {benchmark}"), "cdmrc_training_samples")

# %% tags=["nbval-ignore-output"]
pairs = {name: scores.pair for name, (_, scores) in runs.items()}
rows = [(name, p.gold, p.precision, p.recall, p.f1) for name, p in pairs.items()]
show_table(pd.DataFrame(rows, columns=["run", "test pairs", "P", "R", "F1"]), decimals=3)

# %% [markdown]
# ## The two readers on real data
#
# On English split 1, each reader fine-tunes the small encoder `all-MiniLM-L6-v2` for three epochs
# on one core, with the same rates and queries. A batch is eight queries for the cross reader, as in
# the paper, and eight documents for the one-pass reader. Neither was tuned, and neither is told
# which words marked an emotion in training, as our other one-pass readers are.
#
# The brackets hold a **95% interval**, the values that the measurement does not rule out. This is
# one run of each, so it covers the luck of the test documents, and not that of the random seed.

# %%
TRAINING, PREDICTING = "CPU seconds of training", "CPU ms to predict a document"
rows, by_reader = [], []
for job in FINE_TUNED:
    run, reader = load_run(job), of_runs([job])
    test, seconds = run.predictions["test"], load_record(job).result["prediction_cpu_seconds"]
    by_reader.append(reader)
    rows.append(
        {"reader": job.configuration.model.reader, "epoch": run.chosen_epoch}
        | reader.row()
        | {"F1, harmonic": score(test, configurations.HARMONIC).pair.f1}
        | {TRAINING: round(sum(epoch.cpu_seconds for epoch in run.history))}
        | {PREDICTING: round(1000 * seconds["test"] / len(test))}
        | {"most MB": run.provenance["peak_megabytes"], "hardware": run.provenance["hardware"]}
    )
readers = pd.DataFrame(rows)
shown = ["reader", "P", "R", "F1", TRAINING, PREDICTING, "hardware"]
save_table(readers, "cdmrc_readers", view=with_intervals(readers)[shown])

# %%
cross, one_pass = rows
effect = in_words(by_reader[0].over(by_reader[1]))
training, predicting = (cross[cost] / one_pass[cost] for cost in (TRAINING, PREDICTING))
processors = "the same kind" if cross["hardware"] == one_pass["hardware"] else "different kinds"
say(f"""
Against the one-pass reader, the cross reader shows {effect} in test F1. On {processors} of
processor, it takes {training:.1f} times as long to train. It takes {predicting:.1f} times as long
to predict, when it asks a second turn about every clause whose probability is above 0.02.
""")

# %% [markdown]
# ## The recorded runs on the benchmarks
#
# There is one run for each split. A line is the mean of a benchmark's runs, and its band reaches
# from the lowest to the highest.

# %%
epochs = by_epoch(profile)
title = "Cross reader" if profile == "paper" else "One-pass reader"
save_figure(curves(epochs, "benchmark", title), "cdmrc_training_curves")

# %%
chosen = epochs.query("chosen")
cost = chosen.groupby("benchmark", sort=False, as_index=False).agg(
    **{
        "runs": ("split", "size"),
        "median seconds": ("wall_seconds", lambda seconds: round(seconds.median())),
        "most seconds": ("wall_seconds", lambda seconds: round(seconds.max())),
        "most MB": ("peak_megabytes", "max"),
        "threads": ("threads", "max"),
        "hardware": ("hardware", lambda names: ", ".join(names.unique())),
    }
)
save_table(cost, "cdmrc_training_cost")

# %% [markdown]
# ## What the numbers say

# %%
lowest, failed = chosen["development_f1"].min(), (chosen["development_f1"] < 0.4).sum() or "none"
seconds, gigabytes = cost["most seconds"].max(), cost["most MB"].max() / 1000
say(f"""
The weakest of the {len(chosen)} recorded runs has a development F1 of {lowest:.3f}, and {failed} of
them failed to learn, by which we mean an F1 under 0.4. The slowest took {seconds} seconds, and the
largest used {gigabytes:.1f} GB of memory.
""")
