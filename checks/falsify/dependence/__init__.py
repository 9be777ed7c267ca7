"""Events, dependent variables and conditioning, which `translation` rewrites into what the other rules can evaluate."""
