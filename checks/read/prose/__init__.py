"""The words round the formulas: the conditions that they state, and the numbers and claims that hide in them."""
