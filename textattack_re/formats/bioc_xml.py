"""BioC's XML, one document at a time, in the shape of its JSON."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from textattack_re.core.errors import InputError
from textattack_re.formats.container import Fields, Rows, TextContainer
from textattack_re.formats.textfile import MAX_LINE

# The children of each element, in the order of BioC's DTD, and its attributes.
_CHILDREN = {
    "document": ("id", "infon", "passage", "annotation", "relation"),
    "passage": ("infon", "offset", "text", "sentence", "annotation", "relation"),
    "sentence": ("infon", "offset", "text", "annotation", "relation"),
    "annotation": ("infon", "location", "text"),
    "relation": ("infon", "node"),
    "location": (),
    "node": (),
}
_ATTRIBUTES = {"annotation": ("id",), "relation": ("id",), "location": ("offset", "length"), "node": ("refid", "role")}
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class BiocXml(TextContainer):
    unit = "record"

    def _top_level(self) -> Iterator[Element]:
        """The children of the collection. ElementTree fetches no DTD or entity from outside the file."""
        parser: Any = ElementTree.XMLPullParser(("start", "end"))
        path: list[Element] = []
        size, has_started = 0, False
        try:
            for line, piece in self.file.pieces():
                parser.feed(piece if has_started else piece.lstrip())
                size, has_started = size + len(piece), has_started or bool(piece.strip())
                for event, element in parser.read_events():
                    if event == "start":
                        path.append(element)
                    elif path.pop() is not None and len(path) == 1:
                        yield element
                        path[0].remove(element)
                        size = 0
                if size > 10 * MAX_LINE:
                    raise InputError(f"{self.file.path}, line {line}: a document over {10 * MAX_LINE:,} characters")
            parser.close()
        except ElementTree.ParseError as error:
            raise InputError(f"{self.file.path}: not valid XML: {error}") from None

    def rows(self) -> Rows:
        return enumerate((_as_json(element) for element in self._top_level() if element.tag == "document"), 1)

    def dump(self, stream: IO[str], rows: Iterable[Fields], added: Sequence[str]) -> None:
        stream.write('<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE collection SYSTEM "BioC.dtd"><collection>')
        for element in self._top_level() if self._file else map(Element, ("source", "date", "key")):
            if element.tag == "document":
                break
            stream.write(_as_text(element))
        stream.writelines(_as_text(_as_element("document", row)) for row in rows)
        stream.write("</collection>\n")

    @property
    def output_encoding(self) -> str:
        return "utf-8"


def _as_json(element: Element) -> dict[str, Any]:
    fields: dict[str, Any] = dict(element.attrib)
    for tag in _CHILDREN[element.tag]:
        if tag == "infon":
            fields["infons"] = {infon.get("key", ""): infon.text or "" for infon in element.iterfind(tag)}
        elif tag in _CHILDREN:
            fields[f"{tag}s"] = list(map(_as_json, element.iterfind(tag)))
        elif (text := element.findtext(tag)) is not None:
            fields[tag] = text
    for key in {"offset", "length"} & fields.keys():
        if re.fullmatch(r"\s*\d{1,15}\s*", fields[key]):
            fields[key] = int(fields[key])
    return fields


def _as_element(tag: str, fields: Fields) -> Element:
    element = Element(tag, {key: str(fields[key]) for key in _ATTRIBUTES.get(tag, ()) if key in fields})
    for child in _CHILDREN[tag]:
        if child == "infon":
            for key, value in (fields.get("infons") or {}).items():
                ElementTree.SubElement(element, child, key=key).text = str(value)
        elif child in _CHILDREN:
            element.extend([_as_element(child, each) for each in fields.get(f"{child}s") or ()])
        elif fields.get(child) is not None:
            ElementTree.SubElement(element, child).text = str(fields[child])
    return element


def _as_text(element: Element) -> str:
    """A parser would drop a bare carriage return, and so move every later offset."""
    element.tail = None
    return _NOT_IN_XML.sub(" ", ElementTree.tostring(element, "unicode")).replace("\r", "&#13;")
