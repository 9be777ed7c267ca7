"""What every subject builds on: goals, lemmas, the normal form of scalars, the solver, and the making of a Proof."""
