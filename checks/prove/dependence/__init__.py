"""Events, variables that may depend on each other, and conditioning. `probability/` has the independent named laws."""
