"""Audits of an entailment model and a prompted model on CoNLL04, beside the trained PCNN's on the same examples."""

import random
import shutil

from common import Bench, percent, show

import textattack_re as tre

RELATED, UNRELATED = 60, 15
ZERO_SHOT = {"DeBERTa NLI": "nli:cross-encoder/nli-deberta-v3-small", "Flan-T5 base": "prompt:google/flan-t5-base"}
DESCRIPTIONS = {
    "Work_For": "{head} works for {tail}.",
    "Live_In": "{head} lives in {tail}.",
    "OrgBased_In": "The organization {head} is based in {tail}.",
    "Located_In": "{head} is a place located in {tail}.",
    "Kill": "{head} killed {tail}.",
}


def sample_first(bench):
    """The checks take names from all of the data, so the rest follows the sample."""
    dev = list(tre.Dataset(bench.data / "conll04/dev.json"))
    random.Random(0).shuffle(dev)
    related = [example for example in dev if example.label != "no_relation"]
    unrelated = [example for example in dev if example.label == "no_relation"]
    return related[:RELATED] + unrelated[:UNRELATED] + related[RELATED:] + unrelated[UNRELATED:]


def audit(bench, name, model, data):
    """The audit, and its calls, stored or new. A rerun takes the replies from the cache, and is quick."""
    out = bench.work / "audits" / f"zero-shot-{name.split()[0].lower()}"
    shutil.rmtree(out, ignore_errors=True)
    result = tre.audit(model, data, out, num_examples=RELATED + UNRELATED)
    return result, model.usage.forward_passes


def main(bench):
    data = sample_first(bench)
    labels = [*DESCRIPTIONS, "no_relation"]
    results = {"PCNN": audit(bench, "PCNN", bench.model("conll04", bench.data / "conll04/train.json"), data)}
    for name, spec in ZERO_SHOT.items():
        results[name] = audit(bench, name, tre.load_model(spec, labels=labels, label_descriptions=DESCRIPTIONS), data)
    rows = [
        [name, percent(result["accuracy"]), percent(result["micro_f1"]), f"{calls / (RELATED + UNRELATED):.1f}"]
        for name, (result, calls) in results.items()
    ]
    show(["model", "accuracy", "micro F1", "calls for each example"], rows)
    rows = []
    for check in sorted(results["PCNN"][0]["checks"]):
        for name, (result, _) in results.items():
            found = result["checks"][check]
            low, high = found["interval"] or (None, None)
            rates = map(percent, (found["failure_rate"], low, high))
            rows.append([check, name, found["cases"], *rates, found["verdict"]])
    show(["check", "model", "cases", "failure rate", "95% interval from", "to", "verdict"], rows)


if __name__ == "__main__":
    main(Bench(__doc__))
