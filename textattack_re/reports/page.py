"""Fills in the HTML templates, with everything escaped."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from textattack_re.core.files import PathLike, atomic


def write_page(template: str, path: PathLike, **values: Any) -> None:
    environment = Environment(loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    with atomic(path) as temporary:
        environment.get_template(template).stream(values).dump(str(temporary), "utf-8", errors="replace")
