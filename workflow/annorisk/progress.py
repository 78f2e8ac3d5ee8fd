"""How long work shows that it is getting on: a whole line now and then, since jobs share a terminal or a log."""

import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

EVERY_SECONDS = 15
LONGEST_SILENCE_SECONDS = 30

_has_shown = threading.Event()


def with_progress[Item](
    items: Iterable[Item],
    what: str,
    unit: str,
    total: int | None = None,
    size: Callable[[Item], int] = lambda _: 1,
    done: int = 0,
) -> Iterator[Item]:
    """The items, of which each counts `size` units once the caller is through with it. Short work prints nothing."""
    began = shown = time.monotonic()
    initial = done
    for item in items:
        done += size(item)
        yield item
        if (now := time.monotonic()) - shown >= EVERY_SECONDS:
            from tqdm import tqdm  # most jobs end before they need it

            shown = now
            meter = tqdm.format_meter(
                done, total, now - began, ncols=0, prefix=what, unit=f" {unit}", unit_scale=done > 999, initial=initial
            )
            sys.stderr.write(f"{meter}\n")
            _has_shown.set()


@contextmanager
def never_silent(what: str) -> Iterator[None]:
    """Tells the time taken wherever no count has been shown, as in one long fit or in many short passes."""
    began, ended = time.monotonic(), threading.Event()

    def watch() -> None:
        while not ended.wait(LONGEST_SILENCE_SECONDS):
            if not _has_shown.is_set():
                minutes, seconds = divmod(int(time.monotonic() - began), 60)
                sys.stderr.write(f"{what}: still at work [{minutes:02}:{seconds:02}]\n")
            _has_shown.clear()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
