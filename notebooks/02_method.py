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
# # How does CD-MRC find a pair?
#
# CD-MRC treats the task as a reading test; its name stands for consistent dual machine reading
# comprehension. First it asks the document: *which clauses hold an emotion?* Then, for each answer:
# *which clauses caused this one?* These are the two **turns**. It also asks the other way round,
# and combines the two **directions**: emotions first (E→C) and causes first (C→E).
#
# We build each step from its equation in a few lines of torch, and check that the library computes
# the same. The weights are those of `en-novels`, our model trained on the English corpus.
# Section and equation numbers are those of Cheng et al. (2023).
#
# Put in any short English text, with one pair that you take to be right. Clauses count from 0.

# %% tags=["parameters"]
text = "Nora missed the bus. Her brother came home safe, and she was overjoyed. They walked home."
emotion_clause = 2
cause_clause = 1

# %%
import random
from textwrap import fill

import pandas as pd
import seaborn as sns
import torch
from torch.testing import assert_close

from emocause import Extractor
from emocause.cdmrc.clause_vectors import encode
from emocause.cdmrc.model import new_reader
from emocause.extractor import model_of
from emocause.method.decoding import Candidate
from emocause.method.losses import answer_losses
from emocause.method.queries import Kind, Query, query_text, training_instances
from emocause.text.build import build_document
from emocause.text.document import Document, Label
from study.cdmrc.configurations import small_cross
from study.harness.output import save_figure, show_table
from study.harness.plot_style import new_figure

torch.set_grad_enabled(False)
extractor = Extractor.load("en-novels", float32=True)
reader, decoder = model_of(extractor).reader, model_of(extractor).decoder
clauses = build_document("example", text).texts
n = len(clauses)
if not (0 <= emotion_clause < n and 0 <= cause_clause < n):
    raise ValueError(f"the text has clauses 0 to {n - 1}; set emotion_clause and cause_clause")
show_table(pd.DataFrame({"clause": range(n), "text": clauses}))

# %% [markdown]
# ## Four queries (section 3.3)
#
# A question is called a **query**, and a **template** gives its words. Two queries open a
# direction. The other two follow up on one clause, the **target**, which stands here as "…".
# [Notebook 05](05_ablations.ipynb) tries other wordings.

# %%
queries = pd.DataFrame({"direction": ["E→C", "C→E"] * 2, "turn": [1, 1, 2, 2]})
queries["English"] = [query_text("en", "find", kind, "…") for kind in Kind]
queries["Chinese"] = [query_text("zh", "find", kind, "…") for kind in Kind]
show_table(queries)

# %% [markdown]
# ## From tokens to one vector a clause (equations 1 and 2)
#
# A pretrained **encoder**, such as BERT, cuts the text into **tokens**, which are words or pieces
# of words. It gives token $j$ of clause $i$ a vector $h^i_j$. We need one vector for the whole
# clause, so we take a weighted mean, and a learnt vector $w$ decides how much each token counts.
# This is **attention pooling**. The first formula is a **softmax**, which turns any scores into
# positive weights that add up to 1:
#
# $$a^i_j = \frac{\exp(w^\top h^i_j)}{\sum_p \exp(w^\top h^i_p)} \qquad h_i = \sum_j a^i_j\, h^i_j$$
#
# Our model does this twice, with two vectors $w$, and sets the results side by side. The picture
# shows the mean of the two weights, and a long clause takes several lines. The marks between
# clauses reach the model as commas.

# %%
encoded, pool = encode(reader, [clauses]), reader.clauses.pool
tokens, w = reader.clauses.tokens(encoded), pool.score.weight

weights, pooled = [], []
for i in range(n):
    h = tokens[encoded.owners == i]  # this clause's tokens × width
    a = torch.softmax(w @ h.T, dim=1)  # 2 × tokens; each row adds up to 1
    weights.append(a.mean(0).tolist())
    pooled.append((a @ h).flatten())

assert_close(torch.stack(pooled), pool(tokens, encoded.owners, n), atol=1e-4, rtol=1e-4)

# %%
cells = [
    {"clause": i, "line": j // 7, "place": j % 7, "word": fill(token.strip(), 14), "a": weight}
    for i, clause in enumerate(reader.attention(clauses))
    for j, ((token, _), weight) in enumerate(zip(clause, weights[i], strict=True))
]
grid = pd.DataFrame(cells).pivot(index=["clause", "line"], columns="place").droplevel("line")
SHADES = {"cmap": "Blues", "vmin": 0, "linewidths": 1}
figure, axes = new_figure(height=0.4 * len(grid) + 0.9)
sns.heatmap(grid["a"], annot=grid["word"], fmt="", ax=axes, **SHADES)
axes.set(title="Each token's weight within its clause", xlabel="", ylabel="Clause", xticks=[])
axes.tick_params(labelrotation=0)
axes.grid(False)
save_figure(figure, "cdmrc_figure3_attention")

# %% [markdown]
# ## One classifier answers every query (equations 3 to 6)
#
# The query gets a vector too, and stands before the clauses as number 0. A **BiLSTM**, a recurrent
# network that reads a sequence in both directions, then lets each vector take in the others. Last,
# one linear layer sees each clause's $h_i$ joined ($\oplus$) to the query's $h_0$. It gives the
# probabilities of "no" and "yes", and from here on $p_i$ is that of "yes":
#
# $$p_i = \operatorname{softmax}\big(W (h_i \oplus h_0) + b\big)$$
#
# The paper's model sends the query and the document through the encoder together. We call it the
# **cross reader**. We check the equation on a small untrained one.

# %%
cross, seen = new_reader(small_cross().model, []).eval(), []
cross.context.register_forward_hook(lambda layer, inputs, output: seen.append(output[0]))
answer = cross.ask(cross.read([clauses]), [Query(0, Kind.EMOTION)])

h0, h = seen[0][0], seen[0][1:]  # what the BiLSTM made of the query and of the clauses
W, b = cross.classify.weight, cross.classify.bias
p = torch.softmax(torch.cat([h, h0.expand_as(h)], dim=1) @ W.T + b, dim=1)

assert_close(p[:, 1], answer.logits[0].sigmoid())

# %% [markdown]
# The cross reader runs the encoder once for every query, and trains, or **fine-tunes**, all of it.
# That is slow. `en-novels` is a **one-pass reader**, which is not the paper's model: its encoder
# reads the document once, the query meets the clauses only in the BiLSTM, and the classifier has a
# hidden layer. The queries, losses and strategies are the paper's, and
# [the results page](../docs/results.md#the-two-readers) lists the smaller differences.
#
# In `en-novels` the encoder is **frozen**: it keeps its pretrained weights, and only the layers on
# top learn. That is a choice, and no part of the method. [Notebook 09](09_readers.ipynb) fine-tunes
# a one-pass reader's encoder, and the model for [everyday text](12_how_good.ipynb) adapts its own.
#
# Here the trained reader answers both first turns, and both second turns for every target. To
# follow a direction, take the darkest row of its first turn and read along that row in its second.


# %%
def ask(kind: Kind, targets: list) -> torch.Tensor:
    """Probabilities: a row to a target, a column to a clause."""
    return reader.ask(reading, [Query(0, kind, target) for target in targets]).logits.sigmoid()


reading = reader.read([clauses])
(p_emotion,), p_cause_of_emotion = ask(Kind.EMOTION, [None]), ask(Kind.CAUSE_OF_EMOTION, range(n))
(p_cause,), p_emotion_of_cause = ask(Kind.CAUSE, [None]), ask(Kind.EMOTION_OF_CAUSE, range(n))

figure, panels = new_figure(4, height=3.2, width_ratios=[1.3, n, 1.3, n])
pictures = [
    (p_emotion[:, None], "E→C, turn 1", "Is this an emotion clause?", ""),
    (p_cause_of_emotion, "E→C, turn 2", "Given this emotion clause,", "is this its cause?"),
    (p_cause[:, None], "C→E, turn 1", "Is this a cause clause?", ""),
    (p_emotion_of_cause, "C→E, turn 2", "Given this cause clause,", "is this its emotion?"),
]
for axes, (values, title, rows, columns) in zip(panels, pictures, strict=True):
    sns.heatmap(values, annot=True, fmt=".2f", vmax=1, cbar=False, ax=axes, **SHADES)
    axes.set(title=title, ylabel=rows, xlabel=columns)
    axes.tick_params(labelbottom=bool(columns), labelrotation=0)
save_figure(figure, "cdmrc_figure2_two_turns")

# %% [markdown]
# ## The two losses (equations 7 to 11)
#
# In training, a query's right answer is known: $y_i$ is 1 for the clauses that answer it and 0 for
# the others. Its loss is the **cross-entropy**, which is small when $p_i$ is near $y_i$:
#
# $$\ell = -\sum_i \big[\, y_i \log p_i + (1 - y_i) \log (1 - p_i) \,\big]$$
#
# The **dual loss** adds this up over the real queries of both directions. But a trained model's
# first turn makes mistakes, and a second turn that has seen only true targets would find a cause
# for those too. So with probability α, training adds a **pseudo query** about a wrong target, whose
# right answer is "none". The loss of those is the **consistent loss**. A small penalty on large
# weights $\theta$, scaled by $\lambda$, completes the total:
#
# $$\mathcal L = \mathcal L^{DUAL} + \mathcal L^{CON} + \lambda \lVert\theta\rVert^2$$
#
# The paper's α is 0.1. Here it is 1, so that each direction gets a pseudo query.

# %% tags=["nbval-ignore-output"]
document = Document.from_clauses("example", clauses, [Label(emotion_clause, cause_clause)])
instances = training_instances(document, "both", "find", alpha=1.0, rng=random.Random(0))

rows = []
for each in instances:
    (p,) = ask(each.kind, [each.target])
    y = torch.tensor([i in each.answers for i in range(n)])
    loss = -torch.where(y, p, 1 - p).log().sum()
    query = query_text("en", "find", each.kind, str(each.target))
    answer = ", ".join(map(str, each.answers)) or "none"
    rows.append((query, answer, "consistent" if each.pseudo else "dual", loss.item()))
losses = pd.DataFrame(rows, columns=["query", "right answer", "term", "loss"])

answers = reader.ask(reading, [Query(0, each.kind, each.target) for each in instances])
for term, of_the_library in answer_losses(answers, instances)._asdict().items():
    ours = losses.loc[losses["term"] == term, "loss"].sum()
    assert_close(ours, of_the_library.item(), atol=1e-3, rtol=1e-2)
show_table(losses, decimals=2)

# %%
figure, axes = new_figure(height=2.9)
sns.barplot(losses, x="loss", y="query", hue="term", ax=axes)
axes.set(title="The loss of each query", xlabel="Cross-entropy, summed over the clauses", ylabel="")
save_figure(figure, "cdmrc_figure2_losses")

# %% [markdown]
# ## From probabilities to pairs (section 3.6)
#
# A direction **proposes** a pair when both its turns pass 0.5. A **strategy** combines the two
# directions' proposals. **Intersection** needs both and **union** either. The paper prefers
# **harmonic**, which trusts one direction alone only if its second turn passes β = 0.9.
# **Complementary** always trusts E→C, and C→E if its second turn passes γ = 0.8. Our own **mean**
# keeps a pair of an emotion clause $e$ and a cause clause $c$ when this score passes a threshold.
# In it, $p(c \mid e)$ is the second turn's probability of $c$ when the target is $e$:
#
# $$\tfrac12 \big[\, p(e)\, p(c \mid e) + p(c)\, p(e \mid c) \,\big]$$


# %%
def strategies(e, c_of_e, c, e_of_c) -> dict:
    forward, backward = (e > 0.5) & (c_of_e > 0.5), (c > 0.5) & (e_of_c > 0.5)
    sure = forward & (c_of_e > 0.9) | backward & (e_of_c > 0.9)
    return {
        "intersection": forward & backward,
        "union": forward | backward,
        "harmonic": forward & backward | sure,
        "complementary": forward | backward & (e_of_c > 0.8),
        "mean": (e * c_of_e + c * e_of_c) / 2 > decoder.threshold,
    }


examples = torch.rand(1000, 4, generator=torch.Generator().manual_seed(0), dtype=torch.float64)
for name, kept in strategies(*examples.T).items():
    accepts = decoder.adjusted(name, None).accepts
    assert kept.tolist() == [accepts(Candidate(0, 0, *each)) for each in examples.tolist()]

# %%
c_of_e, e_of_c = torch.meshgrid(*[torch.linspace(0, 1, 201)] * 2, indexing="xy")
figure, panels = new_figure(5, height=2.7, sharey=True)
regions = strategies(torch.tensor(0.8), c_of_e, torch.tensor(0.8), e_of_c)
for axes, (name, kept) in zip(panels, regions.items(), strict=True):
    axes.imshow(kept, origin="lower", extent=(0, 1, 0, 1), cmap="Blues", vmin=-0.1, vmax=1.4)
    axes.set(title=name, xlabel="E→C, turn 2", xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    axes.grid(False)
panels[0].set_ylabel("C→E, turn 2")
figure.suptitle("Where a pair is kept (dark), if both first turns say 0.8")
save_figure(figure, "cdmrc_figure2_strategies")

# %% [markdown]
# The paper ends with an **emotion filter**, which drops any pair whose emotion clause has no word
# from a dictionary. We leave it off; [notebook 08](08_audit.ipynb) says why.
#
# ## What it finds in the text
#
# These are the pairs that each strategy keeps, to compare with the one that you gave.

# %%
chosen = strategies(p_emotion[:, None], p_cause_of_emotion, p_cause, p_emotion_of_cause.T)
found = {name: [tuple(pair) for pair in kept.nonzero().tolist()] for name, kept in chosen.items()}
rows = [(name, ", ".join(map(str, pairs)) or "none") for name, pairs in found.items()]
show_table(pd.DataFrame(rows, columns=["strategy", "pairs, as (emotion, cause)"]))

# %% [markdown]
# `Extractor.extract` does all of this in one call.

# %% tags=["nbval-ignore-output"]
extractor.extract(text)
