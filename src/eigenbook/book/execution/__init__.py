"""Run an author's code at build time, in worker subprocesses and under a timeout."""
