"""Fills in the HTML templates, with everything escaped."""

from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined

from textattack_re.core.files import PathLike, atomic
from textattack_re.reports import text
from textattack_re.version import __version__


def examples_link(**filters: str) -> str:
    """The address of a page's examples under some filters, as examples.html reads it."""
    return "#examples&" + urlencode({name: text.visible(value) for name, value in filters.items()})


def write_page(template: str, path: PathLike, **values: Any) -> None:
    environment = Environment(
        loader=PackageLoader(__name__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: text.visible(value) if type(value) is str else value,  # markup is a subclass
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters |= {"percent": text.percent, "percent_range": text.percent_range, "counted": text.counted}
    environment.globals |= {"examples_link": examples_link, "version": __version__}
    with atomic(path) as temporary:
        environment.get_template(template).stream(values).dump(str(temporary), "utf-8", errors="replace")
