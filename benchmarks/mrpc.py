"""Farishta's six rows and ours, on MRPC with MiniLM."""

from collections import Counter

from common import MINILM, Bench, percent, show

import textattack_re as tre
from textattack_re.language.vectors import encoder_vectors
from textattack_re.runs.scoring import classification_scores

COUNT, BUDGET, CAP = 100, 200, 16
COMPONENTS = {"method": "components", "vocabulary_size": 30_000}
ROWS = {
    "undefended": None,
    "ours": {"against": "jiang-nvjr", "vocabulary_size": 30_000},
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
    return f"{percent(scores['accuracy'])} / {percent(scores['macro_f1'])} ({counts})"


def main():
    bench = Bench(__doc__, tuple(ROWS), word_vectors={"required": True, "help": "GloVe text, as a stand-in"})
    train, dev = bench.data / "mrpc/train.tsv", bench.data / "mrpc/dev.tsv"
    stand_ins = {
        "word_vectors": bench.flags.word_vectors,
        "sentence_encoder": static_encoder(bench.work / "static-vectors"),
    }
    labels = [example.label for example in tre.Dataset(dev)]
    everywhere, attacked = (cells(Counter((label, "1") for label in part)) for part in (labels, labels[:COUNT]))
    rows = [["majority class", everywhere, attacked, attacked, attacked, percent(labels[:COUNT].count("1") / COUNT)]]
    for name in bench.flags.only:
        clusters = ROWS[name] and bench.clusters(f"mrpc-{name}", train, **ROWS[name])
        model = bench.model(
            f"mrpc-{name}", train, arch="bert", base=MINILM, clusters=clusters, num_epochs=1, learning_rate=1e-4
        )
        confusions = [Counter({(true, answer): count for true, answer, count in tre.evaluate(model, dev)["confusion"]})]
        for recipe, options in (("pwws", {}), ("textfooler", stand_ins)):
            records = list(bench.attack(model, recipe, COUNT, dev, query_budget=BUDGET, **options).records())
            records = [record for record in records if record["status"] != "error"]
            keys = ("prediction_before", "prediction_after")[recipe != "pwws" :]
            confusions += [Counter((r["original"]["relation"], r[key]) for r in records) for key in keys]
        folder = bench.folder(model, "certify")
        certificate = tre.certify(model, dev, "jiang-nvjr", num_examples=COUNT, max_combinations=CAP, out=folder)
        rows.append([name, *map(cells, confusions), percent(certificate["certified_accuracy"])])
    print("Each cell: accuracy / macro F1 (true positives, false negatives, false positives, true negatives)\n")
    show(["model", "clean, 408", f"clean, first {COUNT}", "PWWS", "TextFooler†", "certified"], rows)


if __name__ == "__main__":
    main()
