package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
)

const jujuExecUsage = "usage: juju-exec [--operator] [--relation ID] [--remote-unit UNIT] [-u UNIT | UNIT] COMMANDS"

// jujuExec asks the operator to run a shell line with this pod's unit's hook commands.
func jujuExec(args []string) (int, error) {
	flags := flag.NewFlagSet("juju-exec", flag.ContinueOnError)
	flags.Usage = func() {}
	unit := flags.String("u", "", "")
	inOperator := flags.Bool("operator", false, "")
	relation := flags.String("relation", "", "")
	flags.StringVar(relation, "r", "", "")
	remoteUnit := flags.String("remote-unit", "", "")
	if flags.Parse(args) != nil {
		return 2, errors.New(jujuExecUsage)
	}
	words := flags.Args()
	if len(words) == 2 && *unit == "" {
		*unit, words = words[0], words[1:]
	}
	if len(words) != 1 {
		return 2, errors.New(jujuExecUsage)
	}

	request := map[string]any{
		"unit": *unit, "token": "", "commands": words[0], "streams": true,
		"inOperator": *inOperator, "relation": *relation, "remoteUnit": *remoteUnit,
	}
	// In a sidecar pod the agent is in this container, and no other container has this folder.
	if socket := filepath.Join(dataDir(), "run.socket"); exists(socket) {
		connection, err := net.Dial("unix", socket)
		if err != nil {
			return 1, fmt.Errorf("cannot reach the unit's agent: %w", err)
		}
		return converse(connection, request)
	}

	folder, name, err := ownUnit()
	if err != nil {
		return 1, err
	}
	if *unit != "" && *unit != name && *unit != filepath.Base(folder) {
		return 2, fmt.Errorf("this pod is unit %s, not %s", name, *unit)
	}
	// The operator writes this file in the part of YAML that is JSON.
	var client struct {
		Address string `json:"service-address"`
		Token   string `json:"token"`
	}
	text, err := os.ReadFile(filepath.Join(folder, clientFile))
	if err == nil {
		err = json.Unmarshal(text, &client)
	}
	if err != nil {
		return 1, fmt.Errorf("cannot read %s: %w", clientFile, err)
	}
	connection, err := dialOperator(client.Address, filepath.Join(folder, caFile), name)
	if err != nil {
		return 1, fmt.Errorf("cannot reach the operator: %w", err)
	}
	request["unit"], request["token"] = name, client.Token
	return converse(connection, request)
}

func ownUnit() (folder, name string, err error) {
	agents := filepath.Join(dataDir(), "agents")
	entries, _ := os.ReadDir(agents)
	for _, entry := range entries {
		folder = filepath.Join(agents, entry.Name())
		if unitTag.MatchString(entry.Name()) && exists(filepath.Join(folder, clientFile)) {
			bare := strings.TrimPrefix(entry.Name(), "unit-")
			dash := strings.LastIndex(bare, "-")
			return folder, bare[:dash] + "/" + bare[dash+1:], nil
		}
	}
	return "", "", errors.New("juju-exec works only in the pod of a unit")
}
