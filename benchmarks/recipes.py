"""Our recipes beside TextAttack's PWWS, on Wiki80. Writes a plot of success against the query budget."""

from common import ATTACK_COLUMNS, Bench, attack_cells, percent, show

from textattack_re.reports.plots import plot_queries
from textattack_re.reports.study import load_results

SHARED = ("pwws", "jiang-nvjr", "re-fast", "re-gradient", "re-hard-label", "re-strict")
PLANS = {"pcnn": (1000, (*SHARED, "re-typo", "re-entity-swap", "re-worst-case")), "bert-entity": (200, SHARED)}


def main():
    bench = Bench(__doc__, tuple(PLANS))
    for name in bench.flags.only:
        model, (count, recipes) = bench.model(name), PLANS[name]
        budgets = {"re-hard-label": {"query_budget": 200}}
        runs = {recipe: bench.attack(model, recipe, count, **budgets.get(recipe, {})) for recipe in recipes}
        reference = runs["jiang-nvjr"].summary
        rows = [
            [
                *(recipe, *attack_cells(run), run.summary["successes"], run.summary["proofs"]),
                percent(run.summary["successes"] / reference["successes"]),
            ]
            for recipe, run in runs.items()
        ]
        show(
            [f"{name}, first {count}", *ATTACK_COLUMNS, "successes", "proofs", "of jiang-nvjr's"],
            rows,
        )
        share = runs["re-gradient"].summary["model_seconds"] / reference["model_seconds"]
        print(f"re-gradient takes {share:.2f} of jiang-nvjr's model time, with one backward pass for each sentence")
        attacked = [record for record in runs["re-strict"].records() if record["status"] != "skipped"]
        editable = sum(record["reason"] != "nothing to change" for record in attacked) / len(attacked)
        print(f"re-strict has an edit for {percent(editable)} of the attacked sentences\n")
        plot_queries(load_results(list(runs.values())), name, [bench.work / f"recipes-{name}.svg"])


if __name__ == "__main__":
    main()
