"""PDFs through Typst. Everything reaches the template as JSON, so no user's text is ever read as markup."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import pypdf
import typst

from ..text import Refusal, msg

TEMPLATE = Path(__file__).with_name("sheet.typ")


@cache
def _compiler(template: Path) -> typst.Compiler:
    return typst.Compiler(str(template), root=str(template.parent))


def pdf(template: Path, document: dict[str, Any]) -> bytes:
    try:
        data = _compiler(template).compile(sys_inputs={"document": json.dumps(document)}, pdf_tags=False)
    except typst.TypstError as error:
        raise Refusal(msg("The template {path} failed: {error}", path=str(template), error=str(error))) from None
    assert isinstance(data, bytes)
    return data


class Stack:
    """Sheets in one file for the printer. Joining them is quicker than setting them all again."""

    def __init__(self) -> None:
        self._writer = pypdf.PdfWriter()

    def add(self, sheet: Path) -> None:
        # Printed on both sides, each sheet has to start on a leaf of its own.
        if len(self._writer.pages) % 2:
            self._writer.add_blank_page()
        self._writer.append(sheet)

    def save(self, path: Path) -> None:
        self._writer.write(path)
