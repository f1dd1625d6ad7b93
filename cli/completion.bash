# shellcheck shell=bash
# Bash completion for qinet. The commands and their options come from its own --help.

_qinet() {
    local program=$1 word=$2 previous=$3 choices
    if ((COMP_CWORD == 1)); then
        choices="--help --version $("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\).*/\1/p')"
    elif [[ $previous == --activation || $previous == --kernel ]]; then
        choices="tanh sigmoid gelu silu gaussian sech2"
    elif [[ $word == -* ]]; then
        choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -n '/^Options:/,/^$/s/^  \(-o, \)\{0,1\}\(--[a-z0-9-]*\).*/\2/p')
    else
        return
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _qinet qinet
