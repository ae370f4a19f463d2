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
# # Which parts of CD-MRC earn their place?
#
# An **ablation** trains the model anew without one part, and measures what is lost. These are on
# the ten Chinese folds. [Notebook 02](02_method.ipynb) builds each part; in short:
#
# | Part | What it does | Without it |
# |---|---|---|
# | E→C direction | Asks for the emotions, then for each one's causes | Only C→E is trained |
# | C→E direction | Asks for the causes, then for each one's emotions | Only E→C is trained |
# | Second turn | Asks that follow-up question | Every emotion is paired with every cause |
# | Consistent loss | Teaches the second turn to answer "none" | It sees only true targets |
# | Keyword features | Mark the words that showed an emotion in training | As in the paper |
# | Emotion filter | Drops an emotion clause with no word from a list | Every clause may be one |
#
# The committed records are of our one-pass reader. After `./run_all.sh --retrain --profile paper`,
# set `profile` to `"paper"` to draw those of the paper's cross reader.

# %% tags=["parameters"]
profile = "laptop"

# %% [markdown]
# ## Comparing two models fold by fold
#
# Some folds are much harder than others, for every model. So we subtract the full model's F1 on the
# same fold, and that **paired** `change` is known far better than either F1.
#
# Each model is decoded in two ways. **The paper's rule** is its harmonic strategy or, with one
# direction, both turns above 0.5. **Our mean rule** gives our headline scores and chose the epoch.

# %%
import pandas as pd
import seaborn as sns

from study.cdmrc import published
from study.cdmrc.reports import variants
from study.cdmrc.reports.frames import beside_published, summary
from study.cdmrc.reports.systems import PAPER_RULE, by_split
from study.harness.output import save_figure, save_table, say, show_table, with_intervals
from study.harness.plot_style import GREY, ORANGE, new_figure
from study.harness.uncertainty import interval, over_splits

rules = variants.rules(profile)
removed = pd.concat(
    by_split(variants.removals(rule, profile), "variant").assign(decoding=rule) for rule in rules
).reset_index(drop=True)
full = removed.groupby(["decoding", "split"])["pair F1"].transform("first")
removed["change"] = removed["pair F1"] - full
show_table(removed.query("split == 1")[["decoding", "variant", "split", "pair F1", "change"]][:4])

# %% [markdown]
# ## Table 5: taking a part away
#
# The brackets hold a **95% interval**: the values that the ten folds do not rule out. If it holds
# zero, we cannot tell the change from luck. `p` is how often luck alone would give so large a
# change, and is then above 0.05. The folds share most of their training documents, so we use the
# corrected t-test of Nadeau and Bengio (2003), which allows for that. The intervals are not
# adjusted for the number of rows.
#
# The published rows use the paper's emotion filter unless they say otherwise. Ours use none, so
# our "without the emotion filter" is the full model. NTUSD is a public list of Chinese sentiment
# words, which stands in for the paper's list.

# %%
SHOWN = ["decoding", "variant", "P", "R", "F1", "change", "p", "published F1"]
table5 = beside_published(summary(removed, "decoding", "variant"), "variant", 5)
assert table5["F1"].between(0.3, 1).all()
save_table(table5, "cdmrc_table05_ablations", view=with_intervals(table5)[SHOWN])


# %%
def draw(ours: pd.DataFrame, theirs: pd.Series) -> object:
    figure, panels = new_figure(len(rules), height=3.7, sharex=True, sharey=True, squeeze=False)
    for axes, (rule, rows) in zip(panels[0], ours.groupby("decoding", sort=False), strict=True):
        look = {"linestyle": "none", "label": "ours, 95% interval", "legend": False}
        sns.pointplot(rows, x="change", y="variant", errorbar=interval, ax=axes, **look)
        axes.plot(theirs, theirs.index, "s", color=ORANGE, label="published")
        axes.axvline(0, color=GREY, linewidth=1)
        axes.set(title=f"Decoded by {rule}", xlabel="Change in pair F1", ylabel="")
        axes.locator_params(axis="x", nbins=5)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


theirs = published.variants(5)["F1"]
figure = draw(removed.query("variant != 'CD-MRC'"), theirs[1:] - theirs["CD-MRC"])
save_figure(figure, "cdmrc_table05_ablations")

# %% [markdown]
# ## Table 12: adding the parts one by one
#
# Each row keeps the parts above it, and its change is from the row before.

# %%
added = pd.concat(
    by_split(variants.additions(rule, profile), "variant").assign(decoding=rule) for rule in rules
).reset_index(drop=True)
added["change"] = added.groupby(["decoding", "split"])["pair F1"].diff()
table12 = beside_published(summary(added, "decoding", "variant"), "variant", 12)
save_table(table12, "cdmrc_table12_additions", view=with_intervals(table12)[SHOWN])

# %%
steps = published.variants(12)["F1"].diff().dropna()
save_figure(draw(added.dropna(subset="change"), steps), "cdmrc_table12_additions")

# %% [markdown]
# ## What the numbers say

# %%
lines = [f"Against the full model, decoded by {PAPER_RULE}:\n"]
for variant, folds in removed[removed["decoding"] == PAPER_RULE].groupby("variant", sort=False):
    if folds["change"].any():
        change = over_splits(folds["change"])
        lines.append(f"\n- {variant}: {change.direction}, {change}.")
say(*lines)

# %%
first, *_, unfiltered, _ = variants.additions(PAPER_RULE, profile).values()
gain = unfiltered.over(first)
say(
    f"Before any filter, the added parts together bring {gain}: {gain.direction}.",
    f"The paper has {steps[:-1].sum():+.4f}.",
)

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

from emocause.method.queries import Kind, query_text
from study.cdmrc import published
from study.cdmrc.ablations import BY_STYLE
from study.cdmrc.reports import variants
from study.cdmrc.reports.frames import beside_published, summary
from study.cdmrc.reports.systems import PAPER_RULE, by_split
from study.harness.output import save_figure, save_table, say, show_table, with_intervals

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
# [notebook 05](05_ablations.ipynb) explains that, and the two rules of decoding. The published rows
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
