"""What SymPy proposes where the prover's own rules find nothing. None of it is trusted: each caller checks it."""
