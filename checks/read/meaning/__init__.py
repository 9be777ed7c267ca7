"""From syntax to a statement tree, in a scope that says what each letter is."""
