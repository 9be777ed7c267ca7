"""Global optima: the value, and the set of all the points at which it is attained."""
