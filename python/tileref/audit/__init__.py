"""`--tileref-audit`: varies the user's own tests until they kill the survivors.

A variant is source text. Workers compile and run the very code that `audit.patch` then adds, so
what was verified is what is delivered. `audit.py` has the flow.
"""
