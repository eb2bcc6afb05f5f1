import inspect

import numpy as np
import pytest

import textattack_re as tre
from tests import toys
from textattack_re.core.outputs import check_output_file, check_output_folder


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("query_budget", "5"),
        ("query_budget", 2.5),
        ("query_budget", True),
        ("query_budget", 0),
        ("num_examples", -1),
        ("max_edits", [1]),
        ("protected_words", "firm"),
        ("target_label", 3),
    ],
)
def test_a_wrong_value_names_the_argument_and_writes_nothing(tmp_path, name, value):
    with pytest.raises(tre.InputError, match=f"`{name}` must be") as caught:
        tre.attack(toys.model, toys.held_out(2), tmp_path / "run", **{name: value})
    assert "--" not in str(caught.value) and not list(tmp_path.iterdir())


def test_the_command_line_names_the_flag(cli, toy_data, tmp_path):
    flags = ["--model", toys.__file__, "--data", toy_data, "--out", tmp_path / "run"]
    assert "--query-budget must be" in cli("attack", *flags, "--query-budget", 0, expect=2)


def test_numpys_numbers_are_numbers(tmp_path):
    run = tre.attack(toys.model, toys.held_out(2), tmp_path, query_budget=np.int64(3))
    assert max(record["queries"] for record in run.records()) == 3


def test_no_public_function_hides_its_arguments():
    for name in tre.__all__:
        if inspect.isfunction(function := getattr(tre, name)):
            for parameter in inspect.signature(function).parameters.values():
                assert parameter.kind is not parameter.VAR_KEYWORD, name
                assert parameter.annotation is not parameter.empty, (name, parameter.name)


def test_a_file_is_replaced_only_if_it_is_ours_or_on_request_and_never_if_it_is_an_input(tmp_path):
    path = tmp_path / "paper.tex"
    path.write_text("mine")
    (tmp_path / "link").symlink_to(path)
    assert check_output_file(path, is_ours=lambda _: True) == check_output_file(path, overwrite=True) == path
    for out, options, message in [
        (path, {"is_ours": lambda _: False}, "did not write it"),
        (tmp_path / "link", {"overwrite": True, "inputs": [path]}, "overwrite an input"),
        (tmp_path, {"overwrite": True}, "is a folder"),
        (path / "below", {}, "is a file"),
    ]:
        with pytest.raises(tre.InputError, match=message):
            check_output_file(out, **options)


def test_a_folder_is_used_only_if_it_is_empty_or_ours(tmp_path):
    assert check_output_folder(tmp_path / "new" / "deep") and check_output_folder(tmp_path)
    (tmp_path / "notes.txt").touch()
    with pytest.raises(tre.InputError, match="other files"):
        check_output_folder(tmp_path, marker="manifest.json")
    assert check_output_folder(tmp_path, marker="notes.txt")


def test_clusters_replace_earlier_clusters_and_nothing_else(cli, tmp_path):
    flags = ["clusters", "--data", toys.TEST, "--vocabulary-size", 50, "--out"]
    (tmp_path / "dev.tsv").write_text("mine")
    assert "did not write it" in cli(*flags, tmp_path / "dev.tsv", expect=2)
    assert (tmp_path / "dev.tsv").read_text() == "mine"
    assert cli(*flags, tmp_path / "c.json.gz") and cli(*flags, tmp_path / "c.json.gz")


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (["audit", "--model", toys.__file__, "--baseline", ""], "--baseline"),
        (["audit", "--model", toys.__file__, "--clusters", ""], "--clusters"),
        (["train", "--arch", "pcnn", "--adversarial", ""], "--adversarial"),
    ],
)
def test_an_unset_shell_variable_switches_nothing_off(cli, toy_data, tmp_path, arguments, name):
    assert f"{name} is empty" in cli(*arguments, "--data", toy_data, "--out", tmp_path / "out", expect=2)


@pytest.mark.parametrize(
    ("register", "name", "part"),
    [
        (tre.register_recipe, "re-fast", lambda: None),
        (tre.register_search, "greedy", lambda problem: None),
        (tre.register_check, "negation", type("Mine", (tre.Check,), {})),
    ],
)
def test_a_users_part_needs_a_name_of_its_own(register, name, part):
    with pytest.raises(tre.InputError, match="another name"):
        register(name)(part)
    with pytest.raises(tre.InputError, match="`name` must be a string"):
        register(part)
