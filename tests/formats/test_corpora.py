"""Which pairs a corpus gives, what each format has of its own, and the scores over them."""

import copy
import json
import logging
from collections import Counter

import pytest

import textattack_re as tre
from tests.formats import corpora
from tests.formats.corpora import ANN, FILES, RECORDS
from tests.formats.test_contract import FACTS, facts
from tests.toys import Function, write_lines
from textattack_re import Dataset, InputError
from textattack_re.core.example import Edit
from textattack_re.formats.markers import mark


def changed(name, **fields):
    return copy.deepcopy(RECORDS[name]) | fields


def unrelated(data):
    return [tuple(map(each.surface, each.entities)) for each in data if each.label == "no_relation"]


def always(label, labels=("bought", "hired", "owns", "no_relation")):
    return Function(labels, lambda example: [float(each == label) for each in labels])


def test_unrelated_pairs_are_those_in_a_sentence_whose_types_can_relate():
    assert unrelated(Dataset([RECORDS["docred"]])) == [("Bolt", "Acme")]
    everything = [("Bolt", "Acme"), ("Ann", "Acme"), ("Bolt", "Ann"), ("Ann", "Bolt")]
    assert unrelated(Dataset([RECORDS["docred"]], negatives="all")) == everything
    assert unrelated(Dataset([RECORDS["docred"]], negatives="none")) == []


def test_a_number_of_unrelated_pairs_is_exact_and_follows_the_seed():
    def drawn(seed):
        return list(Dataset([RECORDS["spert"]] * 20, negatives=2, random_seed=seed))

    assert Counter(example.label for example in drawn(1)) == {"bought": 20, "hired": 20, "no_relation": 80}
    assert drawn(1) == drawn(1) != drawn(2)


def test_a_relation_without_direction_is_not_unrelated_the_other_way(tmp_path):
    data = Dataset(corpora.write(tmp_path, "pubtator"), negatives="all")
    assert [set(pair) for pair in unrelated(data)] == [{"Bolt", "Ann"}]


def test_the_whole_document_protects_further_mentions_and_keeps_ids():
    example = next(iter(Dataset([RECORDS["docred"]], context="document")))
    assert mark(example) == "The café ⟦Acme⟧ quietly bought ⟪Bolt⟫ . Later Acme hired young Ann ."
    assert [mention[:2] for mention in example.mentions] == [(8, 9)]
    assert [entity["id"] for entity in example.row.entities] == ["0", "1"]


@pytest.mark.parametrize("option", [{"negatives": "all"}, {"context": "document"}])
def test_options_for_corpora_are_refused_for_rows(option):
    with pytest.raises(InputError, match="cannot be used with data in the format plain"):
        Dataset([("a text", "label")], **option)


def test_what_is_left_out_is_counted_with_its_cause(caplog):
    triples = [["Acme", "bought", "Bolt"]] * 2 + [["Acme", "owns", "Zed"], ["Ann", "is", "Ann"]]
    with caplog.at_level(logging.INFO, "textattack_re"):
        list(Dataset([changed("casrel", triple_list=triples)]))
    assert "read 1 relations of 1 pairs in 1 documents, and left out 3" in caplog.text
    for cause in ("the text does not mention", "the same relation again", "head and tail are the same words"):
        assert cause in caplog.text


def test_a_repeated_name_takes_the_nearest_whole_words():
    text = "York lost , and Yorkshire fans in New York met Ann in York ."
    record = {"text": text, "triple_list": [["Ann", "in", "York"], ["Ann", "visits", "New York"]]}
    example = next(iter(Dataset([record])))
    assert mark(example) == "York lost , and Yorkshire fans in New York met ⟦Ann⟧ in ⟪York⟫ ."
    assert [mention[:2] for mention in example.mentions] == [(0, 1)]


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("pubtator", "\t9\t13\t", "\t8\t12\t", "corpus, line 1, document 7: the name 'Acme' contradicts its span"),
        ("pubtator", "7\t9\t13", "7\t9\tx", "line 3: a line in document 7 is neither"),
        ("docred", '"t": 2', '"t": 9', "record 1, document 7: the relation 'hired' names the entity 9"),
        ("docred", '"sent_id": 1', '"sent_id": 5', "document 7: entity 0: sentence 5 has no tokens"),
        ("dygie", "[11, 11,", "[11, 40,", "line 1, document 7: the span .* out of range"),
        ("bioc xml", "</passage>", "</pass>", "corpus: not valid XML: mismatched tag: line"),
        ("brat", "Arg2:T3", "Arg2:T9", r"7\.ann, document 7: line 6: the relation 'hired' names the entity 'T9'"),
    ],
)
def test_bad_input_names_file_document_and_cause(tmp_path, name, old, new, message):
    with pytest.raises(InputError, match=message):
        list(Dataset(corpora.write(tmp_path, name, FILES.get(name, ANN).replace(old, new))))


def test_a_document_with_too_many_pairs_is_refused():
    entities = [{"type": "T", "start": i, "end": i + 1} for i in range(400)]
    with pytest.raises(InputError, match="159,600 pairs of entities, and a document may have 100,000"):
        list(Dataset([{"tokens": ["a"] * 400, "entities": entities, "relations": []}]))


def test_a_rejected_prodigy_task_gives_nothing():
    assert list(Dataset([RECORDS["prodigy"], changed("prodigy", answer="reject")])) == list(
        Dataset([RECORDS["prodigy"]])
    )


def test_label_studio_takes_the_ground_truth_and_reads_both_directions():
    record = changed("label-studio")
    chosen = record["annotations"][0] | {"ground_truth": True}
    chosen["result"][-1] |= {"direction": "bi", "labels": ["knows", "met"]}
    record["annotations"] = [chosen, {"result": chosen["result"][:5]}, {"result": [], "was_cancelled": True}]
    both = [(*pair, label) for pair in (("Acme", "Ann"), ("Ann", "Acme")) for label in ("knows", "met")]
    assert facts(Dataset([record])) == sorted([FACTS[1], *both])


@pytest.mark.parametrize("emoji_width", [1, 2])
def test_doccanos_offsets_may_count_an_emoji_twice(tmp_path, emoji_width):
    record = changed("doccano", text=f"😀 {corpora.TEXT}")
    for entity in record["entities"]:
        entity.update({key: entity[key] + emoji_width + 1 for key in ("start_offset", "end_offset")})
    data = Dataset([record], negatives="none")
    assert facts(data) == FACTS
    data.write(tmp_path / "out", [next(iter(data)).apply([Edit(0, 1, ())])])
    assert corpora.annotated_words("doccano", tmp_path / "out") == [corpora.NAMES]


def test_dygies_events_and_predictions_follow_edits(tmp_path):
    record = changed("dygie", events=[[], [[[9, "Hire"], [8, 8, "Firm"], [11, 11, "Person"]]]])
    data = Dataset([record | {"predicted_ner": [[], [[11, 11, "Per", 3.5, 0.9]]]}])
    data.write(tmp_path / "out", [next(iter(data)).apply([Edit(0, 1, ())])])
    written = json.loads((tmp_path / "out").read_text())
    assert written["events"] == [[], [[[8, "Hire"], [7, 7, "Firm"], [10, 10, "Person"]]]]
    assert written["predicted_ner"] == [[], [[10, 10, "Per", 3.5, 0.9]]]


def test_brats_split_spans_and_events_follow_edits(tmp_path):
    lines = ANN + "T7\tPer 52 57;58 61\tyoung Ann\nT8\tHire 46 51\thired\nE1\tHire:T8 Who:T7\nA1\tPast E1\n"
    data = Dataset(corpora.write(tmp_path, "brat", lines), negatives="all")
    assert not any("hired" in pair for pair in unrelated(data))
    data.write(tmp_path / "out", [next(iter(data)).apply([Edit(0, 1, ("A",))])])
    assert "T7\tPer 50 55;56 59\tyoung Ann\nT8\tHire 44 49\thired\nE1" in (tmp_path / "out/7.ann").read_text()


def test_bioc_with_sentences_and_bc5cdrs_relations():
    (document,) = json.loads(FILES["bioc json"].replace("identifier", "MESH"))["documents"]
    document["passages"][1]["offset"] += 5  # passages need not follow each other closely
    for annotation in document["passages"][1]["annotations"]:
        annotation["locations"][0]["offset"] += 5
    document["passages"] = [{"offset": 0, "sentences": document["passages"]}]
    document["relations"] = [{"infons": {"relation": "CID", "Chemical": "C2", "Disease": "C3"}}]
    (example,) = Dataset([document], negatives="none")
    assert mark(example) == "The café Acme quietly bought ⟦Bolt⟧. Later Acme hired young ⟪Ann⟫."


def test_docred_as_the_hub_has_it():
    labels = {"head": [0, 0], "tail": [1, 2], "relation_id": ["bought", "hired"], "evidence": [[], []]}
    assert facts(Dataset([changed("docred", labels=labels)])) == FACTS


ROW = {"text": "Acme bought Bolt", "h": {"pos": [0, 4]}, "t": {"pos": [12, 16]}}
OTHER_ROW = ROW | {"text": "Acme joined Bolt", "relation": "hired"}
SEVERAL = {
    "docred": [changed("docred", labels=[{"r": label, "h": 0, "t": 1} for label in ("bought", "owns")])],
    "casrel": [changed("casrel", triple_list=[["Acme", label, "Bolt"] for label in ("bought", "owns")])],
    "list": [ROW | {"anno_relation_list": ["bought", "owns"]}],
    "repeated rows": [ROW | {"relation": "bought"}, OTHER_ROW, ROW | {"relation": "owns"}],
}


@pytest.mark.parametrize("name", SEVERAL)
def test_a_move_between_true_labels_is_no_success(tmp_path, name):
    data = Dataset(write_lines(tmp_path / "data", SEVERAL[name]))
    assert next(iter(data)).labels == ("bought", "owns")
    labels = ("bought", "hired", "owns", "no_relation")
    model = Function(labels, lambda e: [0.0, 0.0, 1.0, 0.0] if "bought" in e.tokens else [1.0, 0.0, 0.0, 0.0])
    summary = tre.attack(model, data, tmp_path / "run", "re-typo", num_examples=1).summary
    assert (summary["accuracy"], summary["successes"], summary["failures"]) == (1, 0, 1)


def test_f1_counts_facts_as_docreds_scorer_does():
    triples = [["Acme", "bought", "Bolt"], ["Acme", "owns", "Bolt"], ["Acme", "hired", "Ann"], ["Zed", "owns", "Ann"]]
    other = {"text": "Cy bought Dun", "triple_list": [["Cy", "bought", "Dun"]]}
    data = Dataset([changed("casrel", triple_list=triples), other], negatives="all")
    result = tre.evaluate(always("bought"), data, train_data=[other])
    # Eight pairs are predicted, and two rightly. Of five facts one has no example, and one is in the training data.
    assert (result["precision"], result["recall"]) == (2 / 8, 2 / 5)
    assert result["micro_f1"] == pytest.approx(2 * 2 / (8 + 5))
    assert result["pair_f1"] == pytest.approx(2 * 3 / (8 + 4))
    assert result["ign_f1"] == pytest.approx(2 / (7 / 1 + 5 / 2))


@pytest.mark.parametrize(
    ("name", "relations"),
    [
        *(("conll04/dev.json", 343), ("biored/Dev.PubTator", 1162), ("docred/dev.json", 7329), ("brat", 1)),
        *(("scierc/dev.json", 65), ("casrel/nyt_dev.json", 798), ("prodigy/annotations.jsonl", 126)),
    ],
)
def test_public_corpora_are_read_whole_and_written_back_equal(shared, tmp_path, name, relations):
    examples = list(data := Dataset(shared / name, negatives="none"))
    assert sum(len(example.labels) for example in examples) == relations
    data.write(tmp_path / "out", examples)
    files = [(shared / name, tmp_path / "out")]
    if name == "brat":
        files = [(file, tmp_path / "out" / file.name) for file in (shared / name).iterdir()]
    for old, new in files:
        assert "".join(new.read_text().split()) == "".join(old.read_text().split())


def test_biored_is_the_same_in_its_three_formats(shared):
    text, *others = (
        list(Dataset(shared / "biored" / f"Dev.{end}")) for end in ("PubTator", "BioC.XML.gz", "BioC.JSON.gz")
    )
    assert others == [text, text]
