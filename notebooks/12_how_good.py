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
# # How well does it read everyday text?
#
# The models `en` and `zh` read survey answers, reviews and posts. They give **findings**. A finding
# has a category, a **cue** (the words that show the feeling) and a **cause** (the words that say
# what it is about). Praise or complaint with no word of feeling has a cause and no cue.

# %% tags=["parameters"]
text = "Staff were lovely, but I'm furious because we waited three hours."

# %% tags=["nbval-ignore-output"]
import pandas as pd
import seaborn as sns

from emocause import Extractor
from emocause.text.document import CATEGORIES, LANGUAGES
from study.cdmrc.reports import clause_models
from study.everyday import frames
from study.everyday.readings import PEOPLES_LABELS
from study.harness.output import save_figure, save_table, say, with_intervals
from study.harness.plot_style import BLUE, ORANGE, new_figure

Extractor.load("auto").extract(text)

# %% [markdown]
# They are CD-MRC ([notebook 02](02_method.ipynb)) with spans of words in place of clauses. In the
# first turn, a tagger marks the words of cues and of causes. The second turn asks of each span
# which spans of the other kind go with it, whether it stands alone, or whether it is a mistake.
#
# ## The labels
#
# No public corpus marks cues and causes in such text, so ours are **model-labelled**: a language
# model read each text and followed [the guide](../docs/labelling.md). The texts come from public
# collections, and some were written for this project. *Development* texts choose the threshold.
# *Test* texts choose nothing. The *behaviour test* is a fifth of the written texts: paragraphs with
# several feelings, and close pairs that differ by a denial, an "if", a question, sarcasm or a
# polite formula.

# %%
labels = frames.label_counts().replace({"use": {"uncertain": "training"}})
labels = labels[labels["use"].isin(["training", "development", "test", "behaviour"])]
labels.loc[(labels["source"] == "written") & (labels["use"] == "training"), "use"] += ", written"
labels = labels.assign(texts=1, none=labels[list(CATEGORIES)].sum(axis=1) == 0)
counts = labels.groupby(["language", "use"])[["texts", "none", *CATEGORIES]].sum().reset_index()
counts = counts.rename(columns={"none": "with no finding"})
findings = counts[list(CATEGORIES)].sum(axis=1)
save_table(counts, "everyday_labels", view=counts.iloc[:, :4].assign(findings=findings))

# %% [markdown]
# A predicted cause is correct if it shares at least half of their joint characters with a labelled
# one, and is on the same **side**: happiness, surprise, or any of the four bad feelings. **Cause
# F1** is the harmonic mean of the share of predicted causes that are correct and the share of
# labelled causes that are found. **Strict** cause F1 needs the very same category, and **cue F1**
# scores the cues alike. Brackets hold a 95% interval, from drawing the texts again at random.
#
# A tenth of the test texts were labelled a second time, by the same model without sight of the
# first labels. That shows how steady the labels are. It does not show that people would agree with
# them.

# %%
F1S = ["cause F1", "strict cause F1", "cue F1"]
agreement = with_intervals(frames.agreement())[["language", "texts", *F1S, "wholly right"]]
save_table(agreement, "everyday_agreement", decimals=3)

# %% [markdown]
# ## Scores on the test texts
#
# Beside the everyday models stand the **clause models**, `en-novels` and `zh-news`, which learnt
# from the paper's benchmarks, and **clause sentiment**, which calls every clearly positive or
# negative clause a cause. That is DistilBERT trained on SST-2 in English, and in Chinese a logistic
# regression that learnt from the ratings of reviews. *Feelings found* is the share of the texts
# with a feeling that get any finding, and *false alarms* is that share among the texts with none.

# %%
scores = frames.held_out_scores()
tested = with_intervals(scores.query("part == 'test'"))
shown = ["language", "system", *F1S, "feelings found", "false alarms"]
save_table(tested[shown], "everyday_scores", decimals=3)

# %% [markdown]
# A **test-only source** was never trained or tuned on, so it shows what to expect on a new kind of
# text: `worry` (answers about feelings), `hotel` (reviews) and `ewect-test` (Weibo posts).

# %%
ours = scores.query("system == 'everyday'")
by_source = ours[~ours["part"].isin(["test", "test-only sources", "behaviour test"])]
figure, panels = new_figure(2, sharex=True)
for axes, (language, rows) in zip(panels, by_source.groupby("language"), strict=True):
    sns.scatterplot(rows, x="cause F1", y="part", color=BLUE, s=50, ax=axes)
    axes.hlines(rows["part"], rows["cause F1 low"], rows["cause F1 high"], color=BLUE)
    axes.set(title=LANGUAGES[language], xlabel="Test cause F1, with its 95% interval", ylabel="")
save_figure(figure, "everyday_sources")

# %%
table = with_intervals(ours)[["language", "part", "texts", "cause F1", *shown[-2:], "wholly right"]]
save_table(table, "everyday_sources", decimals=3)

# %% [markdown]
# A text is *wholly right* if it gets exactly its labelled findings, each with the right side, cue
# and cause. The next table scores each category alone. The rare ones rest on few causes.

# %%
categories = frames.category_scores()
save_table(categories, "everyday_categories", decimals=3)

# %%
overall = ours.set_index(["part", "language"])
headline = pd.DataFrame(
    {
        "Cause F1": overall.loc["test", "cause F1"],
        "Cause F1 on sources never trained on": overall.loc["test-only sources", "cause F1"],
        "Texts with a feeling that get a finding": overall.loc["test", "feelings found"],
        "Texts with none that get one": overall.loc["test", "false alarms"],
        "Hard written cases that are wholly right": overall.loc["behaviour test", "wholly right"],
    }
).T.rename(columns=LANGUAGES)
save_table(headline.reset_index(names="On model-labelled test texts"), "everyday_headline", 2)

# %% [markdown]
# ## Against labels that people made
#
# Three collections have people's labels for whole texts: emotions in GoEmotions (Reddit) and EWECT
# (Weibo), and sentiment in the NHS survey. No model here learnt from those labels, though they
# helped to choose training texts. We compare them with the categories of a text's findings. EWECT
# gives a text one label, so it gets the surest finding's, with disgust as anger. An NHS answer is
# positive or negative if all its findings are. **Macro F1** is the mean F1 over the labels,
# "neutral" included.

# %%
people = pd.concat(map(frames.peoples_scores, PEOPLES_LABELS))
macro = people.pivot_table("F1", ["labels", "texts"], "system", sort=False).reset_index()
save_table(macro, "everyday_people", decimals=3)

# %% [markdown]
# ## What more labels buy
#
# These models have a frozen encoder and a random share of the training texts. The shipped ones also
# train six of the encoder's layers with **LoRA**, which learns a small correction to each weight
# matrix, and end with [an epoch of harder texts](../docs/model-card.md#training). Each point is one
# run.

# %%
curve = frames.label_curve()
figure, panels = new_figure(2, sharey=True)
for axes, (language, rows) in zip(panels, curve.groupby("language"), strict=True):
    kinds = {"hue": "encoder", "style": "encoder", "markers": True, "palette": [BLUE, ORANGE]}
    sns.lineplot(rows, x="training texts", y="cause F1", **kinds, markersize=8, ax=axes)
    axes.vlines(rows["training texts"], rows["cause F1 low"], rows["cause F1 high"], color="grey")
    axes.set(title=LANGUAGES[language], xscale="log", ylabel="Development cause F1")
    axes.set_xticks(rows["training texts"], rows["training texts"])
    axes.minorticks_off()
save_figure(figure, "everyday_label_curve")

# %%
columns = ["language", "encoder", "training texts", "cause F1", *shown[-2:]]
save_table(with_intervals(curve)[columns], "everyday_label_curve", decimals=3)

# %% [markdown]
# ## The threshold
#
# A finding is kept if its score passes the threshold. A higher one gives fewer false alarms, and
# misses more. The dotted line is each model's own.

# %%
trade = frames.threshold_trade()
figure, panels = new_figure(2, sharey=True)
for axes, (model, rows) in zip(panels, trade.groupby("model"), strict=True):
    tidy = rows.melt("threshold", ["cause F1", *shown[-2:]], "measure")
    sns.lineplot(tidy, x="threshold", y="value", hue="measure", style="measure", ax=axes)
    axes.axvline(rows.query("chosen")["threshold"].item(), color="grey", linestyle=":")
    axes.set(title=LANGUAGES[model], ylabel="On development texts")
save_figure(figure, "everyday_thresholds")

# %% [markdown]
# ## Long text
#
# We join 200 unrelated development texts into one, *as paragraphs* or *run together* with no break.
# *Kept* is the share of the causes found in each text alone that are found there too, and *new* is
# the share of those found there that were not found alone.

# %%
joined = frames.joined_passages()
save_table(joined, "everyday_joined", decimals=3)

# %% [markdown]
# Time and memory are for one document of development texts, drawn at random and run together.

# %%
long_text = frames.long_readings()
save_table(long_text, "everyday_long_text")

# %% [markdown]
# ## The clause models on their own kind of text
#
# `en-novels` and `zh-news` give pairs of whole clauses. Each learnt from split 1 of its benchmark,
# and these tables are of that split and of the samples that come with the library.

# %%
table = clause_models.scores_table()
save_table(table, "shipped_scores", decimals=3, view=table.drop(columns=["pair P", "pair R"]))

# %% [markdown]
# Benchmark documents come already cut into clauses. We put punctuation back into the test documents
# and let the library cut that *prose*. *Untidy* prose is also hard-wrapped and, in Chinese, in
# traditional script with half-width marks. The other columns join all the documents, as above.

# %%
save_table(clause_models.prose_table(), "shipped_prose", decimals=3)

# %% [markdown]
# For false alarms we take *stretches*: runs of two or more clauses of a test document that hold no
# labelled emotion. The corpora do not label every emotion, so a stretch may well hold one. We
# therefore also count the stretches that have none of the training part's emotion keywords. That
# favours the models, which use those keywords. *Neutral* texts are model-labelled instructions,
# notices and reports, about a third of them with "because".

# %%
save_table(clause_models.false_alarm_table(), "shipped_false_alarms", decimals=3)

# %% [markdown]
# A higher threshold silences the stretches only at a price, here on development data.

# %%
save_table(clause_models.threshold_table(), "shipped_thresholds", decimals=3)

# %% [markdown]
# The clause models have the additions of [notebook 09](09_readers.ipynb), and `gain` is over the
# same recipe without them. To learn to say nothing, both also train on stretches of their training
# documents. The benchmark model, `improved`, does not.

# %%
table = clause_models.comparison_table()
save_table(table, "shipped_comparison", decimals=3, view=with_intervals(table))

# %% [markdown]
# Their time is for one document of random sentences from the samples, after the model has loaded.

# %%
save_table(clause_models.long_text_table(), "shipped_long_text")

# %% [markdown]
# ## What the numbers say

# %%
test = scores.query("part == 'test'").set_index(["language", "system"])["cause F1"]
lines = []
for language, name in LANGUAGES.items():
    weakest = by_source.query("language == @language").nsmallest(1, "cause F1").iloc[0]
    row, runs = overall.loc["test", language], joined.set_index("model").loc[language]
    lines.append(
        f"\n- In {name}, cause F1 is {row['cause F1']:.2f}, where the clause model has "
        f"{test[language, 'clause model']:.2f} and clause sentiment "
        f"{test[language, 'clause sentiment']:.2f}. It is lowest on `{weakest['part']}`, at "
        f"{weakest['cause F1']:.2f}. {row['feelings found']:.0%} of the texts with a feeling get "
        f"a finding, and so do {row['false alarms']:.0%} of those with none. Texts that are run "
        f"together keep {runs['kept, run together']:.0%} of their causes."
    )
say(*lines)
