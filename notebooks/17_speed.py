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
# for a single sentence, and where the speed comes from. The figures are from recorded runs on one
# CPU thread. To measure your own machine, run `benchmarks/speed.py`.

# %% tags=["parameters"]
texts = 10000  # how many short English answers your file has

# %%
from statistics import median

import pandas as pd
import seaborn as sns

from study.everyday.frames import long_readings
from study.harness.output import save_figure, save_table, say
from study.harness.plot_style import BLUE, GREY, new_figure
from study.harness.records import load_record
from study.speed.contenders import PAPER
from study.speed.frames import rounds_frame, speed_table
from study.speed.timing import EARLIER, FIRST_RESULT, TIMINGS

# %% [markdown]
# ## Texts a second
#
# The *answers* are survey answers, reviews and posts of up to 300 characters. The *paragraphs* are
# from novels, and several times as long. These models read them:
#
# - `auto` is the default model, which marks the exact words and reads any language.
# - `en-novels` and `zh-news` are the clause models, which mark whole clauses.
# - A name with `@` is the model of one language that was shipped at that commit, run by today's
#   code.
# - **The paper's inference** sends a document through a 12-layer encoder once for each query: twice
#   at first, and once more for every emotion and every cause. We let it ask only the queries that
#   the labelled pairs need, which favours it. Our models read a text once, and stop before the last
#   layers.
#
# By default the encoder multiplies in **int8**, whole numbers of 8 bits, in place of **float32**,
# the usual fractions of 32 bits. That rounds every number, so the table also gives the F1 of int8's
# causes against float32's, which is 1 if they are all the same.
#
# A machine's speed drifts, so the models take turns: in each **round**, all read the same new batch
# of texts. We count **CPU time**, which leaves out the time spent waiting for other programs. Each
# model has a process of its own, and **peak MB** is the most memory that it held.

# %%
rounds = rounds_frame(TIMINGS)
speeds = speed_table(rounds)
save_table(speeds, "speed_texts", decimals=2)

# %% [markdown]
# Each dot is a round, and each bar is the median round.

# %%
rounds["texts a second"] = rounds["read"] / rounds["CPU seconds"]
rounds["reader"] = rounds["model"] + ", " + rounds["numbers"]
figure, panels = new_figure(rows=len(TIMINGS), height=5.4)
for axes, (kind, rows) in zip(panels, rounds.groupby("texts", sort=False), strict=True):
    where = {"data": rows, "x": "texts a second", "y": "reader", "ax": axes}
    sns.barplot(**where, estimator="median", errorbar=None, color=BLUE, alpha=0.45)
    sns.stripplot(**where, color=GREY, jitter=False)
    axes.set(title=f"{kind}, on one thread of {rows['processor'].iloc[0]}", ylabel="")
save_figure(figure, "speed_texts")

# %% [markdown]
# ## One long text
#
# A long text is read in excerpts. Paragraphs are read one at a time. Where there are none, the
# excerpts overlap, so that each sentence keeps its neighbours. These texts are development texts of
# [notebook 12](12_how_good.ipynb), *run together* with no paragraph break: the slower case.

# %%
long = long_readings().query("joined == 'run together'")
columns = ["model", "language", "characters", "CPU seconds", "peak MB"]
save_table(long[columns], "speed_long_text", decimals=1)

# %% [markdown]
# ## One sentence
#
# Before the first result, Python must import torch and the other libraries, and load the model. We
# time `emocause extract` on one sentence, in a new process, with the encoder already downloaded,
# and take the median of three starts. You pay this once for a command, however long its file is.

# %%
starts = load_record(FIRST_RESULT).result["cpu_seconds"]
first = median(starts)
table = pd.DataFrame([{"model": FIRST_RESULT.model, "CPU seconds to a first result": first}])
save_table(table, "speed_first_result", decimals=1)

# %% [markdown]
# ## What the numbers say

# %%
rates = speeds.set_index(["texts", "model", "numbers"])["texts a second"].sort_index()
answers, paragraphs = rates["English answers"], rates["English paragraphs"]
usual, novels = answers["auto", "int8"], paragraphs["en-novels"] / paragraphs[PAPER, "float32"]

say(
    f"""A file of {texts:,} short English answers takes about {(first + texts / usual) / 60:.1f}
minutes. `auto` reads them {usual / answers[f"en@{EARLIER}", "int8"]:.2f} times as fast as the
earlier English model, and int8 makes it {usual / answers["auto", "float32"]:.1f} times as fast as
float32. That gain depends much on the processor.

On paragraphs, reading once makes `en-novels` {novels["float32"]:.1f} times as fast as the paper's
inference. With int8 it is {novels["int8"]:.1f} times as fast."""
)
