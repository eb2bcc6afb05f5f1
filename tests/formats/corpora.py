"""One document, spelled by hand as each tool spells it, and what the tools' own readers would find in a file."""

import json
import re

import bioc
from bioc import biocjson, biocxml, brat, pubtator

FIRST, SECOND = "The café Acme quietly bought Bolt.", "Later Acme hired young Ann."
TEXT = f"{FIRST} {SECOND}"
SENTENCES = [sentence.replace(".", " .").split() for sentence in (FIRST, SECOND)]
TOKENS = [*SENTENCES[0], *SENTENCES[1]]
OFFSETS = [match.span() for match in re.finditer(r"\w+|\.", TEXT)]
MENTIONS = [(2, "Org"), (5, "Org"), (8, "Org"), (11, "Per")]  # by their token
RELATIONS = [(0, 1, "bought"), (2, 3, "hired")]
NAMES = ["Acme", "Bolt", "Acme", "Ann"]
SPANS = [(*OFFSETS[token], kind) for token, kind in MENTIONS]
CONCEPTS = ["C1", "C2", "C1", "C3"]


def _prodigy_span(number):
    (token, kind), (start, end, _) = MENTIONS[number], SPANS[number]
    return {"start": start, "end": end, "token_start": token, "token_end": token, "label": kind}


def _bioc_document(by_concept):
    document = bioc.BioCDocument()
    document.id = "7"
    for offset, text in ((0, FIRST), (len(FIRST) + 1, SECOND)):
        document.add_passage(passage := bioc.BioCPassage.of_text(text, offset))
        for number, (start, end, kind) in enumerate(SPANS):
            if offset <= start < offset + len(text):
                annotation = bioc.BioCAnnotation()
                annotation.id, annotation.text, annotation.infons = f"T{number}", NAMES[number], {"type": kind}
                annotation.infons |= {"identifier": CONCEPTS[number]} if by_concept else {}
                annotation.add_location(bioc.BioCLocation(start, end - start))
                passage.add_annotation(annotation)
    for head, tail, label in RELATIONS:
        relation = bioc.BioCRelation()
        relation.id, relation.infons = f"R{head}", {"type": label}
        if by_concept:
            relation.infons |= {"entity1": CONCEPTS[head], "entity2": CONCEPTS[tail]}
        else:
            relation.add_node(bioc.BioCNode(f"T{tail}", "Arg2"))
            relation.add_node(bioc.BioCNode(f"T{head}", "Arg1"))
        document.add_relation(relation)
    return bioc.BioCCollection.of_documents(document)


RECORDS = {
    "spert": {
        "tokens": TOKENS,
        "entities": [{"type": kind, "start": token, "end": token + 1} for token, kind in MENTIONS],
        "relations": [{"type": label, "head": head, "tail": tail} for head, tail, label in RELATIONS],
        "orig_id": 7,
    },
    "dygie": {
        "doc_key": "7",
        "sentences": SENTENCES,
        "ner": [[[2, 2, "Org"], [5, 5, "Org"]], [[8, 8, "Org"], [11, 11, "Per"]]],
        "relations": [[[2, 2, 5, 5, "bought"]], [[8, 8, 11, 11, "hired"]]],
        "clusters": [[[2, 2], [8, 8]]],
    },
    "docred": {
        "title": "7",
        "sents": SENTENCES,
        "vertexSet": [
            [
                {"name": "Acme", "sent_id": 0, "pos": [2, 3], "type": "Org"},
                {"name": "Acme", "sent_id": 1, "pos": [1, 2], "type": "Org"},
            ],
            [{"name": "Bolt", "sent_id": 0, "pos": [5, 6], "type": "Org"}],
            [{"name": "Ann", "sent_id": 1, "pos": [4, 5], "type": "Per"}],
        ],
        "labels": [{"r": "bought", "h": 0, "t": 1, "evidence": [0]}, {"r": "hired", "h": 0, "t": 2, "evidence": [1]}],
    },
    "casrel": {"text": TEXT, "triple_list": [["Acme", "bought", "Bolt"], ["Acme", "hired", "Ann"]]},
    "prodigy": {
        "text": TEXT,
        "tokens": [
            {"text": TEXT[start:end], "start": start, "end": end, "id": number, "ws": TEXT[end : end + 1] == " "}
            for number, (start, end) in enumerate(OFFSETS)
        ],
        "spans": list(map(_prodigy_span, range(4))),
        "relations": [
            {"head": MENTIONS[head][0], "child": MENTIONS[tail][0], "label": label}
            | {"head_span": _prodigy_span(head), "child_span": _prodigy_span(tail)}
            for head, tail, label in RELATIONS
        ],
        "answer": "accept",
    },
    "doccano": {
        "id": 7,
        "text": TEXT,
        "entities": [
            {"id": number, "label": kind, "start_offset": start, "end_offset": end}
            for number, (start, end, kind) in enumerate(SPANS)
        ],
        "relations": [{"id": head, "from_id": head, "to_id": tail, "type": label} for head, tail, label in RELATIONS],
    },
    "label-studio": {
        "id": 7,
        "data": {"title": "A long title, which is longer than the text that was annotated, by far", "body": TEXT},
        "annotations": [
            {
                "result": [
                    *(
                        {"id": f"r{number}", "from_name": "label", "to_name": "txt", "type": "labels"}
                        | {"value": {"start": start, "end": end, "text": TEXT[start:end], "labels": [kind]}}
                        for number, (start, end, kind) in enumerate(SPANS)
                    ),
                    {"from_id": "r0", "to_id": "r1", "type": "relation", "direction": "right", "labels": ["bought"]},
                    {"from_id": "r3", "to_id": "r2", "type": "relation", "direction": "left", "labels": ["hired"]},
                ]
            }
        ],
    },
}
_LINES = ("dygie", "prodigy", "doccano")
FILES = {
    name: json.dumps(record, ensure_ascii=False) + "\n" if name in _LINES else json.dumps([record], indent=1)
    for name, record in RECORDS.items()
}
FILES["bioc xml"] = biocxml.dumps(_bioc_document(by_concept=False))
FILES["bioc json"] = biocjson.dumps(_bioc_document(by_concept=True))
FILES["pubtator"] = (
    f"7|t|{FIRST}\n7|a|{SECOND}\n"
    + "".join(f"7\t{a}\t{b}\t{TEXT[a:b]}\t{kind}\t{id}\n" for (a, b, kind), id in zip(SPANS, CONCEPTS, strict=True))
    + "7\tbought\tC1\tC2\tNovel\n7\thired\tC1\tC3\tNo\n\n"
)
ANN = "".join(f"T{n}\t{kind} {a} {b}\t{TEXT[a:b]}\n" for n, (a, b, kind) in enumerate(SPANS))
ANN += "R1\tbought Arg1:T0 Arg2:T1\t\nR2\thired Arg1:T2 Arg2:T3\n#1\tAnnotatorNotes T0\ta firm\n"
CORPORA = [*FILES, "brat"]


def write(folder, name, content=None):
    path = folder / "corpus"
    if name == "brat":
        path.mkdir()
        (path / "7.txt").write_text(TEXT, "utf-8")
        (path / "7.ann").write_text(content or ANN, "utf-8")
    else:
        path.write_text(content or FILES[name], "utf-8")
    return path


def annotated_words(name, path):
    """The words at each annotation's offsets, document by document. This uses no code of ours."""
    if name == "brat":
        documents = [brat.loads(file.with_suffix(".txt").read_text(), file.read_text()) for file in path.glob("*.ann")]
        return [[d.text[e.total_span[0] : e.total_span[1]] for e in d.entities] for d in documents]
    content = path.read_text("utf-8")
    if name == "pubtator":
        return [[d.text[a.start : a.end] for a in d.annotations] for d in pubtator.loads(content)]
    if name.startswith("bioc"):
        collection = (biocxml if name == "bioc xml" else biocjson).loads(content)
        return [
            [
                p.text[a.total_span.offset - p.offset : a.total_span.end - p.offset]
                for p in d.passages
                for a in p.annotations
            ]
            for d in collection.documents
        ]
    records = map(json.loads, content.splitlines()) if name in _LINES else json.loads(content)
    return [_words(name, record) for record in records]


def _words(name, record):
    if name == "spert":
        return [" ".join(record["tokens"][each["start"] : each["end"]]) for each in record["entities"]]
    if name == "dygie":
        tokens = [token for sentence in record["sentences"] for token in sentence]
        mentions = [mention for sentence in record["ner"] for mention in sentence]
        starts = {start for start, _, _ in mentions}
        assert all({each[0], each[2]} <= starts for sentence in record["relations"] for each in sentence)
        assert all(start in starts for cluster in record["clusters"] for start, _ in cluster)
        return [" ".join(tokens[start : last + 1]) for start, last, _ in mentions]
    if name == "docred":
        mentions = sorted((each["sent_id"], *each["pos"]) for entity in record["vertexSet"] for each in entity)
        return [" ".join(record["sents"][sentence][start:end]) for sentence, start, end in mentions]
    if name == "casrel":
        return re.findall("|".join({name for triple in record["triple_list"] for name in triple[::2]}), record["text"])
    if name == "prodigy":
        text, tokens = record["text"], record["tokens"]
        assert all((text[t["start"] : t["end"]], t["id"]) == (t["text"], n) for n, t in enumerate(tokens))
        assert "".join(token["text"] + " " * token["ws"] for token in tokens) == text
        for relation in record["relations"]:
            for end in ("head", "child"):
                assert relation[f"{end}_span"] in record["spans"]
                assert relation[end] == relation[f"{end}_span"]["token_end"]
        assert all(tokens[span["token_start"]]["start"] == span["start"] for span in record["spans"])
        return [text[span["start"] : span["end"]] for span in record["spans"]]
    if name == "doccano":
        return [record["text"][each["start_offset"] : each["end_offset"]] for each in record["entities"]]
    values = [result["value"] for result in record["annotations"][0]["result"] if "value" in result]
    return [record["data"].get("body", record["data"].get("text"))[value["start"] : value["end"]] for value in values]
