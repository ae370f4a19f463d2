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
# # Does better training close the gap to the published scores?
#
# The one-pass reader trains about a million weights on about two thousand documents, and soon knows
# them by heart. The `improved` configuration makes that harder in two ways. Both act on the
# **states**, the vectors that the frozen encoder gives the tokens, and neither costs anything once
# the model is trained.
#
# - **Dropout on the states** sets a random share of each state to zero in training: 30% in Chinese
#   and 40% in English.
# - **Adversarial training** repeats each step with the states $h$ moved a distance $\epsilon$ in
#   the direction that most raises the loss: $h + \epsilon\, g / \lVert g \rVert$, where
#   $g = \nabla_h \mathcal L$ over a document. $\epsilon$ is 3 in Chinese and 1 in English.
#
# A model so hindered needs more epochs, and is less sure of itself. It uses the weights of its last
# epoch. In English its learning rate is 0.0015 in place of 0.0006, and its threshold 0.3 in place
# of 0.35.
#
# ## What each addition brings
#
# These are scores on the development parts of splits 2 to 4. The additions were chosen on those
# same documents, from more than a dozen candidates, so the gains here flatter them. Each row keeps
# the rows above it and is one run to a split, so F1 moves by about 0.01 through luck alone.
#
# **Average precision** is the area under the curve of precision against recall. It needs no
# threshold, and is steadier than F1. **Always the best pair** gives every document its likeliest
# pair, which suits only a benchmark, where every document has one. `one-pass` chose its epoch on
# these documents, which favours it a little. The English learning rate suits adversarial training,
# so the row before that one only shows what such training brings.

# %%
import pandas as pd
import seaborn as sns

from emocause.text.document import LANGUAGES
from study.cdmrc import published
from study.cdmrc.additions import BENCHMARK_OF, SCREENED_ON, improved_runs, screening_runs
from study.cdmrc.configurations import ALWAYS_BEST
from study.cdmrc.corpora import BENCHMARKS
from study.cdmrc.fine_tuning import paper_model
from study.cdmrc.reports.frames import average_precision, by_candidate
from study.cdmrc.reports.one_split import part_of
from study.cdmrc.reports.systems import System, by_split, headline, loaded, of_runs
from study.cdmrc.scored import score
from study.harness.output import save_figure, save_table, say, with_intervals
from study.harness.plot_style import GREY, new_figure
from study.harness.uncertainty import interval

PLAIN, ALWAYS = "may answer no pair", "always the best pair"
runs = pd.DataFrame(
    {
        "language": LANGUAGES[language],
        "configuration": step,
        "average precision": average_precision(by_candidate(of_runs([run.job]), "development")),
        "F1": score(run.predictions["development"], run.decoder).pair.f1,
        f"F1, {ALWAYS}": score(run.predictions["development"], ALWAYS_BEST).pair.f1,
        "seconds a run": run.provenance["wall_seconds"],
    }
    for language in BENCHMARK_OF
    for step, jobs in screening_runs(language).items()
    for run in loaded(jobs)
)
additions = runs.groupby(["language", "configuration"], sort=False, as_index=False).mean()
additions["seconds a run"] = additions["seconds a run"].map(round)
save_table(additions, "improved_additions", decimals=3)

# %% [markdown]
# ## On the test parts
#
# Each language's last row was trained once on every split, and uses no emotion filter. `change` is
# its difference from `one-pass` on the same split; [notebook 08](08_ablations.ipynb) explains the
# 95% intervals in brackets.
#
# Splits share documents, so some that served to choose the additions are test documents of other
# splits. Those are the **screening documents**, and the last two columns leave them out.


# %%
def unscreened(system: System) -> System:
    seen = {each.id for split in SCREENED_ON for each in system.splits[split - 1]["development"]}
    return system.only(lambda document: document.id not in seen)


compared = {}
for language, name in BENCHMARK_OF.items():
    before, after = headline(name), of_runs(improved_runs(language))
    compared[name, PLAIN] = before, after
    compared[name, ALWAYS] = before.using(ALWAYS_BEST), after.using(ALWAYS_BEST)

tested = pd.DataFrame(
    {"benchmark": BENCHMARKS[name].title, "decoding": decoding}
    | after.f1.as_level("F1")
    | {"one-pass F1": before.f1.value}
    | after.over(before).as_change()
    | {"F1 without the screening documents": unscreened(after).f1.value}
    | {"one-pass F1 without them": unscreened(before).f1.value}
    for (name, decoding), (before, after) in compared.items()
)
assert tested["F1"].between(0.4, 1).all()
save_table(tested, "improved_test", view=with_intervals(tested))

# %%
sides = {"one-pass": 0, "improved": 1}
systems = {(*key, side): pair[at] for key, pair in compared.items() for side, at in sides.items()}
scores = by_split(systems, "benchmark", "decoding", "model")

figure, panels = new_figure(2, height=3.6)
for axes, (name, rows) in zip(panels, scores.groupby("benchmark", sort=False), strict=True):
    look = {"markers": ["o", "s"], "linestyle": "none", "dodge": 0.25, "errorbar": interval}
    sns.pointplot(rows, x="decoding", y="pair F1", hue="model", ax=axes, **look)
    axes.axhline(published.cdmrc_f1(name), color=GREY, linestyle="--", label="published")
    axes.set(title=BENCHMARKS[name].title, xlabel="", ylabel="Test pair F1, with 95% interval")
    axes.get_legend().remove()
figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
save_figure(figure, "improved_test")

# %% [markdown]
# ## All our readers beside the paper's
#
# [Notebook 22](22_fine_tuning.ipynb) has the runs that fine-tune the encoder.

# %%
rows = {
    "Our one-pass reader": {name: headline(name) for name in BENCHMARKS},
    "Our improved one-pass reader": {n: compared[n, PLAIN][1] for n in BENCHMARK_OF.values()},
    "The same, always giving a pair": {n: compared[n, ALWAYS][1] for n in BENCHMARK_OF.values()},
}
every = {(row, name): each for row, systems in rows.items() for name, each in systems.items()}
f1 = by_split(every, "row", "benchmark").groupby(["row", "benchmark"])["pair F1"]
spread = f1.agg(lambda splits: f"{splits.mean():.3f} ± {splits.std():.3f}")
table = spread.unstack().loc[list(rows), list(BENCHMARKS)]
cross = paper_model()
score = f"{part_of(cross).f1.value:.3f} on split {cross.split} alone"
table.loc[f"Our run of the cross reader, for {cross.schedule}", cross.benchmark] = score
theirs = [str(published.cdmrc_f1(name)) for name in table.columns]
table.loc[f"Published cross reader ({published.SOURCE})"] = theirs
table = table.fillna("not run").rename(columns=lambda name: BENCHMARKS[name].title)
save_table(table.reset_index(names="Test pair F1, mean ± SD over splits"), "improved_headline")

# %% [markdown]
# ## What the numbers say

# %%
lines = []
for (name, decoding), (before, after) in compared.items():
    level, theirs, gain = after.f1, published.cdmrc_f1(name), after.over(before)
    place = "within" if level.low <= theirs <= level.high else "outside"
    lines.append(
        f"\n- {BENCHMARKS[name].title}, {decoding}: {level.value:.4f}, which is "
        f"{abs(level.value - theirs):.4f} {'above' if level.value > theirs else 'below'} the "
        f"published {theirs}. That figure lies {place} our interval. The change from `one-pass` "
        f"is {gain}: {gain.direction}."
    )
say(*lines, "\n\nThe published Chinese figure includes the paper's emotion filter.")
