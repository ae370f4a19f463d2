#!/usr/bin/env bash
# Executes every notebook from the committed records. For the options: ./run_all.sh --help
set -euo pipefail
cd "$(dirname "$0")"
source scripts/environment.sh
exec python -m study all "$@"
