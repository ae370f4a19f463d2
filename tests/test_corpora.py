import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from emocause import EmocauseError, Extractor, evaluate
from emocause.extractor import CLAUSE_MODELS, model_of
from emocause.files.inputs import InputFile
from emocause.method.metrics import Scores
from study.cdmrc.corpora import BENCHMARKS, load_corpus, load_ntusd, load_split
from study.cdmrc.corpus_statistics import CorpusStatistics
from study.cdmrc.runs import load_run
from study.cdmrc.scored import score, scored_predictions
from study.cdmrc.shipped import SHIPPED_FROM, shipped_run
from study.harness import downloads
from study.harness.records import load_record
from study.researchers import benchmarks

NAME = "owner/repo/commit/詞 list.txt"


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    file = tmp_path / "mirror" / NAME
    file.parent.mkdir(parents=True)
    file.write_bytes(b"right")
    pinned = {NAME: hashlib.sha256(b"right").hexdigest()}
    monkeypatch.setattr(downloads, "pinned_hashes", lambda: pinned)
    monkeypatch.setenv("EMOCAUSE_DATA_MIRROR", str(tmp_path / "mirror"))
    return file


def test_a_mirror_may_be_a_url(mirror, tmp_path, monkeypatch):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("EMOCAUSE_DATA_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        try:
            assert downloads.fetch(NAME).read_bytes() == b"right"
        finally:
            server.shutdown()


def test_a_wrong_hash_and_a_failed_download_say_what_to_do(mirror):
    mirror.write_bytes(b"wrong")
    with pytest.raises(EmocauseError, match=r"SHA-256.*Replace it"):
        downloads.fetch(NAME)
    mirror.unlink()
    with pytest.raises(EmocauseError, match="set EMOCAUSE_DATA_MIRROR"):
        downloads.fetch(NAME)


def test_a_damaged_local_copy_is_fetched_again(mirror):
    downloads.fetch(NAME).write_bytes(b"damaged")
    assert downloads.fetch(NAME).read_bytes() == b"right"


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("language", "documents", "pairs"), [("zh", 1945, 2147), ("en", 2843, 3215)]
)
def test_corpus_counts(language, documents, pairs, tmp_path):
    corpus = load_corpus(language)
    assert (len(corpus), sum(len(each.labels) for each in corpus)) == (documents, pairs)
    job = CorpusStatistics(language)
    assert job.headline(job.compute(tmp_path).result) == job.headline(load_record(job).result)


@pytest.mark.corpus
@pytest.mark.parametrize("name", BENCHMARKS)
def test_every_split_divides_the_corpus(name):
    benchmark = BENCHMARKS[name]
    everything = sorted(each.id for each in load_corpus(benchmark.language))
    for number in range(1, benchmark.splits + 1):
        split = load_split(name, number)
        assert (
            sorted(each.id for each in split.training + split.development + split.test)
            == everything
        )
        assert 0.09 < len(split.development) / len(everything) < 0.11


@pytest.mark.corpus
def test_the_word_list_is_in_simplified_script():
    assert {"伤心", "开心"} <= load_ntusd()


@pytest.mark.corpus
@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_shipped_model_still_gives_its_record(language, tmp_path, monkeypatch):
    extractor = Extractor.load(CLAUSE_MODELS[language], float32=True)
    run = load_run(shipped_run(language))
    recorded = run.predictions["test"][:25]
    monkeypatch.setattr(benchmarks, "split_numbers", lambda _: [1])
    benchmarks.export_splits(SHIPPED_FROM[language], tmp_path)
    file = tmp_path / "01" / "test.jsonl"
    file.write_text("".join(file.read_text("utf-8").splitlines(keepends=True)[:25]), "utf-8")

    def scores(documents):
        return {
            (each.id, pair.emotion, pair.cause): pair.score()
            for each in documents
            for pair in run.decoder.decode(each.candidates)
        }

    again = scored_predictions(model_of(extractor).reader, InputFile(file).labelled())
    assert len(scores(recorded)) > 10
    assert scores(again) == pytest.approx(scores(recorded), abs=2e-3)
    scores = evaluate(file, model=extractor)
    assert Scores(scores.emotion, scores.cause, scores.pair) == score(recorded, run.decoder)
