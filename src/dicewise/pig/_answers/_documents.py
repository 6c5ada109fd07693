"""The text of a spreadsheet, a Word document, a PDF, a notebook's outputs or a web page.

A table's cells come with tabs between them. Each library runs in a child process, since a document
can be made to take any amount of time or memory.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from dicewise._support.child import Child
from dicewise._support.errors import ChildError, InputError
from dicewise._support.extras import require_extra
from dicewise._support.files import MEGABYTE, read_text

MAX_MEGABYTES = 30

_SECONDS = 60


def _line(cells: Iterable[object]) -> str:
    texts = ["" if cell is None else str(cell).strip() for cell in cells]
    if any("\n" in text for text in texts):  # A box round a listing.
        return "\n".join(texts)
    return "\t".join(texts)


def _excel(path: Path) -> Iterator[str]:
    import openpyxl

    with path.open("rb") as file:
        for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
            yield f"Sheet {sheet.title}."
            yield from map(_line, sheet.iter_rows(values_only=True))


def _word(path: Path) -> Iterator[str]:
    import docx
    from docx.table import Table

    for block in docx.Document(str(path)).iter_inner_content():
        if isinstance(block, Table):
            yield from ["", *(_line(cell.text for cell in row.cells) for row in block.rows), ""]
        else:
            yield block.text


def _pdf(path: Path) -> Iterator[str]:
    import pypdf

    pages = [page.extract_text(extraction_mode="layout") for page in pypdf.PdfReader(path).pages]
    if not "".join(pages).strip():
        raise InputError("it has no text, only pictures. Hand in the table as text.")
    for page in pages:
        *lines, last = page.strip("\n").split("\n")
        yield from [*lines, *([] if last.strip().isdecimal() else [last])]  # A page number.


def _notebook(path: Path) -> Iterator[str]:
    import nbformat

    reads: Any = nbformat.reads
    cells = reads(read_text(path, MAX_MEGABYTES), as_version=4).cells
    if not any(cell.get("outputs") for cell in cells):
        raise InputError("it has no outputs. Run all its cells, and save it again.")
    for cell in cells:
        yield "Output:"
        outputs = cell.get("outputs", ())
        yield "".join(
            o.get("text") or o.get("data", {}).get("text/plain", "") + "\n" for o in outputs
        )


def _page(path: Path) -> Iterator[str]:
    from bs4 import BeautifulSoup

    page = BeautifulSoup(read_text(path, MAX_MEGABYTES), "html.parser")
    for element in page(["script", "style", "head"]):
        element.extract()
    for element in page(
        ["br", "p", "div", "pre", "li", "table", "h1", "h2", "h3", "h4", "caption"]
    ):
        element.insert_after("\n")
    for row in reversed(page("tr")):
        row.replace_with("\n" + _line(cell.get_text() for cell in row(["td", "th"])))
    yield page.get_text()


# By ending: the library, how to read it, and what it is called.
KINDS: dict[str, tuple[str, Callable[[Path], Iterator[str]], str]] = {
    ".xlsx": ("openpyxl", _excel, "an Excel workbook"),
    ".xlsm": ("openpyxl", _excel, "an Excel workbook"),
    ".docx": ("docx", _word, "a Word document"),
    ".pdf": ("pypdf", _pdf, "a PDF"),
    ".ipynb": ("nbformat", _notebook, "a notebook"),
    ".html": ("bs4", _page, "a web page"),
    ".htm": ("bs4", _page, "a web page"),
}


def document_text(path: Path) -> str:
    library, _, kind = KINDS[path.suffix.lower()]
    require_extra("documents", library)
    try:
        with closing(Child(_Reader, quiet=True)) as child:
            return str(child.call("read", path, seconds=_SECONDS))
    except ChildError as error:
        raise InputError(f"it cannot be read as {kind}: the reader {error}.") from None


class _Reader:
    def read(self, path: Path) -> str:
        lines, size = [], 0
        for line in KINDS[path.suffix.lower()][1](path):
            lines.append(line)
            if (size := size + len(line) + 1) > MAX_MEGABYTES * MEGABYTE:
                raise InputError(f"its text is larger than the limit of {MAX_MEGABYTES} MB.")
        return "\n".join(lines).replace("\r", "")
