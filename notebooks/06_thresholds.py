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
# # Which pairs should be kept?
#
# CD-MRC looks for pairs in two directions: emotions first (E→C) and causes first (C→E). Each takes
# two turns, and **proposes** a pair when both turns give it a probability above 0.5. A **strategy**
# makes one answer from the two lists of proposals.
#
# | Strategy | It keeps a pair when |
# |---|---|
# | intersection | both directions propose it |
# | union | either does |
# | harmonic | both do, or one does and its second turn passes β (0.9) |
# | complementary | E→C does, or C→E does and its second turn passes γ (0.8) |
# | e-c, c-e | that one direction does |
# | mean (ours) | its **score** passes a **threshold**, a number that we choose |
#
# A pair's score is the product of a direction's two probabilities, averaged over the directions.
# A strategy needs no training, so all of these decode the same recorded test predictions, with no
# emotion filter. The paper chooses an epoch for each strategy and threshold; we keep one. Nothing
# is chosen from the tables and curves below.
#
# The first table is of the paper's cross reader, and the rest are of our one-pass reader. After
# `./run_all.sh --retrain --profile paper`, set `profile` to `"paper"` to draw them all from it.

# %% tags=["parameters"]
profile = "laptop"

# %% [markdown]
# ## Table 7: the strategies, on the paper's own model
#
# This is our [cheaper training](09_readers.ipynb) of the cross reader, on split 1 of the Chinese
# 8:1:1 benchmark. `change` is the difference in F1 from harmonic. The brackets hold 95% intervals,
# from drawing the test documents again at random. No threshold was chosen for its mean rule, so
# that is 0.5. The published figures are those of the ten folds.

# %%
import pandas as pd
import seaborn as sns
from scipy import stats

from emocause.method.decoding import FLOOR, PAPER_THRESHOLDS
from study.cdmrc import published
from study.cdmrc.ablations import BY_ALPHA
from study.cdmrc.corpora import BENCHMARKS
from study.cdmrc.fine_tuning import PAPER_MODEL
from study.cdmrc.reports import frames
from study.cdmrc.reports.systems import headline, of, of_runs
from study.harness.output import save_figure, save_table, say, with_intervals
from study.harness.plot_style import BLUE, GREEN, GREY, ORANGE, new_figure
from study.harness.uncertainty import interval
from study.harness.verdicts import in_words

STRATEGIES = ["harmonic", "complementary", "intersection", "union", "e-c", "c-e", "mean"]
READER = "cross reader" if profile == "paper" else "one-pass reader"
model = headline("zh10", profile)


def by_strategy(system: object, name: str) -> tuple[pd.DataFrame, object]:
    """The table by strategy, and the table as it is shown."""
    decoded = {strategy: system.adjusted(strategy) for strategy in STRATEGIES}
    rows = [{"strategy": key} | each.row(decoded["harmonic"]) for key, each in decoded.items()]
    table = frames.beside_published(pd.DataFrame(rows), "strategy", 7).dropna(axis=1, how="all")
    view = with_intervals(table).drop(columns=["published P", "published R", "published in"])
    return table.set_index("strategy"), save_table(table, name, view=view)


table, shown = by_strategy(of_runs([PAPER_MODEL]), "cdmrc_table07_cross_reader")
shown

# %%
better = (table["change low"] > 0).sum() or "none"
worse = (table["change high"] < 0).sum() or "none"
say(f"""
The cross reader does best with *{table["F1"].idxmax()}*. Against harmonic, {better} of the
strategies can be called clearly better, and {worse} clearly worse.
""")

# %% [markdown]
# ## Table 7 on the ten Chinese folds
#
# Here a change is taken fold by fold, as [notebook 05](05_ablations.ipynb) explains.

# %%
table, shown = by_strategy(model, "cdmrc_table07_strategies")
shown

# %%
ours, theirs = table["F1"].drop("mean").idxmax(), table["published F1"].idxmax()
by_mean = in_words(model.adjusted("mean").over(model.adjusted("harmonic")))
say(f"""
Of the paper's strategies, *{ours}* is best here, and *{theirs}* in the paper. Our mean rule in
place of harmonic brings {by_mean}.
""")

# %% [markdown]
# ## Figure 4: the thresholds β and γ
#
# At 0.5 both strategies are the union. At 1, harmonic is the intersection and complementary is E→C
# alone. That gives three published points on each curve, which include the paper's filter.
#
# Folds differ more than settings do. To draw the effect of a setting alone, we shift each fold so
# that all agree at the usual setting. A band is then the 95% interval of the change from there.

# %%
assert model.adjusted("harmonic", 0.5).f1 == model.adjusted("union").f1
assert model.adjusted("complementary", 1.0).f1 == model.adjusted("e-c").f1


def sweep(systems: dict, setting: str, usual: float) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A table with a row to a value, and a tidy frame of the shifted scores."""
    means = pd.DataFrame(
        {"setting": setting, "value": f"{value:g}", **system.scores.mean()}
        | (system.over(systems[usual]).as_change() if value != usual else {})
        for value, system in systems.items()
    )
    shift = systems[usual].scores - systems[usual].scores.mean()
    shifted = pd.concat({value: each.scores - shift for value, each in systems.items()})
    tidy = shifted.droplevel(1).rename_axis(setting).reset_index().melt(setting, value_name="score")
    tidy[["task", "measure"]] = tidy["variable"].str.split(expand=True)
    return means, tidy


LINES = {"y": "score", "hue": "measure", "style": "measure", "markers": True, "errorbar": interval}
PUBLISHED = {"color": "black", "marker": "^", "linestyle": "", "label": "published F1"}
theirs, tables = published.variants(7)["F1"], []
figure, panels = new_figure(2, height=3.9, sharey=True)
curves = [("harmonic", "β", "intersection"), ("complementary", "γ", "e-c")]
for axes, (strategy, symbol, at_one) in zip(panels, curves, strict=True):
    systems = {
        value: model.adjusted(strategy, value) for value in (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1)
    }
    means, tidy = sweep(systems, symbol, PAPER_THRESHOLDS[strategy])
    tables.append(means)
    sns.lineplot(tidy.query("task == 'pair'"), x=symbol, ax=axes, legend=symbol == "β", **LINES)
    axes.plot(
        [0.5, PAPER_THRESHOLDS[strategy], 1], theirs[["union", strategy, at_one]], **PUBLISHED
    )
    axes.set(title=strategy.capitalize(), ylabel="Test score of pairs")
panels[0].legend(loc="lower left", ncols=2)
figure.suptitle(f"The thresholds of two strategies: {READER}, ten Chinese folds")
thresholds = pd.concat(tables)
save_table(thresholds, "cdmrc_figure4_thresholds")
save_figure(figure, "cdmrc_figure4_thresholds")

# %% [markdown]
# ## Figure 5: α, a setting of the training
#
# With probability α, training also asks a second-turn query about a wrong clause, whose answer is
# "none". That is a **pseudo query**. It changes the model, so each α has ten runs of its own. All
# are decoded by harmonic, and scored on their emotion clauses, their cause clauses and their pairs.

# %%
by_alpha = {alpha: of(each, profile).adjusted("harmonic") for alpha, each in BY_ALPHA.items()}
alphas, tidy = sweep(by_alpha, "α", usual=0.1)
figure, panels = new_figure(3, height=3.9)
for axes, (task, rows) in zip(panels, tidy.groupby("task", sort=False), strict=True):
    sns.lineplot(rows, x="α", ax=axes, legend=task == "pair", **LINES)
    axes.plot(0.1, published.scores("zh10")[f"{task} F1"]["CD-MRC"], **PUBLISHED)
    axes.set(title=f"{task.capitalize()}s", ylabel="Test score")
axes.plot(0, published.variants(5)["F1"]["Without the consistent loss"], "k^")
axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
figure.suptitle(f"The share of pseudo queries: {READER}, ten Chinese folds")
save_table(alphas, "cdmrc_figure5_alpha")
save_figure(figure, "cdmrc_figure5_alpha")

# %%
peaks = pd.concat([thresholds, alphas]).sort_values("pair F1").groupby("setting")["value"].last()
beta, gamma, alpha = peaks[["β", "γ", "α"]]
differing = (alphas["p"] < 0.05).sum() or "none"
say(f"""
F1 peaks at β = {beta}, γ = {gamma} and α = {alpha}, where the paper chooses 0.9, 0.8 and 0.1. Of
the other {len(alphas) - 1} values of α, {differing} can be told from 0.1.
""")

# %% [markdown]
# ## Precision against recall
#
# Lowering the mean rule's threshold finds more pairs (recall) and more wrong ones (precision
# falls). A curve ends at a score of 0.02, below which pairs are not recorded.

# %%
models = {BENCHMARKS[name].title: headline(name, profile) for name in ("zh10", "en10")}
candidates = {t: frames.by_candidate(m).query(f"score >= {FLOOR}") for t, m in models.items()}

figure, panels = new_figure(2, height=4, sharey=True)
for axes, (title, pairs) in zip(panels, candidates.items(), strict=True):
    curve = {"x": "recall", "y": "precision", "estimator": None, "sort": False, "ax": axes}
    each = pd.concat(frames.precision_recall(rows) for _, rows in pairs.groupby("split"))
    sns.lineplot(each, units="split", color=GREY, alpha=0.3, linewidth=0.7, **curve)
    sns.lineplot(frames.precision_recall(pairs), color=BLUE, label="all splits together", **curve)
    for strategy, marker, colour in (("harmonic", "s", ORANGE), ("mean", "^", GREEN)):
        point = models[title].adjusted(strategy).scores[["pair R", "pair P"]].mean()
        axes.plot(*point, marker, color=colour, markersize=8, label=strategy)
    axes.set(title=title, xlim=(0, 1), ylim=(0, 1.02))
    axes.legend(title="Grey lines: single splits", loc="lower left")
save_figure(figure, "cdmrc_precision_recall")

# %% [markdown]
# ## Is a score a probability?
#
# We sort the pairs into ten bins by score, and count how many in each bin are correct. A model is
# **calibrated** if the points lie on the diagonal: of the pairs that score 0.7, 70% are then right.

# %%
rows = []
for title, pairs in candidates.items():
    for _, members in pairs.groupby((pairs["score"] * 10).astype(int).clip(upper=9)):
        test = stats.binomtest(int(members["correct"].sum()), len(members))
        ends = test.proportion_ci(method="wilson")
        rows.append((title, len(members), members["score"].mean(), test.statistic, *ends))
columns = ["benchmark", "candidates", "mean score", "share correct", "low", "high"]
bins = pd.DataFrame(rows, columns=columns)
save_table(bins, "cdmrc_calibration")

figure, panels = new_figure(2, height=4, sharey=True)
for axes, (title, rows) in zip(panels, bins.groupby("benchmark", sort=False), strict=True):
    sns.lineplot(rows, x="mean score", y="share correct", marker="o", ax=axes)
    axes.vlines(rows["mean score"], rows["low"], rows["high"], label="95% interval")
    axes.plot([0, 1], [0, 1], ":", color=GREY, label="a calibrated score")
    axes.set_title(title)
    axes.legend()
save_figure(figure, "cdmrc_calibration")

# %%
bins["gap"] = (bins["mean score"] - bins["share correct"]).abs() * bins["candidates"]
totals = bins.groupby("benchmark", sort=False)[["gap", "candidates"]].sum()
in_chinese, in_english = totals["gap"] / totals["candidates"]
say(f"""
On average, a pair's bin lies {in_chinese:.3f} from the diagonal in Chinese, and {in_english:.3f} in
English.
""")

# %% [markdown]
# ## Try it
#
# Run this cell in JupyterLab. It draws a strategy's scores at every threshold, and the slider moves
# along the curves. The threshold is β for harmonic, γ for complementary and the score to pass for
# mean, and each starts at its usual value. The other strategies have none, so their lines are flat.

# %% tags=["nbval-ignore-output"]
from functools import cache

import ipywidgets as ui
import pandas as pd

from emocause.method.decoding import OFFERED_STRATEGIES
from study.cdmrc.ablations import BY_ALPHA
from study.cdmrc.reports.systems import of
from study.harness.output import png
from study.harness.plot_style import GREY, new_figure

strategy = ui.Dropdown(description="Strategy", options=OFFERED_STRATEGIES)
trained_with = ui.Dropdown(description="α", options=list(BY_ALPHA), value=0.1)
slider = ui.FloatSlider(description="Threshold", max=1, step=0.05, continuous_update=False)
picture = ui.Image(layout={"max_width": "900px"})


def system_of(strategy: str, alpha: float) -> object:
    chosen = globals().get("profile", "laptop")  # this cell may be run without the others
    return of(BY_ALPHA[alpha], chosen).adjusted(strategy)


@cache
def curves_of(strategy: str, alpha: float) -> pd.DataFrame:
    system = system_of(strategy, alpha)
    varies = system.decoders[0].has_threshold
    at = {n / 20: system.adjusted(strategy, n / 20) if varies else system for n in range(21)}
    return pd.DataFrame({value: each.row() for value, each in at.items()}).T[["P", "R", "F1"]]


def redraw(_change: object = None) -> None:
    curves = curves_of(strategy.value, trained_with.value)
    here = curves.iloc[round(slider.value * 20)]
    figure, axes = new_figure(height=3.6)
    curves.plot(style=["--", ":", "-"], ax=axes, xlabel="Threshold", ylabel="Test score of pairs")
    if not slider.disabled:
        axes.axvline(here.name, color=GREY, linewidth=1)
        axes.plot([here.name] * 3, here, "o", color="black")
    axes.set_title(f"{strategy.value}: P {here.P:.3f}, R {here.R:.3f}, F1 {here.F1:.3f}")
    axes.legend(loc="lower left", ncols=3)
    picture.value = png(figure)


def start_strategy(_change: object = None) -> None:
    usual = system_of(strategy.value, trained_with.value).decoders[0]
    slider.disabled, slider.value = not usual.has_threshold, usual.threshold
    redraw()


start_strategy()
strategy.observe(start_strategy, "value")
for control in (slider, trained_with):
    control.observe(redraw, "value")
ui.VBox([strategy, trained_with, slider, picture])
