"""From a file to its formulas and prose, each with its place."""
