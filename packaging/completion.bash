# Bash completion for dragnet. Commands, options and settings come from the program itself.
_dragnet_words() {
    local program=$1 current=$2 previous=$3
    if [ "$COMP_CWORD" = 1 ]; then
        "$program" --help | sed -n 's/^  \([a-z]*\)  *[A-Z].*/\1/p'
        echo --help --version
        return
    fi
    case $previous in
    --check) echo twin chain ;;
    --on) echo local slurm ;;
    --require) echo higher lower equivalent undecided ;;
    --remote | conform) echo sim police npc players ;;
    --service | --[ab]-service) echo sim= police= npc= players= ;;
    --set | --[ab]-set | --vary) "$program" settings | grep -oE '^ *(sim|police|npc|players)\.[a-z0-9_.]+' | sed 's/$/=/' ;;
    run | ab | sweep | probe | load | scenario) [[ $current == -* ]] || echo downtown chase rush play ;;
    esac
    if [[ $current == -* ]]; then
        "$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^ \{2,6\}\(-h, \)\?\(--[a-z-]*\).*/\2/p'
    fi
}

_dragnet() {
    mapfile -t COMPREPLY < <(compgen -W "$(_dragnet_words "${1/#\~/$HOME}" "$2" "$3")" -- "$2")
    if [[ ${COMPREPLY[0]:-} == *= ]]; then
        compopt -o nospace 2>/dev/null
    fi
}

complete -o default -F _dragnet dragnet
