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
# # How do I train it on my own labels, and what do they buy?
#
# A labelled file has a line for each text, with its findings. A span is given by its words. The
# corrected output of `emocause extract` and the widget's download serve just as well.
#
# Here a small file teaches the model two categories of our own, in place of its six. The texts were
# written for this project and are model-labelled.

# %% tags=["parameters"]
texts = 40
epochs = 3

# %%
import json
import tempfile
from pathlib import Path

import seaborn as sns

import emocause
from emocause.text.document import Document
from study.everyday.frames import adaptation_scores
from study.everyday.labels import WRITTEN, labelled_texts
from study.harness.output import save_figure, save_table, say, with_intervals
from study.harness.plot_style import BLUE, new_figure


def line(document: Document) -> str:
    findings = [
        {
            "category": "liked" if each.category == "happiness" else "disliked",
            "cue": each.cue and each.cue.text,
            "cause": each.cause and each.cause.text,
        }
        for each in document.findings
    ]
    return json.dumps({"text": document.text, "findings": findings}) + "\n"


written = [each for each in labelled_texts("en", "training") if each.source == WRITTEN]
chosen = [each for each in written if all(x.category != "surprise" for x in each.findings)]
lines = [line(each.document()) for each in chosen[: texts + 20]]
print(lines[0])

# %% [markdown]
# Keep some texts out, to score on. `train` sets aside its own development part from the rest. With
# few labels, start from a shipped model. Without `own_categories`, new categories join its six.

# %% tags=["nbval-ignore-output"]
workspace = tempfile.TemporaryDirectory()
training, test, model = (Path(workspace.name) / n for n in ("train.jsonl", "test.jsonl", "model"))
training.write_text("".join(lines[:texts]), "utf-8")
test.write_text("".join(lines[texts:]), "utf-8")

mine = emocause.train(training, start_from="en", own_categories=True, epochs=epochs, output=model)
mine.extract("The driver was kind, but the parcel came a week late.")

# %% tags=["nbval-ignore-output"]
score = emocause.evaluate(test, model=mine).strict_cause_span
workspace.cleanup()
assert mine.categories == ("disliked", "liked") and score.correct > 0
say(
    f"On the texts that were kept out, {score.correct} of {score.gold} causes are found with the",
    "right new category. `en` has seen these texts with its own categories, so this shows only",
    "that the new names were learnt. The next section is a fair test.",
)

# %% [markdown]
# ## What 50 and 200 labels buy
#
# The shipped models never saw a **test-only source**: `worry` (English answers about feelings) or
# `hotel` (Chinese reviews). We labelled further texts of each, for this experiment alone, and ran
# `train` with `start_from` and no other choice. Scores are on that source's test texts, as
# [notebook 12](12_how_good.ipynb) explains them. Each row is one run, and the brackets hold a 95%
# interval from drawing the test texts again at random.

# %%
scores = adaptation_scores()
shown = ["source", "labels", "texts", "cause F1", "change", "feelings found", "false alarms"]
save_table(with_intervals(scores)[shown], "everyday_adaptation", decimals=3)

# %%
sources = scores.groupby("source", sort=False)
figure, panels = new_figure(len(sources), sharey=True)
for axes, (source, rows) in zip(panels, sources, strict=True):
    sns.lineplot(rows, x="labels", y="cause F1", marker="o", color=BLUE, ax=axes)
    axes.fill_between(rows["labels"], rows["cause F1 low"], rows["cause F1 high"], alpha=0.15)
    axes.set(title=source, xticks=rows["labels"], ylabel="Test cause F1, with its 95% interval")
save_figure(figure, "everyday_adaptation")

# %% [markdown]
# ## What the numbers say

# %%
say(
    *(
        f"\n- {row['labels']} labels of `{row['source']}` change cause F1 by {row['change']:+.3f}, "
        + ("which chance could explain." if by_chance else "which is more than chance explains.")
        for row in scores.query("labels > 0").to_dict("records")
        for by_chance in [row["change low"] <= 0 <= row["change high"]]
    )
)
