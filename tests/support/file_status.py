"""Tells whether a command has left a file alone."""

import os


def lasting_status(path):
    """The status without the access time, which reading a file or following a link may change.

    A command that sets the access time still shows, since that changes st_ctime.
    """
    status = os.lstat(path)
    return status.st_ino, status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns
