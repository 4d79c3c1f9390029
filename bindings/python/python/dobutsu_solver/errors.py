"""The package's exceptions. Each message names the cause."""


class DobutsuError(Exception):
    """The base of them all."""


class InputError(DobutsuError, ValueError):
    """A bad position, move, code, record, filter, budget or other argument.

    `index` is the place of a bad item in a list or an array, or else None.
    """

    def __init__(self, message: str, index: int | tuple[int, ...] | None = None) -> None:
        super().__init__(message)
        self.index = index


class NoTableError(DobutsuError, FileNotFoundError):
    """The directory has no finished table."""


class DamagedError(DobutsuError):
    """A stored file fails its checks."""


class BusyError(DobutsuError):
    """Another solve, or search for the reachable positions, is running in the directory."""


class StorageError(DobutsuError, OSError):
    """A file cannot be read or written, or the disk is too small."""
