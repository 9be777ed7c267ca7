"""What a letter stands for. Whether it is one number, a vector or a matrix is said by the shape of its node."""

from enum import IntEnum


class Sort(IntEnum):
    REAL = 0
    WHOLE = 1
    RANDOM = 2  # a real random variable, whose law is in the context
    FUNCTION = 3  # an arbitrary smooth function, which shows in `apply` nodes
    COMPLEX = 9

    @property
    def of_values(self) -> "Sort":
        """That of a bound letter which runs through this one's values."""
        return self if self in (Sort.WHOLE, Sort.COMPLEX) else Sort.REAL
