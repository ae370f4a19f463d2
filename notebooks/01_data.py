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
# # What is in the two corpora?
#
# A **corpus** here is a set of documents that people have cut into **clauses**, the pieces of a
# sentence between punctuation marks, and labelled with **pairs**: a clause that expresses an
# emotion, and a clause that gives its cause.
#
# The Chinese corpus is city news, labelled by Gui et al. (2016) and arranged in pairs by Xia and
# Ding (2019). The English one is passages of novels, labelled by Gao et al. (2017) and arranged by
# Singh et al. (2021). Neither states a licence, so we show counts and none of their text.
#
# ## Table 1: our counts beside the paper's

# %%
import pandas as pd
import seaborn as sns
from matplotlib.ticker import PercentFormatter

from emocause.nn.pretrained import MAX_WINDOW
from study.cdmrc import published
from study.cdmrc.corpus_statistics import CorpusStatistics
from study.harness.output import save_figure, save_table, say
from study.harness.plot_style import GREY, new_figure
from study.harness.records import load_record

CORPORA = {"Chinese": "zh", "English": "en"}
counted = {name: load_record(CorpusStatistics(code)).result for name, code in CORPORA.items()}

table = pd.DataFrame({"statistic": list(published.TABLE_1)})
for name, counts in counted.items():
    by_pairs = pd.Series(dict(counts["pairs_per_document"]))
    ours = [counts["documents"], counts["pairs"], counts["clauses"] / counts["documents"]]
    ours += [by_pairs[1], by_pairs[2], by_pairs.loc[3:].sum()]
    theirs = [row[CORPORA[name]] for row in published.TABLE_1.values()]
    for source, values in (("counted", ours), (f"published ({published.SOURCE})", theirs)):
        table[f"{name}, {source}"] = [f"{round(value, 2):g}" for value in values]
save_table(table, "cdmrc_table01_statistics")

# %%
chinese, english = counted.values()
repeats = published.TABLE_1["Pairs"]["zh"] - chinese["pairs"]
length = english["clauses"] / english["documents"]
published_length = published.TABLE_1["Clauses per document"]["en"]
assert repeats >= 0
say(f"""
The paper has {repeats} more Chinese pairs than we count. The corpus's text-format release lists
some pairs twice, and here a repeated pair counts once. English documents have {length:.2f} clauses
on average, against the published {published_length}.
""")

# %% [markdown]
# ## Where does the cause stand?
#
# A pair's **offset** is the number of its cause clause minus the number of its emotion clause. At
# 0 one clause holds both, and at -1 the cause comes just before the emotion. The outermost bars
# also hold everything beyond them.


# %%
def shares(tally: str) -> pd.DataFrame:
    """A row to a corpus and a value, with that value's share of the corpus."""
    rows = [(name, *each) for name, counts in counted.items() for each in counts[tally]]
    frame = pd.DataFrame(rows, columns=["corpus", "value", "count"])
    return frame.assign(share=frame["count"] / frame.groupby("corpus")["count"].transform("sum"))


offsets = shares("offsets")
figure, axes = new_figure()
clipped = offsets.assign(value=offsets["value"].clip(-6, 6))
sns.barplot(clipped, x="value", y="share", hue="corpus", estimator="sum", errorbar=None, ax=axes)
axes.set(title="Where the cause stands", xlabel="Offset", ylabel="Share of pairs")
axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
save_figure(figure, "cdmrc_data_offsets")

# %% [markdown]
# ## How long is a document?
#
# The **encoder** is the pretrained language model, such as BERT, that turns text into vectors. It
# reads **tokens**, which are words or pieces of words, and only so many at a time.

# %%
figure, panels = new_figure(2, sharey=True)
for axes, unit in zip(panels, ("clauses", "tokens"), strict=True):
    lengths = shares(f"{unit}_per_document")
    lengths["up to"] = lengths.groupby("corpus")["share"].cumsum()
    sns.lineplot(lengths, x="value", y="up to", hue="corpus", style="corpus", ax=axes)
    axes.set(xlabel=f"Length in {unit}", ylabel="Share of documents up to this length")
axes.axvline(MAX_WINDOW, color=GREY, linestyle=":", label="The encoder's limit")
axes.legend(loc="lower center")
figure.suptitle("Document lengths")
save_figure(figure, "cdmrc_data_lengths")

# %% [markdown]
# ## Which emotions?
#
# Each emotion clause has one of six categories. The few Chinese clauses with two count under the
# first.

# %%
figure, axes = new_figure()
sns.barplot(shares("categories"), x="value", y="share", hue="corpus", ax=axes)
axes.set(title="Emotion categories", xlabel="", ylabel="Share of emotion clauses")
axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
save_figure(figure, "cdmrc_data_categories")

# %% [markdown]
# ## What the counts say

# %%
near = offsets.query("corpus == 'Chinese' and -1 <= value <= 0")["share"].sum()
same = offsets.query("corpus == 'English' and value == 0")["share"].sum()
long = shares("tokens_per_document").query(f"corpus == 'Chinese' and value > {MAX_WINDOW}")
too_long = long["share"].sum()
assert shares("pairs_per_document")["value"].min() == 1
say(f"""
Position says much: {near:.0%} of Chinese causes are the emotion clause or the one before it, and
{same:.0%} of English pairs are one clause with itself. Only {too_long:.2%} of Chinese documents
exceed the encoder's {MAX_WINDOW} tokens, and those are read in overlapping parts.

Every document has a pair, so these corpora cannot show whether a model knows when to say nothing.
[Notebook 12](12_how_good.ipynb) measures that.
""")
