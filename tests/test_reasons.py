"""What `emocause.reasons` counts, and which differences it calls real."""

import math
import random
import subprocess
import sys
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, linregress

import emocause
from answers import answer
from emocause import EmocauseError
from emocause.reasons import summary
from emocause.reasons.bases import is_placeholder
from emocause.reasons.columns import in_natural_order, periods_of, ratings_of
from emocause.reasons.privacy import masked
from emocause.reasons.statistics import compare, costs
from known_themes import by_hand

WAIT, PRICE, STAFF = "[anger:a long wait]", "[anger:a high price]", "[happiness:kind staff]"


@pytest.fixture(autouse=True)
def known_themes(monkeypatch):
    monkeypatch.setattr(summary, "find_themes", by_hand)


def reasons(marked, **options):
    return emocause.reasons(map(answer, marked), **options)


def test_blanks_placeholders_and_unread_texts_are_in_no_share_or_test():
    unread = replace(answer("Очень плохо"), warning="not read")
    results = [*map(answer, [WAIT] * 25 + [" "] * 10 + ["[anger:Did not answer]"] * 4), unread]
    found = emocause.reasons(results, by=["North"] * 20 + ["South"] * 20)
    assert [theme.label for theme in found.themes] == ["wait"]
    groups = found.to_dataframe(by_group=True).query("theme == 'wait'")
    assert groups[["group_size", "share", "differs"]].values.tolist() == [[20, 1, ""], [5, 1, ""]]
    table = found.to_dataframe().set_index("theme")
    assert table["South: documents"].to_dict() == {
        "wait": 5,
        "(any complaint)": 5,
        "(counted)": 5,
        "(blank)": 10,
        "(placeholder)": 4,
        "(not read)": 1,
    }
    tally = "25 texts counted. Left out: 10 blank, 4 placeholders, 1 not read."
    assert tally in repr(found) and tally in found._repr_html_()


def test_placeholders_are_told_from_short_answers():
    fillers = (
        "-|...|N/A|#N/A|n.a.|No comment.|[skipped]|k. A.|Sin respuesta|(空)|未回答|ไม่ระบุ|무응답"
    )
    answers = "Nothing|No|:(|👍|!!!|5|They did not answer the phone|Nan was upset|没有|特になし"
    assert all(map(is_placeholder, fillers.split("|")))
    assert not any(map(is_placeholder, answers.split("|")))


def test_any_complaint_counts_a_text_once_and_the_terminal_has_the_groups_figures():
    found = reasons([f"{WAIT} {PRICE}", "[anger!Ugh]", STAFF, "A fact."], by=list("aabb"))
    table = found.to_dataframe().set_index("theme")
    assert list(table.share[["(any complaint)", "(any praise)", "wait"]]) == [0.5, 0.25, 0.25]
    assert "complaint: wait 50% 0%" in " ".join(repr(found).split())


def test_each_question_has_its_own_base():
    asked = [(STAFF, "Good?"), ("", "Good?"), (WAIT, "Bad?"), (STAFF, "Bad?")]
    found = emocause.reasons(replace(answer(text), question=each) for text, each in asked)
    staff = found.to_dataframe().query("theme == 'staff'")
    assert staff[["question", "share"]].values.tolist() == [["Good?", 1], ["Bad?", 0.5]]
    good, bad = repr(found).split("# Bad?")
    assert "wait" in bad and "wait" not in good
    assert found.behind(found.sections[1].of("theme", kind="praise")[0].key).documents == [3]


def test_the_mean_of_a_themes_column_is_its_share():
    found = reasons([WAIT, f"{WAIT} {STAFF}", "n/a", "A fact."], themes={"wait": []})
    texts = found.to_dataframe(by_text=True)
    assert texts["complaint: wait"].tolist() == [1, 1, pd.NA, 0]
    assert texts["complaint: wait"].mean() == found.to_dataframe().share[0]
    assert texts.answer_status[2] == "placeholder"


def test_new_themes_are_listed_apart_from_saved_ones():
    found = reasons([WAIT, PRICE, PRICE], themes={"wait": [], "Baggage": []})
    table = found.to_dataframe().set_index("theme")
    assert table.new.head(2).to_dict() == {"wait": 0, "price": 1}
    assert table.documents["Baggage"] == found.to_dataframe(by_text=True)["Baggage"].sum() == 0
    for shown in (repr(found), found._repr_html_()):
        saved, new = shown.lower().split("not among the saved themes")
        assert "wait" in saved and "price" in new and "price" not in saved


def test_three_answers_are_not_news_and_thirty_are():
    few, many = compare([[0, 1, 2], [*range(32), 40, 41]], {"a": range(40), "b": range(40, 80)})
    assert [each.differs for each in few.values()] == ["", ""]
    assert [each.differs for each in many.values()] == ["higher", "lower"]
    for share in (*few.values(), *many.values()):
        expected = binomtest(share.documents, 40).proportion_ci(method="wilson")
        assert (share.low, share.high) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("in_time", [False, True])
def test_many_comparisons_of_like_groups_find_nothing(in_time):
    rng = random.Random(0)
    holders = [rng.sample(range(1000), 100) for _ in range(100)]
    compared = compare(holders, {str(n): range(n, 1000, 10) for n in range(10)}, in_time)
    assert not any(share.differs for each in compared for share in each.values())


@pytest.mark.parametrize(
    ("counts", "marks"),
    [
        ([2, 2, 2, 2, 2, 2, 7, 7, 7, 7, 7, 7], {6: "higher"}),  # no single month shows it
        ([2, 2, 2, 2, 2, 15, 2, 2, 2, 2, 2, 2], {5: "higher"}),
        ([15] * 11 + [2], {11: "lower"}),
    ],
)
def test_a_change_is_marked_where_it_happens(counts, marks):
    marked = [WAIT if n < count else "Fine." for count in counts for n in range(30)]
    found = reasons(marked, dates=[date(2026, 1 + n // 30, 15) for n in range(360)])
    months = found.to_dataframe(by_period=True).query("theme == 'wait'")
    assert months.documents.tolist() == counts and months.period.iloc[0] == "2026-01"
    assert {at: mark for at, mark in enumerate(months.differs) if mark} == marks


@pytest.mark.parametrize(
    ("days", "first"), [(60, "2025-12-29"), (400, "2026-01"), (900, "2026 Q1")]
)
def test_the_period_suits_the_span(days, first):
    assert periods_of(date(2026, 1, 2) + timedelta(n) for n in range(days)).names[0] == first


@pytest.mark.parametrize(
    "dates",
    [
        ["03/02/2026", "25/11/2026"],
        ["2/3/26 9:05 PM", "11/25/26 10:00 AM"],
        ["03.02.2026", "01.11.2026"],
        ["2026/02/03 10:00:00 AM GMT+1", "2026-11-25T23:30:00.000-05:00"],
        ["Tue Feb 03 22:10:47 +0000 2026", "25 November 2026"],
        ["2026年2月3日", "2026. 11. 25. 오후 3:00:00"],
        ["3 de febrero de 2026", "25 novembre 2026"],
        ["Feb-26", "2026-11"],
        [20260203, pd.Timestamp("2026-11-25", tz="Asia/Tokyo")],
    ],
)
def test_dates_are_read_as_people_write_them(dates):
    assert periods_of([*dates, pd.NaT, "n/a"]).names == ["2026-02", "2026-11", "", ""]


def test_ratings_are_read_as_people_write_them():
    typed = [4, "4.0", "4/5", "4 stars", "4 - Good", "★★★★☆", "４星", "3,5", math.nan, "Don't know"]
    assert ratings_of(typed) == [4] * 7 + [3.5, None, None]


@pytest.mark.parametrize("upside_down", [False, True])
def test_a_cost_allows_for_the_other_complaints(upside_down):
    rng = np.random.default_rng(0)
    waited = rng.random(400) < 0.3
    priced = rng.random(400) < np.where(waited, 0.8, 0.1)  # it goes with waiting, and is harmless
    stars = 4.5 - 2 * waited + rng.normal(0, 0.5, 400)
    marked = [f"So: {WAIT * a} {PRICE * b}" for a, b in np.c_[waited, priced].tolist()]
    found = reasons(marked, ratings=6 - stars if upside_down else stars)
    wait, price = map(found.to_dataframe().set_index("theme").loc.__getitem__, ["wait", "price"])
    assert wait.cost_low < 2 < wait.cost_high < 2.3 and price.cost_low < 0 < price.cost_high
    assert (wait.priority, price.priority) == (1, 2)
    assert wait.gain == pytest.approx(wait.cost * waited.mean())
    assert ("Low ratings count as good" in repr(found)) == upside_down


def test_a_cost_is_given_only_where_it_can_be_told():
    ratings = dict(enumerate(np.random.default_rng(0).normal(size=40)))
    (alone,) = costs([range(10)], ratings)
    fit = linregress(np.arange(40) < 10, list(ratings.values()))
    assert alone.cost == pytest.approx(-fit.slope)
    assert alone.cost_high - alone.cost >= 2 * fit.stderr
    assert costs([range(10), range(10), [20, 21]], ratings) == [None] * 3
    assert costs([range(40)], ratings) == costs([[0]], {}) == [None]


def test_groups_come_from_any_column_in_any_case():
    values = ["Ward 10", "ward  2 ", "Ward 2", None, math.nan, "WARD 2", pd.NA, 7.0]
    found = reasons([WAIT] * 8, by=pd.Series(values, index=range(8, 0, -1)))
    sizes = found.to_dataframe(by_group=True).head(4)[["group", "group_size"]]
    assert sizes.values.tolist() == [["7", 1], ["Ward 2", 3], ["Ward 10", 1], ["(blank)", 3]]


@pytest.mark.parametrize(
    "names",
    [
        "January|February|April|(blank)",
        "Januar|März|Dezember",
        "Nov 2025|Dec 2025|Jan 2026",
        "31/01/2026|01/02/2026",
        "Q4 2025|Q1 2026",
        "2月|10月",
        "General|Market|Outpatients|Surgery",
    ],
)
def test_months_and_dates_sort_by_time(names):
    assert in_natural_order(sorted(names.split("|"), reverse=True)) == names.split("|")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "b"}, "a value for each result"),
        ({"dates": [1]}, "`dates` has 1 values for 2"),
        ({"dates": ["2026-01-01", "North"]}, "'North' is no date"),
        ({"dates": [4, 5]}, "'4' is no date"),
        ({"dates": ["2026-02-30", ""]}, "is no date"),
        ({"dates": ["01/02/2026", "03/04/2026"]}, "day or the month"),
        ({"dates": ["13/02/2026", "02/13/2026"]}, "day first, but '02/13/2026' the month"),
        ({"dates": ["", None]}, "empty"),
        ({"ratings": [5, "01/02/2026"]}, "'01/02/2026' is no rating"),
        ({"ratings": [5, 99]}, "'99' is no rating"),
        ({"ratings": ["North", "South"]}, "'North' is no rating"),
    ],
)
def test_a_wrong_column_is_refused(options, message):
    with pytest.raises(EmocauseError, match=message):
        reasons([WAIT] * 2, **options)


@pytest.mark.parametrize("results", [["a text"], answer("a")])
def test_anything_but_results_is_refused(results):
    with pytest.raises(EmocauseError, match="list of results"):
        emocause.reasons(results)


@pytest.mark.parametrize("marked", [[], [""], ["A fact."], ["[anger!Ugh]"]])
def test_little_to_count_is_no_error(marked):
    columns = {"dates": ["2026-01-05"], "ratings": [3]} if marked else {}
    found = reasons(marked, by=["a"] * len(marked), **columns)
    assert len(found.to_dataframe(by_text=True)) == len(marked)
    assert len(found.to_dataframe()) == len(found.to_dataframe(by_group=True)) + len(marked)
    assert "counted" in found._repr_html_() and "counted" in repr(found)


@pytest.mark.parametrize(
    "text",
    [
        "Write to <ann.o'neil+x@mail.example.org>.",
        "Ring <+44 (0)7700 900123> or <020-7946-0958>, or <555.0100>",
        "Appelez le <01.99.00.12.34> ou <06 39 98 12 34>",
        "邮箱是<ann@example.org>请联系，电话<13800138000>。",
        "電話は<０３－１２３４－５６７８>です",
        "اتصل على <٠٥٠١٢٣٤٥٦٧>",
        "On 01/03/2026 10:30, 2026-03-01 12 of us paid $1000000 @ 9.30-10.30 in 2019-2023 @cafe",
    ],
)
def test_addresses_and_phone_numbers_are_masked_and_other_numbers_are_not(text):
    parts = text.replace(">", "<").split("<")
    expected = "".join("•" * len(part) if at % 2 else part for at, part in enumerate(parts))
    assert masked("".join(parts)) == expected


def test_in_jupyter_text_stays_text():
    shown = reasons(["[anger:<img src=x> $5 or $6]"] * 2, by=["<b>a", '"><i>b'])._repr_html_()
    assert "&lt;img src=x&gt; <span>$</span>5" in shown and "&lt;i&gt;b" in shown
    assert "<img" not in shown and "<i>" not in shown and "<button" not in shown


def test_a_quote_is_the_causes_clause_without_its_connective():
    found = reasons(["It was fine, but [anger:the long queue] put me off."] * 2)
    assert found.to_dataframe().quote[0] == "the long queue put me off"


def test_reasons_is_the_function_whatever_was_imported_first():
    program = "import emocause.reasons.summary, emocause; assert callable(emocause.reasons)"
    subprocess.run([sys.executable, "-c", program], check=True)
