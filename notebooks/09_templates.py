# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Does the wording of a query matter?
#
# CD-MRC puts four questions, or **queries**, to a document, and a **template** gives their words.
# The paper tries six styles of template, and we train a model with each on the ten Chinese folds.
#
# The committed records are of our one-pass reader. After `./run_all.sh --retrain --profile paper`,
# set `profile` to `"paper"` to draw those of the paper's cross reader.

# %% tags=["parameters"]
profile = "laptop"

# %% [markdown]
# ## The six styles
#
# Here are the two queries that find an emotion and then its cause. "…" stands for the **target**,
# the emotion clause that the first query found. `no-target` has no second query, and `only-target`
# asks it with the target alone.

# %%
import pandas as pd
import seaborn as sns

from emocause.method.queries import Kind, query_text
from study.cdmrc import published
from study.cdmrc.ablations import BY_STYLE
from study.cdmrc.reports import variants
from study.cdmrc.reports.frames import beside_published, summary
from study.cdmrc.reports.systems import PAPER_RULE, by_split
from study.harness.output import save_figure, save_table, say, show_table, with_intervals
from study.harness.plot_style import GREY, ORANGE, new_figure
from study.harness.uncertainty import interval

words = pd.DataFrame({"style": list(BY_STYLE)})
for language, name in (("zh", "Chinese"), ("en", "English")):
    words[f"first, {name}"] = [query_text(language, style, Kind.EMOTION) for style in BY_STYLE]
    words[f"second, {name}"] = [
        None if style == "no-target" else query_text(language, style, Kind.CAUSE_OF_EMOTION, "…")
        for style in BY_STYLE
    ]
show_table(words)

# %% [markdown]
# ## What the one-pass reader can show
#
# Its encoder reads each template alone, never together with a document, and gives one vector for
# it. Those four vectors are all that tells the queries apart, and a trained layer stands between
# them and the rest. Any four wordings that differ can therefore be learnt as four labels.
#
# So it **can** show whether the target is needed, and whether the two second queries must be told
# apart. It **cannot** show whether natural language helps the cross reader, in which a query's
# words meet the document's inside the encoder. Among `find`, `which`, `where` and `phrase`, expect
# no more difference than another random seed would make.
#
# ## Table 6
#
# `change` is the difference in F1 from `find` on the same fold, with its 95% interval;
# [notebook 08](08_ablations.ipynb) explains that, and the two rules of decoding. The published rows
# use the paper's emotion filter, and ours use none.

# %%
rules = variants.rules(profile)
systems = {
    (rule, s): each for rule in rules for s, each in variants.templates(rule, profile).items()
}
scores = by_split(systems, "decoding", "variant")
with_find = scores.groupby(["decoding", "split"])["pair F1"].transform("first")
scores["change"] = scores["pair F1"] - with_find

table = beside_published(summary(scores, "decoding", "variant"), "variant", 6)
view = with_intervals(table).drop(columns=["published P", "published R", "published in"])
save_table(table, "cdmrc_table06_templates", view=view)

# %%
theirs = published.variants(6)["F1"]
figure, axes = new_figure(height=3.6)
others = scores.query("variant != 'find'")
look = {"markers": ["o", "^"], "palette": sns.color_palette()[: 2 * len(rules) : 2]}
look |= {"linestyle": "none", "dodge": 0.4 if len(rules) > 1 else False}
sns.pointplot(others, x="change", y="variant", hue="decoding", errorbar=interval, ax=axes, **look)
axes.plot(theirs[1:] - theirs["find"], theirs.index[1:], "s", color=ORANGE, label="published")
axes.axvline(0, color=GREY, linewidth=1)
axes.set(title="Templates against find, with 95% intervals", xlabel="Change in pair F1", ylabel="")
axes.legend()
save_figure(figure, "cdmrc_table06_templates")

# %% [markdown]
# ## What the numbers say

# %%
find = systems[PAPER_RULE, "find"]
changes = {style: systems[PAPER_RULE, style].over(find) for style in theirs.index[1:]}
say(
    f"Against *find*, decoded by {PAPER_RULE}:\n",
    *(f"\n- {style}: {change.direction}, {change}." for style, change in changes.items()),
)
