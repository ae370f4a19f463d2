#!/usr/bin/env bash
# Linter, types, tests and notebooks. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")"
source scripts/environment.sh
ruff check .
ruff format --check .
mypy
pytest --nbval --nbval-current-env tests notebooks "$@"
