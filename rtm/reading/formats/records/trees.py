"""HTML as a tree, for records whose markup says which part is which."""

from lxml import etree

from rtm.reading.limits import check_before_parsing


def whole_tree(html: str) -> etree._Element | None:
    """None if the parser stopped before the end, as it does in a page nested too deeply."""
    check_before_parsing(html, "<")
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    tree = etree.fromstring(html.encode(), parser)
    return None if parser.error_log.filter_from_fatals() else tree
