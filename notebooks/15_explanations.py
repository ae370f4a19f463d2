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
# # Does this message say why?
#
# A **causal explanation** is the part of a message that gives a reason for something else in it.
# PSAN, the *pyramid salient-aware network* of Zuo et al. (2020), says whether a message holds one.
# It works upwards like a pyramid: from words, to clauses, to the whole message.
#
# This notebook builds the paper's Equations 5 to 10 on one message, and checks each step against
# the library. Then it measures the two detectors that `emocause` ships.
# [Notebook 16](16_psan.ipynb) sets our runs beside the paper's tables.
#
# Put a short message of your own here. That needs
# [spaCy's parser](../docs/explanations.md#the-parser); the parses of our sample messages, such as
# this one, are recorded.

# %% tags=["parameters"]
text = "I missed the train because my alarm never went off."

# %% tags=["nbval-ignore-output"]
import numpy as np
import pandas as pd
import seaborn as sns
import torch
from torch.testing import assert_close

from emocause import Explainer
from emocause.explainer import SHIPPED_DETECTORS
from emocause.psan import DEFAULT_MODEL, MODELS
from emocause.psan.detector import THRESHOLD, layout_of
from emocause.psan.network import mean_over
from emocause.psan.store import load_detector
from study.harness.output import save_figure, save_table, say, with_intervals
from study.harness.plot_style import BLUE, GREY, ORANGE, new_figure
from study.harness.verdicts import gap, in_words
from study.psan import published
from study.psan.comparisons import CANDIDATE_RUNS
from study.psan.samples import parsed_message, parsed_samples, sample_frame
from study.psan.scores import ALWAYS, CHANCE, by_model, hits, tested
from study.psan.shipped import RawMessages

psan = load_detector(SHIPPED_DETECTORS / "psan").cpu().requires_grad_(False)
message = parsed_message(text)

# %% [markdown]
# ## Units and their graphs
#
# The message is first cut into **discourse units**, which are roughly its clauses. A parser then
# links each word to the word that it depends on, such as a subject to its verb. The links inside a
# unit make that unit's **dependency graph**. The word that depends on no other in the unit is its
# **root**, which is usually the main verb.

# %%
figure, axes = new_figure(height=2.2)
widths = np.array([len(token) + 3 for token in message.tokens])
places, angles = widths.cumsum() - widths / 2, np.linspace(0, np.pi, 40)
for word, token in enumerate(message.tokens):
    colour, is_root = (BLUE, ORANGE)[message.owners[word] % 2], word in message.roots
    box = {"facecolor": (colour, 0.2), "edgecolor": "black" if is_root else "none"}
    axes.text(places[word], -0.15, token, ha="center", bbox=box, weight=400 + 300 * is_root)
for word, head in message.edges:
    middle, reach = places[[word, head]].mean(), (places[word] - places[head]) / 2
    height = (abs(word - head) / len(places)) ** 0.5
    axes.plot(middle + reach * np.cos(angles), height * np.sin(angles), color=GREY, lw=1)
axes.set(xlim=(0, widths.sum()), ylim=(-0.3, None))
axes.set_title("Each unit has a colour, and its root is boxed")
axes.axis("off")
save_figure(figure, "psan_graphs")

# %% [markdown]
# Each word starts as a vector of 50 numbers. One layer of **self-attention** lets every word mix in
# a weighted average of the other words, so that its vector reflects its context. This is done
# twice: once with the whole message in view, and once with only the word's own unit. These first
# steps are [our reading](../docs/explanations.md#how-we-read-the-paper) of the paper, whose first
# half we lack. Everything after them is the paper's.

# %%
layout = layout_of([message], torch.device("cpu"))
in_message, in_unit = (each[0] for each in psan.encoded(psan.words([message]), layout))
n, width = in_unit.shape
say(f"The message is now two matrices, each of {n} words by {width} numbers.")

# %% [markdown]
# ## Equation 5: a unit gathers itself in its root
#
# A **graph convolutional network** (GCN) passes vectors along the edges of a graph. In its layer
# $k$, word $i$ averages itself and its neighbours, and a learnt matrix $W^k$ and bias $b^k$
# transform the result:
#
# $$h_i^k = \sigma\Big(\sum_j \tilde A_{ij} \, W^k h_j^{k-1} / d_i + b^k\Big) \tag{5}$$
#
# $A_{ij}$ is 1 where words $i$ and $j$ are linked. $\tilde A = A + I$ also links each word to
# itself, $d_i = \sum_j \tilde A_{ij}$ counts a word's links, and $\sigma$ sets negative numbers to
# zero. After the last layer, each root's vector $h_d$ stands for its unit $d$.

# %%
A = torch.zeros(n, n)
for word, head in message.edges:
    A[word, head] = A[head, word] = 1
A_tilde = A + torch.eye(n)
d = A_tilde.sum(1, keepdim=True)

h = in_unit
for layer in psan.graph.layers:
    h = torch.relu(A_tilde @ (h @ layer.weight.T) / d + layer.bias)
h_units = h[message.roots]

assert_close(h, psan.graph(in_unit, layout.adjacency[0]))

# %% [markdown]
# Each layer reaches one link further. Below, a row shows how much a word draws from each other
# word through the averaging alone. Follow a root's row: after two layers it hears from most of its
# unit, and never from another unit.

# %%
figure, panels = new_figure(2, height=3.8)
for axes, layers in zip(panels, (1, 2), strict=True):
    reach = pd.DataFrame((A_tilde / d).matrix_power(layers), message.tokens, message.tokens)
    sns.heatmap(reach, vmin=0, vmax=1, cmap="Blues", square=True, cbar=layers == 2, ax=axes)
    axes.set(title=f"After layer {layers}", xlabel="draws from this word", ylabel="This word")
save_figure(figure, "psan_reach")

# %% [markdown]
# ## Equation 6: the message as a whole
#
# The message gets a vector of its own, the *global* one. It is the mean of its $n$ words, as they
# were encoded with the whole message in view:
#
# $$h^{glo} = \frac{1}{n} \sum_i h_i \tag{6}$$

# %%
h_glo = in_message.sum(0) / n

assert_close(h_glo, mean_over(layout.real_words, in_message)[0])

# %% [markdown]
# The model now holds one vector for the message and one for each unit. Those of the units have no
# negative numbers, since they have passed through $\sigma$.

# %%
vectors = torch.vstack([h_glo, h_units])
names = ["The whole message", *(f"Unit {unit.index}: {unit.text}" for unit in message.units)]

figure, axes = new_figure(height=1 + 0.35 * len(names))
sns.heatmap(pd.DataFrame(vectors, names), center=0, cmap="vlag", xticklabels=10, ax=axes)
axes.set(xlabel="Position in the vector")
save_figure(figure, "psan_vectors")

# %% [markdown]
# ## Equations 7 to 9: which of them matters?
#
# **Attention** is a set of weights that sum to one, which the model computes afresh for each
# message. The global vector scores itself and each unit through a learnt matrix $W_f$. The
# **softmax** then turns the scores into weights: it takes $e$ to the power of each, and divides by
# the sum.
#
# $$\alpha_{ss} = h^{glo} \, W_f \, (h^{glo})^T \tag{7}$$
#
# $$\alpha_{sd} = h^{glo} \, W_f \, h_d^T \tag{8}$$
#
# $$[\alpha'_{ss}, \dots, \alpha'_{sd}]
#   = \operatorname{softmax}([\alpha_{ss}, \dots, \alpha_{sd}]) \tag{9}$$
#
# Our $W_f$ is a learnt matrix divided by $\sqrt{50}$. That leaves the equations as they are, but
# keeps the scores small while the model learns. With large scores the softmax *saturates*: one
# weight is all but 1, the other vectors no longer affect the result, and so the GCN stops learning.

# %%
W_f = psan.bilinear.weight.T / width**0.5
alpha = h_glo @ W_f @ vectors.T
weights = alpha.exp() / alpha.exp().sum()

(verdict,) = psan.verdicts([message])
assert_close(weights, torch.tensor(verdict.attention).softmax(0))

# %% [markdown]
# ## Equation 10: the verdict
#
# The weighted sum of the vectors stands for the message:
#
# $$h^{caul} = \alpha'_{ss} \, h^{glo} + \sum_d \alpha'_{sd} \, h_d \tag{10}$$
#
# A linear classifier turns it into one number, the *logit*, and the sigmoid function turns that
# into a probability. Above 0.5, the message is called causal. (The paper takes a softmax over two
# classes, which comes to the same.)

# %%
h_caul = weights @ vectors
w, b = psan.classify.weight[0], psan.classify.bias[0]
probability = torch.sigmoid(w @ h_caul + b).item()

assert abs(probability - verdict.score) < 1e-5

# %% [markdown]
# The classifier is linear, so each vector adds its own part to the logit. The left panel shows the
# weights of Equation 9, and the right one shows those parts. A vector can get much attention and
# still speak against an explanation.

# %%
parts = pd.DataFrame({"vector": names, "attention": weights, "part": weights * (vectors @ w)})

figure, (left, right) = new_figure(2, height=1.3 + 0.35 * len(names), sharey=True)
sns.barplot(parts, x="attention", y="vector", color=BLUE, ax=left)
sns.barplot(parts, x="part", y="vector", color=BLUE, ax=right)
left.set(xlim=(0, 1), xlabel="Attention", ylabel="")
right.set(xlabel="Part of the logit (positive speaks for causal)")
right.axvline(0, color=GREY)
figure.suptitle(f"PSAN gives this message a probability of {probability:.2f}")
save_figure(figure, "psan_graph_and_attention")

# %% [markdown]
# ## Do the graphs count?
#
# A network can learn to ignore one of its parts. To check, we score all our sample messages twice:
# as they are, and with every link cut, so that a root hears from no other word. A model that
# ignored its graphs would put every point on the diagonal.

# %%
messages = [each.message for each in parsed_samples()]
words, linked = psan.words(messages), layout_of(messages, torch.device("cpu"))
usual = psan.judge(words, linked)
cut = psan.judge(words, linked._replace(adjacency=0 * linked.adjacency))
labelled = sample_frame()[["kind", "message", "causal"]]
samples = labelled.assign(linked=usual.logits.sigmoid(), cut=cut.logits.sigmoid())

figure, axes = new_figure(height=3.6)
sns.scatterplot(samples, x="linked", y="cut", hue="causal", style="causal", s=40, ax=axes)
axes.axline((0, 0), slope=1, color=GREY, linewidth=1)
axes.set(xlabel="Probability with the graphs", ylabel="With every link cut", aspect=1)
sns.move_legend(axes, "upper left", bbox_to_anchor=(1, 1), title="Labelled causal")
save_figure(figure, "psan_without_links")

# %%
moved = (samples["linked"] - samples["cut"]).abs()
on_message = usual.attention.softmax(1)[:, 0].mean()
say(f"""
Cutting the links moves a probability by {moved.mean():.2f} on average, and by {moved.max():.2f} at
most. The whole message gets {on_message:.0%} of the attention on average, and the units get the
rest.
""")

# %% [markdown]
# ## The default detector
#
# `emocause explain` uses another detector by default, `clause-attention`, which needs no parser. It
# takes the mean of a unit's words in place of the GCN, and reads the words with an **encoder**: a
# language model, here RoBERTa, that was trained beforehand on much text. It shows how its attention
# is shared among the units, and names the explaining clause only if it calls the message causal.

# %% tags=["nbval-ignore-output"]
Explainer.load().explain(text)

# %% [markdown]
# It was chosen from four candidates:
#
# - *Static vectors* are PSAN's: a word starts from the same vector in every message.
# - A *frozen* encoder is used as it comes, and only the layers above it learn.
# - *Guided* adds a loss that turns attention to the unit that the corpus marks as the explanation.
# - *LoRA* lets the encoder learn too, through small added matrices in the top four of the ten
#   layers that are read.
#
# These four do not scale their attention. Each ran once, and was scored on the **development**
# messages, which are set aside from training for making such choices. **F1** is the harmonic mean
# of precision (P, the share of messages called causal that are) and recall (R, the share of causal
# messages that are found). Users are shown a clause as well as a verdict, so the default has the
# best F1 among the candidates that pick the marked unit more often than chance.


# %%
def picking(model):
    """Counted in the causal messages that have several units."""
    chance = model.guesses()[CHANCE]
    return {"picks the marked unit": model.mean(hits), "by chance": chance.mean(hits)}


candidates = []
for name, job in CANDIDATE_RUNS.items():
    model, kept = tested([job], "development"), job.configuration.weights
    row = {"candidate": name, "development F1": model.mean(), **picking(model)}
    candidates.append(row | {"shipped as": kept and kept.rpartition("/")[2]})
save_table(pd.DataFrame(candidates), "psan_shipped_candidates", 3)

# %% [markdown]
# ## How good are they on raw text?
#
# Both detectors learnt from Facebook posts. Here they run through `Explainer`, as a user runs them,
# on that corpus's **test** messages, which played no part in training or choosing, and on our
# samples. The default also reads sentences from the news, a kind of text that it never learnt from.
#
# In brackets is a 95% interval, from drawing the messages again at random many times.
# `always causal` is the F1 of saying yes to everything, which a useful detector must beat.

# %%
POSTS, SAMPLES, NEWS = "Facebook test, raw", "model-labelled samples", "Causal News test"
recorded = {
    data: {name: tested([RawMessages(name)], part) for name in MODELS}
    for data, part in [(POSTS, "test"), (SAMPLES, "samples")]
} | {NEWS: {DEFAULT_MODEL: tested([RawMessages(DEFAULT_MODEL, "news")])}}

scores = pd.DataFrame(
    {"model": name, "data": data, "messages": len(model.runs[0])}
    | by_model({name: model}).drop(columns="SD over seeds").iloc[0].to_dict()
    | {"always causal": model.guesses()[ALWAYS].mean()}
    | (picking(model) if data != NEWS else {})  # the news corpus's marks are not read
    for data, models in recorded.items()
    for name, model in models.items()
)
narrow = with_intervals(scores.drop(columns=["messages", "P", "R"]))
save_table(scores, "psan_shipped_scores", 3, view=narrow)

# %% [markdown]
# ## Where they go wrong
#
# The samples were written for this project and are model-labelled. Several kinds are meant to be
# hard, so they show how the detectors fail, and not how often. A *connective* is a word such as
# "because" or "since"; an *implied* reason has none.

# %%
answers = labelled.assign(**{name: m.runs[0]["score"] for name, m in recorded[SAMPLES].items()})
assert (answers["psan"] - samples["linked"]).abs().max() < 0.01  # the model that we took apart

wrong = (answers[list(MODELS)] > THRESHOLD).ne(answers["causal"], axis=0)
counts = answers[["kind"]].assign(messages=1, causal=answers["causal"])
by_kind = counts.join(wrong.add_prefix("errors, ")).groupby("kind", sort=False).sum()
save_table(by_kind.reset_index(), "psan_errors_by_kind")

# %% [markdown]
# These are the samples that either detector gets wrong, with both probabilities.

# %%
save_table(answers[wrong.any(axis=1)], "psan_errors", 2)

# %% [markdown]
# ## What the numbers say

# %%
theirs = published.figures().set_index(["corpus", "model"])[published.TITLE]["facebook", "PSAN"]
default, with_parser, news = *recorded[POSTS].values(), recorded[NEWS][DEFAULT_MODEL]
f1, f1_of_psan, errors = default.mean(), with_parser.mean(), by_kind[f"errors, {DEFAULT_MODEL}"]
picks, psan_picks = (in_words(m.over(m.guesses()[CHANCE], hits)) for m in (default, with_parser))
on_news = in_words(news.over(news.guesses()[ALWAYS]))
say(f"""
On the posts, the default detector has an F1 of {f1:.3f}, which is {gap(f1, theirs)} the paper's
figure for PSAN. It picks the marked unit {default.mean(hits):.0%} of the time, and against a unit
at random that is {picks}. It gets {errors.sum()} of our {len(answers)} samples wrong, and
{errors.max()} of those are of the kind *{errors.idxmax()}*.

The `psan` detector has an F1 of {f1_of_psan:.3f} on the posts. It picks the marked unit
{with_parser.mean(hits):.0%} of the time, and against a unit at random that is {psan_picks}.

On the news, the default has an F1 of {news.mean():.3f}. Against saying yes to everything, that is
{on_news}.
""")
