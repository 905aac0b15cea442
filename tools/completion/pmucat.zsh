#compdef pmu-encode pmu-decode pmu-list pmu-fit pmu-metric pmu-stat pmu-trace pmu-report
# Completion for the pmu-* programs. It asks them for their options, and for models, PMUs, topics, events and metrics.

local tool=${~words[1]} option placeholder key arguments=0 i
local folder=${tool%pmu-*} help=$($tool --help 2>/dev/null)
local -a machine choices match mbegin mend
# The options that choose the machine. pmu-stat's --cpu takes the numbers of CPUs.
local chooses='cpu|sysfs|tables'
[[ $tool != *pmu-stat ]] || chooses=tables

for ((i = 2; i < CURRENT; i++)); do
  if [[ -n $option ]]; then
    [[ $option != --(${~chooses}) ]] || machine+=($option ${${(Q)words[i]}/#\~/$HOME})
    option=
  elif [[ $words[i] == --(${~chooses})=* ]]; then
    machine+=(${(Q)words[i]})
  elif [[ $words[i] == -?* && $words[i] != -- ]]; then
    # The help shows a placeholder after an option that takes a value: `DIR`, or `text|json`.
    [[ $words[i] == -[a-zA-Z-]## && $help =~ $'\n'"  ([^ ]*,)?${words[i]}(,[^ ]*)? [^ ]" ]] && option=$words[i]
  elif [[ $tool == *pmu-(stat|trace) ]]; then
    break
  else
    ((++arguments != 2 || ! ${words[(I)--compare]})) || machine+=(--cpu ${(Q)words[i]})
  fi
done

if ((i == CURRENT)) && compset -P 1 '--[a-z-]##='; then
  option=${IPREFIX%=}
elif ((i == CURRENT)) && [[ -z $option && $PREFIX == -* ]]; then
  compadd -- $(grep -oE '^  -[^ ]+' <<<$help | grep -oE -- '--[a-z-]+')
  return
elif [[ -z $option && $tool == *pmu-(stat|trace) ]]; then
  # The command to run starts here.
  [[ $words[i] == -- ]] || ((--i))
  shift $i words
  ((CURRENT -= i))
  _normal
  return
fi

case $option in
  --model) key=model ;;
  --cpu) [[ $tool == *pmu-stat ]] || key=model ;;
  --pmu | --topic) key=${option#--} ;;
  -e | --event | --events | --across) key=name ;;
  --repeat) [[ $tool != *pmu-fit ]] || key=name ;;
  -M | --metric | --metrics) key=metric ;;
  -*)
    [[ $help =~ "[ ,]$option(,[^ ]*)? ([^[:space:]]+)" ]] && placeholder=$match[2]
    [[ $placeholder != *'|'* ]] || choices=(${(s:|:)placeholder})
    ;;
  *)
    if [[ $tool == *pmu-metric ]]; then
      key=metric
    elif ((${words[(I)--models]} || (${words[(I)--compare]} && arguments < 2))); then
      key=model
    elif [[ $tool == *pmu-(encode|list|fit) ]]; then
      key=name
    elif [[ $tool == *pmu-report ]]; then
      _files -/
      return
    fi
    ;;
esac

# In a list or a group, complete the last name.
[[ $key != (name|metric) ]] || compset -P '*[,{]'
[[ $key != model ]] || machine=(--models)
if [[ $key == metric ]]; then
  choices=($(${folder}pmu-metric --list --format json $machine 2>/dev/null |
    sed -nE 's/^\{"metric":"([^"]*)".*"groups":\[([^]]*)\].*/\1,\2/p' | tr -d '"' | tr , '\n' | sed 'p;s/^portable:://'))
elif [[ -n $key ]]; then
  choices=(${(fu)"$(${folder}pmu-list --format json $machine 2>/dev/null | grep -o "\"$key\":\"[^\"]*" | cut -d '"' -f 4)"})
  [[ $key != pmu ]] || choices+=(${choices#uncore_})
  [[ $key != topic ]] || choices+=(metric)
fi
if (($#choices)); then compadd -M 'm:{A-Z}={a-z}' -a choices; else _files; fi
