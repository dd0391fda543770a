"""Small files of each format, built from paragraphs of text."""

import io
import json
import tarfile
import zipfile
import zlib
from email.message import EmailMessage
from html import escape

import openpyxl
import pytest

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(members, compression=""):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode=f"w:{compression}") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return file.getvalue()


def word_package(body):
    document = f'<w:document xmlns:w="{WORD}" xmlns:mc="mc"><w:body>{body}</w:body></w:document>'
    return zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": document})


def docx(paragraphs):
    return word_package(
        "".join(f"<w:p><w:r><w:t>{escape(p)}</w:t></w:r></w:p>" for p in paragraphs)
    )


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def xlsx(paragraphs):
    return workbook(notes=[["id", "note"], *enumerate(paragraphs)])


def parquet_of(records):
    pyarrow = pytest.importorskip("pyarrow")
    file = io.BytesIO()
    pytest.importorskip("pyarrow.parquet").write_table(pyarrow.Table.from_pylist(records), file)
    return file.getvalue()


def parquet(paragraphs):
    return parquet_of([{"id": n, "by": "ann", "note": p} for n, p in enumerate(paragraphs)])


def pdf_of(*pages):
    """Each page is a list of lines."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>".encode(),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for lines in pages:
        shown = "".join(f"<{line.encode('cp1252').hex()}> Tj 0 -14 Td " for line in lines)
        content = zlib.compress(f"BT /F 10 Tf 50 750 Td {shown}ET".encode())
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
            b"/Contents %d 0 R>>" % (len(objects) + 2),
            b"<</Length %d/Filter/FlateDecode>>stream\n%s\nendstream" % (len(content), content),
        ]
    file, index = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    count = len(objects) + 1
    end = b"xref\n0 %d\n%strailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n"
    return file + end % (count, index, count, len(file))


def html(paragraphs):
    body = "".join(f"<p>{escape(paragraph)}" for paragraph in paragraphs)
    return f"<!DOCTYPE html><style>p {{color: red}}</style>{body}".encode()


def message(text, **options):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "ann@example.org", "News of the week"
    mail.set_content(text, **options)
    return mail


def eml(paragraphs):
    mail = message("\n\n".join(paragraphs), cte="quoted-printable")
    mail.add_attachment(bytes(range(256)), "image", "png", filename="photo.png")
    return bytes(mail)


def mbox(paragraphs):
    separator = b"From ann@example.org Mon May  6 10:00:00 2024\n"
    return b"\n".join(separator + bytes(message(p, cte="base64")) for p in paragraphs)


WRITERS = {
    "docx": docx,
    "xlsx": xlsx,
    "parquet": parquet,
    "pdf": pdf_of,
    "html": html,
    "eml": eml,
    "mbox": mbox,
    "json": lambda paragraphs: json.dumps([{"text": p} for p in paragraphs], indent=1).encode(),
}
