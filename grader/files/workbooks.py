"""Spreadsheet workbooks, read by their saved values and written with text as text."""

import io
import re
import zipfile
from collections.abc import Mapping, Sequence

from ..text import Refusal, msg
from .reading import MEGABYTE, too_large

_MOST_UNPACKED_MEGABYTES = 30
_MOST_CELLS = 2_000_000


class Heading(str):
    """A cell to be written in bold."""


def read_workbook(name: str, data: bytes) -> list[tuple[str, list[list[str]]]]:
    from python_calamine import CalamineWorkbook

    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            _refuse_vast(name, zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {t: book.get_sheet_by_name(t).to_python(skip_empty_area=False) for t in book.sheet_names}
    except (Refusal, KeyboardInterrupt):
        raise
    except BaseException:  # The reader's panics are not Exceptions.
        raise Refusal(msg("{name} is damaged, or is not a workbook. Save it again as xlsx.", name=name)) from None
    return [(title, [[_text(cell) for cell in row] for row in rows]) for title, rows in sheets.items()]


def _text(cell: object) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def _refuse_vast(name: str, archive: zipfile.ZipFile) -> None:
    """The reader fills the whole rectangle up to the farthest cell, and aborts if that is too big."""
    if sum(part.file_size for part in archive.infolist()) > _MOST_UNPACKED_MEGABYTES * MEGABYTE:
        raise too_large(name, _MOST_UNPACKED_MEGABYTES)
    for part in archive.namelist():
        if part.endswith(".xml") and _area(archive.read(part)) > _MOST_CELLS:
            raise Refusal(msg("{name} has a value far outside its table. Delete that cell.", name=name))


def _area(xml: bytes) -> int:
    cells = re.findall(rb"""\br=["']([A-Z]+)(\d+)["'][^<>]*(?<!/)>""", xml)
    areas = [max(26 ** len(c[:9]) for c, _ in cells) * max(int(r[:12]) for _, r in cells)] if cells else [0]
    for sheet in xml.split(b"<table:table ")[1:]:
        rows = [row.rpartition(b"office:value-type")[0] for row in sheet.split(b"<table:table-row")]
        width = max(_span(b"columns", row, b"<table:table-cell") for row in rows)
        areas.append(width * _span(b"rows", sheet.rpartition(b"office:value-type")[0], b"<table:table-row"))
    return max(areas)


def _span(axis: bytes, xml: bytes, tag: bytes) -> int:
    return xml.count(tag) + sum(int(n[:12]) for n in re.findall(axis + rb"""-repeated=["'](\d+)""", xml))


def workbook_bytes(sheets: Mapping[str, Sequence[Sequence[object]]]) -> bytes:
    """None is an empty cell with a frame, to be filled in."""
    import xlsxwriter

    data = io.BytesIO()
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(data, options) as book:
        bold = book.add_format({"bold": True, "bottom": 1, "bg_color": "#EEF1F5"})
        blank = book.add_format({"border": 1, "border_color": "#B8C0CC"})
        for title, rows in sheets.items():
            sheet = book.add_worksheet(sheet_title(title))
            sheet.set_column(0, 40, 13)
            for r, row in enumerate(rows):
                for c, cell in enumerate(row):
                    if isinstance(cell, str) and cell:
                        sheet.write_string(r, c, cell, bold if isinstance(cell, Heading) else None)
                    else:
                        sheet.write(r, c, cell, blank if cell is None else None)
    return data.getvalue()


def sheet_title(name: str) -> str:
    return re.sub(r"[][:*?/\\']", "_", name)[:31]
