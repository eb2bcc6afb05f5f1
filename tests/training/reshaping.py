"""A user's recipe that inserts, deletes, and replaces one word by several."""

import textattack_re as tre


def reshape(example):
    yield tre.Edit(0, 0, ("Reportedly", ","))
    for position, word in enumerate(example.tokens):
        if word == "the":
            yield tre.Edit(position, position + 1, ())
        if word == "in":
            yield tre.Edit(position, position + 1, ("somewhere", "inside"))


RESHAPING = tre.Recipe(reshape)
