"""Joins a Ray cluster, or starts a local one that contacts nothing outside the machine."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from textattack_re.core.errors import InputError, first_line, import_extra


def without_dashboard() -> AbstractContextManager[Any]:
    """Ray starts that process even with dashboard and usage statistics off, and it looks up a cloud provider."""
    from unittest.mock import patch

    return patch("ray._private.node.Node.start_api_server")


@contextmanager
def connection(workers: int, address: str | None) -> Iterator[Any]:
    """Yields the `ray` module. A connection that the user's program has made is used as it is."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    if address is None or address.startswith(("127.0.0.1:", "localhost:")):
        # Otherwise Ray swaps a loopback address for the machine's network address.
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    ray = import_extra("ray", "ray")
    if ray.is_initialized():
        yield ray
        return
    local = {"address": "local", "num_cpus": workers, "include_dashboard": False, "_node_ip_address": "127.0.0.1"}
    try:
        with without_dashboard():
            ray.init(**({"address": address} if address else local), logging_level="ERROR", log_to_driver=False)
    except (ConnectionError, ValueError) as error:
        raise InputError(f"--ray-address {address}: {first_line(error)}") from error
    try:
        yield ray
    finally:
        ray.shutdown()
