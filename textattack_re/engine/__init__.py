"""Runs jobs over a data set: the pool, the workers and the run folders."""
