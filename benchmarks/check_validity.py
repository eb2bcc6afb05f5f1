"""Are the audit's cases right?

`draw` writes, for a labeller who is told neither the check nor what it expects, 50 cases of each check on each corpus.
`score` reads that labeller's answers, one "ID READABLE HOLDS" to a line.
"""

import hashlib
import json
import random
from collections import Counter, defaultdict
from pathlib import Path

from common import Bench, percent, show

import textattack_re as tre
from textattack_re.core.check import CHECKS

CASES = 50
CONLL04_DEVELOPED_ON = 450  # training sentences
SEARCHED = {"SemEval": 500, "Wiki80": 1400, "CoNLL04": 500}  # examples that a check which searches is run on
LISTING = [name for name, check in CHECKS.ours().items() if not check.recipe]
SEARCHING = [name for name in CHECKS.ours() if name not in LISTING]
ANSWERS = Path(__file__).with_name("check_validity_answers.txt")

INSTRUCTIONS = """\
Each item has an ORIGINAL text with a RELATION from the ⟦head⟧ to the ⟪tail⟫, and a CHANGED text. Take the relation as
right for the original. In a label such as Cause-Effect(e2,e1), e1 is the ⟦head⟧ and e2 the ⟪tail⟫, so there the tail
is the cause. Answer two questions about the changed text, each with y or n. Judge every item by reading it, on its
own.

1. READABLE: has the change left it acceptable English? Answer n if the change made it ungrammatical or garbled, or put
   in a word or name of an absurd kind ("born in Microsoft"). Do not count against it: flaws that the original had too,
   spacing, a misspelt word that you still recognise, a text of just two names, or a statement that is false of the
   real world.

2. HOLDS: does the changed text give a reader grounds for that same relation, from its ⟦head⟧ to its ⟪tail⟫, as the
   original does? Go by the wording, not by what you know of the real people and places. Answer n if the text denies
   the relation, no longer conveys it, or conveys it only in the other direction. Watch the brackets: they may have
   moved. Where the relation is "Other" or "no_relation", answer y if none of the relations below is stated from head
   to tail.

Write one line for each item: its id, then the two answers, as in "3fa9c1d2 y n".

Relations of this corpus: {labels}
"""


def corpora(bench):
    """A PCNN, and sentences that the checks were not developed on."""
    train, _, test = bench.semeval()
    conll04 = bench.data / "conll04"
    seen = {tuple(row["tokens"]) for row in json.loads((conll04 / "train.json").read_text())[:CONLL04_DEVELOPED_ON]}
    unseen = [each for part in ("dev", "train") for each in tre.Dataset(conll04 / f"{part}.json")]
    unseen = [each for each in unseen if each.tokens not in seen]
    random.Random(0).shuffle(unseen)
    yield "SemEval", bench.model("semeval", train), list(tre.Dataset(test))
    yield "Wiki80", bench.model("pcnn"), list(tre.Dataset(bench.dev))[:1500]
    yield "CoNLL04", bench.model("conll04", conll04 / "train.json"), unseen


def sample(folder):
    """One case of an example. A search's only case that reaches the user is its success."""
    by_check = defaultdict(list)
    for case in map(json.loads, (folder / "cases.jsonl").read_text().splitlines()):
        if case["failed"] or case["check"] in LISTING:
            by_check[case["check"]].append(case)
    for cases in by_check.values():
        first = {}
        for case in sorted(cases, key=item_id):  # so that a model trained elsewhere gives nearly the same sample
            first.setdefault(case["index"], case)
        yield from list(first.values())[:CASES]


def item_id(case):
    content = json.dumps([case["original_text"], case["relation"], case["text"]])
    return hashlib.sha256(content.encode()).hexdigest()[:8]


def draw(folder, group, checks, counts=None):
    for corpus, model, examples in corpora(bench):
        out = folder / f"{corpus}-{group}"
        related = [each for each in examples if each.label != "no_relation"]
        tre.audit(model, related[: counts[corpus]] if counts else examples, out, checks=checks)
        cases = sorted(sample(out), key=item_id)
        items = [INSTRUCTIONS.format(labels=", ".join(model.labels))]
        for case in cases:
            items += [f"{item_id(case)} RELATION: {case['relation']}"]
            items += [f"ORIGINAL: {case['original_text']}", f"CHANGED: {case['text'].strip()}\n"]
        out.with_suffix(".txt").write_text("\n".join(items), encoding="utf-8")
        key = [
            {"id": item_id(case), "corpus": corpus, "check": case["check"], "expect": case["expect"]} for case in cases
        ]
        out.with_suffix(".key").write_text(json.dumps(key))


def score(folder):
    answers = {line.split()[0]: line.split()[1:] for line in ANSWERS.read_text().splitlines()}
    read, right, valid = Counter(), Counter(), Counter()
    for item in (item for file in folder.glob("*.key") for item in json.loads(file.read_text())):
        if item["id"] in answers:
            is_readable, holds = (answer == "y" for answer in answers[item["id"]])
            is_right = holds == (item["expect"] in ("keep", "unrelated"))
            cell = item["check"], item["corpus"]
            read[cell] += 1
            right[cell] += is_right
            valid[cell] += is_right and is_readable
    names = ["SemEval", "Wiki80", "CoNLL04"]
    for title, counts in (("valid", valid), ("right expectation", right)):
        rows = []
        for check in CHECKS.ours():
            cells = [(check, corpus) for corpus in names]
            rows.append([check, *(percent(counts[cell] / read[cell] if read[cell] else None) for cell in cells)])
            rows[-1].append(str(sum(read[cell] for cell in cells)))
        show([title, *names, "cases read"], rows)


bench = Bench(__doc__, ["draw", "draw-searches", "score"])
work = bench.work / "check-validity"
if "draw" in bench.flags.only:
    draw(work, "listed", LISTING)
if "draw-searches" in bench.flags.only:
    draw(work, "searched", SEARCHING, SEARCHED)
if "score" in bench.flags.only:
    score(work)
