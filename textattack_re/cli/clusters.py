"""Build the word clusters that defend a model."""

from argparse import ArgumentParser, Namespace

import textattack_re
from textattack_re.cli import flags, show
from textattack_re.core.outputs import check_output_file

_OPTIONS = (
    "method",
    "against",
    "links",
    "gamma",
    "max_cluster_share",
    "synonyms_per_sense",
    "exclude_stop_words",
    "min_similarity",
    "vocabulary_size",
)


def add_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", required=True, metavar="F", help="the clusters file; compressed unless it ends in .json")
    add("--overwrite", action="store_true", help="replace --out, even if it is not a clusters file")
    add("--method", choices=("agglomerative", "components"), help="default: agglomerative")
    add(
        "--against",
        nargs="+",
        action="extend",
        metavar="R",
        help="link words by these recipes' edits (default: re-strict re-typo)",
    )
    add(
        "--links",
        choices=("synonyms", "typos", "both"),
        help="or by plain WordNet synonyms (the default for components) or typos",
    )
    add("--gamma", type=float, help="from 0, for stability alone, to 1, for fidelity alone (default: by the links)")
    add("--max-cluster-share", type=float, metavar="P", help="the most of the content-word tokens in one cluster")
    add("--synonyms-per-sense", type=int, metavar="N", help="link at most N synonyms of each sense")
    add("--exclude-stop-words", action="store_true", help="give TextFooler's stop words no synonym links")
    add("--min-similarity", type=float, metavar="COSINE", help="link only synonyms with word vectors this similar")
    add("--vocabulary-size", type=int, metavar="N", help="common English words to add to the data's (default: 100000)")
    flags.add_data(parser)


def run(args: Namespace) -> None:
    from textattack_re.defense.build import describe
    from textattack_re.defense.clusters import is_clusters_file

    check_output_file(args.out, inputs=[args.data], is_ours=is_clusters_file, overwrite=args.overwrite)
    data = flags.open_data(args)
    clusters = textattack_re.build_clusters(data, **flags.given(args, *_OPTIONS))
    clusters.save(args.out)
    found = describe(clusters, data)
    show.table(
        [
            ("words", f"{found['words']:,}"),
            ("clusters", f"{found['clusters']:,}, of which {found['single_words']:,} hold one word"),
            ("largest", ", ".join(f"{word} ({size:,})" for word, size in found["largest_clusters"])),
            ("content-word tokens in the largest", show.percent(found["largest_token_share"])),
            *zip(("sample", "encoded"), found["sample"], strict=True),
            ("file", args.out),
        ]
    )
    show.warnings(found)
