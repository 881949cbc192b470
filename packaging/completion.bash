# Bash completion for tileref-mutate. The words come from the program's own help.

# The rows of one section of the help, without their descriptions.
_tileref_rows() {
    "$1" ${3:+"$3"} --help 2>/dev/null | sed -n "/^$2:/,/^\$/ s/^  //p" | sed 's/  .*//'
}

_tileref_mutate() {
    local program=${1/#\~/$HOME} word=$2 previous=$3 commands command='' options value words=''
    commands=$(_tileref_rows "$program" Commands | grep -o '^[a-z][a-z-]*')
    if [ "$COMP_CWORD" -gt 1 ] && grep -qxF -e "${COMP_WORDS[1]}" <<<"$commands"; then
        command=${COMP_WORDS[1]}
    fi
    options=$(_tileref_rows "$program" Options "$command")
    value=$(awk -v typed="$previous" \
        '$NF !~ /^-/ && ($1 == typed "," || $(NF - 1) == typed) { print $NF }' <<<"$options")
    if [ "$previous" = --mutator ]; then
        words=$("$program" mutators | awk '{ print $1 }')
    elif [[ $value == *'|'* ]]; then
        words=${value//|/ }
    elif [ -z "$value" ] && [[ $word == -* ]]; then
        words=$(grep -o -e '--[a-z-]*' <<<"$options")
    elif [ "$COMP_CWORD" = 1 ] && [ -n "$(compgen -W "$commands" -- "$word")" ]; then
        mapfile -t COMPREPLY < <(compgen -W "$commands" -- "$word" && compgen -f -- "$word")
        return
    fi
    # With no match, Bash offers files.
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -o filenames -F _tileref_mutate tileref-mutate
