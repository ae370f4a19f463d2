# Sourced from the repository's root. Puts the project's Python first on PATH: that of the active
# conda environment if it was built from environment.yml, or else that of .venv, made if need be.

has_project() {
    "$1" -c 'from importlib.metadata import version; version("emocause"); version("nbval")' 2>/dev/null
}

if [ -n "${CONDA_PREFIX:-}" ] && has_project "$CONDA_PREFIX/bin/python"; then
    environment="$CONDA_PREFIX"
else
    environment="$PWD/.venv"
    wanted="$PWD $(cat requirements.txt pyproject.toml | cksum)"
    if [ "$(cat "$environment/installed" 2>/dev/null)" != "$wanted" ]; then
        python="${PYTHON:-python3}"
        if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
            echo "emocause needs Python 3.11 or newer; name one with PYTHON=..." >&2
            exit 1
        fi
        echo "Installing the pinned packages into .venv (a few minutes, once)" >&2
        "$python" -m venv "$environment"
        "$environment/bin/python" -m pip install --quiet -r requirements.txt -e .
        echo "$wanted" > "$environment/installed"
    fi
fi

echo "Using $environment" >&2
export PATH="$environment/bin:$PATH"
# An environment that was built in another clone must still run this one's code.
export PYTHONPATH="$PWD/lib${PYTHONPATH:+:$PYTHONPATH}"
