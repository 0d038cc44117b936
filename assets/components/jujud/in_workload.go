package main

// The operator's hands in a workload container, which may have no shell and no writable /tmp.
// The request comes on standard input, which keeps its token out of every command line.

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

const (
	exitNoSuchFile = 3
	exitCannotRun  = 127
	gracePeriod    = 10 * time.Second
)

type workloadRequest struct {
	Version  int
	Dir      string
	Command  []string
	Env      map[string]string
	Tools    string
	Read     string
	Write    string
	Contents []byte
}

func inWorkload() (int, error) {
	input := bufio.NewReader(os.Stdin)
	var request workloadRequest
	line, err := input.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &request)
	}
	if err != nil || request.Version != protocolVersion {
		return 2, fmt.Errorf("the request is not in version %d of the protocol", protocolVersion)
	}
	if err := os.Chdir(request.Dir); err != nil {
		return 1, err
	}
	switch {
	case request.Read != "":
		data, err := readInput(false, request.Read)
		if errors.Is(err, fs.ErrNotExist) {
			return exitNoSuchFile, nil
		}
		os.Stdout.Write(data)
		return 0, err
	case request.Write != "":
		return 0, os.WriteFile(request.Write, request.Contents, 0o600)
	case len(request.Command) > 0:
		return supervise(request, input)
	}
	return 2, errors.New("the request names no command")
}

// supervise ends the command's whole group when more input comes or the input ends, as it does if the operator dies.
func supervise(request workloadRequest, input *bufio.Reader) (int, error) {
	for name, value := range request.Env {
		if err := os.Setenv(name, value); err != nil {
			return 2, fmt.Errorf("cannot set %q: %w", name, err)
		}
	}
	os.Setenv("PATH", request.Tools+":"+os.Getenv("PATH"))
	// Without this, reporting to an operator that has gone would end us before the command.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	command := exec.Command(request.Command[0], request.Command[1:]...)
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := command.Start(); err != nil {
		return exitCannotRun, err
	}
	exited, cancelled := make(chan error, 1), make(chan struct{})
	go func() { exited <- command.Wait() }()
	go func() { input.ReadByte(); close(cancelled) }()
	select {
	case <-exited:
	case <-cancelled:
		group := -command.Process.Pid
		syscall.Kill(group, syscall.SIGTERM)
		select {
		case <-exited:
			syscall.Kill(group, syscall.SIGKILL)
		case <-time.After(gracePeriod):
			syscall.Kill(group, syscall.SIGKILL)
			<-exited
		}
	}
	return exitCodeOf(command.ProcessState.Sys().(syscall.WaitStatus)), nil
}
