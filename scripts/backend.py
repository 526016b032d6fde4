"""The build backend of pyproject.toml, for `pip install` from the source."""

from __future__ import annotations

import os
from typing import Any

import maturin

from . import build, tools, wheel


def build_wheel(wheel_directory: str, config_settings: Any = None, metadata_directory: str | None = None) -> str:
    build.site(release=True)
    wheel.copy_site()
    os.environ.update(tools.native_rust())
    return str(maturin.build_wheel(wheel_directory, config_settings, metadata_directory))


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: Any = None) -> str:
    """Without this, pip would build the whole wheel to learn its name."""
    os.environ.update(tools.native_rust())
    return str(maturin.prepare_metadata_for_build_wheel(metadata_directory, config_settings))
