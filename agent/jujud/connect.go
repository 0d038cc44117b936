package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"
)

// connect joins a pod exec to a socket of the agent. It stays until its input ends, because Kubernetes may drop
// the output that is still on its way when a command exits.
func connect(args []string) (int, error) {
	if len(args) != 1 {
		return 1, errors.New("usage: jujud connect SOCKET")
	}
	connection, err := dialPatiently(args[0])
	if err != nil {
		return 1, fmt.Errorf("cannot reach the unit's agent: %w", err)
	}
	go func() {
		io.Copy(os.Stdout, connection)
		fmt.Println() // An empty line, or half of one, says that the agent has hung up.
	}()
	io.Copy(connection, os.Stdin)
	io.Copy(io.Discard, os.Stdin)
	return 0, nil
}

// A container counts as running a moment before its program listens.
func dialPatiently(socket string) (net.Conn, error) {
	connection, err := net.Dial("unix", socket)
	for deadline := time.Now().Add(listensWithin); err != nil && time.Now().Before(deadline); {
		time.Sleep(pollEvery)
		connection, err = net.Dial("unix", socket)
	}
	return connection, err
}
