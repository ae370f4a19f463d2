"""The cells of an .xlsx workbook, as Excel shows them.

It is read as XML. calamine hides number formats, formulas and hidden rows, and openpyxl decodes
escapes twice and refuses many a stylesheet.
"""

import io
import posixpath
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring, iterparse

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils import coordinate_to_tuple, range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from emocause.errors import EmocauseError
from emocause.files.finding_table import has_label_columns
from emocause.files.headings import TOP_ROWS, Cells, heading_rows
from emocause.files.rows import column_key
from emocause.files.sheets import Grid

_MAX_UNPACKED = 10**9  # bytes
_TRUE = ("1", "true")
_ASIAN_DATES = dict.fromkeys([*range(27, 37), *range(50, 59), *range(71, 82)], "yyyy-mm-dd")
# A function or a cell's address, which words such as "-great but slow" do not have.
_COMPUTES = re.compile(r"[A-Z]\w*[(\[]|\b[A-Z]{1,3}\$?\d+\b")


class Workbook:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED:
            raise EmocauseError("the workbook unpacks to over 1 GB, the limit; save it as CSV")
        self._archive, book = archive, fromstring(archive.read("xl/workbook.xml"))
        parts = {}  # by id, and by kind
        for each in fromstring(archive.read("xl/_rels/workbook.xml.rels")):
            path = posixpath.join("/xl", each.attrib["Target"]).lstrip("/")
            parts[each.attrib["Id"]] = parts[each.attrib["Type"].split("/")[-1]] = path
        self._paths, self.visible = {}, []
        for sheet in book.iterfind("{*}sheets/{*}sheet"):
            id = next(value for key, value in sheet.items() if key.endswith("}id"))
            self._paths[sheet.attrib["name"]] = parts[id]
            self.visible += [sheet.attrib["name"]] * (sheet.get("state", "visible") == "visible")
        from_1904 = any(each.get("date1904") in _TRUE for each in book)
        self._epoch = MAC_EPOCH if from_1904 else WINDOWS_EPOCH
        self._strings = list(map(_string, self._elements(parts.get("sharedStrings"), "si")))
        codes, self._formats = BUILTIN_FORMATS | _ASIAN_DATES, dict[str, str]()
        for each in self._elements(parts.get("styles"), "numFmt", "cellXfs"):
            if code := each.get("formatCode"):
                codes[int(each.attrib["numFmtId"])] = code
            for at, style in enumerate(each):
                self._formats[str(at)] = codes.get(int(style.get("numFmtId", 0)), "")

    def grid(self, column: str | None, wanted: str | None) -> Grid:
        """The sheet that is wanted, or else the visible one that has the column, or any rows."""
        names = [name for name in self._paths if column_key(name) == column_key(wanted or "")]
        if wanted and not names:
            raise EmocauseError(f"there is no sheet {wanted!r}; the sheets are {self.visible}")
        sheets = {name: self._rows(name) for name in names or self.visible}
        tops = {name: rows[:TOP_ROWS] for name, (rows, _) in sheets.items()}
        fit = [name for name, top in tops.items() if (heading_rows(top, column) if column else top)]
        if len(fit) > 1:
            what = f"a column {column!r}" if column else "rows"
            raise EmocauseError(f"the sheets {fit} all have {what}; choose with --sheet")
        name = fit[0] if fit else max(tops, key=lambda name: len(tops[name]))
        rows, left_out = sheets[name]
        if left_out:
            warnings.warn(f"the sheet {name!r} is read without its {left_out}", stacklevel=2)
        header = heading_rows(tops[name], column) if column else ()
        return Grid(tops[name], header, lambda at: (x for x in rows if x.first > at), name=name)

    def _elements(self, part: str | None, *tags: str) -> Iterator[Element]:
        with self._archive.open(part) if part else io.BytesIO(b"<none/>") as file:
            for _, element in iterparse(file):
                if element.tag.rpartition("}")[2] in tags:
                    yield element
                    element.clear()

    def _rows(self, name: str) -> tuple[list[Cells], str]:
        """Its filled rows, and what is left out of them."""
        rows, hidden_rows, hidden_columns, number = dict[int, Cells](), set(), set[int](), 0
        for each in self._elements(self._paths[name], "col", "row", "mergeCell"):
            if each.tag.endswith("row"):
                number = int(float(each.get("r", number + 1)))
                rows[number] = Cells(number, number, self._cells(each))
                if each.get("hidden") in _TRUE and rows[number].filled:
                    hidden_rows.add(number)
            elif each.get("hidden") in _TRUE:
                hidden_columns.update(range(int(each.attrib["min"]) - 1, int(each.attrib["max"])))
            elif each.tag.endswith("mergeCell"):
                left, top, _, bottom = (at or 1 for at in range_boundaries(each.attrib["ref"]))
                for below in filter(rows.get, range(top + 1, min(bottom, number) + 1)):
                    rows[below].merged[left - 1] = rows[top].at(left - 1) if top in rows else ""
        filled = [row for row in rows.values() if row.filled]
        if any(has_label_columns(row.cells) for row in filled[:TOP_ROWS]):
            return filled, ""  # a filter that was left on must not hide corrections
        emptied = set()
        for row in filled:
            for at in hidden_columns.intersection([*range(row.width), *row.merged]):
                if row.merged.pop(at, "") or row.at(at):
                    row.cells[at : at + 1] = [""]
                    emptied.add(at)
        counts = {"row": len(hidden_rows), "column": len(emptied)}
        said = " and ".join(
            f"{n:,} hidden {what}{'s' * (n > 1)}" for what, n in counts.items() if n
        )
        return [row for row in filled if row.filled and row.first not in hidden_rows], said

    def _cells(self, row: Element) -> list[str]:
        cells: list[str] = []
        for cell in row.iterfind("{*}c"):
            if address := cell.get("r"):
                cells += [""] * (coordinate_to_tuple(address)[1] - 1 - len(cells))
            cells.append(self._shown(cell))
        return cells

    def _shown(self, cell: Element) -> str:
        kind, value, formula = cell.get("t", "n"), cell.findtext("{*}v"), cell.findtext("{*}f")
        if formula is not None and (kind == "e" or (not value and kind != "str")):
            if re.search(r"[^\W\d]", formula) and not _COMPUTES.search(formula):
                return formula if formula[0] in "+-@" else f"={formula}"
            return value or "#UNSOLVED!"
        if not value or kind in ("str", "e", "d"):
            return _string(cell)
        if kind == "b":
            return str(value in _TRUE).upper()
        if kind == "s":
            return self._strings[int(value)]
        code = self._formats.get(cell.get("s", "0"), "")
        with suppress(OverflowError, ValueError):  # too large for a date
            if is_date_format(code):
                moment = from_excel(float(value), self._epoch, is_timedelta_format(code))
                return str(moment).removesuffix(" 00:00:00")
        return _number(value, code)


def _string(holder: Element) -> str:
    """Without its phonetic guide. What XML cannot hold is spelled like _x000D_, in UTF-16."""
    paths = ("{*}v", "{*}t", "{*}r/{*}t", "{*}is/{*}t", "{*}is/{*}r/{*}t")
    text = "".join(each.text or "" for path in paths for each in holder.iterfind(path))
    text = re.sub(r"_x([0-9A-Fa-f]{4})_", lambda match: chr(int(match[1], 16)), text)
    return re.sub(
        r"\r\n?", "\n", text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    )


def _number(stored: str, code: str) -> str:
    """Excel keeps 15 digits. Percentages and padded codes such as 000-0000 follow their format."""
    number = Decimal(stored if stored.isdigit() else f"{float(stored):.15g}")
    if percent := re.match(r"[#,0]+(\.0+)?%", code):
        return f"{(number * 100).quantize(Decimal(percent[1] or 1), ROUND_HALF_UP)}%"
    digits, mask = f"{number:f}", re.sub(r'[\\"]', "", code)
    if digits.isdigit() and re.fullmatch(r"0[0 -]*", mask) and len(digits) <= mask.count("0"):
        return mask.replace("0", "{}").format(*digits.zfill(mask.count("0")))
    return digits


@contextmanager
def opened_workbook(path: Path) -> Iterator[Workbook]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield Workbook(archive)
    except (EmocauseError, OSError, Warning):
        raise
    except Exception as error:  # whatever a damaged part happens to cause
        raise EmocauseError(
            "this is not an .xlsx workbook, or it is damaged or locked with a password; "
            "open it, and save it as an Excel Workbook (.xlsx) or as CSV"
        ) from error
