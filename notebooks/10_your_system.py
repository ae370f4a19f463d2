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
# # How does my own system compare?
#
# Say that you have a new way to find emotion-cause pairs. This notebook takes a toy system through
# all that you need: it loads a benchmark, scores the toy, sets it beside the systems that we have
# recorded, and tests the difference. To measure your own system, replace one function.
#
# A **benchmark** is a corpus together with a fixed list of **splits**. Each split divides the
# documents into a training part, a development part for choosing settings, and a test part. The
# benchmarks are `zh10` (Chinese news, ten splits), `zh20` (the same news, twenty other splits) and
# `en10` (English novels, ten splits).
#
# The corpora are not in this repository, so at first the notebook reads the toy's scores from a
# recorded run. **Set `use_corpus = True` to download the corpus and run the toy yourself.** Only
# then does a change to the toy change its scores.

# %% tags=["parameters"]
benchmark = "zh10"
use_corpus = False
export_to = "../explored/splits"  # where the splits are also written as files
alpha = 0.3  # for the variant of our reader, below

# %%
import pandas as pd
import seaborn as sns

import study
from emocause.files.inputs import load_samples
from emocause.text.document import Document
from study.harness.output import save_figure, say, show_table
from study.harness.plot_style import BLUE, GREY, new_figure
from study.harness.uncertainty import interval
from study.harness.verdicts import in_words
from study.researchers.toy import recorded_toy_scores

# %% [markdown]
# ## A toy system
#
# A document has an `id`, the `texts` of its clauses and its `labels`. A label gives the number of
# an `emotion` clause and of its `cause` clause, counting from 0, and the `keyword` that names the
# feeling, such as "afraid". A system gives each test document's id a list of such pairs of numbers.
#
# The toy remembers the keywords of the training part. In a test document, it takes the clause with
# the longest of them for the emotion, and guesses that this clause also holds the cause.


# %% tags=["toy"]
def toy(training, test):
    keywords = {label.keyword for each in training for label in each.labels if label.keyword}

    def pairs(clauses):
        found = [(len(k), at) for at, text in enumerate(clauses) for k in keywords if k in text]
        return [(max(found)[1], max(found)[1])] if found else []

    return {each.id: pairs(each.texts) for each in test}


# %% [markdown]
# Here it learns from our own English samples, and reads two new documents. It finds the emotion in
# both, but its guess at the cause is right only in the first.

# %%
new = [
    Document.from_clauses("a", ["The results came today", "Ana was proud of her marks"]),
    Document.from_clauses("b", ["The last train had gone", "so Tom was furious"]),
]
toy(load_samples("en"), new)

# %% [markdown]
# ## Score it on every split
#
# A pair is right only if both of its clauses are. **Precision** (P) is the share of the predicted
# pairs that are right, **recall** (R) is the share of the labelled pairs that were found, and
# **F1** is their harmonic mean. The frame has the same three for emotion and for cause clauses.
#
# A system that is not written in Python can read the splits as files, from `study.export_splits`.

# %%
if use_corpus:
    splits = {n: study.load_split(benchmark, n) for n in study.split_numbers(benchmark)}
    predictions = {n: toy(split.training, split.test) for n, split in splits.items()}
    mine = study.score_predictions(benchmark, predictions, name="toy")
    study.export_splits(benchmark, f"{export_to}/{benchmark}")
else:
    mine = recorded_toy_scores(benchmark)
show_table(mine[["system", "split", "emotion F1", "cause F1", "pair P", "pair R", "pair F1"]], 3)

# %% [markdown]
# ## Run our reader with one setting changed
#
# `one-pass` is our version of the paper's model ([notebook 02](02_method.ipynb)). Its setting
# `alpha` is how often training asks a question whose right answer is "none", and is usually 0.1.
# A run that is already recorded is read back at once, as 0.3 on `zh10` is. Any other choice
# downloads the corpus and trains on each split, which takes minutes a split on a CPU.

# %%
variant = study.run_configuration(benchmark, "one-pass", alpha=alpha)

# %% [markdown]
# ## Set them beside the recorded systems
#
# All three frames have a row for each system and split, so they can be stacked. The picture shows
# our reader, the two new systems and the baselines of [notebook 04](04_results.ipynb). A small
# dot is one split. The large dot is the mean, with its 95% interval.

# %%
scores = pd.concat([mine, variant, study.recorded_scores(benchmark)], ignore_index=True)
changed = variant["system"][0]
baselines = ["keyword-and-offset", "inter-ec", "rankcp", "isml", "distance-tagger"]
shown = scores[scores["system"].isin(["toy", changed, "one-pass", *baselines])]
order = shown.groupby("system")["pair F1"].mean().sort_values(ascending=False).index

figure, axes = new_figure()
where = {"data": shown, "x": "pair F1", "y": "system", "order": order, "ax": axes}
sns.stripplot(**where, color=GREY, alpha=0.5, size=4, jitter=False)
sns.pointplot(**where, color=BLUE, errorbar=interval, linestyle="none", linewidth=1.3, markersize=7)
axes.set(title=f"Test scores on {benchmark}", xlabel="Pair F1", ylabel="")
save_figure(figure, "researchers_toy")

# %% [markdown]
# ## Test a difference
#
# Some splits are harder for every system, so overlapping intervals do not show that two systems are
# equal. `study.compare` subtracts their scores split by split. The splits share most of their
# training documents, which makes an ordinary t-test too sure of itself, so it uses Nadeau and
# Bengio's corrected one. The **p-value** is the chance of a difference this large if the systems
# were equally good. We call a difference clear when its 95% interval leaves out zero.

# %%
of_toy, of_variant = (study.compare(scores, name, "one-pass") for name in ("toy", changed))
say(f"""
Against `one-pass`, the toy shows {in_words(of_toy)} in pair F1, with p = {of_toy.p:.2g}. Setting
`alpha` to {alpha} brings {in_words(of_variant)}, with p = {of_variant.p:.2g}.
""")

# %% [markdown]
# [The researchers' page](../docs/researchers.md) lists these functions, and the rules that keep a
# comparison fair.
