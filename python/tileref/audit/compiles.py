"""What the search may have a GPU's compiler do, in proportion to what the mutants had it do.

Each specialisation and each mutant in it counts once, whether or not a cache holds it.
"""

from tileref.call import Signature

LEAST_ORIGINALS = 4
MUTANTS_AN_ORIGINAL = 128  # they shared schemata and processors, and it is compiled alone


class Compiles:
    def __init__(self, mutants: int, specialisations: int) -> None:
        self._originals_left = max(
            LEAST_ORIGINALS, mutants * specialisations // MUTANTS_AN_ORIGINAL
        )
        self._most_mutants = mutants
        self._originals: frozenset[Signature] = frozenset()
        self._mutants: set[tuple[frozenset[Signature], bytes]] = set()

    def grant(self, signatures: frozenset[Signature]) -> None:
        """Those of the tests cost nothing."""
        self._originals |= signatures

    def originals(self) -> frozenset[Signature] | None:
        """The specialisations that may run, or None while any may."""
        return None if self._originals_left > 0 else self._originals

    def take_originals(self, signatures: frozenset[Signature]) -> None:
        self._originals_left -= len(signatures - self._originals)
        self.grant(signatures)

    def take_mutants(self, signatures: frozenset[Signature], sites: list[bytes]) -> list[bytes]:
        """Returns those that may run in these specialisations."""
        for site in sites:
            if len(self._mutants) < self._most_mutants:
                self._mutants.add((signatures, site))
        return [site for site in sites if (signatures, site) in self._mutants]
