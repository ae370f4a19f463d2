"""The span model's parts, and its training on a tiny encoder."""

import json
import math
from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import emocause
from emocause import Extractor, Finding, Span
from emocause.extractor import model_of
from emocause.method.decoding import OFFERED_STRATEGIES, Candidate, Prediction, Proposal
from emocause.nn.batching import Window
from emocause.nn.devices import seeded
from emocause.result import labelled_result
from emocause.spans import calibration
from emocause.spans.candidates import _first_probability
from emocause.spans.excerpts import excerpts, joined
from emocause.spans.fitting import SpanSchedule, fit_spans
from emocause.spans.losses import TAG_WEIGHT, Link, links_of, span_losses
from emocause.spans.model import USUAL_DECODER, SpanModel
from emocause.spans.network import FirstTurn, SpanNetwork
from emocause.spans.plain import plain
from emocause.spans.reader import SpanReader, SpanSettings
from emocause.spans.scores import are_right
from emocause.spans.tagging import TAGS, Run, likeliest_runs, tags_of, tightened
from emocause.store import load_model
from emocause.text.build import build_document
from emocause.text.holding_out import in_pieces

CAUSES = ["the bus came", "her dog died", "he won the final", "the boat was lost"]
CUES = {"happy": "happiness", "angry": "anger"}


def span(text, words):
    return words and Span.within(text, text.index(words), text.index(words) + len(words))


def labelled(text, *findings):
    made = [Finding(name, span(text, cue), span(text, cause)) for name, cue, cause in findings]
    return build_document(text, text).with_findings(made)


def lessons(names=CUES):
    return [
        *(
            labelled(shape.format(cue=cue, cause=cause), (name, cue, cause))
            for shape in ("she was {cue} because {cause}", "{cause} , so he was {cue}")
            for cue, name in names.items()
            for cause in CAUSES
        ),
        *(labelled(f"she was {cue}", (name, cue, None)) for cue, name in names.items()),
        *(labelled(f"in the morning {cause}") for cause in CAUSES),
    ]


def answers():
    """The same words, whose finding only the question decides."""
    return [
        replace(labelled(text, (name, None, text)), question=question)
        for question, name in (("why so happy ?", "happiness"), ("angry", "anger"))
        for text in ("the morning", "the boat")
    ]


def written(path, documents):
    path.write_text("".join(json.dumps(labelled_result(x).to_dict()) + "\n" for x in documents))
    return path


def unscored(result):
    return [Finding(each.category, each.cue, each.cause) for each in result.findings]


@pytest.fixture(scope="module")
def trained(tiny_encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("spans")
    settings = SpanSettings("en", tiny_encoder, None, 2, longest=80, adapted_layers=1, dropout=0.0)
    with seeded(0):
        model = SpanReader(settings, ["anger", "happiness"])
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EMOCAUSE_CACHE", str(folder / "cache"))
        schedule = SpanSchedule(epochs=25, batch_size=8, keep="last", joined=0)
        fit_spans(
            model, lessons() + answers() * 2, lessons()[:2], schedule, USUAL_DECODER, progress=False
        )
    assert all(adapter.up.weight.any() for adapter in model.encoder.backbone.adapters)
    SpanModel(model, USUAL_DECODER).save(folder / "model", {})
    return folder / "model"


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(1, 4), st.booleans()), max_size=6))
def test_sure_tags_give_back_their_spans(steps):
    runs, at = [], 0
    for gap, size, is_cue in steps:
        runs.append(Run(at + gap, at := at + gap + size, is_cue))
    rows = [[0 if tag == each else -9 for tag in TAGS] for each in tags_of(runs, at + 1)]
    assert likeliest_runs(rows) == runs


def test_a_span_always_has_a_start():
    inside = [math.log(each) for each in (0.01, 0.01, 0.01, 0.07, 0.9)]
    assert likeliest_runs([inside] * 3) == [Run(0, 3, False)]


@given(st.text("ab ,.\n!好。", max_size=300), st.integers(12, 60))
def test_excerpts_own_each_character_once_and_stay_short(text, longest):
    found = excerpts(build_document("", text), longest)
    assert [at for _, owned in found for at in owned] == list(range(len(text)))
    for read, owned in found:
        assert read.start <= owned.start and owned.stop <= read.stop and len(read) <= longest


def test_a_paragraph_within_the_slack_stays_whole():
    document = build_document("", "It rained all day. " * 3 + "\n\n" + "It rained all day. " * 6)
    cut, slack = excerpts(document, 40), excerpts(document, 40, slack=20)
    assert len(cut[0].span) <= 40 < len(slack[0].span)
    assert slack[1:] == [each for each in cut if each.owned.start >= len(slack[0].span)]


def test_a_finding_in_two_excerpts_counts_once():
    def part(shift):
        spans = [Proposal(8 - shift, 9 - shift, True), Proposal(11 - shift, 14 - shift, False)]
        return Prediction([0.9, 0], [0, 0.8], [Candidate(0, 1, 0.9, 1, 0.8, 1)], spans)

    windows = Window(range(15), range(10)), Window(range(5, 20), range(10, 20))
    whole = joined(zip(windows, [part(0), part(5)], strict=True))
    assert whole == part(0)


def test_clause_labels_become_links():
    places = [(0, 3), (4, 7)]
    first, second = Span("", 0, 3), Span("", 4, 7)
    alone = links_of([Finding("fear", first, first)], places, ["fear"])
    assert alone == [Link(Run(0, 1, False), Run(0, 1, False), 0)]
    assert links_of([Finding(None, second, first)], places[1:], []) == [
        Link(Run(0, 1, True), Run(0, 1, True), None)  # its cause is over the excerpt's edge
    ]


def test_a_saved_model_gives_what_it_learnt(trained):
    documents = lessons()
    results = Extractor.load(trained).extract_many([each.text for each in documents])
    assert [unscored(each) for each in results] == [list(each.findings) for each in documents]


@pytest.mark.parametrize("strategy", OFFERED_STRATEGIES)
def test_every_strategy_decodes_spans(trained, strategy):
    result = Extractor.load(trained).extract("her dog died , so he was angry", strategy=strategy)
    assert [(each.cue.text, each.cause.text) for each in result.findings] == [
        ("angry", "her dog died")
    ]
    assert [(pair.emotion.index, pair.cause.index) for pair in result.pairs] == [(1, 0)]
    assert not result.decode(strategy="mean", threshold=1).findings


def test_a_paragraph_of_a_long_text_keeps_its_findings(trained):
    extractor, texts = Extractor.load(trained), [each.text for each in lessons()]
    whole = extractor.extract("\n\n".join(texts))
    apart = [finding for each in extractor.extract_many(texts) for finding in each.findings]
    assert [[x.text for x in each.spans] for each in whole.findings] == [
        [x.text for x in each.spans] for each in apart
    ]


def test_texts_without_words_have_no_findings(trained):
    assert [x.findings for x in Extractor.load(trained).extract_many(["", " \n", []])] == [[]] * 3


def test_labels_do_not_reach_a_prediction(tiny_encoder):
    with seeded(0):
        model = SpanReader(SpanSettings("en", tiny_encoder, None, 2, 80), ["anger", "happiness"])
    predictions = model.predict(lessons())
    assert any(each.candidates for each in predictions)
    assert predictions == model.predict([each.unlabelled() for each in lessons()])


def test_findings_train_a_span_model(tiny_encoder, tmp_path):
    file = written(tmp_path / "labels.jsonl", lessons())
    options = {"language": "en", "encoder": tiny_encoder, "progress": False}
    mine = emocause.train(file, output=tmp_path / "model", epochs=15, **options)
    assert mine.categories == ("anger", "happiness")
    assert emocause.evaluate(file, model=mine).cause_span.f1 > 0.7


@pytest.mark.parametrize(
    ("own", "expected"), [(False, ("anger", "happiness", "fault")), (True, ("fault", "happiness"))]
)
def test_own_categories_join_or_replace_ours(trained, tmp_path, own, expected):
    file = written(tmp_path / "labels.jsonl", lessons({"happy": "happiness", "angry": "fault"}))
    options = {"start_from": trained, "own_categories": own, "epochs": 12, "progress": False}
    mine = emocause.train(file, output=tmp_path / "model", **options)
    assert mine.categories == expected
    assert mine.extract("she was happy because the bus came").findings[0].category == "happiness"
    if own:
        assert mine.extract("she was angry because the bus came").findings[0].category == "fault"


def test_clause_labels_train_a_span_model_too(trained, tmp_path):
    file = tmp_path / "labels.jsonl"
    pair = {"emotion": 1, "cause": 0}
    lines = [{"clauses": [cause, "they went home"], "pairs": [pair]} for cause in CAUSES]
    lines += [each | {"clauses": [each["clauses"][0], "they went"]} for each in lines]
    file.write_text("".join(json.dumps(line) + "\n" for line in lines))
    before = emocause.evaluate(file, model=trained).pair.f1
    options = {"start_from": trained, "epochs": 125, "progress": False}
    mine = emocause.train(file, output=tmp_path / "model", **options)
    assert before < emocause.evaluate(file, model=mine).pair.f1 == 1


def test_a_long_document_is_shared_out_with_its_findings():
    text = " ".join(f"Bus {n} came, and left, so I was cross{n}." for n in range(10, 50))
    findings = [("anger", f"cross{n}", f"Bus {n} came, and left") for n in range(10, 50)]
    pieces = in_pieces(labelled(text, *findings), size=20)
    assert len(pieces) > 3
    assert [
        (x.category, *(piece.text[s.start : s.end] for s in x.spans))
        for piece in pieces
        for x in piece.findings
    ] == findings


def test_the_question_is_read_and_is_never_part_of_a_span(trained):
    asked = answers()
    texts, questions = [x.text for x in asked], [x.question for x in asked]
    results = Extractor.load(trained).extract_many(texts, question=questions)
    assert [unscored(each) for each in results] == [list(each.findings) for each in asked]


def test_continued_training_never_saves_a_worse_model(trained, tmp_path):
    misleading = [each.with_findings([]) for each in lessons()[1::2]] * 3 + lessons()[1:2]
    file = written(tmp_path / "labels.jsonl", misleading)
    options = {"development": written(tmp_path / "right.jsonl", lessons()[::2]), "progress": False}
    with pytest.MonkeyPatch.context() as patch, pytest.warns(UserWarning, match="starting model"):
        patch.setattr("emocause.spans.model._CONTINUED_LEARNING_RATE", 0.03)
        emocause.train(file, start_from=trained, output=tmp_path / "model", epochs=2, **options)
    before, after = (load_model(each).reader for each in (trained, tmp_path / "model"))
    torch.testing.assert_close(after.state_dict(), before.state_dict(), atol=0, rtol=0)


def test_continued_training_keeps_what_the_new_labels_do_not_touch(trained, tmp_path):
    file = written(tmp_path / "labels.jsonl", lessons({"happy": "happiness"}))
    mine = emocause.train(file, start_from=trained, output=tmp_path / "model", progress=False)
    untouched = written(tmp_path / "anger.jsonl", lessons({"angry": "anger"}))
    assert emocause.evaluate(untouched, model=mine).strict_cause_span.f1 == 1


def test_calibration_brings_scores_to_the_share_that_is_right(trained):
    """The labels deny one finding in three, of which the model is as sure as of the rest."""
    model = load_model(trained)
    texts = lessons()[:16] * 8 + [each.with_findings([]) for each in lessons()[:16]] * 4

    def gap():
        results = Extractor(model).extract_many([each.text for each in texts])
        pairs = list(zip(results, texts, strict=True))
        right = [x for found, gold in pairs for x in are_right(found.findings, gold.findings)]
        return (sum(x.score for each in results for x in each.findings) - sum(right)) / len(right)

    assert gap() > 0.2
    assert calibration.calibrated(model.reader, texts[:9], USUAL_DECODER) is USUAL_DECODER
    assert not model.reader.settings.calibration
    assert calibration.calibrated(model.reader, texts, USUAL_DECODER).threshold < 2 / 3
    assert abs(gap()) < 0.03


def test_the_threshold_lies_between_the_wrong_findings_and_the_right():
    right = Finding("anger", None, Span("", 0, 5), 0.8)
    found = [[right], [replace(right, score=0.5)]]
    assert 0.5 <= calibration.chosen_threshold(found, [[right], []]) < 0.8


def test_the_span_losses_are_cross_entropies_of_tags_answers_and_categories():
    """Three words are proposed as a cue, a cause and a cause that is in no finding."""
    with seeded(0):
        network, words = SpanNetwork(8, 2, dropout=0.0), torch.randn(1, 3, 256)
    tags = (4 * torch.eye(5)[[1, 3, 3]]).log_softmax(-1)[None]
    turn = FirstTurn(words, torch.ones(1, 3, dtype=torch.bool), tags, torch.tensor([0.3]))
    runs = [Run(0, 1, True), Run(1, 2, False), Run(2, 3, False)]
    answers = network.second_turn(words, [runs])
    yes, no = -answers.logits.sigmoid().log(), -(-answers.logits).sigmoid().log()
    first = -TAG_WEIGHT * tags[0, [0, 1, 2], [1, 3, 0]].sum() - turn.feeling.sigmoid().log()[0]
    dual = first + no[0, 0] + yes[0, 1] + no[0, 2] + yes[1, 0] + no[1, 1]
    category = -(answers.categories[0, 0] + answers.categories[0, 1]).log_softmax(0)[1]
    torch.testing.assert_close(
        span_losses(network, turn, [[Link(runs[0], runs[1], 1)]]),
        torch.stack([dual, no[2, 0] + no[2, 2], category]),
    )


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ('<div style="color:red">The&nbsp;<b>lift</b> didn&#39;t</div>', "The lift didn't"),
        ("<ul><li>cold</li><li>late</li></ul>", "cold | late"),
        ("Warm room\r\nCold tea\n", "Warm room | Cold tea"),
        ("it was\nvery cold", "it was very cold"),
        ("wait <a day and >2 <3 &c; R&D", "wait <a day and >2 <3 &c; R&D"),
        ("👍🏽 🥲", "👍 smiling face with tear"),
        ("I haaaaate it, GOOOOD, ужааасно", "I hate it, GOOD, ужасно"),
        ("Terrible!", "terrible!"),
        ("Terrible food", "Terrible food"),
        ("London", "London"),
        ("www 1000 哈哈哈 good", "www 1000 哈哈哈 good"),
    ],
)
def test_markup_is_passed_over_and_a_meant_line_break_is_kept(auto, typed, read):
    assert " ".join(plain(typed, model_of(auto).reader.encoder.tokens).text.split()) == read


def test_doubt_about_a_lone_spans_role_does_not_lower_its_score():
    tags, run = torch.tensor([[0.1, 0.4, 0.0, 0.5, 0.0]]), Run(0, 1, is_cue=False)
    assert [_first_probability(tags, run, lone) for lone in (True, False)] == pytest.approx(
        [0.9, 0.5]
    )


@pytest.mark.parametrize(
    ("sure", "kept"), [((0.4, 0.9, 0.3, 0.9, 0.2), (1, 4)), ((0.3, 0.5), (0, 2)), ((0.1,), (0, 1))]
)
def test_a_span_loses_a_doubtful_word_at_either_end(sure, kept):
    tags = torch.tensor([[1 - each, 0, 0, each / 2, each / 2] for each in sure]).log().tolist()
    assert tightened(Run(0, len(sure), False), tags) == Run(*kept, False)


_BITS = [
    "the",
    "boat",
    " ",
    "\n",
    "<p>",
    "</b>",
    "&amp;",
    "&nbsp;",
    "🥲",
    "🏽",
    "好",
    "\ufe0f",
    "<",
    "sooo",
]


@given(st.lists(st.sampled_from(_BITS), max_size=12).map("".join))
def test_words_keep_their_places_whatever_is_passed_over(span_reader, text):
    (pieces,) = span_reader.pieces([text], ["why ?"])
    assert not pieces.sizes or pieces.asked + sum(pieces.sizes) == len(pieces.ids)
    ends = [end for place in pieces.places if place[0] < place[1] for end in place]
    assert ends == sorted(ends) and all(0 <= end <= len(text) for end in ends)
    kept = "".join(text[start:end] for start, end in pieces.places)
    assert kept.count("boat") == text.count("boat") and "<p>" not in kept


@pytest.fixture(scope="module")
def span_reader(trained):
    return load_model(trained).reader
