import ast
import re
from itertools import pairwise

import ipywidgets
import jupytext
import pandas as pd
import pytest

from emocause import EmocauseError
from study.harness import output
from study.harness.notebooks import execute_notebooks, sources
from study.harness.records import ROOT


@pytest.mark.parametrize("source", sources().values(), ids=lambda path: path.stem)
def test_an_executed_notebook_matches_its_source(source):
    written, executed = jupytext.read(source), jupytext.read(source.with_suffix(".ipynb"))
    assert [cell.source for cell in executed.cells] == [cell.source for cell in written.cells]
    assert any(cell.get("outputs") for cell in executed.cells)
    assert "widgets" not in executed.metadata  # their state could hold corpus text


@pytest.mark.parametrize("source", sources().values(), ids=lambda path: path.stem)
def test_jupyterlab_finds_nothing_to_change_in_a_notebook(source):
    written, executed = jupytext.read(source), jupytext.read(source.with_suffix(".ipynb"))
    assert written.metadata.kernelspec.display_name == "Python 3 (ipykernel)"
    assert executed.metadata.kernelspec == written.metadata.kernelspec
    assert "version" in executed.metadata.language_info
    # If they differ at all, JupyterLab does not open a notebook that is newer than its source.
    assert jupytext.writes(executed, "py:percent") == jupytext.writes(written, "py:percent")


@pytest.mark.parametrize("source", sources().values(), ids=lambda path: path.stem)
def test_a_notebook_links_only_to_files_that_exist(source):
    links = re.findall(r"\]\(([\w./-]+\.(?:md|ipynb))[#)]", source.read_text("utf-8"))
    assert [link for link in links if not (source.parent / link).exists()] == []


def saved_html(source):
    cells = jupytext.read(source.with_suffix(".ipynb")).cells
    outputs = [each.get("data", {}) for cell in cells for each in cell.get("outputs", [])]
    return [each["text/html"] for each in outputs if "emocause" in each.get("text/html", "")]


@pytest.mark.parametrize("number", sources())
def test_saved_highlighting_needs_no_style_sheet(number):
    """JupyterLab and GitHub drop `<style>` and classes from a notebook that is not trusted."""
    pages = saved_html(sources()[number])
    marks = re.findall(r'<\w+ [^>]*class="(?:cue|cause)"[^>]*>', "".join(pages))
    assert marks or number not in ("00", "02", "07")
    assert all(re.search(r'style="[^"]*background-color', mark) for mark in marks)
    assert not any("<style" in page for page in pages)


def test_the_first_result_reads_well_with_no_markup_at_all():
    page, *_ = saved_html(sources()["00"])
    assert re.search(r"furious \[.*hours \[[^]]*cause", re.sub(r"<[^>]+>", "", page))


def cells_to_run():
    """Each code cell that follows an invitation to run it."""
    return [
        pytest.param(code.source, id=source.stem)
        for source in sources().values()
        for prose, code in pairwise(jupytext.read(source).cells)
        if prose.cell_type == "markdown" and re.search(r"(?i)run\s+this\s+cell", prose.source)
    ]


@pytest.mark.parametrize("code", cells_to_run())
def test_a_cell_that_says_to_run_it_works_alone(code):
    *statements, last = map(ast.unparse, ast.parse(code).body)
    names = {}
    exec("\n".join(statements), names)
    assert isinstance(eval(last, names), ipywidgets.Widget)


def test_the_overview_lists_every_notebook():
    links = re.findall(r"\((\d\d_\w+)\.ipynb\)", sources()["00"].read_text("utf-8"))
    assert {*links, "00_overview"} == {source.stem for source in sources().values()}


def test_a_progress_bar_leaves_no_output_and_a_widget_says_to_run_it(tmp_path):
    header = sources()["00"].read_text("utf-8").split("# %%")[0]
    bars = "from tqdm.auto import tqdm\ntqdm(total=3).close()\ntqdm(bar_format='{n}').close()"
    widget = "import ipywidgets\nipywidgets.Text()"
    (tmp_path / "01_bars.py").write_text(f"{header}# %%\n{bars}\n\n\n# %%\n{widget}\n")
    execute_notebooks(folder=tmp_path)
    with_bars, with_widget = jupytext.read(tmp_path / "01_bars.ipynb").cells
    assert with_bars.outputs == []
    assert (with_bars.metadata, with_widget.metadata) == ({"lines_to_next_cell": 2}, {})
    assert "Run this cell" in with_widget.outputs[0].data["text/plain"]


def test_a_failing_notebook_stops_the_run_with_its_name_and_error(tmp_path):
    header = sources()["00"].read_text("utf-8").split("# %%")[0]
    (tmp_path / "01_bad.py").write_text(header + "# %%\n1 / 0\n")
    (tmp_path / "02_later.py").write_text(header + "# %%\n1\n")
    with pytest.raises(EmocauseError, match=r"01_bad.*ZeroDivisionError"):
        execute_notebooks(folder=tmp_path)
    assert not list(tmp_path.glob("*.ipynb"))
    with pytest.raises(EmocauseError, match="01_bad, 02_later"):
        execute_notebooks("7", tmp_path)


@pytest.mark.parametrize("path", output.manual_pages(), ids=lambda path: path.name)
def test_the_manual_shows_the_current_tables(path):
    page = path.read_text("utf-8")
    assert output.with_current_tables(page) == page


def test_text_stays_text_in_saved_tables(tmp_path, monkeypatch):
    monkeypatch.setenv(output.OUTPUT_VARIABLE, str(tmp_path))
    tables = tmp_path / output.TABLES
    output.save_table(pd.DataFrame({"a_b": ["5% | <b>"], "n": [3], "α": [0.5]}), "t", decimals=2)
    assert (tables / "t.csv").read_text("utf-8") == "a_b,n,α\n5% | <b>,3,0.50\n"
    assert r"| 5% \| \<b\> | 3 | 0.50 |" in (tables / "t.md").read_text()
    assert r"a\_b & n & $\alpha$" in (tables / "t.tex").read_text()
    assert r"5\% $|$ $<$b$>$" in (tables / "t.tex").read_text()


def test_nothing_is_saved_outside_a_run_and_a_view_is_only_shown(tmp_path, monkeypatch):
    monkeypatch.delenv(output.OUTPUT_VARIABLE, raising=False)
    monkeypatch.chdir(tmp_path)
    table = pd.DataFrame({"shown": [1], "hidden": [2]})
    assert "hidden" not in output.save_table(table, "t", view=table[["shown"]]).data
    assert not [*tmp_path.iterdir(), *(ROOT / output.TABLES).glob("t.*")]
    monkeypatch.setenv(output.OUTPUT_VARIABLE, str(tmp_path))
    output.save_table(table, "t", view=table[["shown"]])
    assert "hidden" in (tmp_path / output.TABLES / "t.csv").read_text()


@pytest.fixture
def with_parameters(tmp_path):
    folder = tmp_path / "notebooks"
    folder.mkdir()
    (folder / "01_some.py").write_text(
        '# %% tags=["parameters"]\nalpha = 0.1\nsplit = 1\nshow = True\ntext = "a"\n\n'
        '# %%\nimport os\nprint(os.environ["EMOCAUSE_OUTPUT"], [alpha, split, show, text])\n'
    )
    (folder / "02_none.py").write_text("# %%\n1 / 0\n")
    return folder


def test_changed_parameters_keep_their_types_and_write_elsewhere(with_parameters, tmp_path):
    changes = {"alpha": "1", "split": "2", "show": "false", "text": '3="$x"'}
    execute_notebooks(folder=with_parameters, changes=changes)
    (written,) = tmp_path.rglob("*.ipynb")
    assert written == tmp_path / "explored" / "notebooks" / "01_some.ipynb"
    printed = jupytext.read(written).cells[-1].outputs[0].text
    assert printed == f"""{tmp_path / "explored"} [1.0, 2, False, '3="$x"']\n"""


@pytest.mark.parametrize(
    ("only", "changes", "message"),
    [
        (None, {"alhpa": "1"}, "'alhpa'.*alpha, show, split, text"),
        ("02", {"alpha": "1"}, "are: none"),
        (None, {"split": "1.5"}, "split must be a whole number"),
        (None, {"show": "maybe"}, "true or false"),
    ],
)
def test_a_bad_parameter_is_refused(with_parameters, only, changes, message):
    with pytest.raises(EmocauseError, match=message):
        execute_notebooks(only, with_parameters, changes)
