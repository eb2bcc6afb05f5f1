"""Train, attack, harden, attack again, report: python examples/harden.py TRAIN TEST OUT"""

import sys
from pathlib import Path

import textattack_re as tre

train, test, out = sys.argv[1], sys.argv[2], Path(sys.argv[3])

for name, adversary in (("plain", None), ("hardened", "jiang-nv")):
    model = tre.train(train, out / "models" / name, "pcnn", adversarial=adversary)
    summary = tre.attack(model, test, out / "runs" / name, "re-fast").summary
    print(f"{name}: {summary['accuracy']:.1%} accurate, {summary['accuracy_under_attack']:.1%} under attack")

print(tre.report(out / "runs", out / "report.html"))
