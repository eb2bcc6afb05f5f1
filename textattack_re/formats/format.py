"""The contract of a format, and the formats by name."""

import inspect
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from textattack_re.core.errors import ExampleError, InputError, first_line
from textattack_re.core.example import EditSet, Example
from textattack_re.core.files import PathLike, atomic
from textattack_re.core.outputs import check_output_file
from textattack_re.core.registry import IN_FILE, Registry, load_from_file
from textattack_re.formats.source import Source

Entries = Iterator[tuple[str, Example | ExampleError]]  # each with its place in the file, such as "line 3"


class Variant(NamedTuple):
    """Without `edits`, it is a new text, and may have another label or its entities in other roles."""

    example: Example
    edits: EditSet | None = None


Made = Iterable[tuple[Example, Sequence[Variant]]]  # each original with its variants


class Format:
    """A kind of data file. `detect` and `read` are enough, and with `write` it serves `augment` and `convert` too.

    @register_format("pipes")
    class Pipes(Format):
        def detect(self, source):
            return source.head.startswith("#pipes")

        def read(self, path):
            ...
            yield Example(tokens, Entity(0, 1), Entity(2, 3), label)
    """

    name = ""
    rank = 0  # where several formats detect a file, the lowest rank reads it
    options: tuple[str, ...] = ()  # the arguments of `Dataset` that it takes
    endings: tuple[str, ...] = ()  # of the files that `convert` writes in this format unless told otherwise
    has_entities: bool | None = None  # None if it holds examples both with and without
    keeps_entities = False  # whether it cannot be written back once an entity is edited, as other pairs share that
    missing_label = "the label is missing; if its column has an unusual name, pass --label-column"

    @property
    def description(self) -> str:
        return inspect.cleandoc(type(self).__doc__ or "").partition("\n")[0]

    def detect(self, source: Source) -> bool:
        """Whether the data is in this format, to judge by `source.head`, `source.sample` or `source.path`."""
        return False

    def read(self, path: Path) -> Iterator[Example]:
        raise InputError(f"the format {self.name} has no read method")

    def write(self, path: Path, examples: Iterable[Example]) -> None:
        """Make a new file, from examples of any origin."""
        raise InputError(f"the format {self.name} can only be read; `convert` the data to another one first")

    def check_output(self, out: PathLike, inputs: Iterable[object], overwrite: bool) -> Path:
        return check_output_file(out, inputs=inputs, overwrite=overwrite)

    def open(self, source: Source) -> "Reader":
        if source.path is None:
            raise InputError(f"the format {self.name} needs a file")
        return Reader(self, source)


class Reader:
    """One data set in one format. This one has only `read` and `write` to go by; ours also keep each row's fields."""

    def __init__(self, format: Format, source: Source) -> None:
        self.format, self.source = format, source

    def entries(self) -> Entries:
        number = 0
        try:
            for number, example in enumerate(self.format.read(Path(self.source.name)), 1):
                yield f"example {number}", _validated(example)
        except InputError:
            raise
        except Exception as error:  # a generator cannot go on after it has raised, so this cannot be skipped
            cause = f"the format {self.format.name} failed: {first_line(error)}"
            raise InputError(f"{self.source.name}, example {number + 1}: {cause}") from error

    def left_out(self) -> Counter[str]:
        """The annotated relations that no example stands for, by label."""
        return Counter()

    def guarded(self, example: Example) -> Example:
        """The example, with all else that a written file must keep among its `mentions`."""
        return example

    def write(self, path: Path, examples: Iterable[Example]) -> None:
        with atomic(path) as temporary:
            self.format.write(temporary, examples)

    def write_augmented(self, path: Path, made: Made, include_original: bool) -> int:
        """Returns the number of new examples in the file."""
        written = 0

        def examples() -> Iterator[Example]:
            nonlocal written
            for original, variants in made:
                if include_original:
                    yield original
                written += len(variants)
                yield from (variant.example for variant in variants)

        self.write(path, examples())
        return written


def _validated(example: Any) -> Example | ExampleError:
    if not isinstance(example, Example):
        return ExampleError(f"the format gave {type(example).__name__}, and not an Example")
    try:
        return example.with_tokens(example.tokens).validated()
    except ExampleError as error:
        return error


FORMATS = Registry[Format]("format", "textattack_re.formats", "textattack_re.formats")

FormatClass = TypeVar("FormatClass", bound=type[Format])


def register_format(name: str) -> Callable[[FormatClass], FormatClass]:
    """Make a subclass of `Format` one that is detected, and that `--format` and `convert --to` can name."""

    def register(kind: FormatClass) -> FormatClass:
        kind.name = name
        FORMATS.add(name, kind())
        return kind

    return register


def as_format(format: Any) -> Format:
    """From a name, file.py:name, or a subclass of `Format` or its instance."""
    if isinstance(format, str) and not IN_FILE.fullmatch(format):
        return FORMATS.get(format)
    found = load_from_file(format, "format") if isinstance(format, str) else format
    if isinstance(found, type) and issubclass(found, Format):
        found = found()
    if not isinstance(found, Format):
        raise InputError(f"--format must name a format or a subclass of Format, not {format!r:.60}")
    found.name = found.name or type(found).__name__
    return found
