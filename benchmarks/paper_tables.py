"""Our version of Table 3 and the transfer matrix of Jiang et al., in WORK/paper/report.html."""

from common import MINILM, Bench

import textattack_re as tre
from textattack_re.reports.study import find_runs
from textattack_re.reports.transfer import measure_transfer

RECIPES = ["jiang-nv", "jiang-nvjr", "re-fast", "re-strict", "pwws", "textbugger", "alzantot", "hotflip"]
EXAMPLES = {"pcnn": 500, "bert-entity": 100, "bert": 100}
BUDGET = 200


def main():
    bench = Bench(
        __doc__,
        (*EXAMPLES, "report"),
        word_vectors={"required": True, "help": "GloVe text that stands in for the counter-fitted vectors"},
        spacy_model={"help": "for the dependency analysis"},
    )
    out, flags = bench.work / "paper", bench.flags
    options = {"query_budget": BUDGET, "word_vectors": flags.word_vectors, "sentence_encoder": MINILM}
    # One `compare` for each model, because they take different numbers of examples.
    for name in (name for name in EXAMPLES if name in flags.only):
        tre.compare(bench.model(name), bench.dev, out, RECIPES, num_examples=EXAMPLES[name], **options)
    if "report" in flags.only:
        models = {name: bench.model(name) for name in EXAMPLES}
        for run in find_runs(out):
            for name in models.keys() - {run.folder.parent.name}:
                measure_transfer(run, models[name], name)
        folders = [out / name / recipe for name in EXAMPLES for recipe in RECIPES]
        print(tre.report(folders, out / "report.html", spacy_model=flags.spacy_model).with_suffix(".md").read_text())


if __name__ == "__main__":
    main()
