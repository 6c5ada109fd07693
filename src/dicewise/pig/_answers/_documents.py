"""The text of a spreadsheet, a Word document, a PDF, a notebook or a web page, part by part.

A table's cells come with tabs between them. Each library runs in a child process, since a document
can be made to take any amount of time or memory.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from dicewise._support.child import Child
from dicewise._support.errors import ChildError, InputError
from dicewise._support.extras import require_extra
from dicewise._support.files import MEGABYTE, read_text
from dicewise.pig._answers._reading import Doubt, Standing

MAX_MEGABYTES = 30

_SECONDS = 60
_PICTURES = Doubt("it has pictures, which are not read.", slight=True)


class Part(NamedTuple):
    text: str
    place: str = ""
    title: str = ""
    standing: Standing = Standing.HANDED_IN


Parts = Iterator[Part | Doubt]


def text_in(path: Path) -> str:
    """Only its numbers matter, so a title in any alphabet may be garbled."""
    return read_text(path, MAX_MEGABYTES, errors="replace")


def _excel(path: Path) -> Parts:
    import openpyxl

    with path.open("rb") as file:
        sheets: Any = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
        for sheet in sheets:
            sheet.reset_dimensions()  # Some programs store a wrong size.
            rows = sheet.iter_rows(values_only=True)
            text = "\n".join("\t".join("" if c is None else str(c) for c in row) for row in rows)
            if sheet.sheet_state == "visible":
                yield Part(text, f"sheet {sheet.title}", sheet.title)
            else:
                yield Part(text, f"hidden sheet {sheet.title}", standing=Standing.QUOTED)


def _rendered(html: str) -> str:
    from inscriptis import get_text
    from inscriptis.model.config import ParserConfig

    return str(get_text(html, ParserConfig(table_cell_separator="\t")))


def _html(html: str) -> Parts:
    yield Part(_rendered(html))
    if "<img" in html.lower():
        yield _PICTURES


def _page(path: Path) -> Parts:
    return _html(text_in(path))


def _word(path: Path) -> Parts:
    import mammoth

    no_picture = mammoth.images.img_element(lambda _: {})
    with path.open("rb") as file:
        html = mammoth.convert_to_html(file, style_map="strike => !", convert_image=no_picture)
    return _html(html.value)


def _pdf(path: Path) -> Parts:
    import pypdfium2

    pages = list(pypdfium2.PdfDocument(path))
    texts = ["\n".join(_upright(page)) for page in pages]
    yield Part("\n".join(texts))
    for number, (page, text) in enumerate(zip(pages, texts, strict=True), start=1):
        if any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])):
            scan = Doubt(f"page {number} is a picture. Hand in the table as text.")
            yield _PICTURES if text.strip() else scan


def _upright(page: Any) -> Iterator[str]:
    """The page is turned to each side in turn: PDFium scrambles rows that do not stand upright."""
    import pypdfium2
    from pypdfium2.raw import FPDFText_GetCharAngle, FPDFText_GetUnicode

    page.set_rotation(0)
    for _ in range(4):
        text = page.get_textpage()
        letters = [chr(FPDFText_GetUnicode(text, n)) for n in range(text.count_chars())]
        kept = [
            letter
            for n, letter in enumerate(letters)
            if letter.isspace() or math.cos(FPDFText_GetCharAngle(text, n)) > 0.7
        ]
        yield "".join(kept)
        if len(kept) == len(letters):
            return
        for drawn in page.get_objects(max_depth=1):
            drawn.transform(pypdfium2.PdfMatrix().rotate(90))


def _notebook(path: Path) -> Parts:
    import nbformat

    reads: Any = nbformat.reads
    cells = reads(text_in(path), as_version=4).cells
    if not any(cell.get("outputs") for cell in cells):
        yield Doubt("it has no outputs. Run all its cells, and save it again.", slight=True)
    title = ""
    for number, cell in enumerate(cells, start=1):
        place, streams = f"cell {number}", {"stdout": "", "stderr": ""}
        if cell.cell_type == "markdown":
            yield Part(cell.source, place, standing=Standing.README)
        for output in cell.get("outputs", ()):
            data = output.get("data", {})
            if output.output_type == "error":
                yield Doubt(f"{place} raised {output.ename}.")
            elif any(kind.startswith("image/") for kind in data):
                yield _PICTURES
            elif output.output_type == "stream":
                streams[output.name] += output.text
            elif "text/html" in data and not _is_whole(data.get("text/plain", "<")):
                streams["stdout"] += f"\n{_rendered(data['text/html'])}\n"
            else:
                shown = data.get("text/markdown") or data.get("text/plain", "")
                streams["stdout"] += f"\n{shown}\n"
        yield from (Part(text, f"output of {place}", title) for text in streams.values() if text)
        title = cell.source.strip().rpartition("\n")[2] if cell.cell_type == "markdown" else ""


def _is_whole(plain: str) -> bool:
    """Whether an output's plain text shows what its HTML does, and not just an object's name."""
    return not plain.startswith("<") and "..." not in plain


# By ending: the libraries, how to read it, and what it is called.
KINDS: dict[str, tuple[tuple[str, ...], Callable[[Path], Parts], str]] = {
    ".xlsx": (("openpyxl",), _excel, "an Excel workbook"),
    ".xlsm": (("openpyxl",), _excel, "an Excel workbook"),
    ".docx": (("mammoth", "inscriptis"), _word, "a Word document"),
    ".pdf": (("pypdfium2",), _pdf, "a PDF"),
    ".ipynb": (("nbformat", "inscriptis"), _notebook, "a notebook"),
    ".html": (("inscriptis",), _page, "a web page"),
    ".htm": (("inscriptis",), _page, "a web page"),
}


def parts_of(path: Path) -> list[Part | Doubt]:
    libraries, _, kind = KINDS[path.suffix.lower()]
    require_extra("documents", *libraries)
    try:
        with closing(Child(_Reader, quiet=True)) as child:
            return list(child.call("read", path, seconds=_SECONDS))
    except ChildError as error:
        raise InputError(f"it cannot be read as {kind}: the reader {error}.") from None


class _Reader:
    def read(self, path: Path) -> list[Part | Doubt]:
        parts = list(KINDS[path.suffix.lower()][1](path))
        if sum(len(p.text) for p in parts if isinstance(p, Part)) > MAX_MEGABYTES * MEGABYTE:
            raise InputError(f"its text is larger than the limit of {MAX_MEGABYTES} MB.")
        return parts
