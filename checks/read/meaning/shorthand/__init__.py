"""The shorthand of calculus, written out: indefinite integrals, differentials, O-terms, regions and dots."""
