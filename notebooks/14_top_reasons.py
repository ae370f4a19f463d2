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
# # What are the top reasons?
#
# With many texts, the question is what people are angry, worried or glad about, how many of them,
# where, and in what words. This notebook answers it for a table of texts. The sample is a survey of
# a café's three branches, written for this project. To use your own table, give the path of a CSV
# file and the names of its columns.

# %% tags=["parameters"]
file = "../lib/emocause/assets/samples/survey.csv"
text_column = "text"
group_column = "branch"

# %%
import pandas as pd
import seaborn as sns

import emocause
from study.harness.output import save_figure, save_table, say, show_table, with_intervals
from study.harness.plot_style import BLUE, GREY, new_figure
from study.reasons.tables import cost_table, topic_scores
from study.reasons.topic_match import OURS, TOPICS, WHOLE_ANSWERS

survey = pd.read_csv(file, dtype=str, keep_default_na=False)
show_table(survey.head(3))

# %% [markdown]
# ## From texts to findings
#
# The model reads each text and gives its **findings**. A finding is a feeling, with the words that
# show it, the words that give its **cause**, or both.

# %% tags=["nbval-ignore-output"]
results = emocause.Extractor.load("auto").extract_many(survey[text_column])
results[0]

# %% [markdown]
# ## From causes to themes
#
# People give one reason in many wordings. So `reasons` turns each cause into an **embedding**, a
# vector that lies close to those of phrases with a like meaning, and gathers close ones into a
# **theme**. Praise and complaint are gathered apart, and a theme takes its name from a short,
# typical cause. Every count is of texts, so two complaints about one thing in a text count once.
#
# With `by`, the groups stand side by side. A small group's share is uncertain, so each has a 95%
# interval, and a difference is marked only if chance does not explain it.

# %% tags=["nbval-ignore-output"]
found = emocause.reasons(results, by=survey[group_column])
found

# %% [markdown]
# To check a theme, read the texts behind it. These are the most typical of the largest one.

# %% tags=["nbval-ignore-output"]
largest = found.themes[0]
behind = [(each.category, each.cause.text, results[at].text) for at, each in largest.findings[:5]]
show_table(pd.DataFrame(behind, columns=["feeling", "cause", "text"]))

# %% [markdown]
# ## A chart of your own
#
# `to_dataframe` gives the same figures as a tidy table. Here are the three largest themes in each
# group. The labels are the texts' own words, so a Chinese file needs a font with Chinese glyphs.

# %% tags=["nbval-ignore-output"]
shares = found.to_dataframe(by_group=True)
figure, panels = new_figure(3, height=2.2, sharex=True, sharey=True)
for axes, theme in zip(panels, found.themes, strict=False):
    rows = shares[(shares["kind"] == theme.kind) & (shares["theme"] == theme.label)]
    sns.scatterplot(rows, x="share", y="group", color=BLUE, s=50, ax=axes)
    axes.hlines(rows["group"], rows["low"], rows["high"], color=BLUE)
    axes.set(xlabel="Share of texts, 95% interval", ylabel="", ymargin=0.2)
    axes.set_title(f"{theme.kind}:\n{theme.label}")
save_figure(figure, "reasons_by_group")

# %% [markdown]
# The command `emocause reasons survey.csv --by branch --output report.html` does all of this, and
# writes [one page](../docs/reasons.md) that you can send to someone.
#
# ## Do the themes match what people would choose?
#
# People at the NHS gave topics, such as waiting or parking, to patients' survey answers. For each
# of the commonest topics we take the one theme whose answers match it best, and score that match
# by F1, which is 1 when the two hold the very same answers. The score is the mean over the topics.
# A topic may hold both praise and complaint, which our themes keep apart, so 1 is out of reach.
#
# Three other methods go through the same clustering. Two group *whole answers* in place of causes,
# and two use **TF-IDF**, which compares the words that texts share, in place of the embedding model
# MiniLM. Each method's settings were chosen on the development part. *Our lead* is our score less
# that method's, with a 95% interval from drawing the answers again at random.

# %%
scores = topic_scores()
save_table(with_intervals(scores), "reasons_topics", decimals=3)

# %%
test = scores.query("part == 'test'").set_index("method")
rivals = test.drop(OURS)
figure, axes = new_figure(height=2)
sns.scatterplot(rivals, x="our lead", y="method", color=BLUE, s=50, ax=axes)
axes.hlines(rivals.index, rivals["our lead low"], rivals["our lead high"], color=BLUE)
axes.axvline(0, color=GREY, linewidth=1)
axes.set(xlabel="Our lead in mean F1 on the test part, 95% interval", ylabel="", ymargin=0.2)
save_figure(figure, "reasons_topics")

# %% [markdown]
# ## What it costs
#
# This is the grouping alone, on one thread, after the findings have been made. Short clauses drawn
# from answers and reviews stand for the causes. Each different wording is embedded once.

# %%
cost = cost_table()
save_table(cost, "reasons_cost")

# %% [markdown]
# ## What the numbers say

# %%
whole = test.loc[WHOLE_ANSWERS]
by_chance = whole["our lead low"] <= 0 <= whole["our lead high"]
say(
    f"On {whole['answers']:,} test answers, themes of causes match {TOPICS} topics with a mean F1",
    f"of {test.loc[OURS, 'mean F1']:.2f}, and themes of whole answers with {whole['mean F1']:.2f}.",
    "Chance could explain that difference." if by_chance else "Chance does not explain that gap.",
    f"The most that grouping took was {cost['CPU seconds'].max()} seconds of CPU time and",
    f"{cost['peak MB'].max():,} MB.",
)
