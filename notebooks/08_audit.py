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
# # Which of the paper's scores and claims hold?
#
# A score depends on a model, and also on the **protocol**: the rules for training, choosing and
# testing it. A **leak** is a point at which the test documents' labels, called **gold** labels,
# reach the model or a choice about it. A leak raises the score, and cannot help on new text.
#
# We first look at what the paper's released files show, and at what each feature of its protocol
# and its corpora does to our one-pass reader. Then we give a verdict on each of the paper's claims.
# None of this says how the files came about, or anything of anyone's intent. **Rows marked as leaks
# are not results of ours.**
#
# ## The emotion filter
#
# The paper drops a pair if its emotion clause has no word from ANTUSD, a sentiment dictionary that
# is given out only on application. We compare three stand-ins for it:
#
# - **NTUSD**, the National Taiwan University Sentiment Dictionary, is a public list of positive and
#   negative Chinese words. ANTUSD is its augmented successor.
# - **The training part's keywords** are the emotion words that the corpus marks in the training
#   documents.
# - **The released flags** are what the paper's code uses for this step: `sentimental_clauses.pkl`,
#   a file that lists for each document the clauses that pass.
#
# All three filter the same predictions on the ten Chinese folds, of a model whose epoch was chosen
# on development data. Like the paper's model it has no **keyword features**, which are inputs that
# mark those keywords. `change` is from no filter, with its 95% interval;
# [notebook 05](05_ablations.ipynb) explains that, and the two rules of decoding.

# %%
from collections import Counter
from itertools import pairwise

import pandas as pd
import seaborn as sns

from emocause.method.metrics import Score
from study.cdmrc import fine_tuning, published
from study.cdmrc.ablations import BY_ALPHA
from study.cdmrc.audit import runs
from study.cdmrc.audit.counts import Counts
from study.cdmrc.baselines.rules import RuleRuns
from study.cdmrc.corpora import ALL_BENCHMARKS, BENCHMARKS, REBALANCED
from study.cdmrc.profiles import benchmark_runs
from study.cdmrc.reports import variants
from study.cdmrc.reports.frames import audited
from study.cdmrc.reports.systems import OUR_RULE, PAPER_RULE, headline, of, of_rule, of_runs
from study.harness.output import save_figure, save_table, say, show_table, with_intervals
from study.harness.plot_style import GREY, new_figure
from study.harness.records import load_record
from study.harness.uncertainty import Estimate, over_splits, pooled_rates
from study.harness.verdicts import FAILS, HOLDS, INCONCLUSIVE, UNTESTABLE, gap, in_words, verdict


def change(after: pd.DataFrame, before: pd.DataFrame) -> Estimate:
    return over_splits(after["pair F1"] - before["pair F1"])


FILTERS = {
    "none": "None",
    "ntusd": "NTUSD",
    "keywords": "The training part's keywords",
    "flags": "The released flags (leak gold labels)",
}
plain = runs.NO_KEYWORD_RUNS
passed = sum(pd.DataFrame(load_record(job).result["passed"]) for job in plain)
rows, effects = [], {}
for rule in (PAPER_RULE, OUR_RULE):
    for name, title in FILTERS.items():
        scores, share = audited(plain, rule, name), passed[name] / passed["none"]
        effects[rule, name] = change(scores, audited(plain, rule))
        rows.append(
            {"decoding": rule, "filter": title, "share of clauses passed": share["clauses"]}
            | {"recall of gold emotion clauses": share["emotions"]}
            | scores[["emotion F1", "pair P", "pair R", "pair F1"]].mean().to_dict()
            | (effects[rule, name].as_change() if name != "none" else {})
        )
filters = pd.DataFrame(rows)
save_table(filters, "audit_filters", view=with_intervals(filters).drop(columns=["emotion F1", "p"]))

# %% [markdown]
# A reader whose encoder also learns might need a filter more, or less. These are two
# readers of [notebook 09](09_readers.ipynb), on split 1 of the Chinese 8:1:1 benchmark and decoded
# by the paper's rule. Their intervals come from drawing its test documents again at random.
# [Notebook 04](04_results.ipynb) has the cross reader under each filter on further splits.

# %%
under = variants.under_filters(fine_tuning.PAPER_MODEL)
filtered = {
    "Cross, cheaper training": under,
    "One-pass, fine-tuned": variants.under_filters(fine_tuning.ONE_PASS_FINE_TUNED[0]),
}
by_reader = pd.DataFrame(
    {"reader": reader, "filter": title} | systems[name].row(systems["none"])
    for reader, systems in filtered.items()
    for name, title in FILTERS.items()
).drop(columns="p")
save_table(by_reader, "audit_filters_by_reader", 3, view=with_intervals(by_reader))

# %%
table5 = published.variants(5)
by_filter = table5["F1"]["CD-MRC"] - table5["F1"]["Without the emotion filter"]
effect = {name: in_words(effects[PAPER_RULE, name]) for name in FILTERS}
on_cross = {name: in_words(under[name].over(under["none"])) for name in FILTERS}
say(f"""
The paper credits its filter with a gain of {by_filter:.3f}. On the ten folds the released flags
bring {effect["flags"]}. NTUSD brings {effect["ntusd"]}, and the training part's keywords bring
{effect["keywords"]}. On the cross reader the flags bring {on_cross["flags"]}, and
NTUSD brings {on_cross["ntusd"]}.
""")

# %% [markdown]
# ### Could a dictionary have made the flags?
#
# Any list of words gives two identical clauses the same flag. If it matches parts of a clause, it
# also flags every clause that contains a flagged one. We check both, on the texts exactly as the
# same repository gives them. [`audit_flag_conflicts`](../results/tables/audit_flag_conflicts.md)
# lists each conflict by document and clause, so that you can look it up.

# %%
counts = load_record(Counts("flags")).result
conflicts = counts["conflicts"]  # per text, its places: document, clause, flagged, gold emotion
following = sum(all(flag == gold for _, _, flag, gold in places) for places in conflicts)


def listed(places: list, flagged: bool) -> str:
    return "; ".join(
        f"document {document} clause {clause}{' (gold emotion)' * gold}"
        for document, clause, flag, gold in places
        if flag == flagged
    )


rows = [(listed(places, True), listed(places, False)) for places in conflicts]
where = pd.DataFrame(rows, columns=["a text is flagged in", "and unflagged in"])
save_table(where, "audit_flag_conflicts")

evidence = {
    "Clauses that are flagged": (counts["flagged"], counts["clauses"]),
    "Gold emotion clauses that are flagged": (counts["emotions_flagged"], counts["emotions"]),
    "Other clauses with some emotion clause's keyword that are flagged": (
        counts["others_with_keyword_flagged"],
        counts["others_with_keyword"],
    ),
    "Texts that occur both flagged and unflagged, where every flag is the gold label": (
        following,
        len(conflicts),
    ),
    "Flagged clauses whose text lies within an unflagged clause, that are gold emotions": (
        counts["contained_emotions"],
        counts["contained"],
    ),
}
flags = pd.DataFrame.from_dict(evidence, orient="index", columns=["count", "out of"])
save_table(flags.reset_index(names="in the released files"), "audit_flags")

# %%
flagged, emotions = counts["emotions_flagged"], counts["emotions"]
a_dictionary = "no dictionary can" if conflicts else "a dictionary may"
say(f"""
The flags pass {counts["flagged"] / counts["clauses"]:.0%} of all clauses, and {flagged:,} of the
{emotions:,} gold emotion clauses. There are {len(conflicts)} texts that occur both flagged and
unflagged, and in {following} of them every flag equals the gold label. So {a_dictionary} have made
the flags from the text alone.
""")

# %% [markdown]
# ## Choosing the epoch
#
# A model is scored several times as it trains, and the best version is used. That choice belongs on
# development data, but the ten folds have none. From its third epoch on, the released code scores
# the test fold every 50 batches and reports the best score (`src/main2.py` in `zifengcheng/CD-MRC`,
# at commit `022b8d0`). For the other two benchmarks the paper uses development data, and their rows
# only show the size of the effect. We have one version to an epoch to choose from, and more would
# gain more. Choosing on test data can never lose, so a test of the change would mean nothing.

# %%
models = {each.title: benchmark_runs(name) for name, each in BENCHMARKS.items()}
models[f"{BENCHMARKS['zh10'].title}, no keyword features"] = plain
rows = []
for title, jobs in models.items():
    for rule in (PAPER_RULE, OUR_RULE):
        clean, leaked = audited(jobs, rule), audited(jobs, rule, on_test=True)
        rows.append(
            {"runs": title, "decoding": rule}
            | {"epochs to choose from": jobs[0].configuration.training.epochs}
            | {"F1, chosen on development": clean["pair F1"].mean()}
            | {"F1, chosen on test (leak)": leaked["pair F1"].mean()}
            | change(leaked, clean).as_level("change")
        )
epochs = pd.DataFrame(rows)
save_table(epochs, "audit_epoch_choice", view=with_intervals(epochs))

# %% [markdown]
# ## From our protocol to the paper's
#
# We start from our **clean** score, which no test label touches, and take over the paper's choices
# one at a time. Each step keeps those before it, so its size depends on the order. No step changes
# the reader: ours stays one-pass, on a frozen encoder.

# %%
whole = runs.WHOLE_FOLD_RUNS  # trained without setting a development part aside
stages = {
    "Our clean score": audited(benchmark_runs("zh10"), OUR_RULE),
    "No keyword features": audited(plain, OUR_RULE),
    "Harmonic decoding": audited(plain, PAPER_RULE),
    "Epoch chosen on the test fold": audited(plain, PAPER_RULE, on_test=True),
    "Nothing set aside from training": audited(whole, PAPER_RULE, on_test=True),
    "The released flags": audited(whole, PAPER_RULE, "flags", on_test=True),
}
steps = pd.DataFrame({"step": list(stages), "uses test labels": ["no"] * 3 + ["yes"] * 3})
steps["pair F1"] = [scores["pair F1"].mean() for scores in stages.values()]
changes = [change(after, before).as_level("change") for before, after in pairwise(stages.values())]
steps = steps.join(pd.DataFrame([{}, *changes]))
save_table(steps, "audit_steps", view=with_intervals(steps, decimals=4))

# %%
figure, axes = new_figure(height=3.8)
before, theirs = steps["pair F1"].shift(), published.variants(5)["F1"]
leaks = steps["uses test labels"].map({"no": "Clean", "yes": "Uses test labels"}).rename(None)
sns.scatterplot(steps, x="pair F1", y="step", hue=leaks, style=leaks, s=90, zorder=3, ax=axes)
ends = before + steps["change low"], before + steps["change high"]
axes.hlines(steps["step"], *ends, color="black", label="95% interval of the step")
axes.axvline(theirs["CD-MRC"], color=GREY, linestyle="--", label="Published")
unfiltered = theirs["Without the emotion filter"]
axes.axvline(unfiltered, color=GREY, linestyle=":", label="Published, without its filter")
axes.set(xlabel="Test pair F1 on the ten Chinese folds", ylabel="")
axes.set_title("From our protocol to the paper's, on the one-pass reader")
axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
save_figure(figure, "audit_steps")

# %%
ours, *_, as_theirs = steps["pair F1"]
step = steps.set_index("step")["change"]
by_epoch, by_flags = step["Epoch chosen on the test fold"], step["The released flags"]
say(f"""
The same reader scores {ours:.3f} under our protocol and {as_theirs:.3f} under the paper's, which is
{gap(as_theirs, theirs["CD-MRC"])} the published figure. Choosing the epoch on the test fold adds
{by_epoch:.3f}, and the flags add {by_flags:.3f}.

The flags' gain differs from that in the first table because they filter other models. There the
models were trained and chosen cleanly. Here they also learnt from the development part, and had
their epoch chosen on the test fold.
""")

# %% [markdown]
# ## Position bias
#
# Most causes stand at or just before their emotion, so a model can score by learning position. The
# **offset** is the cause clause's number minus the emotion clause's. The first three rows measure
# how far it takes a rule that has no text, that has keywords, or that is told the emotion clause.
#
# The **rebalanced** corpus evens out the offsets by keeping only part of the Chinese corpus. Models
# are trained and tested within its own folds. It is much smaller, so for comparison one model
# trains on equally few ordinary documents.

# %%
POSITION_ONLY, ONE_PASS = "Position only, no text", "One-pass reader"
MATCHED = "One-pass reader, on as few documents as a rebalanced fold"
NEAR = "causes at offset 0 or -1"


def offsets(documents: list) -> Counter:
    return Counter(offset for each in documents for offset, _ in each.gold_kinds)


def told_the_emotion(parts: dict) -> float:
    """F1 of answering each gold emotion clause with the development part's commonest offset."""
    ((usual, _),), gold = offsets(parts["development"]).most_common(1), offsets(parts["test"])
    return Score(gold[usual], sum(each.gold_emotions for each in parts["test"]), gold.total()).f1


readers = {
    "zh10": {MATCHED: of_runs(runs.SIZE_MATCHED_RUNS), ONE_PASS: headline("zh10")},
    REBALANCED: {ONE_PASS: of_runs(runs.REBALANCED_RUNS)},
}
rows = []
for benchmark, trained in readers.items():
    splits = trained[ONE_PASS].splits
    gold = offsets([document for parts in splits for document in parts["test"]])
    about = {
        "benchmark": ALL_BENCHMARKS[benchmark].title,
        NEAR: (gold[0] + gold[-1]) / gold.total(),
    }
    estimates = {
        POSITION_ONLY: of_rule(RuleRuns("position-only", benchmark)).f1,
        "Keyword and offset": of_rule(RuleRuns("keyword-and-offset", benchmark)).f1,
        "Gold emotion clause (leak) and offset": over_splits(map(told_the_emotion, splits)),
    } | {name: system.f1 for name, system in trained.items()}
    rows += [about | {"model": name} | f1.as_level("F1") for name, f1 in estimates.items()]
position = pd.DataFrame(rows)
save_table(position, "audit_position_bias", view=with_intervals(position))

# %%
ordinary, even = (rows.set_index("model") for _, rows in position.groupby("benchmark", sort=False))
near, near_after = ordinary[NEAR].iloc[0], even[NEAR].iloc[0]
no_text, usual, matched = ordinary["F1"][[POSITION_ONLY, ONE_PASS, MATCHED]]
rebalanced, twins = even["F1"][ONE_PASS], load_record(Counts("rebalanced")).result
say(f"""
In the Chinese corpus {near:.0%} of causes are their emotion clause or the one before it, and after
rebalancing {near_after:.0%} are. Position alone scores {no_text:.3f}. Our reader scores
{usual:.3f} on the ordinary folds, {matched:.3f} when it trains on as few documents as a rebalanced
fold has, and {rebalanced:.3f} on the rebalanced folds.

Not all of that last gap need be position. Of the {twins["same_text"]} rebalanced documents whose
text equals one of the Chinese corpus, {twins["fewer_pairs"]} have lost a pair, and finding it
counts as an error.
""")

# %% [markdown]
# ## English overlap
#
# English documents are overlapping excerpts of novels, so a test document can repeat clauses of a
# training document. We group the test documents of all ten splits by the largest share of their
# clauses that one training document has word for word. The groups may differ in other ways too, so
# a gap between them is not the effect of overlap alone.

# %%
english, found = headline("en10"), load_record(Counts("english-overlap")).result["splits"]
documents = pd.DataFrame(
    [
        (id, pairs, *overlaps[id])
        for split, overlaps in enumerate(found, 1)
        for id, pairs in english.on(split).counts
    ],
    columns=["id", "pairs", "shared", "seen"],
)
groups = {
    "All": "shared >= 0",
    "No clause shared": "shared == 0",
    "Under half of the clauses shared": "0 < shared < 0.5",
    "Half of the clauses or more shared": "shared >= 0.5",
    "Of those, emotion clause labelled in training": "shared >= 0.5 and seen",
    "Of those, emotion clause not labelled there": "shared >= 0.5 and not seen",
}
overlap = pd.DataFrame(
    {"test documents": name, "count": len(rows), "share": len(rows) / len(documents)}
    | pooled_rates(rows["id"], rows["pairs"])
    for name, rows in zip(groups, map(documents.query, groups.values()), strict=True)
)
save_table(overlap, "audit_english_overlap", view=with_intervals(overlap))

# %%
everything, apart, _, shared, labelled, unlabelled = overlap["F1"]
inflates = "does not inflate" if apart > everything else "may inflate"
say(f"""
The {overlap["share"][3]:.0%} of test documents that share half their clauses or more with a
training document score {shared:.3f}. Among them, those whose emotion clause is labelled in training
too score {labelled:.3f}, and the others {unlabelled:.3f}. Documents that share nothing score
{apart:.3f}, which is {gap(apart, everything)} all documents together, so overlap {inflates} our
score.
""")

# %% [markdown]
# ## A verdict on each claim
#
# We test each claim on our own runs. **A one-pass reader on a frozen encoder cannot refute a claim
# about the paper's fine-tuned cross reader.** So where it gives the verdict, "does not hold" means
# that a claim does not carry over to what we tested. The verdicts on the released files and on the
# model's size bear on the paper directly, and the first table judges the cross reader itself.
#
# Most claims are a gain in pair F1, on the ten Chinese folds unless they say otherwise. We measure
# the same gain split by split, and the verdict follows from its 95% interval:
#
# | Verdict | When |
# |---|---|
# | holds | The interval is above zero, whatever the size of the gain |
# | does not hold | It is not, and it lies wholly below the published gain |
# | inconclusive | It holds both zero and the published gain |
# | not testable here | Our runs cannot bear on the claim |

# %%
COLUMNS = ["claim", f"published ({published.SOURCE})", "ours", "verdict", "because", "tested on"]
FROZEN = "frozen one-pass reader"


def gain(claim: str, where: str, theirs: float | None, ours: Estimate, on: str = FROZEN) -> list:
    stated = where if theirs is None else f"{theirs:+.4f} ({where})"
    return [claim, stated, str(ours), *verdict(ours, theirs), on]


def reaches(benchmark: str) -> list[str]:
    return [
        f"The fine-tuned cross reader reaches its published F1 ({BENCHMARKS[benchmark].title})",
        f"{published.cdmrc_f1(benchmark):.4f} (Table {published.TABLE_OF[benchmark]})",
    ]


def untrained(benchmark: str) -> list[str]:
    ours = f"{headline(benchmark).f1.value:.4f}, from another reader"
    return [*reaches(benchmark), ours, UNTESTABLE, "it was not trained on these splits", FROZEN]


def shown(rows: list) -> object:
    return show_table(pd.DataFrame(rows, columns=COLUMNS).drop(columns="tested on"))


# %% [markdown]
# ### On the paper's own model
#
# The claims on the consistent loss, the filter and the strategies are judged first on our
# [cheaper training](09_readers.ipynb) of the cross reader. **One that is trained in full may behave
# otherwise.** The first row is a mean of three splits, which can neither confirm nor refute a mean
# of twenty. The other intervals cover the luck of split 1's test documents, and not that of the
# seed. The published gains are means over the ten folds, and the paper compares its strategies with
# its filter on, while we use none.

# %%
filters = [
    ("ntusd", "a sentiment dictionary", ", with NTUSD in place of ANTUSD"),
    ("flags", "the released flags", "; the flags leak gold labels"),
]
rivals = ["union", "intersection", "complementary", "e-c"]
ranked = [*(("harmonic", rival) for rival in rivals), ("e-c", "c-e")]

cross, CROSS = of_runs([fine_tuning.PAPER_MODEL]), "cross reader, cheaper training, one 8:1:1 split"
mean = of_runs(fine_tuning.PAPER_MODEL_SPLITS).f1
level = f"{mean.value:.4f} (95% interval {mean.low:.4f} to {mean.high:.4f})"
because, on = "a cheaper training and no filter", "cross reader, three 8:1:1 splits"
taught = cross.over(of_runs([fine_tuning.NO_CONSISTENT_LOSS]))
by_loss = table5["F1"]["CD-MRC"] - table5["F1"]["Without the consistent loss"]
on_their_model = [
    [*reaches("zh20"), level, INCONCLUSIVE, because, on],
    gain("With the cross reader, the consistent loss raises F1", "Table 5", by_loss, taught, CROSS),
]
for name, by, note in filters:
    claim = f"With the cross reader, filtering emotions by {by} helps"
    ours = under[name].over(under["none"])
    on_their_model.append(gain(claim, "Table 5", by_filter, ours, CROSS + note))
theirs = published.variants(7)["F1"]
for better, worse in ranked:
    claim = f"With the cross reader, the {better} strategy beats {worse}"
    lead = theirs[better] - theirs[worse], cross.adjusted(better).over(cross.adjusted(worse))
    on_their_model.append(gain(claim, "Table 7", *lead, CROSS))
shown(on_their_model)

# %% [markdown]
# ### It beats other methods
#
# The other methods are our re-implementations from [notebook 04](04_results.ipynb), where the
# distance tagger stands for Refinement. On the Chinese folds the published gains include the
# paper's emotion filter, and ours do not.

# %%
on_methods = []
for benchmark in ("zh10", "en10"):
    systems, theirs = variants.methods(benchmark), published.scores(benchmark)["pair F1"]
    title, where = BENCHMARKS[benchmark].title, f"Table {published.TABLE_OF[benchmark]}"
    for name in variants.BASELINES.values():
        if (rival := variants.PUBLISHED_AS.get(name, name)) in theirs:
            lead = theirs["CD-MRC"] - theirs[rival], systems["CD-MRC"].over(systems[name])
            on = f"{FROZEN}, no filter, against our {name}"
            on_methods.append(gain(f"CD-MRC beats {rival} ({title})", where, *lead, on))
on_methods += [untrained("zh10"), untrained("en10")]
shown(on_methods)

# %% [markdown]
# ### The emotion filter helps
#
# **The flags follow the test documents' labels**, as we saw above, so their gain cannot be had on
# new text.

# %%
on_the_filter = []
for name, by, note in filters:
    ours, on = effects[PAPER_RULE, name], f"{FROZEN} without keyword features{note}"
    on_the_filter.append(gain(f"Filtering emotions by {by} helps", "Table 5", by_filter, ours, on))

on_the_filter.append(
    [
        "The released filter is a look-up of a clause's words in a dictionary",
        "section 4.3",
        f"{len(conflicts)} clause texts occur both flagged and unflagged",
        FAILS if conflicts else INCONCLUSIVE,
        "a dictionary flags equal texts alike",
        "the released files; no reader",
    ]
)
shown(on_the_filter)

# %% [markdown]
# ### Each part of the method helps
#
# These are the models of [notebook 05](05_ablations.ipynb), decoded by the paper's rule.

# %%
systems, on_parts = variants.removals(PAPER_RULE), []
parts = ["E→C direction", "C→E direction", "second turn", "consistent loss"]
for part, measure in [*((part, "F1") for part in parts), ("consistent loss", "P")]:
    claim, row = f"The {part} raises {measure.replace('P', 'precision')}", f"Without the {part}"
    claimed = table5[measure]["CD-MRC"] - table5[measure][row]
    ours = over_splits((systems["CD-MRC"].scores - systems[row].scores)[f"pair {measure}"])
    on_parts.append(gain(claim, "Table 5", claimed, ours))

alone, joint, *_ = variants.additions(PAPER_RULE).values()
claimed = published.variants(12)["F1"].diff().iloc[1]
on_parts.append(gain("Training both directions helps E→C", "Table 12", claimed, joint.over(alone)))
usual, high = (of(BY_ALPHA[alpha]).by_rule(PAPER_RULE) for alpha in (0.1, 0.4))
on_parts.append(gain("α = 0.1 beats α = 0.4", "Figure 5", None, usual.over(high)))
shown(on_parts)

# %% [markdown]
# ### Natural queries and the harmonic strategy are best
#
# [Notebook 05](05_ablations.ipynb) has the templates, and [notebook 06](06_thresholds.ipynb) the
# strategies.

# %%
systems, theirs, on_queries = variants.templates(PAPER_RULE), published.variants(6)["F1"], []
for claim, style in (
    ("A natural template beats a bare phrase", "phrase"),
    ("Template words beat the target clause alone", "only-target"),
):
    row = gain(
        claim, "Table 6", theirs["find"] - theirs[style], systems["find"].over(systems[style])
    )
    because = "our encoder never reads a template with a document"
    on_queries.append([*row[:3], UNTESTABLE, because, FROZEN])

model, theirs = headline("zh10"), published.variants(7)["F1"]
for better, worse in ranked:
    lead = theirs[better] - theirs[worse], model.adjusted(better).over(model.adjusted(worse))
    on_queries.append(gain(f"The {better} strategy beats {worse}", "Table 7", *lead))
shown(on_queries)

# %% [markdown]
# ### Several pairs are harder, and the model is small
#
# Both are from [notebook 07](07_errors.ipynb).

# %%
model, theirs = variants.methods("zh10")["CD-MRC"], published.variants(8)["F1"]
one = model.only(lambda document: len(document.gold_kinds) == 1)
several = model.only(lambda document: len(document.gold_kinds) > 1)
claim = "Documents with one pair are easier than those with several"
claimed = theirs["one: CD-MRC"] - theirs["several: CD-MRC"]
size, stated = variants.cross_reader_millions(), published.HEAD_PARAMETERS_MILLIONS
on_the_rest = [
    gain(claim, "Table 8", claimed, one.over(several)),
    [
        "The model's size outside the encoder is as stated",
        f"{stated:.2f}M (Table 9)",
        f"{size:.2f}M",
        HOLDS if round(size, 2) == stated else FAILS,
        "counted with the projection that the paper's code has",
        "cross reader",
    ],
]
shown(on_the_rest)

# %% [markdown]
# ## The tally
#
# [`cdmrc_claims`](../results/tables/cdmrc_claims.md) has every verdict, and what it was tested on.

# %%
rows = on_their_model + on_methods + on_the_filter + on_parts + on_queries + on_the_rest
claims = pd.DataFrame(rows, columns=COLUMNS)
assert claims["claim"].is_unique
tally = claims["verdict"].value_counts().reset_index(name="claims")
save_table(claims, "cdmrc_claims", view=tally)

# %%
failed = claims[claims["verdict"] == FAILS]
held, smaller = (claims["verdict"] == HOLDS).sum(), failed["because"].str.contains("ruled out")
say(f"""
Of the {len(claims)} claims, {held} hold and {len(failed)} do not, as far as they were tested. For
{smaller.sum()} of those, we rule out a gain as large as the published one, and not a smaller gain.
The other {(~smaller).sum()} are contradicted outright:
""")

# %%
show_table(failed.loc[~smaller, ["claim", "because", "tested on"]])
