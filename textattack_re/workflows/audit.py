"""Says how a relation model fails, check by check."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from textattack_re.core.check import ACCURACY, AuditContext, Check, NotApplicable, find_checks
from textattack_re.core.checked import Count, Natural, Share, check, checked
from textattack_re.core.errors import CannotRun, InputError, reject_unused, unknown
from textattack_re.core.files import PathLike, hash_files, write_json, write_text
from textattack_re.core.goal import no_relation_label as find_no_relation
from textattack_re.core.goal import undirected
from textattack_re.core.outputs import check_output_folder
from textattack_re.core.registry import files_named, is_ours
from textattack_re.core.settings import DEFAULT_SEED, Settings
from textattack_re.engine import audit_folder, own_checks
from textattack_re.engine.audit_job import AuditJob
from textattack_re.engine.plan import listing_plan
from textattack_re.engine.run_folder import AUDIT, MANIFEST, Run
from textattack_re.engine.running import completed_run
from textattack_re.formats.dataset import as_dataset, census
from textattack_re.measures import gate
from textattack_re.measures.conclusion import conclude, worst_first
from textattack_re.measures.scores import Tally
from textattack_re.reports.audit_exports import to_junit, to_markdown
from textattack_re.reports.audit_page import write_audit_page
from textattack_re.version import __version__
from textattack_re.victims.load import as_model
from textattack_re.victims.model import Model
from textattack_re.workflows.attack_runs import attack_job

_CHEAP_CALLS, _CHEAP_QUERIES, _CHEAP_CASES = 29, 12, 2  # for each sentence of a costly model; its check may add one


@checked
def audit(
    model: Any,
    data: Any,
    out: PathLike,
    *,
    checks: str | type[Check] | Sequence[str | type[Check]] | None = None,
    num_examples: Count | None = None,
    baseline: PathLike | None = None,
    require: Mapping[str, float] | None = None,
    symmetric: Sequence[str] = (),
    no_relation_label: str | None = None,
    query_budget: Count | None = None,
    random_seed: Natural = DEFAULT_SEED,
    workers: Count = 1,
    ray_address: str | None = None,
) -> dict[str, Any]:
    """Run the checks on the first `num_examples` of `data`, write the folder `out`, and return its audit.json.

    `checks` are names, "file.py:name" or subclasses of `Check`; by default, all that are registered. With an earlier
    audit's folder as `baseline`, or limits such as `require={"negation": 0.1}`, see `result["gate"]["holds"]`.
    """
    specs = [checks] if isinstance(checks, str | type) else checks or ()
    kinds, files = find_checks(specs), files_named(specs)
    limits = _read_limits(require or {}, list(kinds))
    if not any(kind.recipe for kind in kinds.values()):
        reject_unused("without a check that searches, such as synonyms", query_budget=query_budget)
    if all(is_ours(kind) and not kind.reads_symmetric for kind in kinds.values()):
        reject_unused("without a check of direction", symmetric=symmetric)
    dataset, folder = as_dataset(data), check_output_folder(out, inputs=[baseline], marker=MANIFEST)
    earlier = _read_baseline(baseline, random_seed) if baseline else None
    victim = as_model(model, dataset, no_relation_label, num_examples)
    sentences: set[tuple[str, str]] = set()
    found = census(dataset, victim.labels, num_examples, visit=lambda each: sentences.add((each.fingerprint, "")))
    if earlier is not None and sentences.isdisjoint(earlier.get(ACCURACY, ())):
        raise InputError(f"--baseline {baseline} shares no example with {dataset.name}, so nothing can be compared")

    no_relation = find_no_relation(victim.labels, no_relation_label)
    context = AuditContext(dataset, victim.labels, no_relation, _symmetric(symmetric, victim.labels), random_seed)
    ready, reasons = _prepare(kinds, context)
    searching = {name for name in ready if ready[name].recipe}
    budget = query_budget or (_CHEAP_QUERIES if victim.is_costly and searching else None)
    if baseline and not searching.isdisjoint(earlier or ()):
        _require_same(baseline, "query_budget", "--query-budget", budget)
    job = _job(victim, ready, context, budget, files)
    settings: dict[str, Any] = {
        "checks": sorted(kinds),
        "symmetric": context.symmetric,
        "no_relation_label": no_relation,
    }
    settings |= {"query_budget": query_budget, "random_seed": random_seed, "files": list(map(hash_files, job.files))}
    settings["cases_hash"] = own_checks.fingerprint(ready, context)
    # Checks take names and sentences from the whole file, however few examples are audited.
    identity = {"audit": settings, "whole_data_hash": census(dataset, labelled=False).hash if num_examples else None}
    with completed_run(job, dataset, found, folder, identity, "auditing", workers, ray_address) as manifest:
        tallies = audit_folder.write_cases(folder)
        results = {name: tallies[name].summary(ready.get(name, kinds[name]), reasons[name]) for name in kinds}
        content = {
            "format_version": audit_folder.FORMAT_VERSION,
            "model": victim.name,
            "data": dataset.name,
            **_clean_scores(Tally(Run(folder).records(), victim.labels, no_relation), job.warnings()),
            "checks": worst_first(results),
            "baseline": None,
            "seed": random_seed,
            "query_budget": budget,
            "seconds": manifest["seconds"],
            "model_seconds": manifest["model_seconds"] if workers == 1 and not ray_address else None,
            "version": __version__,
        }
        if earlier is not None:
            comparisons = gate.against_baseline(earlier, gate.outcomes(Run(folder).records()))
            content["baseline"] = {"folder": str(baseline), "comparisons": comparisons}
            if apart := [name for name in kinds if results[name]["cases"] and name not in comparisons]:
                content["warnings"].append(
                    f"not compared, for the baseline has none of their cases: {', '.join(apart)}"
                )
        content |= {"conclusion": conclude(content), "gate": gate.decide(content, limits)}
        _write(folder, content)
        write_audit_page(folder, earlier)
    return content


def _read_limits(require: Mapping[str, float], names: list[str]) -> dict[str, float]:
    for name in require.keys() - {ACCURACY, *names}:
        raise unknown("name for --require", name, [ACCURACY, *names])
    return {name: check("require", limit, Share) for name, limit in require.items()}


def _read_baseline(folder: PathLike, seed: int) -> gate.Outcomes:
    _require_same(folder, "seed", "--random-seed", seed)
    return gate.outcomes(Run(folder).records())


def _require_same(baseline: PathLike, key: str, flag: str, value: int | None) -> None:
    """Or else the same model could trip the gate, and a worse one pass it."""
    if (its_own := audit_folder.read_audit(baseline).get(key)) != value:
        was = "not set" if its_own is None else its_own
        raise InputError(f"--baseline {baseline} has other cases, for its {flag} was {was}")


def _symmetric(names: Sequence[str], labels: Sequence[str]) -> list[str]:
    """A name without a direction stands for both."""
    for name in set(names) - {*labels, *map(undirected, labels)}:
        raise unknown("label for --symmetric", name, labels)
    return [label for label in labels if label in names or undirected(label) in names]


def _prepare(kinds: Mapping[str, type[Check]], context: AuditContext) -> tuple[dict[str, Check], dict[str, str]]:
    """The checks that apply, and for every check what to say if it has no case."""
    ready, reasons = {}, {name: kind.no_case for name, kind in kinds.items()}
    for name, kind in kinds.items():
        try:
            ready[name] = own_checks.make_check(name, kind, context)
        except (NotApplicable, CannotRun) as error:
            reasons[name] = str(error)
    return ready, reasons


def _job(
    model: Model, checks: Mapping[str, Check], context: AuditContext, query_budget: int | None, files: tuple[Path, ...]
) -> AuditJob:
    recipes = {name: check.recipe for name, check in checks.items() if check.recipe}
    cases_per_check = None
    if model.is_costly:
        room = _CHEAP_CALLS - 1 - _CHEAP_QUERIES * len(recipes)
        cases_per_check = max(1, min(_CHEAP_CASES, room // max(len(checks) - len(recipes), 1)))
    settings = Settings(query_budget=query_budget, random_seed=context.seed)
    attacks = {
        name: attack_job(model, listing_plan(recipe, settings).fitted(context.examples))
        for name, recipe in recipes.items()
    }
    return AuditJob(model, checks, attacks, context.no_relation, cases_per_check, files)


def _clean_scores(tally: Tally, warnings: list[str]) -> dict[str, Any]:
    if not tally.before:
        raise InputError("no example could be scored; `evaluate` shows why")
    scores = tally.clean_scores()
    return {
        **tally.counts(),
        **{key: scores[key] for key in ("accuracy", "micro_f1", "macro_f1")},
        "no_relation_label": tally.no_relation,
        "warnings": tally.warnings() + warnings,
    }


def _write(folder: Path, content: dict[str, Any]) -> None:
    write_json(folder / AUDIT, content)
    write_text(folder / audit_folder.JUNIT, to_junit(content))
    write_text(folder / audit_folder.MARKDOWN, to_markdown(content))
