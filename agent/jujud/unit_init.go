package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"
)

const (
	initSocket    = "@jujud-caas-unit-init"
	listensWithin = 30 * time.Second
	pollEvery     = 20 * time.Millisecond
)

type initRequest struct {
	Unit         string `json:"unit"`
	OperatorFile string `json:"operator-file"`
	CACertFile   string `json:"operator-ca-cert-file"`
	CharmDir     string `json:"charm-dir"`
	CallerPid    int    `json:"caller-pid"`
}

// A line of the log, or the last word: with no Done, the sender knows that the other side died.
type initReply struct {
	Log   string `json:"log,omitempty"`
	Error string `json:"error,omitempty"`
	Done  bool   `json:"done,omitempty"`
}

func unitInit(args []string) (int, error) {
	request := initRequest{CallerPid: os.Getpid()}
	flags := flag.NewFlagSet("caas-unit-init", flag.ContinueOnError)
	flags.StringVar(&request.Unit, "unit", "", "the unit's tag")
	flags.StringVar(&request.OperatorFile, "operator-file", "", "how to reach the operator")
	flags.StringVar(&request.CACertFile, "operator-ca-cert-file", "", "the operator's certificate authority")
	flags.StringVar(&request.CharmDir, "charm-dir", "", "the unpacked charm")
	wait := flags.Bool("wait", false, "do the work that --send asks for")
	send := flags.Bool("send", false, "pass the work to --wait")
	discard := flags.String("discard", "", "a folder to remove after --send, which is the container's last chance")
	flags.Bool("debug", false, "accepted; every step is logged anyway")
	if flags.Parse(args) != nil {
		return 2, nil
	}
	switch {
	case *wait && *send:
		return 2, errors.New("--wait and --send cannot be used together")
	case *wait:
		return 0, waitForInit()
	case *send:
		defer os.RemoveAll(*discard)
		return 0, sendInit(request)
	}
	return 0, layOutUnit(request, logLine)
}

func logLine(line string) {
	fmt.Fprintln(os.Stderr, line)
}

func waitForInit() error {
	// As a container's first process it would otherwise keep a deleted pod for the whole grace period.
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM)
	go func() { <-stop; os.Exit(128 + int(syscall.SIGTERM)) }()

	listener, err := net.Listen("unix", initSocket)
	if err != nil {
		return err
	}
	logLine("waiting for the operator to send the charm")
	connection, err := listener.Accept()
	listener.Close()
	if err != nil {
		return err
	}
	replies := json.NewEncoder(connection)
	var request initRequest
	if err = json.NewDecoder(connection).Decode(&request); err == nil {
		err = layOutUnit(request, func(line string) {
			logLine(line)
			replies.Encode(initReply{Log: line})
		})
	}
	last := initReply{Done: true}
	if err != nil {
		last.Error = err.Error()
	}
	replies.Encode(last)
	connection.Close()
	// The container's end would kill the caller before it could report.
	for request.CallerPid > 0 && syscall.Kill(request.CallerPid, 0) == nil {
		time.Sleep(pollEvery)
	}
	return err
}

func sendInit(request initRequest) error {
	connection, err := dialPatiently(initSocket)
	if err != nil {
		return fmt.Errorf("caas-unit-init --wait is not running: %w", err)
	}
	defer connection.Close()
	if err := json.NewEncoder(connection).Encode(request); err != nil {
		return err
	}
	for replies := json.NewDecoder(connection); ; {
		var reply initReply
		switch err := replies.Decode(&reply); {
		case err != nil:
			return fmt.Errorf("caas-unit-init --wait ended before it had finished: %w", err)
		case reply.Error != "":
			return errors.New(reply.Error)
		case reply.Done:
			return nil
		}
		logLine(reply.Log)
	}
}
