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
# # How does the span model find a reason?
#
# The paper's model ([notebook 02](02_method.ipynb)) pairs whole clauses. In a survey answer, one
# clause may hold two reasons, and a reason may come with no word of feeling. So the default model,
# `auto`, asks the same two turns about **spans**, which are runs of words. What it gives is a
# **finding**: a category, a **cue** (the words that show the feeling) and a **cause** (the words
# that say what it is about). Either span may be missing.
#
# We build each step from its equation in a few lines of torch, and check that the library computes
# the same. Put in any short text that holds a feeling, and any bare answer to a survey.

# %% tags=["parameters"]
text = "Staff were lovely, but I'm furious because we waited three hours."
answer = "The parking"

# %% tags=["nbval-ignore-output"]
import pandas as pd
import seaborn as sns
import torch
from matplotlib.patches import Rectangle
from torch.nn import functional
from torch.testing import assert_close

from emocause import Extractor
from emocause.extractor import model_of
from emocause.method.decoding import Candidate
from emocause.result import prediction_of
from emocause.spans.losses import TAG_WEIGHT, Link, span_losses
from emocause.spans.scores import side
from emocause.spans.tagging import EAGERNESS, likeliest_runs, tags_of, tightened
from study.harness.output import save_figure, say, show_table
from study.harness.plot_style import BLUE, ORANGE, new_figure

torch.set_grad_enabled(False)
extractor = Extractor.load("auto", float32=True, device="cpu")
reader, result = model_of(extractor).reader, extractor.extract(text)
encoder, network = reader.encoder, reader.network
if not result.findings:
    raise ValueError("the model finds no feeling in this text; set another")
result

# %% [markdown]
# ## The question goes before the answer
#
# A pretrained **encoder** cuts a text into **tokens**, which are words or pieces of words, and
# gives each a vector that depends on all the others. Ours is XLM-R, which learnt from a hundred
# languages at once. CD-MRC puts its query before the passage, and we put the survey's question
# there, with the separator `</s>` after it:
#
# $$h = \operatorname{Encoder}(\text{question} \;\; \texttt{</s>} \;\; \text{answer})$$
#
# The question's own vectors are then dropped. So it colours the answer's, but is never part of a
# span.

# %%
tokens, question = encoder.tokens, "What should we improve?"
asked, said = tokens.ids([question, answer])
ids = [*asked, tokens.stop, *said]

assert ids == reader.pieces([answer], [question])[0].ids
print(*(tokens.text([each]) for each in ids), sep=" · ")

# %% [markdown]
# No rule says which question is which. The model learnt that from labelled answers. Here are the
# same words under several questions, and the highest score that they get on each side. The last is
# German for “What bothered you?”, so its answer is a complaint.

# %%
questions = [None, "Comments", "What did you like?", question, "Was hat Sie gestört?"]
read = extractor.extract_many([answer] * len(questions), question=questions, threshold=0)
best = {
    name: [max((f.score for f in x.findings if side(f.category) == its), default=0) for x in read]
    for name, its in {"praise": "happiness", "complaint": "anger"}.items()
}
SHADES = {"cmap": "Blues", "vmin": 0, "linewidths": 1, "cbar": False, "annot": True, "fmt": ".2f"}
figure, axes = new_figure(height=2.4)
sns.heatmap(
    pd.DataFrame(best, [x or "(no question)" for x in questions]), vmax=1, ax=axes, **SHADES
)
axes.set_title(f"The score of “{answer}”")
save_figure(figure, "span_questions")

# %% [markdown]
# ## From tokens to words
#
# A span must not start in the middle of a word, so the vector $x_i$ of word $i$ is the sum of its
# tokens' vectors. In a script with no spaces, such as Chinese or Thai, each token counts as a word.
# A stretched word would fall into meaningless tokens, so "haaaate" is first respelt as "hate".
# For the same reason a text of one word is read in lower case, if that makes fewer tokens.
#
# $$x_i = \sum_{j \,\in\, \text{word } i} h_j$$

# %%
(pieces,) = reader.pieces([text], [None])
(h,) = encoder.states([pieces.ids])
x = torch.stack([its.sum(0) for its in h.split(pieces.sizes)])

words = [text[start:end] for start, end in pieces.places]
cut = [
    map(tokens.text, its[:, None].tolist()) for its in torch.tensor(pieces.ids).split(pieces.sizes)
]
print(*("[" + " + ".join(its) + "]" for its in cut))

# %% [markdown]
# ## The first turn tags each word
#
# The paper's first turn asks which clauses hold an emotion, and which a cause. Ours gives each word
# one of five **tags**: it is outside every span, or it starts or goes on with a cue or a cause. A
# **BiLSTM**, a recurrent network that reads in both directions, turns each $x_i$ into a $u_i$ that
# knows its neighbours. A linear layer and a softmax then give the tags' probabilities:
#
# $$p_i = \operatorname{softmax}(W u_i + b)$$

# %%
turn = network.first_turn(x, [len(words)])
(u,) = turn.words
p = torch.softmax(u @ network.tag.weight.T + network.tag.bias, dim=1)

assert_close(p, reader.first_turn([pieces]).tags[0].exp(), atol=1e-3, rtol=0)

# %% [markdown]
# Taking each word's likeliest tag could let a span go on that never started. So we look for the
# likeliest whole sequence of tags among those that make sense. The **Viterbi algorithm** finds it
# in one pass. For each tag $t$ it keeps $v_i(t)$, the best sum of log probabilities of a sequence
# that ends in $t$ at word $i$:
#
# $$v_i(t) = \log p_i(t) + \max_{s \text{ that } t \text{ may follow}} v_{i-1}(s)$$
#
# We also handicap "outside" a little, so that a doubtful span still gets a second turn. That can
# leave a comma or an "and" at a span's end, so an end word goes if another is twice as likely.

# %%
TAGS = ["outside", "cue starts", "cue goes on", "cause starts", "cause goes on"]
MAY_FOLLOW = [range(5), range(5), (1, 2), range(5), (3, 4)]

paths = {0: (0.0, [])}  # by its last tag, the best sequence so far and its sum
for row in (p.log() - torch.tensor([EAGERNESS, 0, 0, 0, 0])).tolist():
    before = {t: [paths[s] for s in MAY_FOLLOW[t] if s in paths] for t in range(5)}
    paths = {t: (max(b)[0] + row[t], [*max(b)[1], t]) for t, b in before.items() if b}
_, path = max(paths.values())

runs = likeliest_runs(p.log().tolist())
assert path == tags_of(runs, len(words))
runs = [tightened(run, p.log().tolist()) for run in runs]

# %%
figure, axes = new_figure(height=2.9)
sns.heatmap(pd.DataFrame(p.T, TAGS, words), vmax=1, ax=axes, **SHADES)
for corner in enumerate(path):
    axes.add_patch(Rectangle(corner, 1, 1, fill=False, color=ORANGE, linewidth=2, clip_on=False))
axes.set_title("Each word's tags, with a frame round the one that Viterbi chose")
axes.tick_params(axis="x", labelrotation=45)
save_figure(figure, "span_tags")

# %% [markdown]
# ## The second turn links the spans
#
# As in the paper, each answer of the first turn becomes a **query**: *which spans of the other kind
# go with this one?* A span may also answer itself, which means that it stands alone, like a
# complaint with no word of feeling. If nothing answers, the span was a mistake.
#
# A span's vector is made from its words' mean, its first word and its last. From that come a vector
# $q$ for when it asks and a vector $a$ for when it answers; $a$ also holds how far apart the two
# are. A small network $f$ sees both and their product, joined ($\oplus$), and the **sigmoid**
# $\sigma$ turns its output into a probability:
#
# $$p(\text{answer} \mid \text{query}) = \sigma\big(f(a \oplus q \oplus a \odot q)\big)$$

# %%
seen = []
with network.classify.register_forward_hook(lambda layer, inputs, output: seen.append(inputs[0])):
    answers = network.second_turn(turn.words, [runs])
a, q, _ = seen[0].chunk(3, dim=-1)  # queries × answers × width
second = network.classify(torch.cat([a, q, a * q], dim=-1)).squeeze(-1).sigmoid()

assert_close(second, answers.logits.sigmoid())

# %%
names = [
    f"{'cue' if is_cue else 'cause'}: {text[pieces.places[first][0] : pieces.places[stop - 1][1]]}"
    for first, stop, is_cue in runs
]
figure, axes = new_figure(height=0.5 * len(runs) + 1.2)
links = pd.DataFrame(second.where(answers.mask, torch.nan), names, names)
sns.heatmap(links, vmax=1, ax=axes, **SHADES)
axes.set(title="The second turn", ylabel="Given this span,", xlabel="does this one go with it?")
axes.tick_params(labelrotation=0)
axes.grid(False)
save_figure(figure, "span_second_turn")

# %% [markdown]
# Each cause keeps its likeliest answer, and a cue stands alone if that beats its causes. Every span
# also votes for a category, and a finding takes the category with the greatest sum of votes.
#
# ## The losses
#
# Training lowers a sum of **cross-entropies**, each of which is $-\log$ of the probability that the
# model gave to the right answer. The paper's two terms keep their meaning. The **dual loss** covers
# both turns of the real queries. The **consistent loss** covers the **pseudo queries**, whose right
# answer is "none". The paper draws those at random; ours are the first turn's own mistakes.
#
# $$\mathcal L = \underbrace{0.3\, \ell_{\text{tags}} + \ell_{\text{feeling}} +
# \ell_{\text{links}}}_{\text{dual}} + \underbrace{\ell_{\text{pseudo}}}_{\text{consistent}} +
# \ell_{\text{category}}$$
#
# The term $\ell_{\text{feeling}}$ is for one more output of the first turn: whether the text holds
# any finding. To see the losses at work, suppose that the text's label is the finding of its last
# span alone, so that every other span is a mistake.

# %%
last = len(runs) - 1
other = int((second * answers.mask)[last].argmax())
cue, cause = sorted([last, other], key=lambda at: not runs[at].is_cue)
votes = answers.categories[0, cue] + answers.categories[0, cause]
label = Link(runs[cue], runs[cause], int(votes.argmax()))

y = torch.zeros_like(second)
y[cue, cause] = y[cause, cue] = 1
of_query = (
    functional.binary_cross_entropy_with_logits(answers.logits, y, reduction="none") * answers.mask
).sum(1)
losses = {
    "tags": -TAG_WEIGHT * p[range(len(words)), tags_of(label[:2], len(words))].log().sum(),
    "feeling": -turn.feeling.sigmoid().log().sum(),
    "links": of_query[y.any(1)].sum(),
    "pseudo": of_query[~y.any(1)].sum(),
    "category": -votes.log_softmax(0)[label.category],
}

assert_close(
    sum(losses.values()), span_losses(network, turn, [[label]]).sum(), atol=1e-3, rtol=1e-3
)

# %%
figure, axes = new_figure(height=2.2)
sns.barplot({name: [float(each)] for name, each in losses.items()}, orient="h", color=BLUE, ax=axes)
axes.bar_label(axes.containers[0], fmt="%.2f", padding=3)
axes.set(title=f"If the only label is ({', '.join(dict.fromkeys([names[cue], names[cause]]))})")
axes.set_xlabel("Loss")
save_figure(figure, "span_losses")

# %% [markdown]
# ## LoRA trains a little of the encoder
#
# Training the whole encoder would be slow, and would make a model of a gigabyte. **LoRA** (low-rank
# adaptation; Hu et al., 2022) leaves each weight matrix $W$ as it is, and learns a correction that
# is the product of two thin matrices:
#
# $$y = W x + b + B A x$$
#
# Only the top layers in use have one. The layers below never change, so training reads each text
# with them once. When a model is loaded for use, $BA$ is added into $W$, and costs no time at all.

# %%
backbone = encoder.backbone
linears = [m for layer in backbone.top for m in layer.modules() if isinstance(m, torch.nn.Linear)]
sizes = []
for linear, adapter in zip(linears, backbone.adapters, strict=True):
    W, B, A = linear.weight, adapter.up.weight, adapter.down.weight
    given = torch.ones(W.shape[1])
    assert_close(W @ given + linear.bias + B @ A @ given, linear(given), atol=1e-2, rtol=1e-3)
    sizes.append((B @ A).norm() / W.norm())

MATRICES = ["query", "key", "value", "attention out", "feed-forward in", "feed-forward out"]
layers = range(backbone.layers - len(backbone.top) + 1, backbone.layers + 1)
figure, axes = new_figure(height=2.4)
changes = pd.DataFrame(torch.stack(sizes).view(len(layers), -1), layers, MATRICES)
sns.heatmap(changes, ax=axes, **SHADES)
axes.set(title="The size of each correction BA, as a share of the size of W", ylabel="Layer")
axes.tick_params(labelrotation=0)
save_figure(figure, "span_lora")

# %%
learnt = sum(each.numel() for each in backbone.adapters.parameters()) / 1e6
whole = sum(each.weight.numel() for each in linears) / 1e6
above = sum(each.numel() for each in network.parameters()) / 1e6
say(
    f"""Each $A$ has {len(A)} rows. So LoRA learns {learnt:.1f} million numbers, where these layers
have {whole:.0f} million. The network of the two turns has {above:.1f} million more."""
)

# %% [markdown]
# ## From probabilities to a score that means what it says
#
# Notebook 02 scored a pair by the mean over both directions of the product of their two turns. Call
# that $m$. It says that a span belongs to some finding, but it hardly doubts where the span ends or
# which side it is on, so it is too sure of itself. **Calibration** mends that. A logistic
# regression weighs $m$ with some further evidence $e$, and learns its weights $w$ from whether the
# findings in development texts were right:
#
# $$\text{score} = \sigma\Big(\sum_k w_k\, e_k\Big)$$

# %% tags=["nbval-ignore-output"]
EVIDENCE = [
    "a constant",
    "log m",
    "log (1 − m)",
    "sureness of the span's ends",
    "sureness of its side",
    "log of its length",
    "a cue that stands alone",
]
pair = max(prediction_of(result).candidates, key=lambda each: each.score())
w, e = torch.tensor(reader.settings.calibration), torch.tensor(pair.evidence)
score = torch.sigmoid(w @ e).item()

assert_close(score, max(each.score for each in result.findings), atol=1e-4, rtol=0)
show_table(pd.DataFrame({"evidence": EVIDENCE, "e": e, "w": w}).astype({"e": float, "w": float}), 2)

# %%
figure, axes = new_figure(height=2.6)
sns.barplot(x=w * e, y=EVIDENCE, color=BLUE, ax=axes)
axes.set_title(f"The surest finding has m = {Candidate.score(pair):.2f}, and scores {score:.2f}")
axes.set_xlabel("What each term adds before the sigmoid")
save_figure(figure, "span_calibration")

# %% [markdown]
# A finding is shown if its score passes a threshold, which the development texts also choose.
# `emocause train` does all of this, and the shipped model was made with it.
# [Notebook 12](12_how_good.ipynb) measures that model, and checks the scores on test texts.
