"""The named laws, and the expectations and probabilities of expressions in random variables."""
