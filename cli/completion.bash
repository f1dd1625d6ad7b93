# shellcheck shell=bash
# Bash completion for qinet. The commands and their options and choices come from its own --help.

_qinet() {
    local program=$1 word=$2 previous=$3 choices
    if ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == help ]]; then
        choices="--help --version $("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\).*/\1/p')"
    elif [[ $previous =~ ^--(activation|kernel|optimizer|grid|separator|decimal)$ ]]; then
        # The option's help is a list, "a (default), b or c", which ", for ..." may follow.
        choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -n "s/^  $previous [A-Z]* *//p" |
            sed 's/ *([^)]*)//g; s/,\{0,1\} for .*//; s/ or / /; s/,/ /g')
    elif [[ $word == -* ]]; then
        choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -n '/^Options:/,/^$/s/^  \(-o, \)\{0,1\}\(--[a-z0-9-]*\).*/\2/p')
    else
        return
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _qinet qinet
