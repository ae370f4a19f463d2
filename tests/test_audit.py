import io
import pickle
from pathlib import Path

import pytest

from emocause.text.document import Document, Label
from study.cdmrc.audit.counts import COUNTED, Counts, Place, flag_evidence, overlaps
from study.cdmrc.audit.filters import PlainUnpickler
from study.cdmrc.audit.runs import (
    NO_KEYWORD_RUNS,
    REBALANCED_RUNS,
    SIZE_MATCHED_RUNS,
    WHOLE_FOLD_RUNS,
)
from study.cdmrc.corpora import REBALANCED, load_corpus, load_split
from study.cdmrc.reports import frames, systems
from study.harness.records import load_record, make_record


def test_the_flag_reader_takes_plain_data_and_refuses_a_global():
    assert PlainUnpickler(io.BytesIO(pickle.dumps({"1": [7]}))).load() == {"1": [7]}
    with pytest.raises(pickle.UnpicklingError, match="pathlib"):
        PlainUnpickler(io.BytesIO(pickle.dumps(Path("a")))).load()


def test_flags_from_a_word_list_give_no_evidence_and_flags_from_labels_do():
    clauses = [("他很开心", True), ("他很开心", False), ("我说他很开心", False), ("下雨了", False)]

    def evidence(flag):
        places = [Place("1", at, each[0], flag(*each), each[1]) for at, each in enumerate(clauses)]
        found = flag_evidence(places, {"开心"})
        return len(found["conflicts"]), found["contained"], found["others_with_keyword_flagged"]

    assert evidence(lambda text, emotion: "开心" in text) == (0, 0, 2)
    assert evidence(lambda text, emotion: emotion) == (1, 1, 0)


def test_overlap_is_with_one_training_document():
    training = [
        Document.from_clauses("a", ["x", "y"], [Label(0, 1)]),
        Document.from_clauses("b", ["z", "z"], [Label(0, 0)]),
    ]
    test = [
        Document.from_clauses("c", ["x", "y", "z", "w"], [Label(1, 0)]),
        Document.from_clauses("d", ["z", "w"], [Label(0, 1)]),
        Document.from_clauses("e", ["w"], [Label(0, 0)]),
    ]
    assert overlaps(training, test) == {"c": (0.5, False), "d": (0.5, True), "e": (0, False)}


@pytest.mark.parametrize("rule", [systems.PAPER_RULE, systems.OUR_RULE])
def test_the_audit_starts_from_the_scores_that_the_predictions_give(rule):
    clean = systems.of_runs(NO_KEYWORD_RUNS).by_rule(rule)
    assert frames.audited(NO_KEYWORD_RUNS, rule).equals(clean.scores)
    assert frames.audited(NO_KEYWORD_RUNS, rule, "ntusd").equals(clean.with_word_list().scores)


@pytest.mark.corpus
@pytest.mark.parametrize("job", list(map(Counts, COUNTED)), ids=lambda job: job.name)
def test_the_counts_repeat(job, tmp_path):
    make_record(job, tmp_path)
    assert load_record(job, tmp_path).result == load_record(job).result


@pytest.mark.corpus
def test_rebalanced_folds_stay_within_their_own_corpus():
    corpus, split = load_corpus(REBALANCED), load_split(REBALANCED, 1)
    parts = [*split.training, *split.development, *split.test]
    assert sorted(parts, key=lambda each: int(each.id)) == list(corpus)
    assert (len(corpus), len(split.test)) == (738, 73)


def test_the_special_runs_trained_on_what_they_say():
    def sizes(jobs):
        return [load_record(job).result["training_documents"] for job in jobs]

    assert sizes(SIZE_MATCHED_RUNS) == sizes(REBALANCED_RUNS)
    assert sum(sizes(WHOLE_FOLD_RUNS)) == 9 * 1945
