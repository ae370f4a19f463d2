import json
import re
import tempfile
from dataclasses import replace

import pytest

from emocause import EmocauseError, Extractor, evaluate, train
from emocause.cdmrc import fitting
from emocause.cdmrc import model as clause_model
from emocause.cdmrc.model import ClauseModel
from emocause.cdmrc.reader import Reader
from emocause.extractor import model_of
from emocause.method.decoding import Decoder
from emocause.method.queries import Kind
from emocause.text.build import build_document
from emocause.text.document import Label
from emocause.text.holding_out import in_pieces
from emocause.text.line_breaks import paragraph_starts
from emocause.text.samples import sample_file


@pytest.fixture
def labelled(tmp_path):
    def write(entries, name="labels.jsonl"):
        path = tmp_path / name
        path.write_text("\n".join(map(json.dumps, entries)))
        return path

    return write


def entries(documents, **extra):
    return [
        {
            "id": each.id,
            "text": each.text,
            "pairs": [{"emotion": one.emotion, "cause": one.cause, **extra} for one in each.labels],
        }
        for each in documents
    ]


@pytest.fixture
def quick(tiny_encoder, tmp_path):
    return {"language": "en", "encoder": tiny_encoder, "epochs": 1, "output": tmp_path / "model"}


def test_categories_and_keywords_are_optional(labelled, samples, quick):
    train(labelled(entries(samples)), **quick)
    pairs = Extractor.load(quick["output"]).extract(samples[0].text, threshold=0).pairs
    assert {pair.category for pair in pairs} == {None}


def test_starting_from_a_shipped_model_keeps_its_skill_and_adds_categories(
    labelled, samples, english, tmp_path
):
    file = labelled(entries(samples[:8], category="Pride "))
    mine = train(file, start_from="en-novels", epochs=1, output=tmp_path / "model")
    assert mine.categories == (*english.categories, "pride")
    unseen = labelled(entries(samples[20:]))
    before, after = (evaluate(unseen, model=each).pair.f1 for each in (english, mine))
    assert before > 0.8 and after > before - 0.05


@pytest.mark.parametrize("start", ["auto", "en-novels"])
def test_a_shipped_model_learns_to_tell_own_categories_apart(labelled, tmp_path, start):
    causes = {
        "delay": [
            "the bus was late",
            "we waited for hours",
            "the train was delayed",
            "it came late",
        ],
        "price": [
            "the fare went up",
            "it cost too much",
            "the fee was doubled",
            "they overcharged",
        ],
    }
    lines = [
        {
            "text": f"I was {cue} because {cause}.",
            "findings": [{"cue": cue, "cause": cause, "category": name}],
        }
        if start == "auto"
        else {
            "text": f"{cause}, so I was {cue} about the {name}.",
            "pairs": [{"emotion": 1, "cause": 0, "category": name}],
        }
        for name, each in causes.items()
        for cause in each
        for cue in ("cross", "furious")
    ]
    options = {"own_categories": True, "epochs": 12, "progress": False}
    mine = train(labelled(lines), start_from=start, output=tmp_path / "model", **options)
    unseen = {"delay": "the flight was late", "price": "the ticket cost a fortune"}
    shape = "I was angry because {0}." if start == "auto" else "{0}, so I was angry about the {1}."
    results = mine.extract_many([shape.format(cause, name) for name, cause in unseen.items()])
    assert [[x.category for x in each.findings] for each in results] == [["delay"], ["price"]]


@pytest.mark.parametrize("kind", ["one-pass", "cross"])
def test_starting_from_a_fine_tuned_model(labelled, samples, tiny_reader, tmp_path, kind):
    first = tiny_reader(reader=kind, frozen=False)
    ClauseModel(first, Decoder(threshold=1)).save(tmp_path / "first", {})  # every epoch scores 0
    file = labelled(entries(samples[:6]))
    trained = train(file, start_from=tmp_path / "first", epochs=1, output=tmp_path / "second")
    before, after = (
        list(each.encoder.parameters())[-1] for each in (first, model_of(trained).reader)
    )
    assert 0 < (after - before).abs().max() < 1e-3


def test_the_output_may_be_the_working_folder(labelled, samples, quick, monkeypatch):
    quick["output"].mkdir()
    monkeypatch.chdir(quick["output"])
    assert train(labelled(entries(samples[:6])), **quick | {"output": "."}).language == "en"
    assert Extractor.load(".").language == "en"


def test_a_model_is_kept_if_its_folder_is_taken_meanwhile(
    labelled, samples, quick, monkeypatch, tmp_path
):
    def fit(*given, **options):
        quick["output"].mkdir()
        (quick["output"] / "model.json").write_text("someone else's")
        return fitting.fit(*given, **options)

    monkeypatch.setattr(clause_model, "fit", fit)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(EmocauseError, match="already exists") as error:
        train(labelled(entries(samples[:6])), **quick)
    assert Extractor.load(re.search("kept in (.*?), as", str(error.value))[1]).language == "en"
    assert (quick["output"] / "model.json").read_text() == "someone else's"


def test_an_emotion_is_taught_as_one_where_its_cause_is_cut_off(labelled, quick, monkeypatch):
    clauses = [f"{'so sad' if number % 4 == 0 else 'it rained'} {number}" for number in range(42)]
    pairs = [{"emotion": number, "cause": number - 1} for number in range(4, 42, 4)]
    file = labelled([{"text": ", ".join(["then", *clauses[1:]]), "pairs": pairs}])
    losses_on, taught = Reader.losses_on, []

    def watched(self, reading, batch):
        taught.extend(batch)
        return losses_on(self, reading, batch)

    monkeypatch.setattr(Reader, "losses_on", watched)
    train(file, development=sample_file("en"), **quick)
    assert any("sad" in unit.document.texts[0] for unit in taught)
    for document, instances, _ in taught:
        (emotions,) = [each.answers for each in instances if each.kind == Kind.EMOTION]
        assert emotions == {at for at, text in enumerate(document.texts) if "sad" in text}


def test_a_repeated_text_is_never_in_both_parts(labelled, samples, quick):
    train(labelled(entries(samples) * 3), **quick)
    about = json.loads((quick["output"] / "model.json").read_bytes())["training"]
    held_out = about["development_ids"]
    assert {held_out.count(id) for id in held_out} == {3}
    assert about["training_documents"] + len(held_out) == 3 * len(samples)


def test_development_texts_are_left_out_of_training(labelled, samples, quick):
    shouted = [each | {"text": each["text"].upper()} for each in entries(samples[:3])]
    file, development = labelled(entries(samples[:10])), labelled(shouted, "other.jsonl")
    with pytest.raises(EmocauseError, match="none is left"), pytest.warns(UserWarning):
        train(file, development=file, **quick)
    with pytest.warns(UserWarning, match="3 of the training texts"):
        train(file, development=development, **quick)
    about = json.loads((quick["output"] / "model.json").read_bytes())["training"]
    assert about["training_documents"] == 7


def test_one_long_document_is_enough(labelled, quick):
    pairs = [{"emotion": 2 * n + 1, "cause": 2 * n} for n in range(100)]
    text = "".join(f"It rained {n} days, so I was sad. " for n in range(100))
    train(labelled([{"text": text, "pairs": pairs}]), **quick)
    about = json.loads((quick["output"] / "model.json").read_bytes())["training"]
    assert (about["training_documents"], len(about["development_ids"])) == (3, 1)


def test_a_pair_too_far_apart_to_learn_is_reported(labelled, samples, quick):
    far = {"id": "far", "text": "so, " * 40, "pairs": [{"emotion": 39, "cause": 0}]}
    file = labelled([far, *entries(samples[:4])])
    with pytest.warns(UserWarning, match="'far'.*cannot be learnt"):
        train(file, development=labelled(entries(samples[4:6]), "other.jsonl"), **quick)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"language": None}, "--language"),
        ({"epochs": 0}, "at least 1"),
        ({"start_from": "en-novels"}, "own encoder"),
        ({"start_from": "zh-news", "encoder": None}, "reads zh"),
        ({"encoder": "no such/encoder/here"}, "cannot load the encoder"),
    ],
)
def test_bad_options(labelled, samples, quick, change, message):
    with pytest.raises(EmocauseError, match=message):
        train(labelled(entries(samples)), **quick | change)
    assert not quick["output"].exists()


def test_too_few_pairs_and_a_folder_in_use_are_refused(labelled, samples, quick, tmp_path):
    with pytest.raises(EmocauseError, match="at least two"):
        train(labelled(entries(samples[:1])), **quick)
    with pytest.raises(EmocauseError, match="already exists"):
        train(labelled(entries(samples)), **quick | {"output": tmp_path})


def test_a_divided_novel_keeps_its_pairs_and_paragraphs():
    novel = build_document("novel", "It rained, so Mia was sad.\n\n" * 60)
    novel = replace(novel, labels=tuple(Label(at + 1, at) for at in range(0, 120, 2)))
    pieces = in_pieces(novel, size=45)
    assert [len(each.labels) for each in pieces] == [23, 23, 14]
    assert [len(paragraph_starts(each)) for each in pieces] == [22, 22, 13]
