"""The exceptions."""


class Error(Exception):
    """A refusal, with the library's message."""


class UnsupportedError(Error):
    """The request is well formed, but the chosen plugins cannot do it."""


class NotFoundError(Error, KeyError):
    """Nothing has that name."""

    def __str__(self) -> str:
        return Exception.__str__(self)
