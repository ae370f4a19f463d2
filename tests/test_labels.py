"""Our labelled texts: nothing that is scored on may be learnt from."""

from dataclasses import replace
from itertools import combinations

import pytest
from sklearn.feature_extraction.text import CountVectorizer

from emocause.spans.joining import run_together
from emocause.text.document import CATEGORIES, LANGUAGES
from study.everyday import span_runs
from study.everyday.labels import WRITTEN, labelled_texts
from study.everyday.sources import SOURCES, held_out_hashes, source_texts

OPENLY_LICENSED = {"nhs", "cesamard", "x-ci", "goemotions", "reman", WRITTEN}
LEARNT = {"training", "uncertain"}


def close_pairs(texts):
    """Those of different parts whose runs of characters have a Jaccard similarity of .6 or more."""

    def runs(text):
        words, size = text.words().casefold(), 2 if text.language == "zh" else 3
        return [words[at : at + size] for at in range(max(len(words) - size, 0) + 1)]

    held = CountVectorizer(analyzer=runs, binary=True).fit_transform(texts)
    sizes = held.getnnz(axis=1)
    parts = {}
    for at, text in enumerate(texts):
        parts.setdefault("training" if text.use in LEARNT else text.use, []).append(at)
    for one, other in combinations(parts.values(), 2):
        shared = (held[one] @ held[other].T).tocoo()
        union = sizes[one][shared.row] + sizes[other][shared.col] - shared.data
        close = shared.data >= 0.6 * union
        for row, column in zip(shared.row[close], shared.col[close], strict=True):
            yield texts[one[row]].words(), texts[other[column]].words()


def test_no_close_pair_of_written_texts_crosses_the_split():
    written = [each for each in labelled_texts(None) if each.source == WRITTEN]
    assert list(close_pairs(written)) == []
    first = max(written, key=lambda each: len(each.words()) * (each.use == "training"))
    twin = replace(first, use="behaviour", written_text="Not " + first.words())
    assert len(list(close_pairs([first, twin]))) == 1


@pytest.mark.corpus
def test_the_shipped_model_learns_only_from_open_texts_that_are_not_held_out(monkeypatch, tmp_path):
    learnt = []

    def trained(training, development, **options):
        learnt.extend(training)
        raise KeyboardInterrupt

    monkeypatch.setattr(span_runs, "with_headings", list)
    monkeypatch.setattr(span_runs, "trained", trained)
    monkeypatch.setattr(span_runs, "use_fast_products", lambda: None)
    with pytest.raises(KeyboardInterrupt):
        span_runs.ShippedSpanRun().compute(tmp_path)
    assert {each.source for each in learnt} == OPENLY_LICENSED
    scored = {x.sha256 for x in labelled_texts(None) if x.use not in LEARNT}
    assert not {each.sha256 for each in learnt} & (scored | held_out_hashes("en"))


@pytest.mark.corpus
@pytest.mark.parametrize("language", LANGUAGES)
def test_labels_point_into_their_texts_and_keep_their_sources_parts(language):
    barred = held_out_hashes(language)
    for each in labelled_texts(language):
        spans = [span for finding in each.findings for span in finding.spans]
        assert all(0 <= span.start < span.end <= len(each.words()) for span in spans)
        assert all(finding.category in CATEGORIES for finding in each.findings)
        if each.source == WRITTEN:
            continue
        if each.use in LEARNT:
            assert each.sha256 not in barred
        else:
            part, use = source_texts(each.source)[each.sha256].part, each.use.split()[-1]
            assert part == {"second": "test", "adaptation": "training"}.get(use, use)
            assert use != "development" or not SOURCES[each.source].test_only


@pytest.mark.parametrize("language", LANGUAGES)
def test_texts_that_are_run_together_keep_their_findings(language):
    written = [each for each in labelled_texts(language, "training") if each.source == WRITTEN]
    documents = [each.document() for each in written[:60]]
    joined = list(run_together(documents, 1, lambda _: 400))
    assert len(joined) > 10 and max(len(each.text) for each in joined) <= 400
    for document in joined:
        held = [each for each in documents if each.text in document.text]
        assert len(held) > 1
        spans = [span for finding in document.findings for span in finding.spans]
        assert all(document.text[each.start : each.end] == each.text for each in spans)
        before = {span.text for x in held for finding in x.findings for span in finding.spans}
        assert {each.text for each in spans} == before
