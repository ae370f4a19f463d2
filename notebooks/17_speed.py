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
# # How fast is it, and what does that cost?
#
# Nearly all of a model's time goes to its **encoder**, the large pretrained network that turns each
# piece of a word (a **token**) into a vector. This notebook shows how long you wait for a file and
# for a single sentence, where our speed comes from, and what it costs in accuracy.
#
# The figures come from recorded runs on one CPU thread, and each table names its processor. To
# measure your own machine, run `benchmarks/speed.py`.

# %% tags=["parameters"]
texts = 10000  # how many short answers your file has

# %%
import pandas as pd
import seaborn as sns

from study.harness.output import save_figure, save_table, say
from study.harness.plot_style import BLUE, GREY, new_figure
from study.speed import frames as speed_frames

# %% [markdown]
# ## A file of short answers
#
# The everyday models, `en` and `zh`, mark the exact words of a feeling and of its cause. The clause
# models, `en-novels` and `zh-news`, mark whole clauses. Does the finer answer take longer?
#
# Both models of a language read the same survey answers, reviews and posts. A machine's speed
# drifts, so they take turns: in each **round**, both read the same new batch of texts. We count
# **CPU time**, which leaves out the time spent waiting for other programs. **Peak MB** is the most
# memory that the process held, with Python and its libraries.

# %%
rounds = speed_frames.rounds_frame()
short = speed_frames.short_answers_table(rounds)
save_table(short, "speed_short_answers", decimals=2)

# %% [markdown]
# Each dot is a round, and each bar is the median round.

# %%
figure, axes = new_figure(height=2.4)
where = {"data": rounds, "x": "texts a second", "y": "model", "ax": axes}
sns.barplot(**where, estimator="median", errorbar=None, color=BLUE, alpha=0.45)
sns.stripplot(**where, color=GREY, jitter=False)
axes.set(title=f"Short answers on one thread of {rounds['processor'][0]}", ylabel="")
save_figure(figure, "speed_short_answers")

# %% [markdown]
# ## One sentence
#
# Before the first result, Python must **import** torch and the other libraries, and then we must
# load the model. The table times `emocause extract` on one sentence, in a new process, with the
# encoder already downloaded. "Beyond the imports" is all the rest: loading the model, reading the
# sentence and printing the result. You pay both once for a command, however long its file is.

# %%
first = speed_frames.first_result_table()
save_table(first, "speed_first_result", decimals=1)

# %% [markdown]
# ## Against the paper's way of reading
#
# The paper's model sends a document through a 12-layer encoder once for each question that it asks:
# twice at first, and once more for every emotion and every cause that it finds. Our clause models
# read the document once and stop at layer 10. They also multiply in **int8**, whole numbers of 8
# bits, in place of **float32**, the usual fractions of 32 bits. Four ways of reading are timed:
#
# - **The paper's inference** is its encoder's passes alone, in float32, with only the questions
#   that the labelled pairs need. All its other work is left out, which favours it.
# - **`Extractor`** is `extract_many` as you would call it, from raw text to pairs.
# - **float32 `Extractor`** is the same with `float32=True`.
# - **The bare pass** runs the `Extractor`'s int8 layers once over each document's ready-made
#   tokens, and does nothing else. It is the limit for this encoder.
#
# These documents are paragraphs of news and novels, several times as long as the short answers.

# %%
timing = speed_frames.timing_table()
paragraphs = timing[timing["documents"] == timing["documents"].max()]
save_table(timing, "speed_timing", decimals=1, view=paragraphs)

# %%
figure, panels = new_figure(2, height=2.4, sharex=True, sharey=True)
for axes, (model, rows) in zip(panels, paragraphs.groupby("model"), strict=True):
    sns.barplot(rows, x="times the paper's", y="reading", color=BLUE, ax=axes)
    axes.bar_label(axes.containers[0], fmt="%.1f", padding=3)
    axes.set(title=f"{model}, on {rows['processor'].iloc[0]}", ylabel="", xmargin=0.1)
    axes.set_xlabel("Speed, as a multiple of the paper's")
save_figure(figure, "speed_against_paper")

# %% [markdown]
# The first step, from the paper's inference to float32, comes from reading once. The second comes
# from int8, and its size depends on the processor: yours may gain much less.
#
# ## What int8 changes
#
# Eight bits give only 255 steps, so every number is rounded. A few **channels** (places in a
# token's vector) are so large that they would leave the others almost no steps. So each channel is
# centred and rescaled by fixed amounts, the seven that stand out most stay in float32, and each
# token spreads its steps between its own least and greatest value.
#
# The table scores the pairs both ways by **F1**, which is 1 when they all match the labels. It also
# checks that a document gets the same pairs when it is read alone as it does among others.

# %%
fidelity = speed_frames.fidelity_table()
save_table(fidelity, "speed_fidelity")

# %% [markdown]
# ## The widget
#
# This is the time from a press of the button until the result's HTML is ready, for one paragraph,
# with the model loaded.

# %%
widget = speed_frames.widget_table()
save_table(widget, "speed_widget", decimals=2)

# %% [markdown]
# ## What the numbers say
#
# For the everyday models:

# %%
everyday = short.merge(first[["model", "CPU seconds"]], on="model")
everyday = everyday.rename(columns={"CPU seconds": "seconds to a first result"})
columns = ["model", "texts a second", "seconds to a first result", "peak MB", "processor"]
save_table(everyday[columns], "speed_headline", decimals=1)

# %%
sentences = []
for row in everyday.to_dict("records"):
    minutes = (row["seconds to a first result"] + texts / row["texts a second"]) / 60
    ratio = row["times the clause model's"]
    sentences.append(
        f"\n- `{row['model']}` needs about {minutes:.1f} minutes for {texts:,} short answers."
        f" It reads {ratio:.2f} times as fast as the clause model of its language."
    )
say(*sentences)

# %% [markdown]
# For the clause models on paragraphs, these are the least favourable figures of the tables above,
# with the smaller set of documents included.

# %%
ours = timing.query("reading == 'Extractor'").groupby("model")
worst = {
    "times the paper's": ours["times the paper's"].min().round(1),
    "time over the bare pass, %": ours["time over the bare pass, %"].max().round(1),
    "peak MB": ours["peak MB"].max(),
    "change in F1 from int8": fidelity.groupby("model")["change"].min().round(4),
    "seconds in the widget": widget.set_index("model")["most seconds"].round(2),
}
save_table(pd.DataFrame(worst).astype(str).reset_index(), "speed_targets")
