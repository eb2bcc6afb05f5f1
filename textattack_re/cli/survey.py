"""Make the paper's two questionnaires, or score the answers."""

from argparse import ArgumentParser, Namespace
from typing import Any

from textattack_re.cli import flags, show


def add_flags(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    add = actions.add_parser(
        "make", help="write survey.html for the raters, and key.json for you", allow_abbrev=False
    ).add_argument
    add("folders", nargs="+", metavar="DIR", help="run folders, or folders that hold them")
    add("--out", required=True, metavar="DIR")
    add("--num-examples", type=int, metavar="N", help="sentences in each questionnaire (default: 30)")
    add("--random-seed", type=int, metavar="S")
    add = actions.add_parser("score", help="score the files that the raters saved", allow_abbrev=False).add_argument
    add("answers", nargs="+", metavar="F")
    add("--key", required=True, metavar="F")
    add("--json", action="store_true", help="print JSON")


def run(args: Namespace) -> None:
    from textattack_re.reports import survey, survey_scores

    if args.action == "make":
        page, key = survey.make(args.folders, args.out, **flags.given(args, "num_examples", "random_seed"))
        show.lines([f"send {page} to your raters, and keep {key} from them"])
        return
    result = survey_scores.score(args.key, args.answers)
    if args.json:
        show.as_json(result)
        return
    rows = [
        (name, row["answers"], f"{row['mean']:.2f}", show.percent(row["at_least_3"]))
        for name, row in result["ratings"].items()
    ]
    show.table(rows, ("attack", "ratings", "mean (0 to 5)", "3 or more"))
    show.table(
        [(name, row["answers"], show.percent(row["correct"])) for name, row in result["relations"].items()],
        ("attack", "choices", "correct"),
    )
    agreement = [(f"Krippendorff's alpha, {part}", _figure(alpha)) for part, alpha in result["agreement"].items()]
    show.table([("raters", result["raters"]), ("missing answers", result["missing_answers"]), *agreement])
    _show_judge(result["judge"])


def _show_judge(judge: dict[str, Any] | None) -> None:
    if judge is None:
        show.lines(
            ["The raters cannot be compared with the judge: the key has its verdict on none of the rated texts."]
        )
        return
    rows = [
        ("texts", judge["texts"]),
        ("same verdict (a mean rating of 3 or more is valid)", show.percent(judge["same_verdict"])),
        ("Cohen's kappa", _figure(judge["kappa"])),
        ("the judge's AUC", _figure(judge["auc"])),
        ("Spearman's correlation", _figure(judge["spearman"])),
    ]
    show.table(rows, ("the raters against the judge", ""))


def _figure(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.2f}"
