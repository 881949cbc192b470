"""Mutation testing for cuTile kernels, on the tests they have: `pytest --tileref-mutate`."""
