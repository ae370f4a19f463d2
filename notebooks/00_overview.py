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
# # What is felt here, and why?
#
# `emocause` finds the emotions in a Chinese or English text, and what caused them. Its method is
# CD-MRC (Cheng et al., ACM TOIS 2023), whose task is called emotion-cause pair extraction. It also
# detects whether an English message gives a reason, with PSAN (Zuo et al., 2020).
#
# The paper pairs whole clauses, as the model `en-novels` does here. Change the text and run both
# cells. For your own texts, use the everyday models `en` and `zh`, which mark the very words.

# %% tags=["parameters"]
text = "Mia lost her passport, so she was terrified."

# %% tags=["nbval-ignore-output"]
from emocause import Extractor

Extractor.load("en-novels").extract(text)

# %% [markdown]
# ## Using it
#
# | Notebook | Its question |
# |---|---|
# | [05 Demo](05_demo.ipynb) | What does it find in my text? |
# | [06 Own text](06_own_text.ipynb) | How well does it do on everyday text? |
# | [20 Top reasons](20_reasons.ipynb) | What are the commonest reasons in many texts? |
# | [07 Own labels](07_own_labels.ipynb) | How do I train it on my own labels? |
# | [19 Speed](19_speed.ipynb) | How fast is it? |
# | [21 Your system](21_your_system.ipynb) | How does my own method compare with these? |
#
# ## The paper's path
#
# These follow the CD-MRC paper, and assume that you have not read it. Start with 01 to 04. Our
# scores come from a lighter model than the paper's; notebook 22 has a short run of the paper's own.
#
# | Notebook | Its question | In the paper |
# |---|---|---|
# | [01 Data](01_data.ipynb) | What is in the corpora? | Table 1 |
# | [02 Method](02_method.ipynb) | How is a pair found? | Section 3, Figures 2 and 3 |
# | [03 Training](03_training.ipynb) | How does a reader learn? | Algorithm 1 |
# | [04 Results](04_results.ipynb) | How good is it? | Tables 2 to 4 |
# | [08 Ablations](08_ablations.ipynb) | Which parts help? | Tables 5 and 12 |
# | [09 Templates](09_templates.ipynb) | Does a query's wording matter? | Table 6 |
# | [10 Strategies](10_strategies.ipynb) | How to combine directions? | Table 7, Figures 4 and 5 |
# | [11 Baselines](11_baselines.ipynb) | Does it beat other methods? | Tables 2 and 4 |
# | [12 Analysis](12_analysis.ipynb) | Where does it fail? | Tables 8 and 9 |
# | [13 Cases](13_case_studies.ipynb) | How does that look in a text? | Tables 10 and 11 |
# | [14 Audit](14_audit.ipynb) | How much of the headline is protocol? | |
# | [15 Claims](15_claims.ipynb) | Which of the paper's claims hold? | |
# | [18 Improved](18_improved.ipynb) | Does better training close the gap? | |
# | [22 Fine-tuning](22_fine_tuning.ipynb) | What does fine-tuning the encoder buy? | Section 4.3 |
#
# ## PSAN
#
# | Notebook | Its question |
# |---|---|
# | [16 Explanations](16_explanations.ipynb) | How does it tell whether a message says why? |
# | [17 PSAN](17_psan.ipynb) | Does it reach its published figures? |
#
# ## Words that the notebooks share
#
# | Word | Meaning |
# |---|---|
# | Clause | A piece of a sentence, cut at punctuation |
# | Pair | A clause that expresses an emotion, with a clause that gives its cause |
# | Cue | The words that show an emotion |
# | Gold | Labelled in the corpus, and so taken to be right |
# | Corpus | A set of labelled documents |
# | Split | One division of a corpus into a training, a development and a test part |
# | Development part | The documents on which settings are chosen, so that the test stays fair |
# | Precision (P) | The share of predicted pairs that are right |
# | Recall (R) | The share of gold pairs that are found |
# | F1 | One score for both, 2PR / (P + R) |
# | 95% interval | The values that the measurements do not rule out |
# | Cross reader | The paper's model: it reads the document anew with each question |
# | One-pass reader | Our lighter model: it reads the document once |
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
