package main

import (
	"fmt"
	"net"
	"os"
)

func hookCommand(name string, args []string) (int, error) {
	contextID, address := os.Getenv("JUJU_CONTEXT_ID"), os.Getenv("JUJU_AGENT_SOCKET_ADDRESS")
	if contextID == "" || address == "" {
		return 1, fmt.Errorf("%s works only in a hook, an action or juju-exec", name)
	}
	var connection net.Conn
	var err error
	if os.Getenv("JUJU_AGENT_SOCKET_NETWORK") == "tcp" {
		connection, err = dialOperator(address, os.Getenv("JUJU_AGENT_CA_CERT"), os.Getenv("JUJU_UNIT_NAME"))
	} else {
		connection, err = net.Dial("unix", address)
	}
	if err != nil {
		return 1, fmt.Errorf("cannot reach the operator: %w", err)
	}
	token := os.Getenv("JUJU_AGENT_TOKEN")
	return converse(connection, map[string]any{"token": token, "contextId": contextID, "command": name, "args": args})
}
