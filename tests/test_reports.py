import html
import re

import jupytext
import matplotlib.pyplot as plt
import pandas as pd
import pytest

from emocause import EmocauseError
from emocause.method.decoding import Decoder
from emocause.text.document import Document, Label
from study.cdmrc import ablations, additions
from study.cdmrc.baselines import BASELINES
from study.cdmrc.baselines.base import scored_pair
from study.cdmrc.baselines.runs import CHOSEN, COMPARED_ON, SCHEDULES, trials
from study.cdmrc.reports import cases, catalogue, error_browser, error_kinds, frames, systems
from study.cdmrc.runs import load_run
from study.cdmrc.scored import marked, score, tuned
from study.harness.notebooks import sources
from study.harness.output import with_intervals
from study.harness.records import load_record
from study.harness.uncertainty import Estimate, over_splits
from study.harness.verdicts import in_words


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
@pytest.mark.parametrize("method", BASELINES)
def test_each_baseline_uses_its_best_trial(benchmark, method):
    jobs = zip(SCHEDULES, trials(method, benchmark), strict=True)
    results = {schedule: load_record(job).result for schedule, job in jobs}
    assert CHOSEN[benchmark][method] == max(results, key=lambda n: results[n]["development_f1"])


def test_a_run_without_a_direction_never_asked_it():
    pairs = [p for _, found in systems.of(ablations.ONLY_BACKWARD).decoded() for p in found]
    assert pairs
    assert {(pair.p_emotion, pair.p_cause_of_emotion) for pair in pairs} == {(0, 0)}


def test_cases_follow_their_rule_and_keep_text_as_text():
    document = Document.from_clauses("d", ["<b>$a$", "b"], [Label(1, 0)])
    right, wrong = [scored_pair(1, 0, 1)], [scored_pair(1, 1, 1)]
    agreed, won, lost = (
        cases.Case(document, {"ours": ours, "rival": theirs})
        for ours, theirs in ((right, right), (right, wrong), (wrong, right))
    )
    chosen = cases.choose([agreed, won, lost], "ours")
    assert list(chosen.values()) == [won, lost]
    assert cases.cases_table(chosen)["ours"].tolist() == ["(1, 0)", "(1, 1)"]
    assert "<b>" not in won.html("<b>")


def test_a_case_numbers_and_parts_its_clauses_and_marks_each_answer():
    document = Document.from_clauses("d", ["rain", "sad", "home"], [Label(1, 0)])
    page = cases.Case(document, {"ours": [scored_pair(1, 2, 1)]}).html("A case")
    plain = html.unescape(re.sub(r"<[^>]+>", "", page)).replace("\xa0", " ")
    assert plain.count("[0] rain | [1] sad | [2] home") == 2
    assert re.findall(r'class="cause"[^>]*>(\w+)', page) == ["causes", "rain", "home"]


def test_average_precision_follows_the_ranking_and_counts_unfound_pairs():
    document = Document.from_clauses("d", list("abc"), [Label(0, 0), Label(1, 1), Label(2, 2)])
    found = [scored_pair(1, 1, 0.2), scored_pair(0, 1, 0.5), scored_pair(0, 0, 0.9)]
    system = systems.System([{"test": marked([document], [found])}], [Decoder()])
    area = frames.average_precision(frames.by_candidate(system))
    assert area == pytest.approx((1 + 2 / 3 + 0) / 3)


def test_screening_scored_no_test_part():
    _, screened, _ = additions.screening_runs("en").values()
    assert not any(load_run(job).predictions["test"] for job in screened)


def test_a_row_pairs_its_change_and_leaves_the_reference_blank():
    full, less = systems.of(ablations.FULL), systems.of(ablations.NO_SECOND_TURN)
    table = pd.DataFrame([full.row(full), less.row(full)])
    change = over_splits(less.scores["pair F1"] - full.scores["pair F1"])
    assert table["change low"].isna().tolist() == [True, False]
    shown = with_intervals(table)
    assert shown["change"][1] == f"{change.value:+.3f} ({change.low:+.3f} to {change.high:+.3f})"
    assert list(shown) == ["P", "R", "F1", "change", "p"]


def test_one_split_of_a_system_keeps_its_own_decoder_and_can_score_another_part():
    system = systems.of(ablations.FULL).tuned()
    assert [system.on(n).f1.value for n in range(1, 11)] == system.scores["pair F1"].tolist()
    development = score(system.splits[2]["development"], system.decoders[2])
    assert system.on(3, "development").f1.value == development.pair.f1
    with pytest.raises(EmocauseError, match="splits are 1 to 10, not 0"):
        system.on(0)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (Estimate(0.02, 0.01, 0.03), "a gain of 0.020 (95% interval +0.010 to +0.030)"),
        (Estimate(-0.02, -0.03, -0.01), "a loss of 0.020 (95% interval -0.030 to -0.010)"),
        (Estimate(0.02, -0.01, 0.05), "no clear change (+0.020, 95% interval -0.010 to +0.050)"),
    ],
)
def test_a_change_is_worded_by_its_interval(change, words):
    assert in_words(change) == words


def test_the_catalogue_offers_no_system_that_saw_test_labels():
    with pytest.raises(EmocauseError, match=r"no system 'audit-whole-folds'; it has .*one-pass"):
        catalogue.recorded_system("audit-whole-folds", "zh10")


@pytest.mark.filterwarnings("error::UserWarning")
def test_the_slider_moves_along_the_curve_of_a_strategy_from_its_own_threshold():
    (cell,) = [each for each in jupytext.read(sources()["06"]).cells if "Slider" in each.source]
    names, drawn = {}, []
    exec(cell.source, names)
    names["png"] = lambda figure: drawn.append(figure.axes[0]) or plt.close(figure) or b""
    strategy, slider = names["strategy"], names["slider"]

    def marks(system):
        *_, dots = drawn[-1].lines
        assert dots.get_xdata()[0] == system.decoders[0].threshold
        return dots.get_ydata()[2] == pytest.approx(system.f1.value)

    model = systems.of(ablations.FULL)
    strategy.value = "harmonic"
    assert slider.value == 0.9 and marks(model.adjusted("harmonic"))
    slider.value = 0.6
    assert marks(model.adjusted("harmonic", 0.6))
    names["trained_with"].value = 0.3
    assert marks(systems.of(ablations.BY_ALPHA[0.3]).adjusted("harmonic", 0.6))
    strategy.value = "intersection"
    assert slider.disabled and drawn[-1].get_title().startswith("intersection")


@pytest.mark.corpus
def test_the_browser_shows_its_download_and_starts_each_kind_at_its_first_case():
    browser, pages = error_browser.ErrorBrowser(), []
    browser.page.observe(lambda change: pages.append(change.new), "value")
    browser.benchmark.value = "en10"
    assert not pages  # no corpus text until it is opened
    browser.open.click()
    assert "<progress" in pages[0] and 'class="cue"' in pages[-1]
    browser.number.value = 2
    assert f"Case 2 of {browser.number.max} " in pages[-1]
    browser.kind.value = error_kinds.ERROR_KINDS[1]
    assert browser.number.value == 1 and f"Case 1 of {browser.number.max} " in pages[-1]


def test_the_browser_says_why_it_has_no_corpus(tmp_path, monkeypatch):
    monkeypatch.setenv("EMOCAUSE_DATA_MIRROR", str(tmp_path))
    browser = error_browser.ErrorBrowser()
    browser.open.click()
    assert "could not fetch" in browser.page.value
    assert not browser.open.disabled
