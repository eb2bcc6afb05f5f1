"""A small study whose every outcome is known: the attack adds a word, and a model falls for it on chosen sentences."""

import csv

import textattack_re as tre
from tests.toys import Function, sentence

LABELS = ["founded", "bought", "no_relation"]
HOSTILE = "</script><img src=x onerror=\"document.title='ran'\">"
DATA = [sentence(f"⟦Ann{i}⟧ {LABELS[i >= 20]} ⟪Zed⟫ today", LABELS[i >= 20]) for i in range(22)]


def number(example):
    return int(example.tokens[example.head.start][3:])


def adding(word, name=None):
    return tre.Recipe(lambda example: [tre.Edit(1, 1, (word,))], name=name or word)


def fooled(**below):
    """With `once=5`, the word "once" fools the model on the sentences numbered below 5. It is surest on the last."""

    def answer(example):
        if any(word in example.tokens and number(example) < limit for word, limit in below.items()):
            return [0.3 - number(example) / 100, 0, 0.7 + number(example) / 100]
        return [0.9, 0.1, 0] if "founded" in example.tokens else [0.1, 0.9, 0]

    return Function(LABELS, answer)


def even_numbers(originals, edited):
    """A judge."""
    return [0.1 if number(example) % 2 else 0.9 for example in originals]


def table(folder, key):
    with (folder / f"report-{key}.csv").open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def column(folder, key, name):
    return [row[name] for row in table(folder, key)]


def fits_the_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
