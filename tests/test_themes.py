import random

import numpy as np
import pytest

import emocause
from answers import ANSWERS, answer, by_last_word
from emocause import EmocauseError
from emocause.reasons import clustering, embedding
from emocause.reasons.summary import reasons_if_possible


@pytest.fixture
def stand_in(monkeypatch):
    monkeypatch.setattr(embedding, "embed", by_last_word)


@pytest.fixture
def found(stand_in):
    return emocause.reasons(map(answer, ANSWERS))


def test_themes_count_documents_and_keep_praise_from_complaint(found):
    queue, rude, kind = found.themes
    assert (queue.kind, queue.documents) == ("complaint", [0, 1, 2])
    assert queue.counts == {"anger": 1, "fear": 1, "sadness": 1}
    assert (rude.kind, rude.documents) == ("complaint", [4, 5])
    assert (kind.kind, kind.documents) == ("praise", [2, 3])
    assert queue.label == queue.quotes[0].cause.text
    assert len({each.cause.text for each in queue.quotes}) == 3


def test_what_fits_no_theme_or_names_no_reason_is_counted(found):
    rest = {(each.kind, each.label): each.documents for each in found.rest}
    assert rest == {("complaint", "(fits no theme)"): [4], ("complaint", "(no reason given)"): [6]}
    frame = found.to_dataframe().head(5)
    assert list(frame.documents) == [3, 2, 2, 1, 1]
    assert list(frame.anger) == [1, 2, 0, 0, 1]
    assert frame.share[0] == 3 / 8
    assert "3  38%" in repr(found) and "(no reason given)" in repr(found)


def test_one_text_that_repeats_itself_is_no_theme(stand_in):
    found = emocause.reasons([answer(ANSWERS[0])])
    assert not found.themes and len(found.rest[0].findings) == 2


def test_any_other_category_is_a_kind_of_its_own(stand_in):
    marked = [f"[{name}:the rain]" for name in ("surprise", "envy", "", "Anger")] * 2
    kinds = [theme.kind for theme in emocause.reasons(map(answer, marked)).themes]
    assert kinds == ["complaint", "envy", "no category", "surprise"]


def test_past_the_sample_nothing_is_dropped_and_order_does_not_matter(stand_in, monkeypatch):
    monkeypatch.setattr(clustering, "SAMPLE", 60)
    monkeypatch.setattr(clustering, "_VECTORS_AT_ONCE", 50)
    rng = random.Random(0)
    marked = [f"{n} [anger:w{rng.randrange(9)} t{int(rng.expovariate(0.2))}]" for n in range(300)]

    def themes():
        found = emocause.reasons(map(answer, marked))
        return [
            (each.label, each.quotes, sorted(marked[at] for at in each.documents))
            for each in (*found.themes, *found.rest)
        ]

    first = themes()
    assert sorted(text for *_, texts in first for text in texts) == sorted(marked)
    assert len(first[0][2]) == sum(text.endswith(" t0]") for text in marked)
    rng.shuffle(marked)
    assert themes() == first


@pytest.mark.parametrize("marked", [[], ["A fact."], ["[anger!Ugh]"]])
def test_without_causes_no_model_is_needed(marked, monkeypatch):
    monkeypatch.delattr(embedding, "_encoder")
    found = emocause.reasons(map(answer, marked), by=["a"] * len(marked))
    assert found.themes == []
    assert f"{len(marked)} text" in found._repr_html_()


def test_a_label_is_short_even_if_every_cause_is_long(stand_in):
    (theme,) = emocause.reasons([answer("[anger:" + "so very " * 30 + "slow]")] * 2).themes
    assert theme.label.startswith("so very") and theme.label.endswith("…")
    assert len(theme.label) <= 71


def test_without_the_embedding_model_there_are_feelings_and_a_warning(monkeypatch, tmp_path):
    monkeypatch.setattr(embedding, "ENGLISH", str(tmp_path))
    monkeypatch.setitem(embedding._REVISIONS, str(tmp_path), None)
    with pytest.raises(EmocauseError, match="cannot load"):
        emocause.reasons(map(answer, ANSWERS))
    found = reasons_if_possible(map(answer, ANSWERS))
    assert not found.themes and "anger 4" in repr(found)
    assert "There are no themes" in found._repr_html_()


def test_the_real_model_groups_by_meaning_and_leaves_out_what_it_cannot_read():
    waits = ["we waited an hour", "the long wait", "waiting for ages", "a two-hour delay"]
    prices = ["too expensive", "the prices are high", "it costs too much"]
    causes = [*waits, *prices, "my dog was not allowed in"]
    found = emocause.reasons(answer(f"[anger:{each}]") for each in causes)
    assert [theme.documents for theme in found.themes] == [[0, 1, 2, 3], [4, 5, 6]]
    vectors = embedding.embed(["送餐太慢", *map(str, range(60))])
    assert list(vectors.any(1)) == [False] + [True] * 60


def test_chinese_phrases_are_drawn_together_by_characters_that_tell_their_subject():
    phrases = ["汤洒了", "全都洒了", "太咸了", "太贵了", "slow"]
    before = np.eye(len(phrases), 10_000)  # so wide that random directions are at right angles
    after = before.copy()
    embedding.add_characters(after, phrases)
    assert after[0] @ after[1] > 0.1
    assert after[2] @ after[3] == pytest.approx(0, abs=0.02)
    assert (after[4] == before[4]).all()
    assert (after**2).sum(1) == pytest.approx(1, abs=1e-5)


def test_a_label_does_not_stammer(stand_in):
    marked = ["[anger:so slow so slow]"] * 3 + ["[anger:they were slow]"] * 2
    assert emocause.reasons(map(answer, marked)).themes[0].label == "they were slow"
