"""What this process asks of the system, as far as Python can tell."""

import sys
from contextlib import contextmanager

_listeners = []


def _hook(event, arguments):
    for events, heard in _listeners:
        if event in events:
            heard.append((event, *arguments))


# A hook cannot be removed, so there is one for all tests.
sys.addaudithook(_hook)


@contextmanager
def audited(*events):
    _listeners.append((events, heard := []))
    try:
        yield heard
    finally:
        _listeners.pop()
