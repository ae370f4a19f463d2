import jupytext
import pytest

from emocause import EmocauseError
from emocause.method.decoding import Decoder
from emocause.text.document import Document, Label
from study.cdmrc import ablations, additions
from study.cdmrc.baselines.base import scored_pair
from study.cdmrc.baselines.neural_runs import CHOSEN, COMPARED_ON, METHODS, trials
from study.cdmrc.reports import cases, catalogue, error_browser, error_kinds, frames, systems
from study.cdmrc.runs import load_run
from study.cdmrc.scored import marked, score, tuned
from study.harness.notebooks import sources
from study.harness.output import with_intervals
from study.harness.records import load_record


def test_each_kind_of_error_is_told_apart():
    labels = [Label(1, 0), Label(3, 2), Label(3, 4), Label(5, 5), Label(6, 6)]
    document = Document.from_clauses("d", list("abcdefgh"), labels)
    chosen = [(3, 2), (1, 7), (7, 0), (1, 2), (7, 7)]
    found = [scored_pair(*pair, 0.9) for pair in chosen]
    (scored,) = marked([document], [[*found, scored_pair(3, 4, 0.1), scored_pair(5, 5, 0.1)]])
    counts = error_kinds.errors(scored, Decoder().decode(scored.candidates))
    assert [counts[kind] for kind in error_kinds.ERROR_KINDS] == [1, 1, 1, 1, 1, 1, 2]


def test_a_tuned_threshold_never_looks_at_the_test_part():
    system = systems.of(ablations.FULL)
    assert system.only(lambda _: False).tuned().decoders == system.tuned().decoders


def test_a_tuned_threshold_is_the_best_that_decoding_gives():
    development = systems.of(ablations.FULL).splits[0]["development"]
    decoders = [Decoder("mean", step / 20) for step in range(1, 20)]
    assert tuned(development) == max(decoders, key=lambda each: score(development, each).pair.f1)


@pytest.mark.parametrize("benchmark", COMPARED_ON)
@pytest.mark.parametrize("method", METHODS)
def test_each_baseline_uses_its_best_trial(benchmark, method):
    results = {job.schedule: load_record(job).result for job in trials(method, benchmark)}
    assert CHOSEN[benchmark][method] == max(results, key=lambda n: results[n]["development_f1"])


def test_a_run_without_a_direction_never_asked_it():
    pairs = [p for _, found in systems.of(ablations.ONLY_BACKWARD).decoded() for p in found]
    assert pairs
    assert {(pair.p_emotion, pair.p_cause_of_emotion) for pair in pairs} == {(0, 0)}


def test_cases_follow_their_rule_and_keep_text_as_text():
    document = Document.from_clauses("d", ["<b>$a$", "b"], [Label(1, 0)])
    right, wrong = [scored_pair(1, 0, 1)], [scored_pair(1, 1, 1)]
    agreed, won, lost = (
        cases.case_of(document, {cases.OURS: ours, "rival": theirs})
        for ours, theirs in ((right, right), (right, wrong), (wrong, right))
    )
    chosen = cases.choose([agreed, won, lost])
    assert list(chosen.values()) == [won, None, lost, None]
    assert "<b>" not in cases.show(chosen).data
    assert cases.cases_table(chosen)[cases.OURS].dropna().tolist() == ["(1, 0)", "(1, 1)"]


def test_average_precision_follows_the_ranking_and_counts_unfound_pairs():
    document = Document.from_clauses("d", list("abc"), [Label(0, 0), Label(1, 1), Label(2, 2)])
    found = [scored_pair(1, 1, 0.2), scored_pair(0, 1, 0.5), scored_pair(0, 0, 0.9)]
    system = systems.System([{"test": marked([document], [found])}], [Decoder()])
    area = frames.average_precision(frames.by_candidate(system))
    assert area == pytest.approx((1 + 2 / 3 + 0) / 3)


def test_screening_scored_no_test_part():
    _, screened, _ = additions.screening_runs("en").values()
    assert not any(load_run(job).predictions["test"] for job in screened)


def test_a_summary_pairs_its_change_and_leaves_the_reference_blank():
    compared = {"full": systems.of(ablations.FULL), "less": systems.of(ablations.NO_SECOND_TURN)}
    scores = systems.by_split(compared)
    assert scores["split"].tolist() == [*range(1, 11)] * 2
    scores["change"] = scores["pair F1"] - scores.groupby("split")["pair F1"].transform("first")
    table, change = frames.summary(scores, "system"), compared["less"].over(compared["full"])
    assert table["change low"].isna().tolist() == [True, False]
    shown = with_intervals(table)
    assert shown["change"][1] == f"{change.value:+.3f} ({change.low:+.3f} to {change.high:+.3f})"
    assert list(shown) == ["system", "P", "R", "F1", "change", "p"]


def test_the_catalogue_offers_no_system_that_saw_test_labels():
    with pytest.raises(EmocauseError, match=r"no system 'audit-whole-folds'; it has .*one-pass"):
        catalogue.recorded_system("audit-whole-folds", "zh10")


def test_every_control_of_the_strategies_notebook_redraws():
    (cell,) = [each for each in jupytext.read(sources()["06"]).cells if "ui.inter" in each.source]
    names = {}
    exec(cell.source, names)
    seen = {bytes(names["picture"].value)}
    for control, value in zip(
        names["controls"].kwargs_widgets, ["harmonic", 0.9, 0.3], strict=True
    ):
        control.value = value
        seen.add(bytes(names["picture"].value))
    assert len(seen) == 4


@pytest.mark.corpus
def test_the_browser_shows_corpus_text_only_once_it_is_opened():
    browser = error_browser.ErrorBrowser()
    browser.benchmark.value = "en10"
    assert 'class="text"' not in browser.page.value
    browser.open.click()
    first = browser.page.value
    browser.number.value = 2
    assert 'class="text"' in first
    assert f"2 of {browser.number.max}:" in browser.page.value
    browser.number.value = browser.number.max
    browser.kind.value = error_kinds.ERROR_KINDS[1]  # fewer documents
    assert f"{browser.number.max} of {browser.number.max}:" in browser.page.value


def test_the_browser_says_why_it_has_no_corpus(tmp_path, monkeypatch):
    monkeypatch.setenv("EMOCAUSE_DATA_MIRROR", str(tmp_path))
    monkeypatch.setattr(error_browser, "load_corpus", error_browser.load_corpus.__wrapped__)
    browser = error_browser.ErrorBrowser()
    browser.open.click()
    assert "could not fetch" in browser.page.value
    assert not browser.open.disabled
