"""Let the plain `textattack` command start where nltk.download fails."""

from argparse import ArgumentParser, Namespace
from os import environ, pathsep
from pathlib import Path

from textattack_re.language.nltk_data import CORPORA, is_installed, textattack_marker, write_corpus


def add_flags(parser: ArgumentParser) -> None:
    parser.epilog = "Adds WordNet and the stop words to $NLTK_DATA or ~/nltk_data, unless NLTK already has them."


def run(args: Namespace) -> None:
    root = Path(environ.get("NLTK_DATA", "").split(pathsep)[0] or Path.home() / "nltk_data")
    for name in CORPORA:
        if is_installed(f"corpora/{name}"):
            print(f"NLTK already has {name}")
        else:
            write_corpus(name, root)
            print(f"wrote {root / 'corpora' / name}")
    marker = textattack_marker()
    marker.parent.mkdir(parents=True, exist_ok=True)
    marker.touch()
    print(f"wrote {marker}, so that TextAttack does not try to download")
