import random
from pathlib import Path

import pandas as pd
import pytest

from answers import ANSWERS, answer, by_last_word
from emocause import EmocauseError
from emocause.files.outputs import write_tables
from emocause.reasons import clustering, embedding
from emocause.reasons.grouping import find_themes
from emocause.reasons.saved_themes import SHEET, SavedTheme, load_themes, theme_table

FIXTURE = Path(__file__).parent / "fixtures" / "themes_v1.xlsx"
MAY = {
    "Waiting time": ["we sat there for two hours", "a long queue at the desk", "排了很久的队"],
    "Parking": ["there was no space in the car park", "parking is a nightmare"],
    "Staff manner": ["the porter was rude", "el camarero fue muy grosero"],
    "Cleanliness": ["the toilet was dirty", "a filthy floor"],
    "Delivery time": ["my parcel came three days late", "外卖送得太慢了"],
    "Seagulls": ["seagulls", "the seagulls", "so many seagulls"],
}
CAUSES = [cause for causes in MAY.values() for cause in causes]


@pytest.fixture
def stand_in(monkeypatch):
    monkeypatch.setattr(embedding, "embed", by_last_word)


def complaints(causes):
    return [answer(f"[anger:{each}]") for each in causes]


def grouped(causes, saved=None):
    """Each theme's causes, and the names of the new themes."""
    themes, rest = find_themes(complaints(causes), None if saved is None else load_themes(saved))
    members = {each.label: [causes[at] for at in each.documents] for each in (*themes, *rest)}
    return members, {each.label for each in themes if each.new}


def sheet():
    header, *rows = theme_table(find_themes(complaints(CAUSES))[0], None)
    return pd.DataFrame(rows, columns=header)


def test_causes_go_to_subjects_in_any_language_and_only_the_rest_is_clustered():
    assert grouped(CAUSES) == (MAY, {"Seagulls"})


def test_a_frequent_complaint_does_not_regroup_the_others():
    members, _ = grouped(CAUSES + ["the staff were impolite"] * 200)
    assert members == MAY | {
        "Staff manner": MAY["Staff manner"] + ["the staff were impolite"] * 200
    }


def test_the_words_around_a_cause_count():
    marked = ["The parking here is [anger:dreadful].", "Our food was [anger:dreadful]."]
    themes, _ = find_themes(list(map(answer, marked)))
    assert {each.label: each.documents for each in themes} == {
        "Parking": [0],
        "Food and drink": [1],
    }


def test_quotes_differ_and_are_on_the_themes_side():
    causes = ["the staff were friendly", *["the staff were rude"] * 2, "unfriendly, rude staff"]
    (theme,), _ = find_themes(complaints(causes))
    quotes = [each.cause.text for each in theme.quotes]
    assert len(set(quotes)) == 3 and quotes[-1] == "the staff were friendly"


def test_the_stored_sheet_gives_the_themes_that_it_was_written_from():
    assert grouped(CAUSES, FIXTURE) == (MAY, set())


def test_themes_are_renamed_merged_deleted_and_added(tmp_path):
    names = {"Waiting time": "Slow", "Delivery time": " slow", "Seagulls": "Birds"}
    edited = sheet().replace({"theme": names}).query("theme != 'Parking'")
    added = pd.DataFrame({"theme": ["Pizza", "Pets"], "examples": ["", "my dog; my cat"]})
    edited = pd.concat([edited, added]).astype(object).fillna("")
    path = tmp_path / "may.xlsx"
    write_tables(
        path, {"Counts": [["theme"], ["x"]], SHEET: [[*edited], *edited.to_numpy().tolist()]}
    )
    june = ["the pizza was burnt", "my dog was turned away", "it is too expensive"]
    members, new = grouped(CAUSES + june, path)
    assert members.pop("Slow") == MAY["Waiting time"] + MAY["Delivery time"]
    assert (members["Birds"], members["(fits no theme)"]) == (MAY["Seagulls"], MAY["Parking"])
    assert [members[name] for name in ("Pizza", "Pets", "Price and value")] == [[x] for x in june]
    assert new == {"Price and value"}
    # Alone in its file, a text has the same saved theme.
    assert grouped(["so many seagulls"], path)[0] == {"Birds": ["so many seagulls"]}


def test_a_deleted_theme_stays_deleted_and_an_unused_one_is_carried_on():
    saved = load_themes(sheet().query("theme not in ('Seagulls', 'Parking')"))
    header, *rows = theme_table(find_themes(complaints(["too expensive"]), saved)[0], saved)
    members, new = grouped(CAUSES, pd.DataFrame(rows, columns=header))
    assert members["(fits no theme)"] == MAY["Parking"] + MAY["Seagulls"]
    assert members["Cleanliness"] == MAY["Cleanliness"] and not new


def test_a_name_alone_takes_its_subject_but_not_the_other_side():
    results = [*complaints(CAUSES), answer("[happiness:the nurses were so kind]")]
    themes, _ = find_themes(results, load_themes(["Rude staff", "Late delivery"]))
    kept = {(x.kind, x.label): [CAUSES[at] for at in x.documents] for x in themes if not x.new}
    assert kept == {
        ("complaint", "Rude staff"): MAY["Staff manner"],
        ("complaint", "Late delivery"): MAY["Delivery time"],
    }


def test_no_name_or_example_holds_an_address_or_a_number():
    causes = ["nobody answers on 0113 496 0000", "no reply from jo@example.org", "nobody answers"]
    themes, _ = find_themes(complaints([*causes, "seagulls at 0113 496 0000"] * 3))
    assert [row[:3] for row in theme_table(themes, None)[1:-1]] == [
        ["Reaching someone", "complaint", "nobody answers"]
    ]


def test_a_table_as_people_type_it(tmp_path):
    path = tmp_path / "themes.csv"
    lines = ["Theme ,Kind,Example phrases", "parking,Complaints,", "Bags,,lost bag; no case", ",,"]
    path.write_text("\n".join([*lines, "(no reason given),,"]), "utf-8-sig")
    saved = [
        SavedTheme("parking", "complaint", (), ("Parking",)),
        SavedTheme("Bags", "", ("lost bag", "no case")),
    ]
    assert load_themes(path) == load_themes(pd.read_csv(path)) == load_themes(saved) == saved
    assert load_themes({"Bags": ["lost bag", "no case"]}) == saved[1:]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (pd.DataFrame({"name": ["Bags"]}), "needs a column 'theme'"),
        (FIXTURE.with_name("pairs_v1.csv"), "pairs_v1.csv needs a column 'theme'"),
        (pd.DataFrame({"theme": ["Bags"], "format": [2]}), "'Bags'.*upgrade"),
        (pd.DataFrame({"theme": ["Bags"], "subjects": ["Cases"]}), "'Cases' is no subject"),
        ({"": ["lost bag"]}, "no name"),
        ({}, "no theme"),
        (3, "takes a file"),
    ],
)
def test_bad_saved_themes_are_refused(source, message):
    with pytest.raises(EmocauseError, match=message):
        load_themes(source)


def test_a_mistyped_kind_is_pointed_out():
    with pytest.warns(UserWarning, match="'compliant'"):
        find_themes([], load_themes(pd.DataFrame({"theme": ["Bags"], "kind": ["compliant"]})))


def test_themes_count_documents_and_keep_praise_from_complaint(stand_in):
    (queue, rude, kind), rest = find_themes(list(map(answer, ANSWERS)))
    assert (queue.kind, queue.documents) == ("complaint", [0, 1, 2])
    assert queue.counts == {"anger": 1, "fear": 1, "sadness": 1}
    assert (rude.kind, rude.documents) == ("complaint", [4, 5])
    assert (kind.kind, kind.documents) == ("praise", [2, 3])
    assert {x.label: x.documents for x in rest} == {
        "(fits no theme)": [4],
        "(no reason given)": [6],
    }


def test_one_text_that_repeats_itself_is_no_new_theme(stand_in):
    themes, (strays,) = find_themes([answer(ANSWERS[0])])
    assert not themes and len(strays.findings) == 2


def test_any_other_category_is_a_kind_of_its_own(stand_in):
    marked = [f"[{name}:the rain]" for name in ("surprise", "envy", "", "Anger")] * 2
    kinds = [theme.kind for theme in find_themes(list(map(answer, marked)))[0]]
    assert kinds == ["complaint", "envy", "no category", "surprise"]


def test_a_new_theme_is_named_by_a_short_whole_phrase(stand_in):
    unfit = ["so very " * 30 + "slow", "it was slow", "20 minutes slow"] * 2
    assert grouped([*unfit, "far too slow"])[1] == {"Far too slow"}
    assert grouped([*unfit, "."])[1] == set()


def test_past_the_sample_nothing_is_dropped_and_order_does_not_matter(stand_in, monkeypatch):
    monkeypatch.setattr(clustering, "SAMPLE", 60)
    rng = random.Random(0)
    causes = [f"w{rng.choice('abcdefgh')} t{'x' * int(rng.expovariate(0.3))}" for _ in range(300)]

    def themes():
        return {name: sorted(each) for name, each in grouped(causes)[0].items()}

    first = themes()
    assert sorted(cause for each in first.values() for cause in each) == sorted(causes)
    assert max(map(len, first.values())) == sum(each.endswith(" t") for each in causes)
    rng.shuffle(causes)
    assert themes() == first


@pytest.mark.parametrize("marked", [[], ["A fact."], ["[anger!Ugh]"]])
def test_without_causes_no_model_is_needed(marked, monkeypatch):
    monkeypatch.delattr(embedding, "load_encoder")
    assert find_themes(list(map(answer, marked)))[0] == []
