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
# # How well does it do, beside the paper and other methods?
#
# A **benchmark** is a corpus with a fixed list of splits, and each **split** divides the documents
# into a training, a development and a test part. We train one model on each split, choose its epoch
# on the development part, and score the test part. We set those scores first beside the published
# ones, and then beside other methods that we train in the same way.
#
# **Precision** (P) is the share of predicted pairs that are correct, **recall** (R) is the share of
# labelled pairs that are found, and **F1** is 2PR / (P + R). A pair is correct only if both its
# clauses are. Emotion and cause scores count the clauses of the predicted pairs.
#
# The first section is on the paper's own model, the cross reader. **The means over splits that
# follow it are those of our one-pass reader on a frozen encoder.** [Notebook 02](02_method.ipynb)
# explains both. After `./run_all.sh --retrain --profile paper` has trained the cross reader on
# every split, set `profile` to `"paper"` to draw Tables 2 to 4 from those records.

# %% tags=["parameters"]
profile = "laptop"

# %%
import pandas as pd
import seaborn as sns

from study.cdmrc import published
from study.cdmrc.baselines.runs import CHOSEN, trials
from study.cdmrc.configurations import ALWAYS_BEST, HARMONIC
from study.cdmrc.corpora import BENCHMARKS
from study.cdmrc.corpus_statistics import CorpusStatistics
from study.cdmrc.fine_tuning import PAPER_MODEL_SPLITS
from study.cdmrc.profiles import benchmark_runs
from study.cdmrc.reports.frames import by_epoch
from study.cdmrc.reports.systems import by_split, headline, of_runs
from study.cdmrc.reports.variants import BASELINES, OURS, PUBLISHED_AS, methods, under_filters
from study.cdmrc.scored import category_accuracy
from study.harness.output import save_figure, save_table, say, with_intervals
from study.harness.plot_style import BLUE, ORANGE, draw_changes, new_figure
from study.harness.records import load_record
from study.harness.uncertainty import interval
from study.harness.verdicts import gap, in_words

# %% [markdown]
# ## The paper's own model
#
# Training the cross reader as the paper does takes a GPU. Ours is **a cheaper training of the same
# model**: its queries, network, losses and decoding are the paper's, but most of its encoder stays
# as it was pretrained. [Notebook 09](09_readers.ipynb) has the details.
#
# It was trained on the first three splits of the Chinese 8:1:1 benchmark. The table has its test
# pair F1 on each. **Our score is the first row.** The paper also uses an **emotion filter**, which
# drops a pair if its emotion clause has no word of a list. The next rows try NTUSD, which is
# National Taiwan University's list of sentiment words, and a list made from the training part. Then
# comes the filter that was released with the paper's code. That one carries the test labels, as
# [notebook 08](08_audit.ipynb) shows.

# %%
under = under_filters(*PAPER_MODEL_SPLITS)
cross, one_pass = under["none"], of_runs(benchmark_runs("zh20")[: len(PAPER_MODEL_SPLITS)])
compared = {
    "Cross reader, cheaper training": cross,
    "The same, filtered by a sentiment dictionary (NTUSD)": under["ntusd"],
    "The same, filtered by the training part's emotion words": under["keywords"],
    "The same, filtered by the released flags (leak gold labels)": under["flags"],
    "One-pass reader, frozen": one_pass,
}
f1 = by_split(compared, "model").pivot(index="model", columns="split", values="pair F1")
f1 = f1.loc[list(compared)].add_prefix("split ").assign(mean=f1.mean(axis=1), SD=f1.std(axis=1))
save_table(f1.reset_index(), "cdmrc_cross_reader", decimals=3)

# %% [markdown]
# SD is the standard deviation over the splits. A **95% interval** holds the values that the splits
# do not rule out.

# %%
claimed, flagged = published.cdmrc_f1("zh20"), under["flags"].f1.value
say(f"""
The cross reader's mean is {cross.f1.value:.3f}. That is {gap(cross.f1.value, claimed)} the
published {claimed}, which is a mean of twenty splits and includes the filter. With the released
flags ours is {gap(flagged, claimed)} it. Against our one-pass reader, the cross reader shows
{in_words(cross.over(one_pass))}.
""")

# %% [markdown]
# ## A row to a split
#
# **Decoding** turns a model's probabilities into pairs, and one model can be decoded in several
# ways:
#
# - **Mean of directions** is our rule, and **harmonic** is the paper's.
# - The **NTUSD filter** also drops any pair whose emotion clause has no word from NTUSD. The paper
#   filters Chinese only.
# - **Always the best pair** gives a document its likeliest pair even if none passes the threshold.
#   That suits a benchmark, where every document has a pair, and does not suit ordinary text.

# %%
READER = "Cross reader" if profile == "paper" else "One-pass reader"
MEAN, FILTERED = "mean of directions", "harmonic, NTUSD filter"
ALWAYS = "always the best pair (relies on every document having a pair)"

systems = {}
for name, benchmark in BENCHMARKS.items():
    system = headline(name, profile)
    systems[name, MEAN] = system.adjusted("mean")
    systems[name, "harmonic"] = system.using(HARMONIC)
    if benchmark.language == "zh":
        systems[name, FILTERED] = system.using(HARMONIC).with_word_list()
    systems[name, ALWAYS] = system.using(ALWAYS_BEST)

epochs = by_epoch(profile).query("chosen").rename(columns={"number": "epoch"})
epochs["benchmark"] = epochs["benchmark"].map({b.title: name for name, b in BENCHMARKS.items()})
scores = epochs[["benchmark", "split", "epoch"]].merge(by_split(systems, "benchmark", "decoding"))
assert len(scores.groupby(["benchmark", "split"])) == sum(b.splits for b in BENCHMARKS.values())
first_rows = scores.filter(regex="^(benchmark|split|epoch|decoding|pair)").head(4)
save_table(scores, "cdmrc_scores_by_split", view=first_rows)

# %% [markdown]
# ## Table 2: Chinese, ten folds
#
# The corpus is cut into ten **folds**, and each in turn is the test part. These splits have no
# development part, so we set aside a ninth of each training part. Our rows are means over the
# splits, and SD is their standard deviation. The published rows are from Cheng et al. (2023):
# the last is its own model, and the others are earlier methods under the names that it uses.


# %%
def beside_the_paper(benchmark: str, name: str) -> object:
    theirs = published.scores(benchmark)
    groups = scores[scores["benchmark"] == benchmark].groupby("decoding", sort=False)
    spread = groups[["emotion F1", "cause F1", "pair F1"]].std().add_suffix(" SD")
    ours = groups[list(theirs.columns)].mean().join(spread).add_prefix(f"{READER}, ", axis=0)
    source = f"published ({published.SOURCE}, Table {published.TABLE_OF[benchmark]})"
    table = pd.concat({source: theirs, "ours": ours}, names=["source", "method"])
    table = table.swaplevel().reset_index()

    view = table.replace(source, "published").sort_values("source", kind="stable")
    shown = ["emotion F1", "cause F1", "pair P", "pair R", "pair F1", "pair F1 SD"]
    return save_table(table, name, view=view[["method", "source", *shown]])


beside_the_paper("zh10", "cdmrc_table02_chinese_ten_folds")

# %% [markdown]
# ## Table 3: Chinese, twenty 8:1:1 splits
#
# Each split draws eight tenths for training, a tenth for development and a tenth for testing.

# %%
beside_the_paper("zh20", "cdmrc_table03_chinese_twenty_splits")

# %% [markdown]
# ## Table 4: English, ten 8:1:1 splits

# %%
beside_the_paper("en10", "cdmrc_table04_english")

# %% [markdown]
# ## How far are we from the paper?
#
# Splits differ, so each mean comes with a 95% interval over them.

# %%
short = {MEAN: "mean", FILTERED: "with\nNTUSD", ALWAYS: "always\nbest"}
figure, panels = new_figure(3, height=3.9, sharey=True)
for axes, (name, rows) in zip(panels, scores.groupby("benchmark", sort=False), strict=True):
    data = {"data": rows.replace(short), "x": "decoding", "y": "pair F1", "ax": axes}
    sns.swarmplot(**data, color=BLUE, alpha=0.5, size=3.5)
    look = {"color": "black", "marker": "D", "markersize": 4, "err_kws": {"linewidth": 1}}
    sns.pointplot(**data, errorbar=interval, linestyle="none", capsize=0.15, **look)
    line = axes.axhline(published.cdmrc_f1(name), color=ORANGE, linestyle="--")
    axes.set(title=BENCHMARKS[name].title, xlabel="", ylabel="Test pair F1")
figure.legend([line], ["Published cross reader"], loc="outside lower center")
figure.suptitle(f"{READER}: each split (dots), and the mean with its 95% interval")
save_figure(figure, "cdmrc_table02-04_spread")

# %%
decoding = "harmonic" if profile == "paper" else MEAN
f1 = {name: systems[name, decoding].f1.value for name in BENCHMARKS}
distance = {name: gap(f1[name], published.cdmrc_f1(name)) for name in BENCHMARKS}
filtering = in_words(systems["zh10", FILTERED].over(systems["zh10", "harmonic"]))
chinese = load_record(CorpusStatistics("zh")).result
passing = chinese["emotion_clauses_in_word_list"] / chinese["emotion_clauses"]
say(f"""
Decoded by *{decoding}*, the {READER.lower()} scores {f1["zh10"]:.3f} on the ten Chinese folds,
which is {distance["zh10"]} the published figure. On the twenty Chinese splits it scores
{f1["zh20"]:.3f}, which is {distance["zh20"]} the paper, and in English {f1["en10"]:.3f}, which is
{distance["en10"]} it.

The paper's Chinese figures include a gain from its own filter. On the ten folds the NTUSD filter
brings {filtering}. NTUSD has a word in {passing:.1%} of the labelled emotion clauses, and the
filter loses the rest. [Notebook 08](08_audit.ipynb) looks into the paper's filter.
""")

# %% [markdown]
# ## Categories
#
# The paper does not predict an emotion's category, and our models do. This is the share of
# correctly found emotion clauses that also get the right one of the six.

# %%
accuracy = pd.DataFrame(
    {"benchmark": benchmark.title, "accuracy": category_accuracy(parts["test"], system.decoders[0])}
    for name, benchmark in BENCHMARKS.items()
    for system in [headline(name, profile)]
    for parts in system.splits
)
table = accuracy.groupby("benchmark", sort=False)["accuracy"].agg(["mean", "std"])
save_table(table.set_axis(["category accuracy", "SD"], axis=1).reset_index(), "cdmrc_categories")

# %% [markdown]
# ## Other methods, on equal terms
#
# A **baseline** is an earlier or simpler method that a new one should beat. The published baselines
# above differ from CD-MRC in their encoder, filter and rules of testing as well as in their method.
# Here only the method differs: the neural ones start from the same clause vectors as our one-pass
# reader, which the tables below call CD-MRC, and share its trainer. **All of these are our
# re-implementations**, and say nothing final about the originals.
# [The results page](../docs/results.md#baselines) lists where they depart from their papers.
#
# | Method | How it finds a pair |
# |---|---|
# | Keyword and offset | A clause with a known emotion word, and the cause at the usual distance |
# | Inter-EC | It finds emotions, then causes, and then accepts or rejects each pairing |
# | RankCP | Clauses attend to each other; then every pair within 12 clauses gets a score |
# | ISML | Three rounds of finding emotions and causes; then pairs within 3 clauses |
# | Distance tagger | Tags each clause with the distance to its emotion, like the Refinement model |
#
# To give them a fair chance, each neural baseline was trained on split 1 in three ways: as CD-MRC
# is, at twice the learning rate, and for more epochs. It keeps the way that is best on the
# development part. CD-MRC keeps its four epochs, so most baselines train for longer than it does.

# %%
tuning = pd.DataFrame(
    {
        "benchmark": BENCHMARKS[benchmark].title,
        "method": BASELINES[method],
        "learning rate": f"{job.configuration.training.learning_rate:g}",
        "epochs": job.configuration.training.epochs,
        "development F1, split 1": load_record(job).result["development_f1"],
        "chosen": "yes" if job.configuration.name.endswith(schedule) else "",
    }
    for benchmark, chosen in CHOSEN.items()
    for method, schedule in chosen.items()
    for job in trials(method, benchmark)
)
save_table(tuning, "cdmrc_baselines_tuning", view=tuning.query("chosen == 'yes'").iloc[:, :-1])

# %% [markdown]
# On each split, every method then takes the threshold that is best on the development part. So does
# CD-MRC, whose figure therefore differs a little from the one above.
#
# Some splits are harder than others for every method, so we subtract CD-MRC's F1 on the same split.
# That is the `change`, and the brackets hold 95% intervals. A change is **clear** if its interval
# leaves out zero. The published RankCP always gives the best pair, so a column shows that too.
#
# ### Chinese, ten folds

# %%
METHOD, compared = "method (our re-implementation)", {}


def compare(benchmark: str, name: str) -> object:
    rivals = methods(benchmark)
    table = pd.DataFrame(
        {METHOD: method, **each.scores[["emotion F1", "cause F1"]].mean()} | each.row(rivals[OURS])
        for method, each in rivals.items()
    ).set_index(METHOD)
    side = (table["change"] > 0).map({True: "above", False: "below"})
    certainty = (table["p"] < 0.05).map({True: ", clearly", False: ", within noise"})
    table["against CD-MRC"] = (side + certainty).drop(OURS)
    always = [each.using(ALWAYS_BEST).f1.value for each in rivals.values()]
    theirs = published.scores(benchmark)["pair F1"].rename({b: a for a, b in PUBLISHED_AS.items()})
    table["F1, always the best pair"], table["published F1"] = always, theirs
    source = f"{published.SOURCE}, Table {published.TABLE_OF[benchmark]}"
    table["published in"] = table["published F1"].notna().map({True: source})
    assert table["F1"].between(0.2, 1).all()

    compared[benchmark] = table
    view = with_intervals(table[::-1]).drop(columns=["emotion F1", "cause F1", "p", "published in"])
    return save_table(table.reset_index(), name, view=view.reset_index())


compare("zh10", "cdmrc_table02_baselines")

# %% [markdown]
# ### English, ten splits

# %%
compare("en10", "cdmrc_table04_baselines")

# %%
figure, panels = new_figure(2, sharex=True, sharey=True)
for axes, (benchmark, table) in zip(panels, compared.items(), strict=True):
    theirs = table["published F1"] - published.cdmrc_f1(benchmark)
    draw_changes(axes, table.loc[list(BASELINES.values())].reset_index(), METHOD, theirs)
    axes.set(title=BENCHMARKS[benchmark].title, xlabel="Pair F1 minus CD-MRC's")
figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)
save_figure(figure, "cdmrc_baselines")

# %%
strongest = {name: table["change"].idxmax() for name, table in compared.items()}
lead = {name: methods(name)[OURS].over(methods(name)[rival]) for name, rival in strongest.items()}
say(f"""
In Chinese the strongest baseline is *{strongest["zh10"]}*, and against it CD-MRC shows
{in_words(lead["zh10"])}. In English it is *{strongest["en10"]}*, against which CD-MRC shows
{in_words(lead["en10"])}.
""")
