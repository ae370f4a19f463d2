from typing import Any


def pytest_collectstart(collector: Any) -> None:
    """Progress bars and download notices are no part of a notebook's result."""
    if collector.path.suffix == ".ipynb":
        collector.skip_compare += ("stderr",)
