"""`pytest --stepcheck`. Every pytest run loads this file, so it holds the option and nothing else."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("stepcheck")
    group.addoption("--stepcheck", action="store_true", help="Collect each claim in Markdown pages as a test.")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("stepcheck"):
        from .pytest_items import Plugin

        config.pluginmanager.register(Plugin(config), "stepcheck-book")
