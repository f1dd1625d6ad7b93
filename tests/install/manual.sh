#!/bin/bash
# Runs the commands that the README and the tutorial show, and tries the completion and the page.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
PATH=${QINET%/*}:$PATH

# In a transcript, "$ " starts a command. The widths and bounds that it prints can differ in the
# last places from one BLAS to the next, but each verdict that is shown must be printed.
for page in "$SRCDIR/README.md" "$SRCDIR/docs/tutorial.md"; do
    sed -n 's|^\$ \./bootstrap run |qinet |p; s|^\$ build/||p; s|^\$ ||p' "$page" >commands
    command -v gnuplot >/dev/null || { grep -v '^qinet plot' commands >kept && mv kept commands; }
    [ -s commands ]
    sh -ex commands >output
    grep '^verdict ' "$page" | sort -u | while read -r line; do grep -qxF "$line" output; done
done

# shellcheck source=cli/completion.bash
. "$SRCDIR/cli/completion.bash"
completes() {
    COMP_WORDS=("${@:2}") COMP_CWORD=$(($# - 2)) COMPREPLY=()
    _qinet qinet "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
    [ "${COMPREPLY[*]}" = "$1" ]
}
completes certify qinet cer
completes --width qinet fit --wi
completes 'sigmoid silu' qinet fit --activation si
completes 'uniform graded auto' qinet fit --grid ''
completes 'adam adam+ssbroyden' qinet train --optimizer a
completes 'point comma' qinet fit --decimal ''
completes plot qinet help p

grep -qF 'QINET CERTIFY' "$BUILDDIR/qinet.1"
grep -qF '\-\-bound B' "$BUILDDIR/qinet.1"
