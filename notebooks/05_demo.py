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
# # What does it find in my text?
#
# Open this notebook with `.venv/bin/jupyter lab` and run the cell. Type or paste text, pick an
# example or upload a file. **The two turns** shows what each query answered. Below it you can add
# and remove pairs, and download the result to train on. `emocause demo` serves the same widget as
# a page.

# %% tags=["nbval-ignore-output"]
import emocause

emocause.widget("en")

# %% [markdown]
# ## Without the widget
#
# A result shows itself highlighted, in either language.

# %% tags=["nbval-ignore-output"]
result = emocause.Extractor.load("zh").extract("小林丢了护照，明天的航班也赶不上了，她非常着急。")
assert {pair.emotion.index for pair in result.pairs} == {2}
result

# %% tags=["nbval-ignore-output"]
result.to_dataframe().round(2)
