"""Matrix products, inverses and ranks, computed without forming more than the result needs."""
