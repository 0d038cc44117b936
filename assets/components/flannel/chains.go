package main

import (
	"bytes"
	"fmt"
	"os/exec"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/cloudnativelabs/kube-router/v2/pkg/controllers/netpol"
	"github.com/cloudnativelabs/kube-router/v2/pkg/utils"
	corev1 "k8s.io/api/core/v1"
)

// A line of iptables-save that declares one of kube-router's chains, or puts a rule into one.
var ownLine = regexp.MustCompile(`(?m)^(:|-[AI] )(KUBE-(?:ROUTER|NWPLCY|POD-FW)-\S+).*\n`)

// ownChains lets kube-router write only its own chains. It would replace the whole table with the copy that it has just
// read, and so undo whatever kube-proxy or the host's firewall did in between.
type ownChains struct {
	utils.IPTablesSaveRestorer
	saved []string
}

// confineToOwnChains reaches into a private field, since the controller has no other way to be given its writer.
func confineToOwnChains(controller *netpol.NetworkPolicyController) {
	field := reflect.ValueOf(controller).Elem().FieldByName("iptablesSaveRestore")
	writable := reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
	writers := writable.Interface().(map[corev1.IPFamily]utils.IPTablesSaveRestorer)
	writers[corev1.IPv4Protocol] = &ownChains{IPTablesSaveRestorer: writers[corev1.IPv4Protocol]}
}

func ownPart(table string) (chains, rules []string) {
	for _, match := range ownLine.FindAllStringSubmatch(table, -1) {
		if match[1] == ":" {
			chains = append(chains, match[2])
		} else {
			rules = append(rules, match[0])
		}
	}
	return chains, rules
}

func (own *ownChains) SaveInto(table string, buffer *bytes.Buffer) error {
	err := own.IPTablesSaveRestorer.SaveInto(table, buffer)
	own.saved, _ = ownPart(buffer.String())
	return err
}

// Restore is one transaction. With --noflush, declaring a chain empties it, and all others stay as they are.
func (own *ownChains) Restore(table string, wanted []byte) error {
	chains, rules := ownPart(string(wanted))
	stale := slices.DeleteFunc(own.saved, func(chain string) bool { return slices.Contains(chains, chain) })
	input := bytes.NewBufferString("*" + table + "\n")
	for _, chain := range slices.Concat(chains, stale) {
		fmt.Fprintf(input, ":%s - [0:0]\n", chain)
	}
	input.WriteString(strings.Join(rules, ""))
	for _, chain := range stale {
		fmt.Fprintf(input, "-X %s\n", chain)
	}
	input.WriteString("COMMIT\n")

	restore := exec.Command("iptables-restore", "--wait", "--noflush")
	restore.Stdin = input
	if output, err := restore.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}
