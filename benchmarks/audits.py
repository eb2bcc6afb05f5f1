"""Audits of the PCNN and MiniLM on SemEval and CoNLL04, with default flags, and where an audit's time goes."""

import random
import tempfile
import time

from common import Bench, percent, show

import textattack_re as tre
from textattack_re.core.check import CHECKS

COUNTS = {"semeval": 1000, "conll04": None, "semeval-minilm": 300, "conll04-minilm": 500}
TIMED = 200


def corpus(bench, name):
    if name.startswith("semeval"):
        return bench.semeval()[::2]
    dev = list(tre.Dataset(bench.data / "conll04/dev.json"))
    return bench.data / "conll04/train.json", random.Random(0).sample(dev, len(dev))


def share_in_victim(bench):
    train, test = corpus(bench, "semeval")
    checks = [name for name, check in CHECKS.all().items() if not check.recipe]
    with tempfile.TemporaryDirectory() as folder:
        model, started = bench.model("semeval-minilm", train), time.perf_counter()
        result = tre.audit(model, test, folder, checks=checks, num_examples=TIMED)
        share = result["model_seconds"] / (time.perf_counter() - started)
    print(f"without synonyms, an audit of {TIMED} sentences spends {percent(share)} of its time in MiniLM\n")


def main():
    bench = Bench(__doc__, (*COUNTS, "share"))
    audits, seconds = {}, []
    for name in (name for name in bench.flags.only if name in COUNTS):
        train, test = corpus(bench, name)
        model, started = bench.model(name, train), time.process_time()
        audits[name] = tre.audit(model, test, bench.folder(model, "audit"), num_examples=COUNTS[name])
        seconds.append(f"{time.process_time() - started:.0f}")
    rows = [["examples", *(audit["scored"] for audit in audits.values())]]
    rows += [[key, *(percent(audit[key]) for audit in audits.values())] for key in ("accuracy", "micro_f1")]
    for check in CHECKS.all():
        results = [audit["checks"][check] for audit in audits.values()]
        rows.append([check, *(f"{percent(each['failure_rate'])}, {each['verdict']}" for each in results)])
    show(["", *audits], [*rows, ["CPU seconds, unless resumed", *seconds]])
    if "share" in bench.flags.only:
        share_in_victim(bench)


if __name__ == "__main__":
    main()
