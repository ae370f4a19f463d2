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
# The default model, `auto`, reads survey answers, reviews and posts, and gives **findings**: a
# category, a **cue** (the words that show the feeling) and a **cause** (the words that say what it
# is about). [Notebook 11](11_span_model.ipynb) shows how. This one scores it on texts that it never
# saw, from recorded runs.

# %% tags=["parameters"]
thresholds = 10  # how many points the threshold curve has

# %%
import pandas as pd
import seaborn as sns

from emocause.text.document import LANGUAGES
from study.cdmrc.reports import clause_models
from study.everyday import frames, plan
from study.everyday.labels import labelled_texts
from study.everyday.outcomes import measures
from study.everyday.readings import BASELINES
from study.everyday.sources import SOURCES
from study.harness.output import save_figure, save_table, say, with_intervals
from study.harness.plot_style import BLUE, GREY, new_figure
from study.harness.records import load_record

# %% [markdown]
# ## The texts and their labels
#
# No public corpus marks cues and causes in such text, so our labels are **model-labelled**: a
# language model read each text and followed [the guide](../docs/labelling.md). The texts come from
# these **sources**:
#
# | Source | Language | What it holds |
# |---|---|---|
# | `nhs` | English | Patients' answers to surveys of England's health service |
# | `cesamard` | English | Product reviews |
# | `x-ci` | English | Tweets to support desks |
# | `goemotions` | English | Reddit comments |
# | `reman` | English | Old fiction |
# | `worry` | English | Answers about how people felt in a pandemic |
# | `waimai`, `shopping`, `hotel` | Chinese | Reviews of takeaways, goods and hotels |
# | `ewect`, `ewect-test` | Chinese | Posts on Weibo, a microblog |
# | `ceac` | Chinese | News |
# | `written` | Many | Texts that a language model wrote for this project |
#
# *Training* texts teach a model, and real *development* texts choose its epoch, calibration and
# threshold. `worry`, `hotel` and `ewect-test` are **test-only sources**, which show what to expect
# on a new kind of text. `auto` learnt only from the openly licensed sources, which are the first
# five, and from the written texts. The model `zh` is `auto` trained further on the Chinese sources,
# which state no licence.
#
# *Test* texts choose no setting. But the real ones and the *behaviour* texts were also scored for
# two earlier models, whose weak points guided which training texts were added.

# %%
PARTS = {
    "training": "training|uncertain",
    "development": "development",
    "test": "test|behaviour",
}
labels = pd.DataFrame({"source": each.source, "use": each.use} for each in labelled_texts(None))
counts = {name: labels["use"].str.contains(uses) for name, uses in PARTS.items()}
counts = pd.DataFrame(counts).groupby(labels["source"]).sum().loc[[*SOURCES, "written"]]
save_table(counts.reset_index(), "everyday_labels")

# %% [markdown]
# ## The measures
#
# A finding's **side** is happiness, surprise, or any of the four bad feelings. A found cause is
# correct if it is on a labelled cause's side, and they share at least half of the characters that
# they cover together.
#
# - **Cause F1** is the harmonic mean of the share of found causes that are correct and the share of
#   labelled causes that are found. **Strict** cause F1 needs the very same category, and **cue F1**
#   scores the cues alike. Brackets hold a 95% interval, from drawing the texts again at random.
# - **Feelings found** is the share of the texts with a feeling that get any finding, and **false
#   alarms** is that share among the texts with none.
# - A text is **right** if it gets just its labels' sides, and at least half of each labelled cause
#   lies in a found cause on that side. That is what a count of reasons needs.
# - It is **wholly right** if it gets exactly its labelled findings, each with the correct side, cue
#   and cause.
#
# Some test texts were labelled a second time, by the same language model without sight of the first
# labels. That shows how steady the labels are, and so about how high a score can go. It does not
# show that people would agree with them.

# %%
F1S, SHARES = ["cause F1", "strict cause F1", "cue F1"], ["feelings found", "false alarms"]
RIGHT = ["right", "wholly right"]
agreement = with_intervals(frames.agreement())[["language", "texts", *F1S, *RIGHT]]
save_table(agreement, "everyday_agreement", decimals=3)

# %% [markdown]
# ## English and Chinese
#
# Two baselines read the same test texts. The **clause model** is `en-novels` or `zh-news`, which
# learnt from the paper's benchmarks. **Clause sentiment** calls every clearly positive or negative
# clause a cause, by DistilBERT trained on film reviews in English, and in Chinese by a logistic
# regression that learnt from the ratings of reviews.

# %%
tested = frames.scores(plan.TESTS)
table = with_intervals(tested)[["language", "system", *F1S, *SHARES]]
save_table(table, "everyday_scores", decimals=3)

# %%
ours = [job for job in plan.TESTS if job.system not in BASELINES]
by_source = frames.scores(ours, lambda text: text.source).rename(columns={"part": "source"})
figure, panels = new_figure(len(ours), sharex=True)
groups = by_source.groupby(["language", "system"], sort=False)
for axes, ((language, model), rows) in zip(panels, groups, strict=True):
    sns.scatterplot(rows, x="cause F1", y="source", color=BLUE, s=50, ax=axes)
    axes.hlines(rows["source"], rows["cause F1 low"], rows["cause F1 high"], color=BLUE)
    axes.set(title=f"{language}, by {model}", xlabel="Cause F1, with its 95% interval", ylabel="")
save_figure(figure, "everyday_sources")

# %%
columns = ["language", "system", "source", "texts", "cause F1", *SHARES, "wholly right"]
save_table(with_intervals(by_source)[columns], "everyday_sources", decimals=3)

# %% [markdown]
# The next table scores each category alone. The rare ones rest on few causes.

# %%
categories = frames.category_scores(ours)
save_table(categories, "everyday_categories", decimals=3)

# %% [markdown]
# ## Does the question help?
#
# Further test answers of `nhs` were labelled beside the question that the patient was asked, such
# as what was good or what could be better. The model reads them with it and without it.

# %%
asked = frames.scores(plan.QUESTIONS)
asked["read"] = [f"with{'' if job.asked else 'out'} its question" for job in plan.QUESTIONS]
table = with_intervals(asked)[["read", "texts", "cause F1", *SHARES, *RIGHT]]
save_table(table, "everyday_questions", decimals=3)

# %% [markdown]
# ## Hard kinds of text
#
# These test texts were written to be hard, without sight of the training texts. Each **kind** is
# one way to go wrong: *code switch* mixes two languages, *language* is in one other than English or
# Chinese, *non answer* is like "Nil", *score* is like "1/10", *terse* has up to three words, and
# *question* is a short answer with its question. Near twins of training texts were left out, so the
# commonest wordings are missing. With 50 texts, a share is uncertain by 0.08 either way. Many
# *behaviour* texts come in close pairs that differ by a denial, an "if" or sarcasm. A pair is never
# divided between training and test.
#
# The same language model wrote the training texts of these kinds, so people's own wording may well
# be harder.

# %%
kinds = frames.scores(plan.WRITTEN_TESTS, lambda text: text.kind).rename(columns={"part": "kind"})
kinds = kinds.sort_values(["right", "kind"], ascending=[False, True])
save_table(kinds[["kind", "texts", *RIGHT]], "everyday_kinds", decimals=2)

# %% [markdown]
# ## Other languages
#
# Two corpora have people's labels of a review's **targets**, which are the things that it praises
# or blames. **M-ABSA** (Wu et al., 2025) has the same restaurant and phone reviews in 14 languages,
# translated from English by machine. **XABSA** has restaurant reviews that people wrote in five
# (Pontiki et al., 2016), of which we take the sentences that name a target. Of each language we
# read a fixed sample of test sentences, the first in the order of their hashes, and in M-ABSA the
# same ones in every language.
#
# **Side F1** asks whether a sentence holds praise, and whether it holds a complaint. **Targets
# found** is the share of the targets that lie inside a cause on the correct side.

# %%
reviews = frames.review_scores()
columns = ["corpus", "model", "language", "sentences", "side F1", "targets found"]
save_table(with_intervals(reviews)[columns], "everyday_languages", decimals=3)

# %%
reviews = reviews.query("model == 'auto'")
figure, panels = new_figure(2, sharey=True, width_ratios=reviews.groupby("corpus").size())
for axes, (corpus, rows) in zip(panels, reviews.groupby("corpus"), strict=True):
    tidy = rows.melt("language", ["side F1", "targets found"], "measure")
    marks = {"hue": "measure", "style": "measure", "s": 50, "legend": axes is panels[0]}
    sns.scatterplot(tidy, x="language", y="value", **marks, ax=axes)
    axes.vlines(rows["language"], rows["side F1 low"], rows["side F1 high"], color=BLUE)
    axes.set(title=corpus, ylim=(0, 1), ylabel="", xlabel="Language, by its ISO code")
save_figure(figure, "everyday_languages")

# %% [markdown]
# ## Against people's labels of whole texts
#
# People labelled the emotions in `goemotions` and `ewect-test`, and the sentiment in `nhs`. No
# model here learnt from those labels, though they helped to choose training texts. We compare them
# with the categories of a text's findings. A Weibo post has one label, so it gets the surest
# finding's, with disgust as anger. An NHS answer is positive or negative if all its findings are.
# **Macro F1** is the mean F1 over the labels, "neutral" included. Our models read at most 1,500
# test texts of a source, the first in the order of their hashes, and the baselines all of them.

# %%
save_table(frames.peoples_scores(), "everyday_people", decimals=3)

# %% [markdown]
# ## Is a score a probability?
#
# A finding is right if a label on its side has its cause or, where it has no cause, its cue. We
# sort the test findings into ten bins by score. On the diagonal, 70% of those that score 0.7 are
# right. The **expected calibration error** is the mean distance from the diagonal, with each bin
# weighted by its findings. We give it for all the findings, and for those that pass the threshold
# and so are shown.

# %%
figure, panels = new_figure(len(ours), height=3.8, sharey=True)
groups, rows = frames.scored_findings(ours).groupby(["language", "system"], sort=False), []
for axes, ((language, model), findings) in zip(panels, groups, strict=True):
    bins, shown = map(frames.calibration_bins, (findings, findings.query("shown")))
    rows.append((language, model, len(findings), bins["error"].sum(), shown["error"].sum()))
    axes.plot([0, 1], [0, 1], ":", color=GREY)
    axes.plot(bins["score"], bins["right"], color=BLUE)
    axes.scatter(bins["score"], bins["right"], s=bins["findings"], color=BLUE, alpha=0.5)
    axes.set(title=f"{language}, by {model}", xlabel="Mean score", ylabel="Share that is right")
figure.suptitle("A dot's area is its number of findings")
save_figure(figure, "everyday_calibration")

# %%
columns = ["language", "system", "findings", "error, all findings", "error, those shown"]
errors = pd.DataFrame(rows, columns=columns)
save_table(errors, "everyday_calibration", decimals=3)

# %% [markdown]
# A higher threshold gives fewer false alarms, and misses more. The dotted line is the model's own,
# which the development texts chose.

# %%
figure, panels = new_figure(len(ours), sharey=True)
for axes, job in zip(panels, ours, strict=True):
    steps = [step / thresholds for step in range(thresholds)]
    curve = pd.DataFrame([measures(frames.recorded(job, each)) for each in steps], steps)
    sns.lineplot(curve[["cause F1", *SHARES]], legend=axes is panels[0], ax=axes)
    axes.axvline(load_record(job).result["threshold"], color=GREY, linestyle=":")
    axes.set(title=f"{LANGUAGES[job.language]}, by {job.system}", xlabel="Threshold")
save_figure(figure, "everyday_thresholds")

# %% [markdown]
# ## Long text
#
# We join unrelated development texts into one, *as paragraphs* or *run together* with no break.
# *Kept* is the share of the causes found in each text alone that are found there too, and *new* is
# the share of those found there that were not found alone.

# %%
joined = frames.long_readings().query("texts == texts.max()")
columns = ["model", "language", "texts", "joined", "kept", "new"]
save_table(joined[columns], "everyday_joined", decimals=3)

# %% [markdown]
# ## The clause models on their own kind of text
#
# `en-novels` and `zh-news` give pairs of whole clauses. Each learnt from split 1 of its benchmark
# ([notebook 01](01_data.ipynb)), and is scored on that split and on the library's own samples.

# %%
save_table(clause_models.scores_table(), "shipped_scores", decimals=3)

# %% [markdown]
# ## What the numbers say

# %%
default = [job for job in ours if job.system == "auto"]
overall = frames.scores(default).set_index("language")
unseen = frames.scores(default, lambda text: "new" if SOURCES[text.source].test_only else None)
headline = {
    "Cause F1": overall["cause F1"],
    "Cause F1 on test-only sources": unseen.set_index("language")["cause F1"],
    "Texts with a feeling that get a finding": overall["feelings found"],
    "Texts with none that get one": overall["false alarms"],
}
headline = pd.DataFrame(headline).T.reset_index(names="On model-labelled test texts")
save_table(headline, "everyday_headline", decimals=2)

# %%
english, chinese = overall.loc["English"], overall.loc["Chinese"]
baseline = tested[tested["system"].isin(BASELINES)]["cause F1"].max()
weakest = by_source.query("system == 'auto'").nsmallest(1, "cause F1").iloc[0]
weibo = frames.scores(ours, lambda text: "Weibo" if "ewect" in text.source else None)
weibo, own_weibo = weibo["feelings found"]
own = tested.query("system == 'zh'")["cause F1"].item()
in_chinese = frames.scores(
    [plan.WRITTEN_TESTS[0], plan.CHINESE_FRESH_TEST], lambda text: "zh" * (text.language == "zh")
)["right"]
with_it, without_it = asked["right"]
fresh = frames.scores(plan.WRITTEN_TESTS[:1]).iloc[0]
hard = kinds.query("right < 0.85")["kind"]
translated = reviews.query("corpus == 'M-ABSA'").set_index("language")[["side F1", "targets found"]]
behind = translated.loc["en"] - translated
sides, targets = behind["side F1"], behind["targets found"]
least, most = (errors.sort_values("error, all findings").iloc[at] for at in (0, -1))

say(
    f"""`auto` has a cause F1 of {english["cause F1"]:.2f} in English and {chinese["cause F1"]:.2f}
in Chinese, where no baseline passes {baseline:.2f}. It is lowest on `{weakest["source"]}`, at
{weakest["cause F1"]:.2f}. Of the English texts with no feeling, {english["false alarms"]:.0%} get a
finding all the same. Of the Weibo posts with a feeling, {weibo:.0%} get one.

With its own weights, `zh` has a cause F1 of {own:.2f}, and finds a feeling in {own_weibo:.0%} of
those posts. It gets {in_chinese[1]:.0%} of the hard Chinese texts right, and `auto`
{in_chinese[0]:.0%}.

With its question, a patient's answer is right {with_it:.0%} of the time, and without it
{without_it:.0%}. Of the texts that were written to be hard, {fresh["right"]:.0%} are right and
{fresh["wholly right"]:.0%} wholly right. The kinds that stay under 85% are:
{", ".join(hard) or "none"}.

On the translated reviews, side F1 is at most {sides.max():.3f} behind English's, in
`{sides.idxmax()}`. Targets found are at most {targets.max():.3f} behind, in `{targets.idxmax()}`.

A score is nearest to a probability for `{least["system"]}` in {least["language"]}, with a
calibration error of {least["error, all findings"]:.3f}. It is furthest for `{most["system"]}` in
{most["language"]}, at {most["error, all findings"]:.3f}."""
)
