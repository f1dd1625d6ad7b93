# Turns the output of `qinet --help`, and then of each `qinet COMMAND --help`, into a manual page.

function roff(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    gsub(/\^/, "\\(ha", text)
    return "\\&" text
}

function heading(title) {
    print in_command ? ".PP\n" title ":" : ".SH " toupper(title)
}

BEGIN {
    print ".TH QINET 1 \"\" \"qinet " version "\" \"User Commands\""
    print ".SH NAME\nqinet \\- neural networks at machine precision, with proved errors"
}

/^Usage: / {
    in_command = $3 != "COMMAND"
    print in_command ? ".SH \"QINET " toupper($3) "\"" : ".SH SYNOPSIS"
    part = "usage"
}

/^(Usage|   or): / { print ".B " roff(substr($0, 8)) "\n.br"; next }

/^(Commands|Options|Exit status|Examples):$/ {
    part = substr($0, 1, length($0) - 1)
    heading(part)
    next
}

/^$/ {
    if (part == "usage" && !in_command)
        print ".SH DESCRIPTION"
    part = "gap"
    next
}

part == "Examples" { print ".RS\n.nf\n" roff(substr($0, 3)) "\n.fi\n.RE"; next }

# A term, two spaces or more, and what it means.
part != "gap" && part != "text" && match(substr($0, 3), /  +/) {
    print ".TP\n.B " roff(substr($0, 3, RSTART - 1)) "\n" roff(substr($0, RSTART + RLENGTH + 2))
    next
}

{
    if (part == "gap")
        print ".PP"
    part = "text"
    print roff($0)
}
