"""Farishta's six rows and ours, on MRPC with MiniLM."""

from collections import Counter

from common import HIDE_EVERYTHING, MINILM, Bench, accuracy_and_f1, percent, show

import textattack_re as tre
from textattack_re.defense.build import describe
from textattack_re.language.vectors import encoder_vectors
from textattack_re.language.words import NUMBERS
from textattack_re.measures.scores import classification_scores

COUNT, CAP = 100, 64
COMPONENTS = {"method": "components", "vocabulary_size": 30_000}
ROWS = {
    "undefended": None,
    "all-hidden": None,
    "ours": {"against": ["pwws", "pruthi"], "vocabulary_size": 30_000},
    "synonyms": COMPONENTS,
    "synonyms-3": {**COMPONENTS, "synonyms_per_sense": 3},
    "no-stop-words": {**COMPONENTS, "exclude_stop_words": True},
    "no-stop-words-3": {**COMPONENTS, "exclude_stop_words": True, "synonyms_per_sense": 3},
    "typos": {**COMPONENTS, "links": "typos"},
}


def static_encoder(folder):
    """A mean of word vectors. TextFooler checks thousands of candidates for each pair, too many for a transformer."""
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.models import StaticEmbedding

    if not folder.exists():
        vectors = encoder_vectors()
        SentenceTransformer(modules=[StaticEmbedding(vectors.tokenizer, vectors.table.copy())]).save(str(folder))
    return str(folder)


def cells(confusion):
    scores = classification_scores(confusion, None)
    counts = " ".join(str(confusion[pair]) for pair in (("1", "1"), ("1", "0"), ("0", "1"), ("0", "0")))
    return f"{accuracy_and_f1(scores)} ({counts})"


def changed_a_number(record):
    words = [word for edit in record["edits"] for word in (*edit["old"], *edit["new"])]
    return any(word.lower() in NUMBERS or any(map(str.isdigit, word)) for word in words)


def row(bench, name, train, dev, stand_ins):
    clusters = ROWS[name] and bench.clusters(f"mrpc-{name}", train, **ROWS[name])
    clusters = HIDE_EVERYTHING if name == "all-hidden" else clusters
    model = bench.model(
        f"mrpc-{name}", train, arch="bert", base=MINILM, clusters=clusters, num_epochs=1, learning_rate=1e-4
    )
    # No budget: PWWS scores every candidate before its first edit, so one would stop it on long pairs.
    runs = [bench.attack(model, "pwws", COUNT, dev), bench.attack(model, "textfooler", COUNT, dev, **stand_ins)]
    pwws, textfooler = ([record for record in run.records() if record["status"] != "error"] for run in runs)
    confusions = [
        Counter({(true, answer): count for true, answer, count in tre.evaluate(model, dev)["confusion"]}),
        *(
            Counter((record["original"]["relation"], record[f"prediction_{when}"]) for record in records)
            for records, when in ((pwws, "before"), (pwws, "after"), (textfooler, "after"))
        ),
    ]
    successes = [record for record in textfooler if record["status"] == "success"]
    folder = bench.folder(model, "certify")
    certificate = tre.certify(model, dev, "jiang-nvjr", num_examples=COUNT, max_combinations=CAP, out=folder)
    return [
        name,
        *map(cells, confusions),
        f"{sum(map(changed_a_number, successes))} of {len(successes)}",
        percent(certificate["certified_accuracy"]),
        percent(clusters and describe(clusters, tre.Dataset(train))["largest_token_share"]),
    ]


def main():
    bench = Bench(__doc__, tuple(ROWS), word_vectors={"required": True, "help": "GloVe text, as a stand-in"})
    train, dev = bench.data / "mrpc/train.tsv", bench.data / "mrpc/dev.tsv"
    stand_ins = {
        "word_vectors": bench.flags.word_vectors,
        "sentence_encoder": static_encoder(bench.work / "static-vectors"),
    }
    labels = [example.label for example in tre.Dataset(dev)]
    everywhere, attacked = (cells(Counter((label, "1") for label in part)) for part in (labels, labels[:COUNT]))
    majority = ["majority class", everywhere, *[attacked] * 3, "n/a", percent(labels[:COUNT].count("1") / COUNT), "n/a"]
    rows = [majority, *(row(bench, name, train, dev, stand_ins) for name in bench.flags.only)]
    print("Each cell: accuracy / macro F1 (true positives, false negatives, false positives, true negatives)\n")
    attacks = ["PWWS", "TextFooler†", "its successes that change a number"]
    show(["model", "clean, 408", f"clean, first {COUNT}", *attacks, "certified", "largest cluster"], rows)


if __name__ == "__main__":
    main()
