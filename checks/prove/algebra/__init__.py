"""Normal forms of arithmetic and of the elementary functions, and the equations that they settle."""
