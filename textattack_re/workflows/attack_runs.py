"""What `attack`, `certify` and `train` share: the job for a plan, and a run folder with its summary."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from textattack_re.core.errors import InputError, log
from textattack_re.core.example import Example
from textattack_re.core.files import hash_files, write_json
from textattack_re.core.progress import track
from textattack_re.core.record import SUCCESS
from textattack_re.core.search import as_search
from textattack_re.engine import run_folder
from textattack_re.engine.jobs import Job
from textattack_re.engine.plan import BuiltInPlan, Plan, stored_settings
from textattack_re.engine.run_folder import Run
from textattack_re.engine.running import completed_run
from textattack_re.engine.search_job import SearchJob
from textattack_re.formats.dataset import Census, Dataset, census
from textattack_re.language.networks import running_on
from textattack_re.measures.judge import Judge
from textattack_re.measures.scores import Tally
from textattack_re.measures.validity import judged, validity_summary
from textattack_re.victims.engines import EXACT
from textattack_re.victims.model import Model


def attack_job(model: Model, plan: Plan | BuiltInPlan, engine: str = EXACT, sample: Sequence[Example] = ()) -> Job:
    """A plan that needs the data must have been `fitted`."""
    if isinstance(plan, Plan):
        if model.is_costly and model.usage.hard_label and plan.search.needs_scores and not plan.settings.search:
            log.info("%s gives only labels, so the hard-label search is used", model.name)
            plan = replace(plan, search=as_search("hard-label"))
        return SearchJob(model, plan, engine, sample)
    if engine != EXACT:
        raise InputError(f"--engine cannot be used with {plan.name}, which TextAttack runs")
    from textattack_re.ta.built_in_job import BuiltInJob

    return BuiltInJob(model, plan)


def run_attack(
    job: Job,
    plan: Plan | BuiltInPlan,
    data: Dataset,
    found: Census,
    out: Path,
    engine: str = EXACT,
    workers: int = 1,
    ray_address: str | None = None,
    judge: Judge | None = None,
) -> Run:
    run, identity = Run(out), {**_plan_identity(plan, data), "engine": engine}
    with completed_run(job, data, found, out, identity, plan.name, workers, ray_address) as manifest:
        if judge:
            with running_on(job.model.device):
                _judge_records(run, judge, plan.keeps_meaning, manifest)
        summary = Tally(run.records(), job.model.labels, plan.goal.no_relation_label).attack_summary()
        summary["warnings"] += job.warnings()
        content = {
            "format_version": run_folder.FORMAT_VERSION,
            "recipe": plan.name,
            "model": job.model.name,
            "data": data.name,
            "seed": plan.settings.random_seed,
            **summary,
            **_validity(run, manifest),
            "varies": job.model.varies,
            "keeps_meaning": plan.keeps_meaning,
            "enumerates": job.proves,
            "stand_ins": job.stand_ins,
            "seconds": manifest["seconds"],
            "model_seconds": manifest["model_seconds"] if workers == 1 and not ray_address else None,
            **manifest["identity"],
            "versions": manifest["versions"],
        }
        write_json(out / run_folder.SUMMARY, content)
    return run


def _judge_records(run: Run, judge: Judge, keeps_meaning: bool, manifest: dict[str, Any]) -> None:
    successes = [record for record in run.records() if record["status"] == SUCCESS]
    rated = {
        record["index"]: record for record in track(judged(successes, judge, keeps_meaning), "judging", len(successes))
    }
    run_folder.replace_records(run.folder, rated)
    manifest["judge"] = judge.name
    write_json(run.folder / run_folder.MANIFEST, manifest)


def _validity(run: Run, manifest: dict[str, Any]) -> dict[str, Any]:
    """Also when an earlier command did the judging, as long as no success has come since."""
    if "judge" not in manifest or not all("valid" in each for each in run.records() if each["status"] == SUCCESS):
        return {}
    return {"judge": manifest["judge"], **validity_summary(run.records())}


def _plan_identity(plan: Plan | BuiltInPlan, data: Dataset) -> dict[str, Any]:
    identity: dict[str, Any] = {"settings": stored_settings(plan)}
    if plan.settings.word_vectors:
        identity["word_vectors_hash"] = hash_files(plan.settings.word_vectors)
    if isinstance(plan, Plan) and plan.needs_data:  # from the whole file, however few examples are attacked
        identity["names_hash"] = census(data, labelled=False).hash
    if isinstance(plan, Plan) and not plan.is_ours:
        identity["recipe_hash"] = plan.fingerprint(data)
    return identity
