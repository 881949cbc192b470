"""`python -m tileref` is `tileref-mutate`, for where pip's scripts are not on the PATH."""

from tileref.program import main

main()
