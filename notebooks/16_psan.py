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
from study.harness.records import load_record
from study.harness.verdicts import FAILS, HOLDS, INCONCLUSIVE, gap, in_words, verdict
from study.psan import published
from study.psan.configurations import ABLATIONS, BY_DEPTH, COMPARED
from study.psan.corpora import CORPORA
from study.psan.runs import repeated
from study.psan.scores import ALWAYS, CHANCE, LAST, by_model, hits, tested
from study.psan.timing import EpochTimes

for value, allowed in ((corpus, CORPORA), (model, COMPARED), (rival, COMPARED)):
    if value not in allowed:
        raise ValueError(f"{value!r} is not one of {', '.join(allowed)}")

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
def models_on(corpus: str) -> dict:
    found = {name: tested(repeated(each, corpus)) for name, each in COMPARED.items()}
    return found | {ALWAYS: found["PSAN"].guesses()[ALWAYS]}


def by_run(models: dict) -> pd.DataFrame:
    return pd.DataFrame(
        {"model": name, "seed": seed, "F1": f1}
        for name, each in models.items()
        for seed, f1 in enumerate(each.by_run(), 1)
    )


models = {title: models_on(name) for name, title in CORPORA.items()}
runs = pd.concat([by_run(each).assign(corpus=title) for title, each in models.items()])
runs.head(6).round(3)

# %% [markdown]
# A test part has only a few hundred messages, so a score is uncertain. Its 95% **interval** comes
# from drawing both the messages and the seeds again at random, many times over.

# %%
ours = pd.concat([by_model(each).assign(corpus=title) for title, each in models.items()])
theirs = published.figures().replace({"corpus": CORPORA})
published_f1 = theirs.query("corpus == 'Facebook'").set_index("model")[published.TITLE]
theirs = theirs[~theirs["model"].isin(ABLATIONS)]
main = ours.merge(theirs, how="left")
main.insert(0, "corpus", main.pop("corpus"))
only_theirs = theirs.merge(ours, how="left").query("F1.isna()")

order = sorted(main["model"].unique(), key=lambda name: not name.startswith("PSAN"))
view = main.pivot_table("F1", "model", "corpus", sort=False).loc[order].reset_index()
view["published, Facebook"] = view["model"].map(published_f1)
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
known = models[CORPORA[corpus]]
lead = in_words(known[model].over(known[rival]))
say(f"On {CORPORA[corpus]}, *{model}* against *{rival}* shows {lead}.")

# %% [markdown]
# An **epoch** is one pass over the training messages. After each, a network is scored on the
# *development* messages, which are set aside for that. It stops after five epochs without a better
# score, and its best epoch is tested. A falling loss beside a flat F1 means that it is learning its
# training messages by heart. Each line is one seed.


# %%
def by_epoch(corpus: str, *names: str) -> pd.DataFrame:
    """An SVM or a forest has no epochs, and so no rows."""
    return pd.DataFrame(
        {"model": name, "seed": job.seed, "epoch": number} | epoch
        for name in names
        for job in repeated(COMPARED[name], corpus)
        for number, epoch in enumerate(load_record(job).result.get("history", []), 1)
    )


epochs = by_epoch(corpus, model, rival)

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
on_facebook = models["Facebook"]
psan, ablated = on_facebook["PSAN"], {name: tested(repeated(c)) for name, c in ABLATIONS.items()}
rows = [{"variant": "PSAN", "F1": psan.mean()}]
for name, variant in ablated.items():
    rows.append({"variant": name, "F1": variant.mean(), **variant.over(psan).as_level("change")})
ablations = pd.DataFrame(rows)
ablations[published.TITLE] = ablations["variant"].map(published_f1)
save_table(ablations, "psan_table2-3_ablations", 3, view=with_intervals(ablations))

# %%
changes = ablations.dropna(subset="change")
changes = changes.assign(theirs=changes[published.TITLE] - published_f1["PSAN"])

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
deep = {depth: tested(repeated(each)) for depth, each in BY_DEPTH.items()}
depths = by_model(deep).rename(columns={"model": "GCN layers"})
development = [tested(repeated(each), "development").mean() for each in BY_DEPTH.values()]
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
pickers = {name: on_facebook[name] for name in ("PSAN", "Hierarchical attention")}
picked = pd.DataFrame(
    {"model": name, "messages": int(hits(each.runs[0])[1].sum())}
    | each.level(hits).as_level("picked")
    | {rule: each.guesses()[rule].mean(hits) for rule in (CHANCE, LAST)}
    | {"picked the next unit": each.mean(lambda run: hits(run.assign(marked=run["marked"] + 1)))}
    for name, each in pickers.items()
)
save_table(picked, "psan_attention", 3, view=with_intervals(picked))

# %%
rate, rate_of_rival = picked["picked"]
lead, lead_of_rival = (in_words(m.over(m.guesses()[CHANCE], hits)) for m in pickers.values())
say(f"""
PSAN picks the marked unit {rate:.0%} of the time, and against a unit at random that is {lead}.
Hierarchical attention picks it {rate_of_rival:.0%} of the time, which is {lead_of_rival}.
""")

# %% [markdown]
# ## Training time
#
# The paper says that PSAN trains twice as fast as the hierarchical LSTM. Times from different
# machines cannot be compared, so the two were timed in turn on one CPU core, for three epochs each.
# Only the updates count. The paper credits its speed to parallel work, which one
# core cannot show.

# %%
record = load_record(EpochTimes())
timed = pd.DataFrame(record.result["epochs"]).assign(hardware=record.provenance["hardware"])
speed = timed.groupby(["model", "hardware"], sort=False)["cpu_seconds"].mean().reset_index()
lengths = by_epoch("facebook", *speed["model"]).groupby(["model", "seed"]).size()
speed["epochs until it stops"] = speed["model"].map(lengths.groupby("model").mean())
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
level, reached = psan.level(), published_f1["PSAN"]
short = level.high < reached
rows = [
    [
        "PSAN reaches its published F1",
        f"{reached:.3f}",
        f"{level.value:.3f} (95% interval {level.low:.3f} to {level.high:.3f})",
        *((FAILS, "our interval lies below it") if short else (HOLDS, "our interval reaches it")),
    ]
]
for name, other in (on_facebook | ablated).items():
    if name in published_f1 and name != "PSAN":
        gain, claimed = psan.over(other), reached - published_f1[name]
        rows.append([f'PSAN beats "{name}"', f"{claimed:+.3f}", str(gain), *verdict(gain, claimed)])
for depth in (1, 3, 4):
    gain = psan.over(deep[depth])
    rows.append([f"2 GCN layers beat {depth}", "Figure 3", str(gain), *verdict(gain, None)])

# The bounds of the speed-up are those of any two timed epochs.
fast, slow = (seconds for _, seconds in timed.groupby("model", sort=False)["cpu_seconds"])
ratio, low, high = slow.mean() / fast.mean(), slow.min() / fast.max(), slow.max() / fast.min()
if low > 1:
    found = HOLDS, "faster, by less than published" if high < 2 else "faster"
else:
    found = (FAILS, "not faster") if high <= 1 else (INCONCLUSIVE, "too uncertain")
measured = f"{ratio:.1f} times an epoch ({low:.1f} to {high:.1f}), on one core"
rows.append(["PSAN trains faster than the hierarchical LSTM", "2 times", measured, *found])

columns = ["claim", f"published ({published.SOURCE})", "ours", "verdict", "because"]
claims = pd.DataFrame(rows, columns=columns)
save_table(claims, "psan_claims")

# %%
held, failed, unclear = ((claims["verdict"] == each).sum() for each in (HOLDS, FAILS, INCONCLUSIVE))
over_lstm = in_words(psan.over(on_facebook["Hierarchical LSTM"]))
say(f"""
Of the {len(claims)} claims, {held} hold, {failed} do not, and {unclear} are inconclusive. Our PSAN
has an F1 of {level.value:.3f}, which is {gap(level.value, reached)} the published one. Against the
hierarchical LSTM it shows {over_lstm}.
""")
