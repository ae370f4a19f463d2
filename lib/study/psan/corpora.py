"""The three corpora of causal explanations, as parsed and labelled messages."""

import csv
import hashlib
import json
import random
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from emocause.paths import atomically, cache_folder
from emocause.psan.message import Message, Span, with_words
from emocause.psan.parsing import parsed, parser, spans_of
from emocause.psan.units import Passage, units_of, unparsed
from emocause.text.build import build_document
from emocause.text.document import Clause
from study.harness.downloads import fetch, pinned_hashes

FACEBOOK = (
    "yson375/EMNLP_2018_Causal_Explanation_Analysis/6cd64a3d4b93630e4b62d72a6cb62570511d1444"
    "/ArgumentExtractionFiles"
)
BECAUSE = "duncanka/BECAUSE/1cd73afb1da0d075e8d967c26c9c1053aed766f6"
NEWS = "tanfiona/CausalNewsCorpus/4796c7e89d9b346f8e1280dac441dacde2be6b86/data/V2"
_HOMES = {"facebook": FACEBOOK, "facebook-raw": FACEBOOK, "because": BECAUSE, "news": NEWS}

CORPORA = {"facebook": "Facebook", "because": "BECauSE, open part", "news": "Causal News"}
FOLDS = 5
FOLDED = "because"  # each of its runs tests another fold; the other corpora have one split
_CAUSAL_EVENTS = ("Consequence", "Motivation", "Purpose")


class Example(NamedTuple):
    message: Message
    causal: bool
    explaining_unit: int | None = None


class Labelled(NamedTuple):
    """A message that is yet to be cut."""

    text: str
    causal: bool
    explanation: Span | None = None


class Parts(NamedTuple):
    training: list[Example]
    development: list[Example]
    test: list[Example]


def files_of(corpus: str) -> list[str]:
    return [name for name in pinned_hashes() if name.startswith(_HOMES[corpus])]


def load_parts(corpus: str, fold: int, parse: bool) -> Parts:
    """`fold` matters to BECauSE alone, and `parse` to "facebook-raw" alone.

    "facebook" comes cut and parsed by its authors.
    """
    names = ("Training", "Validation", "Test")
    if corpus == "facebook":
        return Parts(*map(_facebook_as_released, names))
    if corpus == "facebook-raw":
        return Parts(*(as_examples(facebook_messages(name), parse) for name in names))
    if corpus == "news":
        return Parts(*(as_examples(part, True) for part in news_parts()))
    folds = [as_examples(each, True) for each in _because_folds()]
    test, development, *training = folds[fold - 1 :] + folds[: fold - 1]
    return Parts([each for part in training for each in part], development, test)


def as_examples(labelled: Sequence[Labelled], parse: bool) -> list[Example]:
    pieces = as_passages(labelled)
    return labelled_examples(_parsed_once(pieces) if parse else unparsed(pieces), labelled)


def as_passages(labelled: Sequence[Labelled]) -> list[Passage]:
    """Cut as a user's text is, but never divided: a message is one passage."""
    return [
        Passage(text, units_of(build_document("", text)) or [Clause(0, text, 0, len(text))])
        for text, *_ in labelled
    ]


def labelled_examples(messages: Sequence[Message], labelled: Sequence[Labelled]) -> list[Example]:
    return [
        Example(message, causal, most_overlapping(message.units, span) if span else None)
        for message, (_, causal, span) in zip(messages, labelled, strict=True)
    ]


def most_overlapping(units: Sequence[Clause], span: Span) -> int:
    """-1 if the span touches none of them."""
    shared = [min(unit.end, span[1]) - max(unit.start, span[0]) for unit in units]
    return shared.index(max(shared)) if max(shared, default=0) > 0 else -1


def _cached(name: str, make: Callable[[], Any]) -> Any:
    path = cache_folder() / "parses" / f"{name}.json"
    if not path.exists():
        with atomically(path) as scratch:
            scratch.write_text(json.dumps(make()))
    return json.loads(path.read_bytes())


def _parsed_once(pieces: Sequence[Passage]) -> list[Message]:
    key = hashlib.sha256(json.dumps([each.text for each in pieces]).encode()).hexdigest()[:32]
    return with_parses(pieces, _cached(key, lambda: parses_of(pieces)))


def parses_of(pieces: Sequence[Passage]) -> list[Any]:
    return [(each.words, each.heads) for each in parsed(pieces)]


def with_parses(pieces: Sequence[Passage], parses: Sequence[Any]) -> list[Message]:
    return [with_words(*piece, *parse) for piece, parse in zip(pieces, parses, strict=True)]


def _rows(name: str) -> list[list[str]]:
    with fetch(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def facebook_messages(part: str) -> list[Labelled]:
    return [
        Labelled(text, label == "1", spans_of([reason.strip()], text)[0] if reason else None)
        for label, text, reason in _rows(f"{FACEBOOK}/EMNLP_2018_CE_{part}.csv")
    ]


def _facebook_as_released(part: str) -> list[Example]:
    stem = f"EMNLP_2018_CE_{part}_message.txt.predict"
    parses = fetch(f"{FACEBOOK}/{stem}").read_text("utf-8").strip("\n").split("\n\n")
    marks = _rows(f"{FACEBOOK}/CE_Labels_for_Args/{stem}.args_ce_labels.csv")
    sizes, marked = defaultdict[str, list[int]](list), {}
    units_and_marks = zip(_rows(f"{FACEBOOK}/{stem}.args.csv")[1:], marks[1:], strict=True)
    for (number, _, unit), (_, _, mark) in units_and_marks:
        if mark == "1":
            marked[number] = len(sizes[number])
        sizes[number].append(len(unit.split(" ")))
    examples = []
    for number, (text, causal, _), parse in zip(
        sizes, facebook_messages(part), parses, strict=True
    ):
        rows = [line.split("\t") for line in parse.split("\n")]
        words = spans_of([row[1] for row in rows], text)
        units: list[Clause] = []
        for size, stop in zip(sizes[number], accumulate(sizes[number]), strict=True):
            start, end = words[stop - size][0], words[stop - 1][1]
            units.append(Clause(len(units), text[start:end], start, end))
        # The file counts from 1, so its 0 and -1 become ROOT and UNATTACHED.
        message = with_words(text, units, words, [int(row[6]) - 1 for row in rows])
        examples.append(Example(message, causal, marked.get(number)))
    return examples


def news_parts() -> list[list[Labelled]]:
    """Its test labels are not public. So its dev file is our test part, and a tenth of the
    training file's articles is our development part."""
    training, test = (_rows(f"{NEWS}/{name}_subtask1.csv")[1:] for name in ("train", "dev"))
    articles = sorted({id.rsplit("_", 1)[0] for id, _, _ in training})
    aside = set(random.Random(0).sample(articles, len(articles) // 10))
    parts = [
        [row for row in training if (row[0].rsplit("_", 1)[0] in aside) == is_aside]
        for is_aside in (False, True)
    ]
    return [[Labelled(text, label == "1") for _, text, label in part] for part in (*parts, test)]


def _because_folds() -> list[list[Labelled]]:
    """Whole documents, the longest first, each to the fold that has the fewest sentences."""
    names = [name.removesuffix(".txt") for name in files_of("because") if name.endswith(".txt")]
    texts = {name: fetch(f"{name}.txt").read_bytes().decode() for name in names}
    cut = _cached("because-sentences", lambda: {name: _sentences(texts[name]) for name in names})
    documents = []
    for name, sentences in cut.items():
        starts = causal_connectives(fetch(f"{name}.ann").read_text("utf-8"))
        found = [(texts[name][a:b], any(a <= at < b for at in starts)) for a, b in sentences]
        documents.append([Labelled(" ".join(text.split()), causal) for text, causal in found])
    folds: list[list[Labelled]] = [[] for _ in range(FOLDS)]
    for document in sorted(documents, key=len, reverse=True):
        min(folds, key=len).extend(document)
    return folds


def _sentences(text: str) -> list[Span]:
    return [
        (paragraph.start() + each.start_char, paragraph.start() + each.end_char)
        for paragraph in re.finditer(r"\S.*?(?=\n\s*\n|\Z)", text, re.DOTALL)
        for each in parser()(paragraph[0].replace("\n", " ")).sents
        if re.search(r"\w", each.text)
    ]


def causal_connectives(standoff: str) -> list[int]:
    """Where the connective of each causal event begins, in a brat annotation file."""
    kinds = "|".join(_CAUSAL_EVENTS)
    starts = dict(re.findall(r"^(T\d+)\t\S+ (\d+)", standoff, re.MULTILINE))
    triggers = re.findall(rf"^E\d+\t(?:{kinds}):(T\d+)", standoff, re.MULTILINE)
    return [int(starts[trigger]) for trigger in triggers]
