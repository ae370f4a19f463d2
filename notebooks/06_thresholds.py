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
# # How should the two directions be combined?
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
# | mean (ours) | its **score** passes a threshold |
#
# A pair's score is the product of a direction's two probabilities, averaged over the directions.
# A strategy needs no training, so all of these decode the same recorded predictions on the ten
# Chinese folds, with no emotion filter. The paper chooses an epoch for each strategy and threshold;
# we keep one, chosen on development data. Nothing is chosen from the curves below.
#
# The committed records are of our one-pass reader. After `./run_all.sh --retrain --profile paper`,
# set `profile` to `"paper"` to draw those of the paper's cross reader.

# %% tags=["parameters"]
profile = "laptop"

# %% [markdown]
# ## Table 7
#
# `change` is the difference in F1 from harmonic on the same fold.
# [Notebook 05](05_ablations.ipynb) explains the 95% intervals in brackets.

# %%
import pandas as pd
import seaborn as sns
from scipy import stats

from emocause.cdmrc.pair_model import FLOOR
from emocause.method.decoding import PAPER_THRESHOLDS
from study.cdmrc import published
from study.cdmrc.ablations import BY_ALPHA
from study.cdmrc.corpora import BENCHMARKS
from study.cdmrc.reports import frames
from study.cdmrc.reports.systems import by_split, headline, of
from study.harness.output import save_figure, save_table, say, with_intervals
from study.harness.plot_style import BLUE, GREEN, GREY, ORANGE, new_figure
from study.harness.uncertainty import interval

STRATEGIES = ["harmonic", "complementary", "intersection", "union", "e-c", "c-e", "mean"]
READER = "cross reader" if profile == "paper" else "one-pass reader"
model = headline("zh10", profile)
decoded = {strategy: model.adjusted(strategy) for strategy in STRATEGIES}
scores = by_split(decoded, "strategy")
scores["change"] = scores["pair F1"] - scores.groupby("split")["pair F1"].transform("first")

table = frames.beside_published(frames.summary(scores, "strategy"), "strategy", 7)
view = with_intervals(table)[["strategy", "P", "R", "F1", "change", "p", "published F1"]]
save_table(table, "cdmrc_table07_strategies", view=view)

# %% [markdown]
# ## Figure 4: β and γ
#
# At 0.5 both strategies are the union. At 1, harmonic is the intersection and complementary is E→C
# alone. That gives three published points on each curve, which include the paper's filter.
#
# Folds differ more than settings do. To draw the effect of a setting alone, we shift each fold so
# that all agree at the usual setting. A band is then the 95% interval of the change from there.

# %%
assert model.adjusted("harmonic", 0.5).f1 == decoded["union"].f1
assert model.adjusted("complementary", 1.0).f1 == decoded["e-c"].f1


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
# ## Figure 5: α
#
# With probability α, training also asks a second-turn query about a wrong clause, whose answer is
# "none". That changes the model, so each α has ten runs of its own. All are decoded by harmonic.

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

# %% [markdown]
# ## Try it
#
# Run this cell in JupyterLab, and its controls decode the recorded predictions again. The threshold
# is β for harmonic, γ for complementary and the score to pass for mean. The others have none.

# %% tags=["nbval-ignore-output"]
import ipywidgets as ui
import seaborn as sns

from emocause.method.decoding import OFFERED_STRATEGIES
from study.cdmrc.ablations import BY_ALPHA
from study.cdmrc.reports.systems import by_split, of
from study.harness.output import png
from study.harness.plot_style import new_figure


def by_fold(strategy: str = "mean", threshold: float = 0.4, alpha: float = 0.1) -> None:
    chosen = globals().get("profile", "laptop")  # this cell may be run without the others
    systems = {"the paper's setting": of(BY_ALPHA[0.1], chosen).adjusted("harmonic")}
    systems["yours"] = of(BY_ALPHA[alpha], chosen).adjusted(strategy, threshold)
    figure, axes = new_figure()
    sns.barplot(by_split(systems), x="split", y="pair F1", hue="system", ax=axes)
    means = systems["yours"].scores.mean().filter(like="pair")
    axes.set(title="Yours: " + ", ".join(f"{k} {v:.4f}" for k, v in means.items()), ylim=(0, 1.1))
    axes.legend(ncols=2, loc="upper center")
    picture.value = png(figure)


picture = ui.Image(layout={"max_width": "900px"})
by_fold()
slider = ui.FloatSlider(0.4, max=1, step=0.01, continuous_update=False)
options = {"strategy": list(OFFERED_STRATEGIES), "threshold": slider, "alpha": list(BY_ALPHA)}
controls = ui.interactive(by_fold, **options)
ui.VBox([controls, picture])

# %% [markdown]
# ## What the numbers say

# %%
in_both = table.dropna(subset="published F1").set_index("strategy")
best = thresholds.sort_values("pair F1").groupby("setting")["value"].last()
lead = decoded["mean"].over(decoded["harmonic"])
say(
    f"Of the paper's strategies, {in_both['F1'].idxmax()} is best here, and",
    f"{in_both['published F1'].idxmax()} in the paper. Our mean rule minus harmonic is {lead}:",
    f"{lead.direction}. F1 peaks at β = {best['β']} and γ = {best['γ']}, where the paper has 0.9",
    f"and 0.8. It peaks at α = {alphas['value'][alphas['pair F1'].idxmax()]}, and",
    f"{(alphas['p'] < 0.05).sum()} of the other {len(alphas) - 1} values differ clearly from 0.1.",
)

# %%
bins["gap"] = (bins["mean score"] - bins["share correct"]).abs() * bins["candidates"]
totals = bins.groupby("benchmark")[["gap", "candidates"]].sum()
say(
    "A bin's mean score is this far from its share of correct pairs, weighting bins by size:\n",
    *(f"\n- {title}: {gap / count:.3f}." for title, gap, count in totals.itertuples()),
)
