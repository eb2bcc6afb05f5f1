"""Resources: the lexicon, the tagger, inflection, word vectors and language models."""
