"""Mutation testing for cuTile and Triton kernels, on their own tests: `pytest --tileref-mutate`."""

# Set in a worker. It holds its end of the connection, and a folder for its files.
WORKER_VARIABLE = "TILEREF_WORKER"
# Set in a worker too. It holds the contracts as JSON, since pyproject.toml may change meanwhile.
CONTRACTS_VARIABLE = "TILEREF_CONTRACTS"
# The library's choice of tileiras.
COMPILER_VARIABLE = "TILEREF_TILEIRAS"
