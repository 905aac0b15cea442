# Completion for the pmu-* programs. It asks them for their options, and for models, PMUs, topics, events and metrics.
# shellcheck shell=bash

# Usage: _pmucat_list KEY [OPTION...]. Prints the values of one key of pmu-list's JSON.
_pmucat_list() {
  "${folder}pmu-list" --format json "${@:2}" 2>/dev/null | grep -o "\"$1\":\"[^\"]*" | cut -d '"' -f 4
}

# The names of metrics and their groups, also without the prefix portable::.
_pmucat_metrics() {
  "${folder}pmu-metric" --list --format json "${machine[@]}" 2>/dev/null |
    sed -nE 's/^\{"metric":"([^"]*)".*"groups":\[([^]]*)\].*/\1,\2/p' | tr -d '"' | tr , '\n' | sed 'p;s/^portable:://'
}

# Prints what the help shows as the value of an option: `DIR`, or `text|json`. Nothing for a flag.
_pmucat_placeholder() {
  local pattern=$'\n'"  ([^ ]*,)?$1(,[^ ]*)? ([^ "$'\n'"]+)"
  [[ $1 =~ ^--?[a-zA-Z-]+$ && $help =~ $pattern ]] && echo "${BASH_REMATCH[3]}"
}

# Prints the choices for the value of $option, or for an argument if that is empty.
_pmucat_choices() {
  case $option in
    --model) _pmucat_list model --models ;;
    --cpu) [[ $tool == *pmu-stat ]] || _pmucat_list model --models ;;
    --pmu) _pmucat_list pmu "${machine[@]}" | sed 'p;s/^uncore_//' ;;
    --topic) _pmucat_list topic "${machine[@]}" && echo metric ;;
    -e | --event | --events | --across) _pmucat_list name "${machine[@]}" ;;
    --repeat) [[ $tool != *pmu-fit ]] || _pmucat_list name "${machine[@]}" ;;
    -M | --metric | --metrics) _pmucat_metrics ;;
    -*) _pmucat_placeholder "$option" | grep '|' | tr '|' '\n' ;;
    *)
      if [[ $tool == *pmu-metric ]]; then
        _pmucat_metrics
      elif [[ " ${words[*]}" == *' --models '* || (" ${words[*]}" == *' --compare '* && $arguments -lt 2) ]]; then
        _pmucat_list model --models
      elif [[ $tool =~ pmu-(encode|list|fit)$ ]]; then
        _pmucat_list name "${machine[@]}"
      fi
      ;;
  esac
}

# Usage: _pmucat_command INDEX WORD. Completes the command that starts at that index of `words`.
_pmucat_command() {
  if declare -F _command_offset >/dev/null; then
    # bash-completion counts bash's own words, which end at `:` and `=` too.
    local before offset=0
    printf -v before %s "${words[@]:0:$1}"
    while [[ -n $before && $offset -lt $COMP_CWORD ]]; do before=${before#"${COMP_WORDS[offset++]}"}; done
    _command_offset "$offset"
  elif (($1 == ${#words[@]} - 1)); then
    mapfile -t COMPREPLY < <(compgen -c -- "$2" | sort -u)
  fi
}

_pmucat() {
  local tool=${1/#\~/$HOME} folder help word option='' arguments=0 machine=() words i
  folder=${tool%pmu-*}
  # The options that choose the machine. pmu-stat's --cpu takes the numbers of CPUs.
  local chooses='cpu|sysfs|tables'
  [[ $tool != *pmu-stat ]] || chooses=tables
  help=$("$tool" --help 2>/dev/null)
  COMPREPLY=()
  # Split on spaces alone: bash would also split events at `:` and `=`. A backslash keeps a space in its word.
  # shellcheck disable=SC2162
  read -a words <<<"${COMP_LINE:0:COMP_POINT}."
  word=${words[-1]%.}
  for ((i = 1; i < ${#words[@]} - 1; i++)); do
    if [[ -n $option ]]; then
      [[ ! $option =~ ^--($chooses)$ ]] || machine+=("$option" "${words[i]/#\~/$HOME}")
      option=''
    elif [[ ${words[i]} =~ ^--($chooses)= ]]; then
      machine+=("${words[i]}")
    elif [[ ${words[i]} == -?* && ${words[i]} != -- ]]; then
      [[ -z $(_pmucat_placeholder "${words[i]}") ]] || option=${words[i]}
    elif [[ $tool =~ pmu-(stat|trace)$ ]]; then
      [[ ${words[i]} != -- ]] || ((++i))
      _pmucat_command "$i" "$2"
      return
    else
      ((++arguments))
      [[ $arguments != 2 || " ${words[*]}" != *' --compare '* ]] || machine+=(--cpu "${words[i]}")
    fi
  done

  if [[ $word == --*=* ]]; then
    option=${word%%=*} word=${word#*=}
  elif [[ -z $option && $word == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$(grep -oE '^  -[^ ]+' <<<"$help" | grep -oE -- '--[a-z-]+')" -- "$word")
    return
  elif [[ -z $option && $tool =~ pmu-(stat|trace)$ ]]; then
    _pmucat_command "$i" "$2"
    return
  fi

  # In a list or a group, complete the last event. Readline replaces only $2, which may start before that event, or
  # after it starts, at a colon.
  word=${word##*[,\{\'\"]}
  local typed=${2//\\/} kept='' skipped=0
  if [[ $typed == *"$word" ]]; then kept=${typed%"$word"}; else skipped=$((${#word} - ${#typed})); fi
  mapfile -t COMPREPLY < <(_pmucat_choices | sort -u | start=${word,,} kept=$kept awk -v skipped="$skipped" '
    $0 != "" && substr(tolower($0), 1, length(ENVIRON["start"])) == ENVIRON["start"] {
      rest = substr($0, skipped + 1)
      # Names come from files of the user too, and must stay text when the line is run.
      gsub(/[^A-Za-z0-9_.:,=\/+@%-]/, "\\\\&", rest)
      print ENVIRON["kept"] rest
    }')
}

complete -o default -F _pmucat pmu-encode pmu-decode pmu-list pmu-fit pmu-metric pmu-stat pmu-trace pmu-report
