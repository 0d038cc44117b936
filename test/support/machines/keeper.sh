# Holds one lab: its number, its network namespace with the bridge, its cgroups and its folder. It takes them all away
# when its standard input closes, which happens however the test ends.
# usage: keeper.sh FOLDER_PREFIX NETWORK_PREFIX CGROUP_PREFIX...    the lab's number completes each prefix
set -eu
trap '' HUP INT TERM PIPE
folder=$1 network=$2
shift 2

number=1
until { exec 9>"/run/lock/slipway-lab-$number" && flock --nonblock 9; }; do
  number=$((number + 1))
  [ $number -lt 250 ] || { echo 'Too many labs are running.' >&2; exit 1; }
done
folder=$folder$number network=$network$number

# A runc that was killed may have left its container frozen, and on cgroup v1 a frozen process cannot die.
kill_all() {
  for each; do
    [ ! -e "$each$number/cgroup.kill" ] || echo 1 >"$each$number/cgroup.kill"
    [ ! -e "$each$number/freezer.state" ] || find "$each$number" -name freezer.state |
      while read -r state; do echo THAWED >"$state" || true; done
  done
}

remove() {
  for prefix; do
    tries=0
    # A cgroup is busy until the last of its processes has gone.
    until [ ! -d "$prefix$number" ] || find "$prefix$number" -depth -type d -delete 2>/dev/null; do
      kill_all "$@" 2>/dev/null
      [ $((tries += 1)) -lt 600 ] || { echo "$prefix$number is still busy." >&2; exit 1; }
      sleep .1
    done
  done
  rm -rf "$folder"
}

remove "$@" # what a keeper of this number left if it was killed too
mkdir -m 711 "$folder"
ip link set lo up
ip link add bridge0 up type bridge
ip address add "$network.1/24" dev bridge0
# With forwarding and no route, the gateway refuses the internet at once, where it would otherwise say nothing.
echo 1 >/proc/sys/net/ipv4/ip_forward
echo 0 >/proc/sys/net/ipv4/icmp_ratelimit

echo $number
read -r _ || true
ip link delete workstation 2>/dev/null || true
remove "$@"
