import pytest

from emocause import EmocauseError
from emocause.files.inputs import InputFile
from emocause.text.document import MAX_CHARACTERS, Label

pytestmark = pytest.mark.filterwarnings("error")

QUALTRICS = 'Id,Q1\nWho?,How?\n"{""ImportId"":""a""}","{""ImportId"":""b""}"\nR_1,I was sad\n'
ROWS = [("a", "It broke, so I cried", {"team": "x"}), ("b", "", {"team": "y"})]
ECPE = "7 2\n (2, 1),(2, 1),\n1,null,null,It broke, again\n2,Sadness&fear,cried,so I cried .\n"


@pytest.fixture
def saved(tmp_path):
    def save(name, content, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return InputFile(tmp_path / name, **options)

    return save


def read(source):
    return [(row.id, row.document.text, row.other_columns) for row in source.rows()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'id,text,team\na,"It broke, so I cried",x\nb,,y\n'),
        ("a.CSV", '\ufeffID, Text ,team\r\n\r\na, "It broke, so I cried",x\r\n,,\r\nb,,y'),
        ("a.csv", "Survey, May;;\n\nid;TEXT;team;\na;It broke, so I cried;x;\nb;;y;\n"),
        ("a.csv", "sep=|\rid|text|team\ra|It broke, so I cried|x\rb||y\r"),
        ("a.tsv", "id\ttext\tteam\na\tIt broke, so I cried\tx\nb\t\ty\n"),
        (
            "a.jsonl",
            '\ufeff{"ID":"a","Text":"It broke, so I cried","team":"x"}\r\n\n'
            '{"id":"b","text":null,"team":"y"}',
        ),
    ],
)
def test_files_as_people_save_them_read_alike(saved, name, content):
    assert read(saved(name, content)) == ROWS


def test_one_column_keeps_its_commas_and_numbers_its_rows(saved):
    rows = read(saved("a.csv", 'text\nIt broke, so I cried\n"Two\r\nlines"\n'))
    assert rows == [("1", "It broke, so I cried", {}), ("2", "Two\nlines", {})]


def test_tab_separated_text_may_open_with_a_quotation(saved):
    rows = read(saved("a.tsv", 'id\ttext\n1\t"Never," she said\n2\t"Two\nlines"\n'))
    assert [text for _, text, _ in rows] == ['"Never," she said', "Two\nlines"]


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.csv", "Feedback,\nid,feedback\n1,I was sad\n", {"text_column": "feedback"}),
        ("a.csv", "Text\nid,text\n1,I was sad\n", {}),
        ("a.csv", "Exported by,Ann\nid,text\n1,I was sad\n", {}),
        ("a.csv", "Survey, May\n\nname,text\nAnn,I was sad\n", {}),
        ("a.csv", 'id,"Age\n(years)",text,notes\n1,31,I was sad,\n', {}),
        ("a.csv", 'id,"How?\n(Say why.)"\n1,I was sad\n', {"text_column": "How? (Say why.)"}),
        ("a.csv", "id,text\nid,text\n1,I was sad\n", {}),
        ("a.csv", "id,text" + "," * 20_000 + "\n1,I was sad\n", {}),
        ("a.csv", QUALTRICS, {"text_column": "Q1"}),
        ("a.csv", QUALTRICS, {"text_column": "How?"}),
        ("a.csv", "ResponseId,Q1\nResponse ID,How?\nR_1,I was sad\n", {"text_column": "Q1"}),
        ("a.csv", "Respondent ID,text\n,Open-Ended Response\n114,I was sad\n", {}),
        ("a.csv", "\ufefftext\nI was sad\n".encode("gb18030"), {"encoding": "gb18030"}),
        ("a.txt", "id\ttext\r\n1\tI was sad\r\n".encode("utf-16"), {}),
        ("a.csv", "\ufefftext\nI was sad\n".encode("utf-16-be"), {"encoding": "cp1252"}),
        ("a.csv", "\ufefftext\nI was sad\n", {"encoding": "cp950"}),
        ("a.json", '["I was sad"]'.encode("utf-16"), {}),
        ("a.csv", "team,kind,text\n,Response,I was sad\n", {}),
        ("a.csv", "\ufeffid,text\n1,I was sad\n\ufeffid,text\n", {}),
        ("a.csv", QUALTRICS + QUALTRICS.removesuffix("R_1,I was sad\n"), {"text_column": "Q1"}),
        ("a.csv", "id, text, team\n1, I was sad, x\n", {}),
        ("a.txt", "id;said\n1;I was sad\n", {"text_column": "said"}),
        ("a.csv", "x;I was sad;3\n", {"header": False, "text_column": "2"}),
        ("a.tsv", "x\tI was sad\n", {"header": False, "text_column": "B"}),
        ("a.csv", "I was sad\n", {"header": False}),
        ("a.txt", "\nI was sad\n\n", {"header": False}),
        ("a.json", '[\n  {"text": "I was sad"}\n]', {}),
        ("a.json", '{\n  "text": "I was sad"\n}', {}),
        ("a.json", '["I was sad"]', {}),
        ("a.md", "I was sad", {}),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_the_one_answer_is_found(saved, name, content, options):
    assert [text for _, text, _ in read(saved(name, content, **options))] == ["I was sad"]


def test_an_answer_that_holds_the_columns_name_is_no_header(saved):
    rows = read(saved("a.csv", "text\nCall, text\nYes, please\ntext\n"))
    assert [text for _, text, _ in rows] == ["Call, text", "Yes, please", "text"]


def test_a_table_without_a_header_keeps_its_first_row_and_other_columns(saved):
    source = saved("a.csv", 'x,"It broke, so I cried"\ny,Fine\n', header=False, text_column="2")
    assert read(source) == [
        ("1", "It broke, so I cried", {"column 1": "x"}),
        ("2", "Fine", {"column 1": "y"}),
    ]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.tsv", 'id\ttext\n1\t"I hate it\n2\tFine\n3\tSo"\n', {}, "lines 2 to 4 are read as one"),
        ("a.csv", 'id,text\n1,"I hate it\n2,Fine"\n', {}, "lines 2 to 3 are read as one"),
        ("a.csv", 'text,shop\n"Awful,N\nIt was 12",S\n', {}, "lines 2 to 3 are read as one"),
        (
            "a.csv",
            "id,text,shop,notes\n1,Cold, rude,N\n",
            {},
            "line 2: the text ends before 'rude'",
        ),
        ("a.csv", "text\n#NAME?\n", {}, "not read"),
        ("a.csv", "channel\nmail\ntext\nphone\n", {}, "line 3 is taken for the header"),
        ("a.txt", "id\tsaid\n1\tFine\n", {"text_column": "sad"}, "no column 'sad'"),
    ],
)
def test_a_doubtful_reading_gets_a_warning(saved, name, content, options, message):
    with pytest.warns(UserWarning, match=message):
        assert len(read(saved(name, content, **options))) == 1


def test_nan_is_a_missing_value(saved):
    rows = read(saved("a.jsonl", '{"id":NaN,"text":NaN,"n":[Infinity,1e999]}'))
    assert rows == [("1", "", {"n": [None, "1e999"]})]


@pytest.mark.parametrize(
    ("name", "content", "columns"),
    [
        ("a.csv", 'Survey\nid;"How?\nWhy?"\n1;Sad, very\n2;No\n', ["id", "How?\nWhy?"]),
        ("a.csv", "comment\nSad, very\nGlad, too\n", ["comment"]),
        ("a.csv", "id,text\n1,x\n", ["id", "text"]),
        ("a.jsonl", '{"said":"x","findings":"none"}\n{"n":1}', ["said", "findings", "n"]),
        ("a.txt", "id\tsaid\n1\tFine\n", ["id", "said"]),
        ("a.txt", "Dear Ann,\nI am sad, very.", []),
    ],
)
def test_columns_are_listed_before_one_is_chosen(saved, name, content, columns):
    source = saved(name, content)
    assert (source.columns(), source.sheets(), source.has_labels()) == (columns, [], False)


@pytest.mark.parametrize(("encoding", "text"), [("gb18030", "她很难过😀"), ("cp950", "這裏很貴€")])
def test_the_error_offers_the_encoding_that_windows_wrote(saved, encoding, text):
    content = f"text\n{text}\n".encode(encoding)
    with pytest.raises(EmocauseError, match=f"line 2.*--encoding.*{encoding}"):
        read(saved("a.csv", content))
    assert read(saved("a.csv", content, encoding=encoding)) == [("1", text, {})]


def test_one_column_with_a_name_of_ours_is_the_users(saved):
    assert not saved("a.csv", "text,Cause words,checked\nI was sad,,\n").has_labels()
    (document,) = saved("a.csv", "text,cause_words\nIt broke,broke\n").labelled()
    assert document.findings[0].cause.text == "broke"


def test_a_text_file_is_one_document_unless_it_is_in_the_fields_format(saved):
    for text in ("Chapter 1\n1,000 men marched, tired and cold, and afraid.", "text, or call"):
        assert read(saved("story.txt", text.replace("\n", "\r\n"))) == [("story", text, {})]
    source = saved("a.txt", "\ufeff\n" + ECPE.replace("\n", "\r\n\r\n"))
    (document,), (row,) = source.labelled(), source.rows()
    assert document.texts == ("It broke, again", "so I cried .")
    assert document.labels == (Label(1, 0, "sadness", "cried"),)
    assert (row.id, row.document) == ("7", document.unlabelled())


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", 'id,text\n1,"two\nlines"\n2,so, sad\n', "a.csv: line 4: the row has 3 cells"),
        ("a.csv", 'title\n\nid,text\n1,"open\n2,more\n', "line 4: a quotation mark"),
        ("a.csv", "id;answer\n1;x\n", "'id', 'answer'.*--text-column"),
        ("a.csv", "text,Text\nx,y\n", "two columns"),
        ("a.csv", "", "empty"),
        ("a.csv", "id,channel,said\n1,mail,Sad\n2,text,Glad\n3,mail,No\n", "no column is named"),
        ("a.csv", "channel,said\ntext,Sad\nmail,Glad\n", "no column is named"),
        ("a.csv", 'id,said\n1,"Send a\ntext\nplease"\n', "no column is named"),
        ("a.csv", 'id,"How?\n(Say why.)"\n1,Sad\n', r"'How\? \(Say why.\)'"),
        ("a.csv", "text,\nI lost my keys, so I was upset.\n", "line 2: the row has 2 cells"),
        ("a.csv", b"id,text\n1,ok\n2,caf\xe9\n", "line 3: the file is not in utf-8"),
        ("a.jsonl", '{"id":1,"data":{"text":"I was sad"}}', "no field is named 'text'"),
        ("a.json", '[\n{"text":"x"},\n{"text" "y"}\n]', "not valid JSON.*line 3"),
        ("a.xls", "x", r"save it as an Excel Workbook \(.xlsx\)"),
        ("a.docx", "x", r"save it as Plain Text \(.txt\)"),
        ("a.jsonl", '{"text":"x"}\n\n{"text":\n', "line 3: not valid JSON"),
        ("a.jsonl", "[1]", "item 1: expected an object"),
        ("a.jsonl", '{"answer":"x"}', "line 1: no field.*--text-column"),
        ("a.jsonl", '{"text":["x"]}', "must be text"),
        ("a.jsonl", '{"text":"\\ud83d"}', "surrogate"),
        ("a.jsonl", '{"text":"x","clauses":["y"]}', "not in the text"),
        ("a.jsonl", '{"text":"x","format_version":3}', "newer"),
        ("a.txt", ECPE + "8 2\n(1, 1)\n1,null,null,x\n", "line 5: document '8' promises 2"),
        ("a.txt", ECPE.replace("2,Sad", "3,Sad"), "line 4: expected clause 2"),
        ("a.xlsx", "not a workbook", "not an .xlsx"),
        ("a.pdf", "x", "use .txt"),
    ],
)
def test_a_bad_file_gets_a_message_that_names_the_cause(saved, name, content, message):
    with pytest.raises(EmocauseError, match=message):
        read(saved(name, content))


@pytest.mark.parametrize(("name", "start"), [("a.txt", ""), ("a.csv", "text\n")])
def test_a_document_past_the_limit_is_refused(saved, name, start):
    with pytest.raises(EmocauseError, match="2,000,000 characters"):
        read(saved(name, start + "x" * (MAX_CHARACTERS + 1)))


def test_a_bad_pair_in_the_fields_format_names_its_document(saved):
    with pytest.raises(EmocauseError, match=r"document '7'.*\(3, 1\).*outside"):
        saved("a.txt", ECPE.replace("(2, 1),\n", "(3, 1)\n")).labelled()
