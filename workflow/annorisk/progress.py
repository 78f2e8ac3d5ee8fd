"""How long work shows that it is getting on: a whole line now and then, since jobs share a terminal or a log."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator

EVERY_SECONDS = 15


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
