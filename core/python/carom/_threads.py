"""Ctrl-C for worlds that advance on other threads. Python gives signals to the main thread alone."""

import sys
import threading


def _main_thread_is_interrupted() -> bool:
    """Whether it is dealing with a KeyboardInterrupt, as in leaving a pool's `with`, or has ended by one."""
    handled = sys._current_exceptions().get(threading.main_thread().ident or 0)
    if isinstance(handled[1] if isinstance(handled, tuple) else handled, KeyboardInterrupt):  # A tuple in Python 3.11.
        return True
    is_interactive = hasattr(sys, "ps1")
    return not is_interactive and isinstance(getattr(sys, "last_value", None), KeyboardInterrupt)


def share_interrupt() -> None:
    """Called by an advance now and then, so that a main thread which waits for this one need not wait for its end."""
    if threading.current_thread() is not threading.main_thread() and _main_thread_is_interrupted():
        raise KeyboardInterrupt
