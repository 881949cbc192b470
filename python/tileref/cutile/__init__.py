"""The front end for cuTile Python. Nothing outside this package imports `cuda.tile`."""
