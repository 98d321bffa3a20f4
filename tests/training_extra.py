"""Importing this skips a test module without the `train` extra, except in CI, where it must not go unnoticed."""

import os

import pytest

if os.environ.get("CI") != "true":
    for module in ("torch", "onnx", "safetensors", "filelock"):
        pytest.importorskip(module)
