"""Telling what a file is from its content, and saying why when it is nothing that we read."""

import codecs
import io
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

_HEAD_BYTES = 8192
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_CONTROLS = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_WIDE_LINE = re.compile(rb"(?:[\t -~]\0){8}|\r\0\n\0|\0\r\0\n")
_HTML = re.compile(rb"\s*(?:<\?xml[^>]*>\s*|<!--[^>]*>\s*)*<(?:!doctype html|html|head|body|table)")
_OLE = b"\xd0\xcf\x11\xe0"

# Text under one of these names is more likely a failed download's error message than the file.
_NEVER_TEXT = {"pdf", "docx", "pptx", "xlsx", "epub", "zip", "png", "jpg", "jpeg"}
_KNOWN_BUT_UNREAD = {
    rb"%PDF": "The PDF is damaged or cut short. Download or export it again.",
    rb"\{\\rtf": "RTF files can't be read. Save it as .docx or PDF.",
    rb"Rar!\x1a|7z\xbc\xaf": "RAR and 7z archives can't be unpacked. Pack it as zip or tar.gz.",
    rb"....ftyp(?:hei|mif1)": "HEIC pictures can't be read. Export it as JPEG or PNG.",
    rb"....ftyp|ID3[\2-\4]|OggS\0|fLaC|RIFF....(?:WAVE|AVI )|\x1a\x45\xdf\xa3": (
        "Audio and video can't be read. Add a transcript instead."
    ),
    rb"version https://git-lfs": "This is a Git LFS pointer. Run `git lfs pull` and add it again.",
}


@dataclass
class Specimen:
    """A file under examination."""

    data: bytes
    name: str

    @cached_property
    def head(self) -> bytes:
        return self.data[:_HEAD_BYTES]

    @cached_property
    def suffix(self) -> str:
        return suffix_of(self.name)

    @cached_property
    def members(self) -> list[str]:
        if not self.head.startswith(b"PK"):
            return []
        try:
            return zipfile.ZipFile(io.BytesIO(self.data)).namelist()
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            return []

    @cached_property
    def known_refusal(self) -> str | None:
        known = _KNOWN_BUT_UNREAD.items()
        return next((why for sign, why in known if re.match(sign, self.head, re.DOTALL)), None)

    @cached_property
    def is_text(self) -> bool:
        if not self.head or self.known_refusal or self.head.startswith((_OLE, b"PK\3\4")):
            return False
        if self.head.startswith(_WIDE_MARKS) or _WIDE_LINE.search(self.head[:256]):
            return True
        return len(_CONTROLS.findall(self.head)) <= 1 + len(self.head) // 100


Sign = Callable[[Specimen], bool]


def suffix_of(name: str) -> str:
    """The extension, or the whole name where there is none, as for a Makefile."""
    return PurePosixPath(name).name.rpartition(".")[2].lower()


def begins(pattern: bytes) -> Sign:
    return lambda file: bool(re.match(pattern, file.head, re.DOTALL))


def holds(member: str) -> Sign:
    """A zip that has this member."""
    return lambda file: any(re.fullmatch(member, name) for name in file.members)


def text(suffixes: str = "") -> Sign:
    """Text whose name ends in one of these, or any text if none is given."""
    wanted = set(suffixes.split())
    return lambda file: (
        file.is_text and (file.suffix in wanted if wanted else file.suffix not in _NEVER_TEXT)
    )


def delimited(suffixes: str) -> Sign:
    """Text that is named as a table, or whose lines all have the same number of separators."""
    by_name = text(suffixes)

    def is_even(head: bytes, separator: bytes) -> bool:
        lines = re.sub(rb'"[^"]*"', b"", head.replace(b"\0", b"")).splitlines()[:-1]
        counts = {len(re.findall(separator, line)) for line in lines}
        return len(lines) > 2 and len(counts) == 1 and 0 not in counts

    return lambda file: (
        by_name(file)
        or (
            file.is_text
            and file.suffix != "log"
            and any(is_even(file.head, each) for each in (rb"(?<=.)\t", rb",(?=\w)", rb";(?=\w)"))
        )
    )


def markup(suffixes: str) -> Sign:
    """Text that is named as HTML, or opens as HTML does."""
    by_name = text(suffixes)
    return lambda file: (
        by_name(file)
        or (file.is_text and bool(_HTML.match(file.head.removeprefix(codecs.BOM_UTF8).lower())))
    )


def why_not(file: Specimen) -> str:
    if not file.data:
        return "The file is empty. Check that it was saved or downloaded in full."
    if file.known_refusal:
        return file.known_refusal
    if file.head.startswith(_OLE):
        if "EncryptedPackage".encode("utf-16-le") in file.data:
            return "The file is encrypted with a password. Save a copy without one and add that."
        return (
            "The file is in an old Office format (.doc, .xls, .ppt or .msg). "
            "Save it as .docx, .xlsx, .pptx or PDF."
        )
    if file.members:
        return "This kind of document can't be read. Export it as .docx, .xlsx, .pptx or PDF."
    if file.head.startswith(b"PK") or file.suffix in _NEVER_TEXT:
        return "The file is damaged, or is not what its name says. Download or save it again."
    return (
        "This kind of file is not supported. Add PDF, DOCX, PPTX, XLSX, CSV, HTML, EPUB, "
        "Markdown, text, JSON, source code or images."
    )
