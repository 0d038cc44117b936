// jujud is the part of the agent that must run in any image. It is static, starts in milliseconds and decides
// nothing: it passes requests to the operator, lays out a unit's files, and starts Node for the rest.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

const agentFolder = "slipway-agent"

const commandList = `caas-unit-init  lay out a unit's charm and tools in its pod
caasoperator    run an application's operator
charm-init      copy the agent and Pebble into a sidecar pod
connect         join standard input and output to a socket of the agent
help            list the commands
in-workload     run a command, or move a file, for the operator
model           run a model's operator
piped           run a command on real pipes, for the agent
unit            run the one unit of a sidecar pod
version         print the agent's version
`

func main() {
	code, err := dispatch(filepath.Base(os.Args[0]), os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "ERROR", err)
		code = max(code, 1)
	}
	os.Exit(code)
}

func dispatch(name string, args []string) (int, error) {
	switch {
	case slices.Contains(hookCommands, name):
		return hookCommand(name, args)
	case name == "juju-exec":
		return jujuExec(args)
	case len(args) == 0 || args[0] == "help":
		fmt.Print(commandList)
		return 0, nil
	case args[0] == "caas-unit-init":
		return unitInit(args[1:])
	case args[0] == "charm-init":
		return 0, charmInit()
	case args[0] == "connect":
		return connect(args[1:])
	case args[0] == "piped":
		return piped(args[1:])
	case args[0] == "in-workload":
		return inWorkload()
	case slices.Contains([]string{"model", "caasoperator", "unit", "version"}, args[0]):
		return runAgent(args)
	}
	return 2, fmt.Errorf("there is no command %q; `jujud help commands` lists them", args[0])
}

func runAgent(args []string) (int, error) {
	self, err := os.Executable()
	if err != nil {
		return 1, err
	}
	places := []string{filepath.Dir(self), "/opt/juju", "/opt"}
	for _, place := range places {
		bundle := filepath.Join(place, agentFolder, "agent.mjs")
		if !exists(bundle) {
			continue
		}
		node := filepath.Join(place, agentFolder, "bin", "node")
		// An operator is idle nearly always, so memory counts for more than peak speed.
		words := append([]string{node, "--max-semi-space-size=2", "--v8-pool-size=1", "--expose-gc", bundle}, args...)
		if os.Getpid() == 1 {
			return runAsInit(words)
		}
		return 1, fmt.Errorf("cannot start %s: %w", node, syscall.Exec(node, words, os.Environ()))
	}
	return 1, errors.New("there is no " + agentFolder + " in " + strings.Join(places, ", "))
}

func dataDir() string {
	if chosen := os.Getenv("JUJU_DATA_DIR"); chosen != "" {
		return chosen
	}
	return "/var/lib/juju"
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
