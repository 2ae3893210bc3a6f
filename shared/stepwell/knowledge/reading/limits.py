"""Every limit on what is read. docs/formats.md states them. Imports no document library."""

from stepwell.errors import TooLarge

MB = 1024 * 1024

FILE_BYTES = 200 * MB
ARCHIVE_BYTES = 1024 * MB
ARCHIVE_MEMBERS = 20_000
ARCHIVE_UNPACKED_BYTES = 4096 * MB
ARCHIVE_NESTING = 4
PATH_CHARACTERS = 900

# Office files and EPUBs are zips of XML, which takes several times its size once parsed.
PACKAGE_UNPACKED_BYTES = 1024 * MB
PACKAGE_MARKUP_BYTES = 300 * MB
PACKAGE_MEMBERS = 50_000

PAGES = 10_000
PAGES_PER_PART = 20
PICTURES_IN_A_DOCUMENT = 100
IMAGE_PIXELS = 120_000_000
TABLE_CELLS = 5_000_000
MARKDOWN_CHARACTERS = 50_000_000


def check_file_size(size: int) -> None:
    if size > FILE_BYTES:
        raise TooLarge(f"The file is over the limit of {FILE_BYTES // MB} MB. Split it.")


def check_archive_size(size: int) -> None:
    if size > ARCHIVE_BYTES:
        raise TooLarge(f"The archive is over the limit of {ARCHIVE_BYTES // MB:,} MB. Split it.")


def check_pages(count: int) -> None:
    if count > PAGES:
        raise TooLarge(f"The file has {count:,} pages, and the limit is {PAGES:,}. Split it.")


def check_cells(count: int) -> None:
    if count > TABLE_CELLS:
        raise TooLarge(f"The file's tables pass the limit of {TABLE_CELLS:,} cells. Split it.")


def check_text(length: int) -> None:
    if length > MARKDOWN_CHARACTERS:
        raise TooLarge(
            f"The file's text passes the limit of {MARKDOWN_CHARACTERS:,} characters. Split it."
        )
