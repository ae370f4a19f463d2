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
# where, since when, and what it costs. This notebook answers that for a survey. The sample is a
# made-up one of a café's three branches, with two questions, a date and a rating. To use your own,
# give the path of a CSV file and the names of its columns.

# %% tags=["parameters"]
file = "../lib/emocause/assets/samples/survey.csv"
first_question = "What could be better?"
second_question = "What did you like?"
group_column = "branch"
date_column = "date"
rating_column = "stars"

# %%
import pandas as pd
import seaborn as sns
from matplotlib.ticker import PercentFormatter

import emocause
from study.harness.output import save_figure, save_table, say, show_table, with_intervals
from study.harness.plot_style import BLUE, GREY, ORANGE, new_figure
from study.harness.records import load_record
from study.reasons.nhs_survey import NhsSurvey
from study.reasons.tables import cost_table, topic_scores
from study.reasons.topic_match import OURS

survey = pd.read_csv(file, dtype=str, keep_default_na=False)
show_table(survey.head(3))

# %% [markdown]
# ## From answers to findings
#
# We give each answer a row of its own, beside its question, as the NHS survey further down does.
# The model reads an answer with its question, because "The queue" can be praise or a complaint. It
# gives **findings**. A finding is a feeling, with the words that show it, the words that give its
# **cause**, or both.

# %% tags=["nbval-ignore-output"]
answers = survey.melt(
    [group_column, date_column, rating_column],
    [first_question, second_question],
    var_name="question",
    value_name="answer",
)
extractor = emocause.Extractor.load("auto")
results = extractor.extract_many(answers["answer"], question=answers["question"])
results[0]

# %% [markdown]
# ## From causes to themes
#
# People give one reason in many wordings. So `reasons` assigns each cause to a **subject** from a
# general list, such as waiting time or price. The causes of one subject and one kind, complaint or
# praise, are a **theme**. Causes that fit no subject are gathered by their likeness into *new*
# themes, which are named in the texts' own words.
#
# Each question is counted under its own heading. A share's **base**, the number that it is a share
# of, leaves out blanks, placeholders such as "n/a", and texts that were not read. Otherwise a
# branch whose customers skip a question would seem to have fewer complaints. `ratings`, `dates` and
# `by` each add a part to the report.

# %% tags=["nbval-ignore-output"]
found = emocause.reasons(
    results, by=answers[group_column], dates=answers[date_column], ratings=answers[rating_column]
)
found

# %% [markdown]
# To check a theme, read the texts behind it. These are the most typical of the largest one.

# %% tags=["nbval-ignore-output"]
largest = found.themes[0]
behind = [(largest.label, each.cause.text, results[at].text) for at, each in largest.findings[:5]]
show_table(pd.DataFrame(behind, columns=["theme", "cause", "text"]))

# %% [markdown]
# ## Tables and charts of your own
#
# `to_dataframe(by_group=True)` gives the groups' figures as a tidy table. Each panel below is one
# of the three largest themes of the first question, and shows its share in every group. A small
# group's share is uncertain, so each has a 95% interval.

# %% tags=["nbval-ignore-output"]
shares = found.to_dataframe(by_group=True).query("question == @first_question")
figure, panels = new_figure(3, height=2.2, sharex=True, sharey=True)
by_theme = shares.groupby(["kind", "theme"], sort=False)
for axes, ((kind, theme), rows) in zip(panels, by_theme, strict=False):
    sns.scatterplot(rows, x="share", y="group", color=BLUE, s=50, ax=axes)
    axes.hlines(rows["group"], rows["low"], rows["high"], color=BLUE)
    axes.set(title=f"{theme} ({kind})", xlabel="Share of answers", ylabel="", ymargin=0.2)
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
save_figure(figure, "reasons_by_group")

# %% [markdown]
# `by_text=True` gives a row for each text, and a column of 0 and 1 for each theme. The cells of an
# answer that is not counted are empty, so a column's mean is a share. Here is the share of answers
# to the first question that complain, for each rating.

# %% tags=["nbval-ignore-output"]
texts = found.to_dataframe(by_text=True).query("question == @first_question")
complaining = texts.groupby("rating")["(any complaint)"].agg(answers="count", share="mean")
show_table(complaining.reset_index(), decimals=2)

# %% [markdown]
# ## The same themes next month
#
# `themes` takes the themes that you want to keep: a workbook that `emocause reasons` wrote and you
# edited, or names with a few examples each. A text then gets the same themes whatever else is in
# the file, and any theme that is not among yours is listed apart as new.

# %% tags=["nbval-ignore-output"]
own_themes = {
    "Queues": ["the queue was too long", "we waited for ages"],
    "Money": ["too expensive", "the prices have gone up"],
}
asked_first = [each for each in results if each.question == first_question]
emocause.reasons(asked_first, themes=own_themes)

# %% [markdown]
# The command `emocause reasons` does all of this from a file, and writes
# [a page that you can send, or a workbook](../docs/reasons.md).
#
# ## Change and cost in a real survey
#
# An NHS trust asked its patients to rate their care from 1, very good, to 5, very poor. It then
# asked what was good, and what it could do better. A recorded run made the same calls as above on
# their answers (The Strategy Unit, pxtextmining), with `dates` and `ratings`; on the command line
# those are `--date` and `--rating`. We keep no patient's words, so new themes have numbers for
# names. This is how many answers the run counted and left out.

# %%
nhs = load_record(NhsSurvey()).result
nhs_themes, nhs_periods = pd.DataFrame(nhs["themes"]), pd.DataFrame(nhs["periods"])
bases = nhs_themes.query("kind == 'texts'").pivot_table("documents", "question", "theme", "sum")
show_table(bases.reset_index(), decimals=0)

# %% [markdown]
# ### What changed
#
# A triangle marks a period whose share is above or below that of all the time before it by more
# than chance explains, or the start of such a stretch. The panels show three themes with their 95%
# intervals, and those that have such a mark come first. A period needs five answers to be drawn.

# %%
named = nhs_periods.query("period_size >= 5 and not theme.str.match('[(](any|fits|no )')")
trends = named.groupby(["question", "kind", "theme"], sort=False)
marked_first = sorted(trends, key=lambda each: each[1]["differs"].eq("").all())
figure, panels = new_figure(rows=3, height=5, sharex=True)
for axes, ((question, kind, theme), rows) in zip(panels, marked_first, strict=False):
    sns.lineplot(rows, x="period", y="share", color=BLUE, ax=axes)
    axes.fill_between(rows["period"], rows["low"], rows["high"], color=BLUE, alpha=0.15)
    for way, marker in (("higher", "^"), ("lower", "v")):
        marked = rows[rows["differs"] == way]
        axes.scatter(marked["period"], marked["share"], 70, ORANGE, marker=marker, zorder=3)
    axes.set(title=f"{question} {theme} ({kind})", xlabel="", ylabel="Share of answers")
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.tick_params("x", rotation=45)
save_figure(figure, "reasons_nhs_change")

# %% [markdown]
# ### What to fix first
#
# People who complain of one thing often complain of another, so comparing plain means would blame
# each for both. Instead, one least-squares fit explains the rating by all the complaints together:
#
# $$\text{rating} \approx \text{base} - \sum_k \text{cost}_k \, x_k$$
#
# Here $x_k$ is 1 if the answer holds complaint $k$, and 0 if not. A complaint's **gain** is its
# cost times its share, which is how much better the mean rating would be if that gap closed. This
# survey's scale runs from best to worst; `reasons` sees that from the praise, and turns it round.
# The chart shows the second question's complaints in the order of their priority: by gain, with
# those that may cost nothing last.

# %%
assert nhs["low is good"]
_, improve = NhsSurvey().questions
to_fix = nhs_themes.query("question == @improve and priority <= 8").sort_values("priority")
figure, (costs, gains) = new_figure(2, height=2.8, sharey=True)
sns.scatterplot(to_fix, x="cost", y="theme", color=BLUE, s=50, ax=costs)
costs.hlines(to_fix["theme"], to_fix["cost_low"], to_fix["cost_high"], color=BLUE)
costs.axvline(0, color=GREY, linewidth=1)
costs.set(xlabel="Cost in points of rating, 95% interval", ylabel="")
sns.barplot(to_fix, x="gain", y="theme", color=BLUE, ax=gains)
gains.set(xlabel="Gain in the mean rating")
save_figure(figure, "reasons_nhs_cost")

# %%
first = to_fix.iloc[0]
left_out = bases.drop(columns="(counted)").sum().sum()
changed = named.query("differs != ''").drop_duplicates(["kind", "theme"])
say(f"""
Of the {bases.sum().sum():,.0f} answers, {left_out:,.0f} were left out of the shares. The complaint
to fix first is *{first.theme}*. It is in {first.share:.1%} of the answers on what to do better, and
goes with a rating that is {first.cost:.1f} points worse (95% interval {first.cost_low:.1f} to
{first.cost_high:.1f}). Across both questions, the number of themes whose share changed by more than
chance explains is {len(changed)}. A mark does not say why: a share also changes when a survey
reaches other patients.
""")

# %% [markdown]
# ## Do the themes match what people would choose?
#
# In several corpora, people gave each text its topics, such as waiting or parking. For each topic
# we take the one theme whose texts match it best, and score that match by F1, which is 1 when the
# two hold the very same texts. The score is the mean over the topics. A topic may hold both praise
# and complaint, which our themes keep apart, so 1 is out of reach.
#
# The other method has no subjects, and only clusters the same causes. *Our lead* is our score less
# that method's, with a 95% interval from drawing the texts again at random.

# %%
scores = topic_scores()
save_table(with_intervals(scores), "reasons_topics", decimals=3)

# %%
ours, rivals = scores[scores["method"] == OURS], scores[scores["method"] != OURS]
figure, axes = new_figure(height=2.2)
sns.scatterplot(rivals, x="our lead", y="corpus", color=BLUE, s=50, ax=axes)
axes.hlines(rivals["corpus"], rivals["our lead low"], rivals["our lead high"], color=BLUE)
axes.axvline(0, color=GREY, linewidth=1)
axes.set(xlabel="Our lead in mean F1, 95% interval", ylabel="", ymargin=0.2)
save_figure(figure, "reasons_topics")

# %% [markdown]
# ## Time and memory
#
# This is the grouping alone, on one thread, after the findings have been made. Short clauses drawn
# from answers and reviews stand for the causes.

# %%
cost = cost_table()
save_table(cost, "reasons_cost")

# %% [markdown]
# ## What the numbers say

# %%
f1 = ours["mean F1"]
ahead, behind = sum(rivals["our lead low"] > 0), sum(rivals["our lead high"] < 0)
say(f"""
The themes match people's topics with a mean F1 between {f1.min():.2f} and {f1.max():.2f}. By more
than chance explains, subjects are ahead of clusters alone on {ahead} of the {len(rivals)} corpora,
and behind on {behind}. Grouping {cost["causes"].item()} causes took {cost["CPU seconds"].item()}
seconds of CPU time and {cost["peak MB"].item():,} MB.
""")
