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
# # What is felt here, and why?
#
# `emocause` finds the feelings in a text, and what caused them. For each feeling it gives a
# **finding**, which has a **category**, such as anger; a **cue**, the words that show the feeling;
# and a **cause**, the words that say why. A feeling that is only implied has no cue, and one that
# is not explained has no cause. Change the texts and run the cells.

# %% tags=["parameters"]
model = "auto"
text = "The staff were lovely, but I'm furious because we waited three hours."
chinese_text = "小林丢了护照，明天的航班也赶不上了，她非常着急。"

# %% tags=["nbval-ignore-output"]
import emocause

extractor = emocause.Extractor.load(model)
result = extractor.extract(text)
result

# %% tags=["nbval-ignore-output"]
extractor.extract(chinese_text)

# %% [markdown]
# In code, a cue or a cause is a `Span`, which has the words and their place in the text. The
# **score**, from 0 to 1, says how sure the model is.

# %% tags=["nbval-ignore-output"]
for finding in result.findings:
    print(f"{finding.category}, score {finding.score:.2f}")
    print("  cue:  ", finding.cue)
    print("  cause:", finding.cause)

# %% [markdown]
# A finding is kept if its score passes a **threshold**. A low threshold misses fewer feelings, and
# a high one makes fewer mistakes. `decode` applies another threshold without reading the text
# again. The texts here are made-up answers to a café's survey.

# %% tags=["nbval-ignore-output"]
from importlib.resources import files

import pandas as pd

answers = pd.read_csv(files("emocause") / "assets/samples/survey.csv").iloc[:, -1].fillna("")
results = extractor.extract_many(answers)
for threshold in (0.05, 0.3, 0.6, 0.9, 0.99):
    kept = [each.decode(threshold=threshold).findings for each in results]
    print(f"Above {threshold:.2f}: {sum(map(len, kept))} findings in {sum(map(bool, kept))} texts")

# %% [markdown]
# ## Try it without code
#
# Run this cell in JupyterLab. Type a text and press **Find feelings**, or upload a spreadsheet of
# answers. If the model is wrong, click a finding to change or remove it, or select words to make a
# new one. [The widget's page](../docs/widget.md) lists the keys, and `emocause demo` serves the
# same widget without a notebook.

# %% tags=["nbval-ignore-output"]
import emocause

emocause.widget()

# %% [markdown]
# ## The notebooks
#
# The method is CD-MRC (Cheng et al., ACM TOIS 2023). That paper pairs whole **clauses**, the pieces
# of a sentence between punctuation marks: one that expresses an emotion with one that gives its
# cause. Notebooks 01 to 10 follow it, and assume that you have not read it.
#
# | Notebook | Its question | In the paper |
# |---|---|---|
# | [01 Data](01_data.ipynb) | What do the models learn from? | Table 1 |
# | [02 Method](02_method.ipynb) | How is a pair found? | Section 3, Figures 2 and 3 |
# | [03 Training](03_training.ipynb) | How does a model learn? | Algorithm 1 |
# | [04 Results](04_results.ipynb) | How good is it, beside other methods? | Tables 2 to 4 |
# | [05 Ablations](05_ablations.ipynb) | Which parts and wordings help? | Tables 5, 6 and 12 |
# | [06 Thresholds](06_thresholds.ipynb) | Which pairs should be kept? | Table 7, Figures 4 and 5 |
# | [07 Errors](07_errors.ipynb) | Where does it go wrong? | Tables 8 to 11 |
# | [08 Audit](08_audit.ipynb) | Which of the paper's scores and claims hold? | |
# | [09 Readers](09_readers.ipynb) | What does more training buy? | Section 4.3 |
# | [10 Your system](10_your_system.ipynb) | How does my own method compare? | |
#
# The model above uses the same method, and marks the very words. If you came for your own texts,
# go on here.
#
# | Notebook | Its question |
# |---|---|
# | [11 The span model](11_span_model.ipynb) | How does it find the words of a reason? |
# | [12 How good it is](12_how_good.ipynb) | How often is it right on everyday text? |
# | [13 Your labels](13_your_labels.ipynb) | How do I train it on my own labels? |
# | [14 Top reasons](14_top_reasons.ipynb) | What are the commonest reasons in many texts? |
#
# A second method, PSAN (Zuo et al., 2020), tells whether an English message gives a reason at all.
# The last notebook is about speed.
#
# | Notebook | Its question |
# |---|---|
# | [15 Explanations](15_explanations.ipynb) | How does it tell whether a message says why? |
# | [16 PSAN](16_psan.ipynb) | Does it reach its published figures? |
# | [17 Speed](17_speed.ipynb) | How fast is `emocause`? |
#
# ## Words that the notebooks share
#
# | Word | Meaning |
# |---|---|
# | Pair | A clause that expresses an emotion, with a clause that gives its cause |
# | Corpus | A set of labelled documents |
# | Gold | Labelled in the corpus, and so taken to be right |
# | Split | One division of a corpus into a training, a development and a test part |
# | Development part | The documents on which settings are chosen, so that the test stays fair |
# | Precision (P) | The share of predicted pairs that are right |
# | Recall (R) | The share of gold pairs that are found |
# | F1 | One score for both, 2PR / (P + R) |
# | 95% interval | The values that the measurements do not rule out |
# | Cross reader | The paper's model: it reads the document anew with each question |
# | One-pass reader | Our lighter model, behind most of our scores: it reads the document once |
#
# ## Changing a setting
#
# Many notebooks have a cell of parameters near the top. Edit it in JupyterLab, or set it from a
# shell:
#
# ```sh
# ./run_all.sh --only 03 --set alpha=0.4    # the executed notebook goes to explored/
# ```
#
# Neither way changes the committed tables in `results/tables/` or the figures in `figures/`. Only
# `./run_all.sh` without `--set` writes those. In a name such as `cdmrc_table05_ablations`, the
# number is that of the paper's table.
#
# ## Where the numbers come from
#
# No notebook needs a corpus unless you ask it to. Each long computation was done once, and left a
# **record** in `results/runs/` with its settings, its commit, the data's hashes and the scored
# predictions. `./run_all.sh --retrain` makes the notebooks' records again and reports the
# differences. These machines and versions made the records:

# %%
import pandas as pd

from study.harness.output import show_table
from study.harness.records import read_record, runs_folder

records = sorted(runs_folder().rglob("*.json.gz"))
facts = pd.json_normalize([read_record(path).provenance for path in records])
machines = facts.rename(columns={"versions.torch": "torch"}).groupby(["hardware", "torch"])
totals = {"records": ("commit", "size"), "hours": ("wall_seconds", lambda each: each.sum() / 3600)}
show_table(machines.agg(**totals).reset_index(), decimals=1)
