// Each script hands the words so far to `slipway __complete`, so it never goes out of date. That prints a line for
// each candidate, with a tab before its description, and a last line that is ":files" or ":words".
import type { Invocation } from '../invocation.ts';

const BASH = String.raw`_slipway() {
  local words=() word previous='' line
  # Bash splits words at = and : too.
  for word in "@{COMP_WORDS[@]:1:COMP_CWORD}"; do
    if [[ @{#words[@]} -gt 0 && ($word == [=:] || (-n $word && $previous == [=:])) ]]; then
      words[@{#words[@]} - 1]+=$word
    else
      words+=("$word")
    fi
    previous=$word
  done
  local current=@{words[@{#words[@]} - 1]}
  local typed=@{current%"$2"}
  COMPREPLY=()
  while IFS=$'\t' read -r line _; do
    case $line in
      :files) compopt -o default 2>/dev/null ;;
      :words) ;;
      *) printf -v word %q "@{line#"$typed"}" && COMPREPLY+=("$word") ;;
    esac
  done < <("@{1/#\~\//$HOME/}" __complete -- "@{words[@]}" 2>/dev/null)
}
complete -F _slipway slipway
`;

const ZSH = String.raw`#compdef slipway
_slipway() {
  local -a lines described
  local line
  lines=("@{(@f)$(@{(Q)~words[1]} __complete -- "@{(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")
  if [[ $lines[-1] == :files ]]; then
    compset -P '--*='
    _files
    return
  fi
  for line in "@{(@)lines[1,-2]}"; do
    described+=("@{@{@{line//:/\\:}%$'\t'}/$'\t'/:}")
  done
  _describe slipway described
}
if [[ $funcstack[1] == _slipway ]]; then _slipway "$@"; else compdef _slipway slipway; fi
`;

const FISH = String.raw`function __slipway_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l program (string replace -r '^~/' "$HOME/" -- $words[1])
    set -e words[1]
    set -l lines ($program __complete -- $words "$current" 2>/dev/null)
    if test "$lines[-1]" = :files
        set -l flag (string match -r -- '^--[^=]+=' "$current")
        for path in (__fish_complete_path (string replace -r -- '^--[^=]+=' '' "$current"))
            echo "$flag$path"
        end
    else
        string match -v -- :words $lines
    end
end
complete -c slipway -f -a '(__slipway_complete)'
`;

const SCRIPTS = { bash: BASH, zsh: ZSH, fish: FISH };

export function printScript({ output }: Invocation, shell: keyof typeof SCRIPTS): void {
  // A template literal would take the shells' own ${…} for its own.
  const script = SCRIPTS[shell].replaceAll('@{', '${');
  output.succeed({ script }, script);
}
