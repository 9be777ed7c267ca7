"""The kinds of value that an expression can take, and the functions that act on all of them."""
