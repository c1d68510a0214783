"""Runs a bake on a thread of its own, so that the caller's thread can report progress and take Ctrl-C."""
from __future__ import annotations

import concurrent.futures
import json
import os
import pathlib
import threading
from typing import Any, Callable, Dict, Iterable, Literal, Mapping

from . import _native

Report = Dict[str, Any]


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a bake file cannot hold a {type(value).__name__}")


def _names(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def bake(
    source: str | os.PathLike[str] | Mapping[str, Any],
    output: str | os.PathLike[str] | None = None,
    *,
    quality: Literal["draft", "normal", "high"] | None = None,
    error: float | None = None,
    seed: int | None = None,
    reference: bool = False,
    only: Iterable[str] = (),
    force: bool = False,
    dry_run: bool = False,
    strict: bool = False,
    allow: Iterable[str] = (),
    cache_dir: str | os.PathLike[str] | None = None,
    threads: int = 0,
    progress: Callable[[str, float], object] | None = None,
    cancel: threading.Event | None = None,
) -> Report:
    """Bakes a level, a bake file, or a dict with a bake file's keys, whose paths start from the working folder.

    The keywords are the flags of `probekiln bake`, and the result is its JSON summary of one level.
    `progress(step, share)` is called on this thread. Setting `cancel` raises Cancelled, and an exception from
    `progress` stops the bake too. The folder then holds the previous bake, whole, or the new one if it was done.
    """
    if quality is not None and (error is not None or quality not in _native.quality_errors):
        raise ValueError(f"give error, or a quality from {', '.join(_native.quality_errors)}")
    if seed is not None and not 0 <= seed < 2**32:
        raise ValueError(f"seed must be from 0 to {2**32 - 1}")
    if isinstance(source, Mapping):
        path, text = pathlib.Path("<dict>"), json.dumps(dict(source), default=_plain, allow_nan=False)
        named_after = pathlib.Path(source.get("scene") or path)
    else:
        path = named_after = pathlib.Path(source)
        text = None
    folder = named_after.with_suffix(".probes") if output is None else output
    job = _native.Job(path, text, folder, cache_dir, _native.quality_errors[quality] if quality else error, seed,
                      reference, _names(only), force, dry_run, strict, set(_names(allow)), threads)
    if cancel and cancel.is_set():
        raise _native.Cancelled("interrupted")
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        running = pool.submit(job.run)
        try:
            is_done = False
            while not is_done:
                is_done = bool(concurrent.futures.wait([running], timeout=0.05).done)
                for step, share in job.progress():
                    if progress:
                        progress(step, share)
                if cancel and cancel.is_set():
                    job.cancel()
        finally:
            job.cancel()
    return {"input": os.fspath(path), "output": os.fspath(folder), **json.loads(running.result())}
