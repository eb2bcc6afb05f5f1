"""Naive Bayes under re-fast, re-worst-case and PWWS, and what PWWS gains from words that our edits leave alone."""

from common import Bench, show
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import textattack_re as tre
from textattack_re.edits.synonyms import Synonyms
from textattack_re.formats.opennre import from_row

COUNT = 500
RECIPES = ("re-fast", "re-worst-case", "pwws")


class NaiveBayes:
    batch_size = 512

    def __init__(self, examples):
        self._pipeline = make_pipeline(CountVectorizer(), MultinomialNB())
        self._pipeline.fit([example.text for example in examples], [example.label for example in examples])
        self.labels = list(self._pipeline.classes_)

    def __call__(self, examples):
        return self._pipeline.predict_proba([example.text for example in examples])


def edits_a_protected_word(record):
    ours = {site[0].end - 1 for site in Synonyms(deep=True).sites(from_row(record["original"]))}
    return any(ours.isdisjoint(range(edit["start"], edit["end"])) for edit in record["edits"])


def main():
    bench = Bench(__doc__)
    rows, gaps = [], []
    for name, (train, test) in {"Wiki80": (bench.train, bench.dev), "SemEval": bench.semeval()[::2]}.items():
        model, won = tre.load_model(NaiveBayes(list(tre.Dataset(train)))), {}
        for recipe in RECIPES:
            run = tre.attack(model, test, bench.work / "runs/bayes" / f"{name}-{recipe}", recipe, num_examples=COUNT)
            won[recipe] = {record["index"]: record for record in run.records() if record["status"] == "success"}
            rows.append([name, recipe, len(won[recipe]), f"{run.summary['mean_queries']:.0f}"])
        theirs = [record for index, record in won["pwws"].items() if index not in won["re-fast"]]
        missed = [record for record in theirs if record["index"] in won["re-worst-case"]]
        protected = [record for record in theirs if record not in missed and edits_a_protected_word(record)]
        other = len(theirs) - len(missed) - len(protected)
        gaps.append([name, len(missed), len(protected), other, len(won["re-fast"].keys() - won["pwws"].keys())])
    show(["data", "recipe", "successes", "queries"], rows)
    causes = ["our search gives up", "PWWS edits a word that we leave", "PWWS has another substitute"]
    show(["data", *causes, "only re-fast succeeds"], gaps)


if __name__ == "__main__":
    main()
