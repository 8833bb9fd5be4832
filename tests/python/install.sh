#!/bin/sh
# Builds a wheel from the committed source's git URL, installs it in a fresh virtual environment and
# uses it there. It compiles Tenon, so CI runs it and `meson test` does not. It downloads nothing:
# pip, meson-python, cffi and NumPy are those of $PYTHON.
set -eu

source=$(CDPATH='' cd -- "$(dirname -- "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset TENON_PLUGIN_PATH LD_LIBRARY_PATH PYTHONPATH

quietly() {
    "$@" >log 2>&1 || { cat log; exit 1; }
}

quietly "${PYTHON:-/usr/bin/python3}" -m venv --system-site-packages --without-pip venv
quietly env CFLAGS=-O0 venv/bin/python -m pip wheel --no-index --no-deps --no-build-isolation \
    --config-settings setup-args=-Dauto_features=disabled "git+file://$source"
quietly venv/bin/python -m pip install --no-index tenon-*.whl

# Nothing but the package was installed.
test -z "$(venv/bin/python -m pip show -f tenon | sed '1,/^Files:/d' | grep -v '^  tenon[-/]')"

for block in python text; do
    sed -n "/^\`\`\`$block\$/,/^\`\`\`\$/p" "$source/host/python/README.md" | sed '/^```$/,$d; 1d' >"$block"
done
test -s text
venv/bin/python python | diff text -
# shellcheck disable=SC2016 # The backticks are Markdown's.
sed -n '/^```python$/,/^```$/p' "$source/README.md" | sed '/^```/d' | venv/bin/python - | grep -x 0.50
printf 'forward 20\n' | venv/bin/python "$source/host/examples/beacon.py" | grep '^Wall'
venv/bin/python -c 'import sys, tenon; [tenon.Simulation(ini).tick() for ini in sys.argv[1:]]' \
    "$source"/config/*.ini
