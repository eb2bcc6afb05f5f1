"""The two blinded questionnaires of Jiang et al."""

import hashlib
import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from textattack_re.core.checked import Count, checked
from textattack_re.core.errors import InputError, log
from textattack_re.core.files import PathLike, write_json
from textattack_re.core.outputs import check_output_file
from textattack_re.core.progress import track
from textattack_re.core.record import ERROR, SUCCESS, Record, true_labels
from textattack_re.core.settings import DEFAULT_SEED
from textattack_re.formats.opennre import from_row
from textattack_re.measures.judge import as_judge
from textattack_re.reports.highlight import Parts, parts_of
from textattack_re.reports.judging import VALIDITY, new_verdicts
from textattack_re.reports.measure import known_measurements
from textattack_re.reports.outputs import matching
from textattack_re.reports.study import Result, find_runs, load_results
from textattack_re.reports.templates import write_page

FORMAT_VERSION = 1
POINTS = range(6)
_CONFUSIONS = 10  # the three distractors come from this many of a label's commonest wrong predictions


class _Success(NamedTuple):
    record: Record
    result: Result

    def parts(self, side: str) -> Parts:
        return parts_of(from_row(self.record[side]))


@checked
def make(
    folders: Iterable[PathLike], out: PathLike, num_examples: Count = 30, random_seed: int = DEFAULT_SEED
) -> tuple[Path, Path]:
    """Write the page for raters and its key. The page names no attack, model or right answer."""
    sentences, confusions = _successes(load_results(find_runs(folders)))
    rng = random.Random(random_seed)
    # Sentences that most attacks broke are rated. The choices use others, since rating shows the original.
    groups = sorted(rng.sample(sentences, len(sentences)), key=len, reverse=True)
    cut = min(num_examples, (len(groups) + 1) // 2)
    key: dict[str, Any] = {"ratings": {}, "relations": {}}
    rated: dict[str, _Success] = {}
    ratings, relations = [], []
    for group in groups[:cut]:
        texts = []
        for name in rng.sample(sorted(group), len(group)):
            item = f"r{len(rated) + 1}"
            rated[item], key["ratings"][item] = group[name], {"attack": name, "index": group[name].record["index"]}
            texts.append((item, group[name].parts("perturbed")))
        ratings.append((group[name].parts("original"), texts))
    for number, group in enumerate(rng.sample(groups[cut:], min(num_examples, len(groups) - cut)), 1):
        name = rng.choice(sorted(group))
        record, result = group[name]
        label, *also_true = true_labels(record)
        labels = [each for each in result.summary["labels"] if each not in also_true]
        choices = _choices(label, confusions[label], labels, rng)
        key["relations"][f"c{number}"] = {"attack": name, "index": record["index"], "label": label, "choices": choices}
        relations.append((f"c{number}", group[name].parts("perturbed"), choices))

    identifier = hashlib.sha256(json.dumps([ratings, relations]).encode()).hexdigest()[:16]
    page, key_path = _output_paths(out, identifier)
    for item, validity in _validities(rated).items():
        key["ratings"][item]["validity"] = validity
    questions = {"ratings": ratings, "relations": relations, "points": POINTS}
    write_page("survey.html", page, survey=identifier, format_version=FORMAT_VERSION, **questions)
    write_json(key_path, {"format_version": FORMAT_VERSION, "survey": identifier, **key})
    return page, key_path


def _successes(results: Sequence[Result]) -> tuple[list[dict[str, _Success]], dict[str, Counter[str]]]:
    """For each sentence the successes by attack, and for each label what the models answer."""
    sentences: dict[str, dict[str, _Success]] = defaultdict(dict)
    confusions: dict[str, Counter[str]] = defaultdict(Counter)
    has_one_model = len({result.model for result in results}) == 1
    for result in results:
        name = result.attack if has_one_model else f"{result.attack} on {result.model}"
        result.measurements = known_measurements(result.run)
        for record in (record for record in result.records() if record["status"] != ERROR):
            confusions[record["original"]["relation"]][record["prediction_after"]] += 1
            if record["status"] == SUCCESS:
                sentences[from_row(record["original"]).fingerprint][name] = _Success(record, result)
    if len(sentences) < 2:
        raise InputError("a survey needs successes on at least two sentences")
    return list(sentences.values()), confusions


def _choices(label: str, confused: Counter[str], labels: Sequence[str], rng: random.Random) -> list[str]:
    likely = [name for name, _ in confused.most_common() if name != label and name in labels][:_CONFUSIONS]
    others = [name for name in labels if name != label and name not in likely]
    choices = [label, *rng.sample(likely, len(likely)), *rng.sample(others, len(others))][:4]
    return rng.sample(choices, len(choices))


def _output_paths(out: PathLike, identifier: str) -> tuple[Path, Path]:
    """Only the very same survey is written again."""
    page, key = Path(out, "survey.html"), Path(out, "key.json")
    is_this_survey = matching(f'.*"{identifier}".*')
    if key.is_file() and not is_this_survey(key):
        raise InputError(f"{key} exists, and answers may depend on it; choose another --out")
    return check_output_file(page, is_ours=is_this_survey), check_output_file(key, is_ours=is_this_survey)


def _validities(rated: dict[str, _Success]) -> dict[str, float | None]:
    """Texts of runs that have not been judged are judged now."""
    found, judge = {}, as_judge()
    try:
        for item, (record, result) in track(rated.items(), "judging"):
            is_judged = VALIDITY in result.measurements
            found[item] = (record if is_judged else new_verdicts(result.run, judge, [record])["rows"][0])["validity"]
    except InputError as error:
        log.warning("warning: the answers cannot be compared with the judge: %s", error)
    return found
