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

import emocause
from emocause.text.document import Document
from study.everyday.frames import adaptation_scores
from study.everyday.labels import WRITTEN, labelled_texts
from study.harness.output import save_table, say, with_intervals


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

mine = emocause.train(training, start_from="auto", own_categories=True, epochs=epochs, output=model)
mine.extract("The driver was kind, but the parcel came a week late.")

# %% tags=["nbval-ignore-output"]
score = emocause.evaluate(test, model=mine).strict_cause_span
workspace.cleanup()
assert mine.categories == ("disliked", "liked") and score.correct > 0
say(
    f"""On the texts that were kept out, {score.correct} of {score.gold} causes are found with the
right new category. `auto` has seen these texts with its own categories, so this shows only that the
new names were learnt. The next section is a fair test."""
)

# %% [markdown]
# ## What two hundred labels buy
#
# The shipped model never saw `worry`, a collection of English answers about how people felt in a
# pandemic. We labelled further texts of it, for this experiment alone, and ran `train` once, with
# `start_from="auto"` and no other choice. The scores are on that source's test texts, and
# [notebook 12](12_how_good.ipynb) explains them. The brackets hold a 95% interval from drawing the
# test texts again at random.

# %%
scores = adaptation_scores()
shown = ["source", "labels", "texts", "cause F1", "change", "feelings found", "false alarms"]
save_table(with_intervals(scores)[shown], "everyday_adaptation", decimals=3)

# %% [markdown]
# ## What the numbers say

# %%
after = scores.iloc[-1]
by_chance = after["change low"] <= 0 <= after["change high"]
say(
    f"""These {after["labels"]} labels change cause F1 by {after["change"]:+.3f}, which
{"chance could explain" if by_chance else "is more than chance explains"}."""
)
