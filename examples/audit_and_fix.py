"""Audit, fix, audit again, and show the difference: python examples/audit_and_fix.py TRAIN TEST OUT"""

import sys
from pathlib import Path

import textattack_re as tre

train, test, out = sys.argv[1], sys.argv[2], Path(sys.argv[3])
CHECKS = ["negation", "co-occurrence", "direction", "asides", "names"]

plain = tre.train(train, out / "models/plain", "pcnn")
before = tre.audit(plain, test, out / "audits/plain", checks=CHECKS)

fixed = tre.train(train, out / "models/fixed", "pcnn", counterfactual=True)
after = tre.audit(fixed, test, out / "audits/fixed", checks=CHECKS, baseline=out / "audits/plain")

print(f"{'':24}{'before':>8}{'after':>8}")
print(f"{'accuracy':24}{before['accuracy']:8.1%}{after['accuracy']:8.1%}")
for name in CHECKS:
    old, new = (audit["checks"][name]["failure_rate"] for audit in (before, after))
    rates = "  not applicable" if None in (old, new) else f"{old:8.1%}{new:8.1%}"
    print(f"{name + ' failures':24}{rates}")
print(f"The examples behind each figure are in {out / 'audits/fixed/report.html'}")
