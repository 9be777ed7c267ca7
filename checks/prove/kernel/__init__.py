"""What every subject builds on: goals, lemmas, the normal form of scalars, and the making of a Proof."""
