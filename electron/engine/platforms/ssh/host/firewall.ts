// The rules that kubelet, kube-proxy and the pod network add to a host's firewall, among the user's own.
import { sh } from './script.ts';

export const NOTE_TABLES = sh`
for tool in iptables ip6tables; do
  is_recorded tables $tool || note tables $tool "$($tool-save 2>/dev/null | sed -n 's/^\*//p' | xargs)"
done`;

/** Turns what iptables-save prints into commands that remove the cluster's chains, and leave every other rule in place. */
const WITHOUT_OUR_RULES = sh`
/^\*/ { table = $0; rules = ""; chains = ""; drops = "" }
/^:(KUBE|FLANNEL|CNI)-/ { chains = chains $1 " - [0:0]\n"; drops = drops "-X " substr($1, 2) "\n" }
/^-A / && $2 !~ /^(KUBE|FLANNEL|CNI)-/ && / -[jg] (KUBE|FLANNEL|CNI)-|comment "(kube-router|flanneld|rule to explicitly ACCEPT traffic that comply)/ {
  rules = rules "-D" substr($0, 3) "\n"
}
/^COMMIT/ && chains rules != "" { printf "%s\n%s%s%sCOMMIT\n", table, chains, rules, drops }`;

/** Names the tables that have no rule, no chain of the user's and no policy but ACCEPT. */
const EMPTY_TABLES = sh`
/^\*/ { table = substr($0, 2); isEmpty = 1 }
/^-/ || (/^:/ && $2 != "ACCEPT") { isEmpty = 0 }
/^COMMIT/ && isEmpty { print table }`;

/** Restoring a table with nothing in it is how iptables removes one. */
export const REMOVE_RULES = sh`
for tool in iptables ip6tables iptables-legacy ip6tables-legacy; do
  has $tool-save || continue
  $tool-save 2>/dev/null | awk ${WITHOUT_OUR_RULES} | $tool-restore --noflush ||
    echo "Some of the cluster's rules stay in $tool until the next boot." >&2
  is_recorded tables $tool || continue
  for table in $($tool-save 2>/dev/null | awk ${EMPTY_TABLES}); do
    recorded "tables$tab$tool" | grep -qw "$table" || printf '*%s\nCOMMIT\n' "$table" | $tool-restore || true
  done
done
! has nft || nft list tables 2>/dev/null | grep ' kube-proxy$' | while read -r table; do nft delete $table; done
! has ipset || ipset list -n 2>/dev/null | grep -E '^(inet6:)?(KUBE-|kube-router-)' |
  while read -r set; do ipset destroy "$set" || true; done`;
