"""The two ways in which an evaluation can fail: there is no value, or it could not be found."""


class Undefined(Exception):
    """The expression certainly has no value here. The message names what is undefined."""


class Unknown(Exception):
    """The value could not be found, which says nothing about the claim. The message says why."""


class Exhausted(Unknown):
    """The work allowed for this evaluation is spent, so no other method should be tried."""


class attempt:
    """Like `suppress(Unknown)`, for a method that has an alternative. Running out of work is not suppressed.

    >>> with attempt():
    ...     raise Unknown("it is not a polynomial")
    """

    def __enter__(self) -> None:
        return None

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        return kind is not None and issubclass(kind, Unknown) and kind is not Exhausted
