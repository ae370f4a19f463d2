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
# # Which parts of CD-MRC earn their place?
#
# An **ablation** trains the model anew without one part, and measures what is lost. We take the
# parts away one at a time, add them one at a time, and last change the wording of the model's
# questions, all on the ten Chinese folds. [Notebook 02](02_method.ipynb) builds each part; in
# short:
#
# | Part | What it does | Without it |
# |---|---|---|
# | E→C direction | Asks for the emotions, then for each one's causes | Only C→E is trained |
# | C→E direction | Asks for the causes, then for each one's emotions | Only E→C is trained |
# | Second turn | Asks that follow-up question | Every emotion is paired with every cause |
# | Consistent loss | Teaches the second turn to answer "none" | It learns on true clauses only |
# | Keyword features | Mark the words that showed an emotion in training | As in the paper |
# | Emotion filter | Drops an emotion clause with no word from a list | Every clause may be one |
#
# The first section is on the paper's cross reader, and the others on our one-pass reader. After
# `./run_all.sh --retrain --profile paper`, set `profile` to `"paper"` to draw them all from it.

# %% tags=["parameters"]
profile = "laptop"

# %%
import pandas as pd

from emocause.method.queries import Kind, query_text
from study.cdmrc import published
from study.cdmrc.ablations import BY_STYLE
from study.cdmrc.fine_tuning import NO_CONSISTENT_LOSS, PAPER_MODEL
from study.cdmrc.reports import variants
from study.cdmrc.reports.frames import beside_published
from study.cdmrc.reports.systems import PAPER_RULE, of_runs
from study.harness.output import save_figure, save_table, say, show_table, with_intervals
from study.harness.plot_style import draw_changes, new_figure
from study.harness.verdicts import in_words

# %% [markdown]
# ## On the paper's own model
#
# This is our [cheaper training](09_readers.ipynb) of the cross reader, on split 1 of the Chinese
# 8:1:1 benchmark. It was trained a second time without the consistent loss. A direction's answers
# can be ignored, and a filter added, without training it again. `change` is in F1, from the first
# row. The brackets hold 95% intervals, which come from drawing the test documents again at random.
# They leave out the luck of the random seed.

# %%
cross = of_runs([PAPER_MODEL])
changed = {
    "CD-MRC": cross,
    "Without the consistent loss": of_runs([NO_CONSISTENT_LOSS]),
    "Its E→C answers alone": cross.adjusted("e-c"),
    "Its C→E answers alone": cross.adjusted("c-e"),
    "With the NTUSD filter": cross.with_word_list(),
}
table = pd.DataFrame({"variant": name} | each.row(cross) for name, each in changed.items())
save_table(with_intervals(table.drop(columns="p")), "cdmrc_table05_cross_reader", decimals=3)

# %%
_, untaught, forward, backward, filtering = (
    in_words(each.over(cross)) for each in changed.values()
)
say(f"""
Training the cross reader without the consistent loss brings {untaught}. Using only its E→C answers
brings {forward}, and only its C→E answers {backward}. Adding the NTUSD filter brings {filtering}.
""")

# %% [markdown]
# ## Comparing two models fold by fold
#
# Some folds are much harder than others, for every model. So we subtract the full model's F1 on the
# same fold, and that **paired** `change` is known far better than either F1.
#
# Each model is decoded in two ways. **The paper's rule** is its harmonic strategy or, with one
# direction, both turns above 0.5. **Our mean rule** gives our headline scores and chose the epoch.

# %%
rules = variants.rules(profile)
removed = {rule: variants.removals(rule, profile) for rule in rules}
full, less = (removed[PAPER_RULE][name] for name in ("CD-MRC", "Without the second turn"))
folds = pd.DataFrame({"full": full.scores["pair F1"], "no second turn": less.scores["pair F1"]})
folds["change"] = folds["no second turn"] - folds["full"]
show_table(folds.agg(["min", "mean", "max", "std"]).reset_index(names="F1 over the folds"))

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
def table_of(by_rule: dict, number: int, from_previous: bool = False) -> pd.DataFrame:
    """Beside the paper's table of this number. A change is from the first row, or the previous."""
    rows = []
    for rule, systems in by_rule.items():
        base = next(iter(systems.values()))
        for name, system in systems.items():
            rows.append({"decoding": rule, "variant": name} | system.row(base))
            base = system if from_previous else base
    return beside_published(pd.DataFrame(rows), "variant", number)


def draw(table: pd.DataFrame, theirs: pd.Series) -> object:
    figure, panels = new_figure(len(rules), height=3.4, sharex=True, sharey=True, squeeze=False)
    for axes, (rule, rows) in zip(panels[0], table.groupby("decoding", sort=False), strict=True):
        draw_changes(axes, rows[1:], "variant", theirs)
        axes.set_title(f"Decoded by {rule}")
        axes.locator_params(axis="x", nbins=5)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


SHOWN = ["decoding", "variant", "P", "R", "F1", "change", "p", "published F1"]
table5 = table_of(removed, 5)
assert table5["F1"].between(0.3, 1).all()
save_table(table5, "cdmrc_table05_ablations", view=with_intervals(table5)[SHOWN])

# %%
theirs = published.variants(5)["F1"]
save_figure(
    draw(table5.fillna({"change": 0}), theirs - theirs["CD-MRC"]), "cdmrc_table05_ablations"
)

# %%
parts = ["second turn", "E→C direction", "C→E direction", "consistent loss"]
second_turn, forward, backward, consistent = (
    in_words(removed[PAPER_RULE][f"Without the {part}"].over(full)) for part in parts
)
filtering = in_words(removed[PAPER_RULE]["With the NTUSD filter"].over(full))
say(f"""
By the paper's rule, taking away the second turn brings {second_turn}. Taking away the E→C direction
brings {forward}, and the C→E direction {backward}. Training without the consistent loss brings
{consistent}. Adding the NTUSD filter brings {filtering}.
""")

# %% [markdown]
# ## Table 12: adding the parts one by one
#
# Each row keeps the parts above it, and its change is from the row before.

# %%
added = {rule: variants.additions(rule, profile) for rule in rules}
table12 = table_of(added, 12, from_previous=True)
save_table(table12, "cdmrc_table12_additions", view=with_intervals(table12)[SHOWN])

# %%
steps = published.variants(12)["F1"].diff()
save_figure(draw(table12, steps), "cdmrc_table12_additions")

# %%
first, *_, unfiltered, _ = added[PAPER_RULE].values()
together, claimed = in_words(unfiltered.over(first)), steps[:-1].sum()
say(f"""
Before any filter, the added parts together bring {together}. In the paper they gain {claimed:.3f}.
""")

# %% [markdown]
# ## Table 6: rewording the queries
#
# A question to the document is a **query**, and a **template** gives its words. The paper tries six
# styles of template. Here are each style's two queries that find an emotion and then its cause. "…"
# stands for the **target**, the emotion clause that the first query found. `no-target` has no
# second query, so it is the model without a second turn. `only-target` asks with the target alone.

# %%
words = pd.DataFrame({"style": list(BY_STYLE)})
for language, name in (("zh", "Chinese"), ("en", "English")):
    words[f"first, {name}"] = [query_text(language, style, Kind.EMOTION) for style in BY_STYLE]
    words[f"second, {name}"] = [
        None if style == "no-target" else query_text(language, style, Kind.CAUSE_OF_EMOTION, "…")
        for style in BY_STYLE
    ]
show_table(words)

# %% [markdown]
# The one-pass reader's encoder reads each template alone, never together with a document, and gives
# one vector for it. Any four wordings that differ can therefore be learnt as four labels.
#
# So this reader **can** show whether the target is needed, and whether the two second queries must
# be told apart. It **cannot** show whether natural language helps the cross reader, in which a
# query's words meet the document's inside the encoder. Among `find`, `which`, `where` and `phrase`,
# expect no more difference than another random seed would make. `change` is from `find`.

# %%
worded = {rule: variants.templates(rule, profile) for rule in rules}
table6 = table_of(worded, 6)
save_table(table6, "cdmrc_table06_templates", view=with_intervals(table6)[SHOWN])

# %%
theirs = published.variants(6)["F1"]
save_figure(draw(table6, theirs - theirs["find"]), "cdmrc_table06_templates")

# %%
changes = {style: each.over(full) for style, each in worded[PAPER_RULE].items()}
differing = sum(changes[style].p < 0.05 for style in ("which", "where", "phrase")) or "none"
say(f"""
By the paper's rule, {differing} of the three other wordings can be told from `find`. Asking with
the target alone brings {in_words(changes["only-target"])}, and asking no second query brings
{in_words(changes["no-target"])}.
""")
