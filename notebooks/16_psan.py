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
# # Does PSAN reach its published figures?
#
# PSAN (Zuo et al., 2020) says whether a message holds a causal explanation;
# [notebook 15](15_explanations.ipynb) builds it step by step. Its paper claims that it beats other
# models, that both of its modules help, and that it trains quickly. This notebook tests each claim
# on our recorded runs. It trains nothing.
#
# The parameters choose the two models that [the second section](#Any-two-models,-side-by-side)
# compares. `corpus` is `facebook`, `because` or `news`, and a model is a name from the first table.

# %% tags=["parameters"]
corpus = "facebook"
model = "PSAN"
rival = "Hierarchical LSTM"

# %%
import pandas as pd
import seaborn as sns

from study.harness.output import save_figure, save_table, say, with_intervals
from study.harness.plot_style import BLUE, GREY, ORANGE, new_figure
from study.harness.verdicts import FAILS
from study.psan import zuo_2020
from study.psan.claims import claims_table
from study.psan.comparisons import CORPORA, compared
from study.psan.configurations import ABLATIONS, BASELINES, BY_DEPTH, PSAN
from study.psan.frames import by_epoch, by_model, by_run, models_on, on_facebook
from study.psan.picking import against_guesses, guesses, has_a_choice, hits, hits_of_the_next
from study.psan.timing import timed_epochs

# %% [markdown]
# ## Table 1: against other models
#
# There are three corpora. Only the Facebook posts are the paper's data, with its own splits, units
# and parses. The open part of BECauSE is a part of the paper's second corpus, and Causal News
# stands in for its third, which needs a licence. **Those two are not comparable with the published
# figures.** [The manual](../docs/explanations.md#data) describes all three.
#
# The other models are our own versions of the paper's baselines:
#
# - The **support vector machines** (SVMs) and the **random forest** read weighted counts of words
#   and word pairs, where the published ones have designed features.
# - A **hierarchical LSTM** reads each unit word by word, and then the message unit by unit.
#   **Hierarchical attention** does the same, and takes a weighted mean at both levels.
# - **On the encoder**, a model's word vectors come from RoBERTa, a language model that reads each
#   word in its context. Ours is frozen, where the published one learns along with the rest.
# - **Always causal** says yes to everything.
#
# The score is **F1**, the harmonic mean of precision and recall on the causal messages. A model is
# trained five times, each from another **seed** of its random numbers; an SVM has no randomness,
# and runs once. BECauSE is small, so it is cut into five folds, each run is tested on another fold,
# and the five are pooled into one score. Here is the frame of runs that the figure draws:

# %%
models = {title: models_on(name) for name, title in CORPORA.items()}
runs = pd.concat([by_run(each).assign(corpus=title) for title, each in models.items()])
runs.head(6).round(3)

# %% [markdown]
# A test part has only a few hundred messages, so a score is uncertain. Its 95% **interval** comes
# from drawing both the messages and the seeds again at random, many times over.

# %%
ours = pd.concat([by_model(each).assign(corpus=title) for title, each in models.items()])
theirs = pd.concat([zuo_2020.frame(name).assign(corpus=title) for name, title in CORPORA.items()])
theirs = theirs[~theirs["model"].isin(ABLATIONS)]
main = ours.merge(theirs, how="left")
main.insert(0, "corpus", main.pop("corpus"))
only_theirs = theirs.merge(ours, how="left").query("F1.isna()")

order = sorted(main["model"].unique(), key=lambda name: not name.startswith("PSAN"))
view = main.pivot_table("F1", "model", "corpus", sort=False).loc[order].reset_index()
view["published, Facebook"] = view["model"].map(zuo_2020.scores("facebook"))
save_table(pd.concat([main, only_theirs]), "psan_table1_models", 3, view=view)

# %%
figure, panels = new_figure(len(CORPORA), height=4, sharey=True)
for axes, (title, rows) in zip(panels, main.groupby("corpus", sort=False), strict=True):
    seeds = runs[runs["corpus"] == title]
    sns.stripplot(seeds, x="F1", y="model", order=order, color=GREY, size=2.5, jitter=0, ax=axes)
    axes.hlines(rows["model"], rows["F1 low"], rows["F1 high"], color=BLUE, alpha=0.35, lw=7)
    sns.scatterplot(rows, x="F1", y="model", color=BLUE, marker="|", s=130, linewidth=2, ax=axes)
    axes.set(title=title, xlabel="Test F1", ylabel="")
sns.scatterplot(view, x="published, Facebook", y="model", color=ORANGE, marker="s", ax=panels[0])
panels[0].set(ylabel="")
figure.suptitle("Our mean in its 95% interval, each seed (dots) and the published F1 (squares)")
save_figure(figure, "psan_table1_models")

# %% [markdown]
# ## Any two models, side by side
#
# Two intervals can overlap although one model is reliably ahead, because both find the same
# messages hard. So a difference is **paired**: both models are scored on the same random draws of
# the messages. It counts as a gain or a loss only if its interval leaves out zero.

# %%
known = models_on(corpus)
assert {model, rival} <= set(known), f"choose from {list(known)}"
lead = known[model].over(known[rival])
say(f"On {CORPORA[corpus]}, *{model}* against *{rival}* shows {lead.direction}: {lead}.")

# %% [markdown]
# An **epoch** is one pass over the training messages. After each, a network is scored on the
# *development* messages, which are set aside for that. It stops after five epochs without a better
# score, and its best epoch is tested. A falling loss beside a flat F1 means that it is learning its
# training messages by heart. Each line is one seed.

# %%
epochs = by_epoch({name: jobs for name, jobs in compared(corpus).items() if name in (model, rival)})

figure, (left, right) = new_figure(2, sharex=True)
lines = {"x": "epoch", "hue": "model", "style": "model", "units": "seed", "estimator": None}
sns.lineplot(epochs, y="loss", **lines, ax=left)
sns.lineplot(epochs, y="development_f1", **lines, legend=False, ax=right)
left.set(xlabel="Epoch", ylabel="Training loss")
right.set(xlabel="Epoch", ylabel="Development F1")
right.locator_params("x", integer=True)
save_figure(figure, "psan_learning")

# %% [markdown]
# ## Tables 2 and 3: taking a module away
#
# An **ablation** removes one part of a model to see what it was worth. From here on we use the
# Facebook corpus alone, the one that we share with the paper.
#
# - The graph convolutional network (GCN; the paper's B-WSM) makes a unit's vector from its
#   dependency graph. Without it, a unit is its root word, or the mean of its words.
# - The attention over units (the paper's T-DSM) weighs the units and the whole message. Without it,
#   an LSTM reads the units in order, or all the vectors are averaged.

# %%
psan, published_f1 = on_facebook(PSAN), zuo_2020.scores("facebook")
rows = [{"variant": "PSAN", "F1": psan.mean()}]
for name, each in ABLATIONS.items():
    variant = on_facebook(each)
    rows.append({"variant": name, "F1": variant.mean(), **variant.over(psan).as_level("change")})
ablations = pd.DataFrame(rows)
ablations[zuo_2020.TITLE] = ablations["variant"].map(published_f1)
save_table(ablations, "psan_table2-3_ablations", 3, view=with_intervals(ablations))

# %%
changes = ablations.dropna(subset="change")
changes = changes.assign(theirs=changes[zuo_2020.TITLE] - published_f1["PSAN"])

figure, axes = new_figure(height=2.6)
sns.scatterplot(changes, x="change", y="variant", color=BLUE, s=45, label="Ours, 95% interval")
axes.hlines(changes["variant"], changes["change low"], changes["change high"], color=BLUE)
sns.scatterplot(changes, x="theirs", y="variant", color=ORANGE, marker="s", s=45, label="Published")
axes.axvline(0, color=GREY, linewidth=1)
axes.set(xlabel="Change in test F1 (below zero, the module helped)", ylabel="")
sns.move_legend(axes, "upper left", bbox_to_anchor=(1, 1))
save_figure(figure, "psan_table2-3_ablations")

# %% [markdown]
# ## Figure 3: the depth of the GCN
#
# With $k$ layers, a unit's root hears from the words up to $k$ links away. More layers bring more
# context, and also more noise. The paper finds two best; we do not have the values in its figure.

# %%
deep = {depth: on_facebook(each) for depth, each in BY_DEPTH.items()}
depths = by_model(deep).rename(columns={"model": "GCN layers"})
development = [on_facebook(each, "development").mean() for each in BY_DEPTH.values()]
depths.insert(1, "development F1", development)
save_table(depths, "psan_figure3_depth", 3, view=with_intervals(depths.drop(columns=["P", "R"])))

# %%
figure, axes = new_figure()
sns.lineplot(depths, x="GCN layers", y="F1", marker="o", color=BLUE, label="Mean, 95% interval")
axes.fill_between(depths["GCN layers"], depths["F1 low"], depths["F1 high"], alpha=0.13)
sns.scatterplot(by_run(deep), x="model", y="F1", color=GREY, marker="x", label="One seed")
axes.set(xticks=list(deep), xlabel="GCN layers", ylabel="Test F1")
sns.move_legend(axes, "upper left", bbox_to_anchor=(1, 1))
save_figure(figure, "psan_figure3_depth")

# %% [markdown]
# ## Where does the attention go?
#
# The GCN and its depth only matter if the model uses its units. It could instead give all its
# attention to the whole message. Here is that share for our PSAN, in each test message.

# %%
shares = pd.concat(psan.runs, keys=range(1, 6), names=["seed", "message"]).reset_index()

figure, axes = new_figure(height=2.8)
sns.boxplot(shares, x="on_message", y="seed", orient="h", color=BLUE, fill=False, whis=(0, 100))
axes.set(xlim=(0, 1), xlabel="Share of the attention on the whole message (quartiles and range)")
save_figure(figure, "psan_attention_on_message")

# %% [markdown]
# Does the rest go to the explanation? The corpus marks the explaining unit, and these models are
# not trained on that mark. `picked` is how often it gets the most attention of any unit, in the
# causal test messages that have several. The last column is how often the unit after it does, since
# a reaction often follows its reason.

# %%
pickers = {"PSAN": psan, "Hierarchical attention": on_facebook(BASELINES["Hierarchical attention"])}
picked = pd.DataFrame(
    {"model": name, "messages": int(has_a_choice(each.runs[0]).sum())}
    | each.level(hits).as_level("picked")
    | {rule: guess.mean(hits) for rule, guess in guesses(each).items()}
    | {"picked the next unit": each.mean(hits_of_the_next)}
    for name, each in pickers.items()
)
save_table(picked, "psan_attention", 3, view=with_intervals(picked))

# %%
say(*(f"\n- *{name}*: {against_guesses(each)}" for name, each in pickers.items()))

# %% [markdown]
# ## Training time
#
# The paper says that PSAN trains twice as fast as the hierarchical LSTM. Times from different
# machines cannot be compared, so the two were timed in turn on one CPU core, for three epochs each.
# Only the updates count. The paper credits its speed to parallel work, which one
# core cannot show.

# %%
timed = timed_epochs()
speed = timed.groupby(["model", "hardware"], sort=False)["cpu_seconds"].mean().reset_index()
lengths = by_epoch(compared("facebook")).groupby(["model", "seed"]).size().groupby("model").mean()
speed["epochs until it stops"] = speed["model"].map(lengths)
speed["CPU seconds in all"] = speed["cpu_seconds"] * speed["epochs until it stops"]
save_table(speed.rename(columns={"cpu_seconds": "CPU seconds an epoch"}), "psan_speed", 1)

# %% [markdown]
# ## What the numbers say
#
# A claimed gain *holds* if our interval lies above zero. It *does not hold* if the interval lies
# below zero, or below the published gain. Otherwise it is *inconclusive*. These are verdicts on
# **our** PSAN, with our word vectors and our reading of the paper's first half, against our
# baselines. They cannot show what the authors' own code does.

# %%
claims = claims_table()
save_table(claims, "psan_claims")

# %%
counts, failed = claims["verdict"].value_counts(), claims[claims["verdict"] == FAILS]
say(
    f"Of {len(claims)} claims: {'; '.join(f'{name}, {count}' for name, count in counts.items())}.",
    "We disagree with the paper on these:\n",
    *(f"\n- {row.claim}: {row.because}." for row in failed.itertuples()),
)
