"""The benchmark corpora, their published splits, and the emotion word list."""

import json
import random
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache

from emocause.errors import EmocauseError
from emocause.files.ecpe_format import ecpe_label, parse_ecpe
from emocause.text.document import Document, Language
from emocause.text.normalise import normalise
from study.harness.downloads import fetch

CHINESE = "zifengcheng/CD-MRC/9d17bbf544e7a805efc1e38d44b09ef1c09a90f7/data"
ENGLISH = "Aaditya-Singh/E2E-ECPE/b85d8dce70d90243fc7081fe878c60e785e713e8/data_combine_eng"
REBALANCED_FOLDER = (
    "yajus/UECA-Prompt/b2adb662cbb5c7bae48847bb37308257debfc345/data_combine_ECPE_balance"
)
NTUSD = "ntunlplab/NTUSD/a25ab90f13e483d0786230ac3e016858176f54bd/data"

REBALANCED = "zh-rebalanced"  # the name of a corpus, and of its ten folds

CORPUS_FILES: dict[str, list[str]] = {
    "zh": [f"{CHINESE}/split10/fold{fold}_test.json" for fold in range(1, 11)],
    "en": [f"{ENGLISH}/all_data_pair.txt"],
    REBALANCED: [f"{REBALANCED_FOLDER}/all_data_pair_ECPE_balance.txt"],
}
NTUSD_FILES = [f"{NTUSD}/正面詞無重複_9365詞.txt", f"{NTUSD}/負面詞無重複_11230詞.txt"]


@dataclass(frozen=True)
class Benchmark:
    title: str
    language: Language
    splits: int
    file: str  # a pattern, for a split's number and a part's name
    development: str | None = None  # that part's name; None: a ninth of training is set aside


BENCHMARKS = {
    "zh10": Benchmark("Chinese, ten folds", "zh", 10, CHINESE + "/split10/fold{}_{}.json"),
    "zh20": Benchmark(
        "Chinese, twenty 8:1:1 splits", "zh", 20, CHINESE + "/split20/fold{}_{}.json", "valid"
    ),
    "en10": Benchmark("English, ten 8:1:1 splits", "en", 10, ENGLISH + "/fold{}_{}.txt", "val"),
}
# Nearly all its texts are in the Chinese corpus, so it is never mixed with that corpus's splits.
_FOLDS = Benchmark("Rebalanced Chinese, ten folds", "zh", 10, REBALANCED_FOLDER + "/fold{}_{}.txt")
ALL_BENCHMARKS = BENCHMARKS | {REBALANCED: _FOLDS}


@dataclass(frozen=True)
class Split:
    training: list[Document]
    development: list[Document]
    test: list[Document]
    files: list[str]


@cache
def load_corpus(corpus: str) -> tuple[Document, ...]:
    """`corpus` is a language or `REBALANCED`."""
    documents = [document for name in CORPUS_FILES[corpus] for document in _read(name)]
    return tuple(sorted(documents, key=lambda document: int(document.id)))


def check_split(benchmark: str, number: int) -> None:
    if number not in range(1, (splits := ALL_BENCHMARKS[benchmark].splits) + 1):
        raise EmocauseError(f"{benchmark} has splits 1 to {splits}, not {number!r}")


def load_split(benchmark_name: str, number: int) -> Split:
    """Split `number`, from 1. Its training part is every document outside the other two."""
    benchmark = ALL_BENCHMARKS[benchmark_name]
    corpus = REBALANCED if benchmark_name == REBALANCED else benchmark.language
    check_split(benchmark_name, number)
    files = [benchmark.file.format(number, "test")]
    test = _read(files[0])
    rest = _without(list(load_corpus(corpus)), test)
    if benchmark.development:
        files.append(benchmark.file.format(number, benchmark.development))
        development = _read(files[1])
    else:
        development = random.Random(number).sample(rest, len(rest) // 9)
    files = sorted({*files, *CORPUS_FILES[corpus]})
    return Split(_without(rest, development), development, test, files)


@cache
def load_ntusd() -> frozenset[str]:
    """NTUSD's positive and negative words, in simplified script."""
    # cp950 is Big5 as Windows writes it.
    lines = [line for name in NTUSD_FILES for line in fetch(name).read_text("cp950").splitlines()]
    return frozenset(normalise(line, "zh") for line in lines) - {""}


def without_categories(documents: Iterable[Document]) -> list[Document]:
    return [
        replace(each, labels=tuple(replace(label, category=None) for label in each.labels))
        for each in documents
    ]


def _without(documents: list[Document], excluded: list[Document]) -> list[Document]:
    ids = {document.id for document in excluded}
    return [document for document in documents if document.id not in ids]


def _read(name: str) -> list[Document]:
    text = fetch(name).read_text("utf-8")
    if name.startswith(REBALANCED_FOLDER):
        # Document 69 has 18 clauses and names a 19th. It takes its pair from the Chinese corpus.
        lines = text.replace("\n69 18\n(18, 19)\n", "\n69 18\n(17, 18)\n").split("\n")
        return without_categories(parse_ecpe(lines))  # the category column repeats the keyword
    if name.endswith(".txt"):
        return list(parse_ecpe(text.split("\n")))
    documents = []
    for entry in json.loads(text):
        rows = entry["clauses"]
        labels = []
        for emotion, cause in entry["pairs"]:
            row = rows[emotion - 1]
            labels.append(ecpe_label(emotion, cause, row["emotion_category"], row["emotion_token"]))
        texts = [row["clause"] for row in rows]
        documents.append(Document.from_clauses(entry["doc_id"], texts, labels))
    return documents
