"""Tracked changes, accepted."""

from lxml import etree

from stepwell.knowledge.reading.package import Element, tag

_GONE = ("del", "moveFrom")


def accept_changes(root: Element) -> None:
    """Leave only what a reader sees once every change is accepted."""
    for path in ("{*}tr/{*}trPr/{*}del", "{*}tc/{*}tcPr/{*}cellDel", "{*}r/{*}rPr/{*}vanish"):
        for mark in root.findall(f".//{path}"):
            if not {"0", "false"}.intersection(mark.values()):
                _remove(list(mark.iterancestors())[1])
    for paragraph in list(root.iter("{*}p")):
        if any(paragraph.find(f"{{*}}pPr/{{*}}rPr/{{*}}{gone}") is not None for gone in _GONE):
            _run_on(paragraph)
    # A fallback repeats its text box for older programs, and `rt` is a reading aid above a word.
    etree.strip_elements(
        root, *(f"{{*}}{name}" for name in (*_GONE, "pPrChange", "Fallback", "rt"))
    )


def _run_on(paragraph: Element) -> None:
    """With its end deleted, what is left of a paragraph opens the next, and it has no number."""
    etree.strip_elements(paragraph, *(f"{{*}}{name}" for name in _GONE))
    following = next(paragraph.itersiblings("{*}p", "{*}tbl"), None)
    if following is not None and following.tag == paragraph.tag:
        following[:0] = [child for child in paragraph if tag(child) != "pPr"]
    if paragraph.find(".//{*}t") is None:
        _remove(paragraph)


def _remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)
