package main

// The operator's hands in a workload container, which may have no shell and no writable /tmp.
// The request comes on standard input, which keeps its token out of every command line.

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

const (
	exitNoSuchFile = 3
	gracePeriod    = 10 * time.Second
)

type workloadRequest struct {
	Version  int
	Dir      string
	Run      []string
	HasInput bool
	Env      map[string]string
	Tools    string
	Read     string
	Write    string
	Contents []byte
}

func inWorkload() (int, error) {
	decoder := json.NewDecoder(os.Stdin)
	var request workloadRequest
	if decoder.Decode(&request) != nil || request.Version != protocolVersion {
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
	case len(request.Run) > 0:
		caller := newRemoteStdio(decoder, os.Stdout)
		code, err := supervise(request, caller)
		last := result{Code: code}
		if err != nil {
			last.Stderr = fmt.Sprintln("ERROR", err)
		}
		caller.say(message{Result: &last})
		// Kubernetes may drop the output that is still on its way when we exit.
		<-caller.gone
		return 0, nil
	}
	return 2, errors.New("the request names no command")
}

// supervise ends the command's whole group when the operator hangs up or dies.
func supervise(request workloadRequest, caller *remoteStdio) (int, error) {
	for name, value := range request.Env {
		if err := os.Setenv(name, value); err != nil {
			return 2, fmt.Errorf("cannot set %q: %w", name, err)
		}
	}
	os.Setenv("PATH", request.Tools+":"+os.Getenv("PATH"))
	// Without this, reporting to an operator that has gone would end us before the command.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	command := exec.Command(request.Run[0], request.Run[1:]...)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	var stdin io.Reader
	if request.HasInput {
		stdin = caller.input()
	}
	exited, err := startWithPipes(command, stdin, remoteOutput{caller, "stdout"}, remoteOutput{caller, "stderr"})
	if err != nil {
		return exitCannotRun, err
	}
	select {
	case code := <-exited:
		return code, nil
	case <-caller.gone:
	}
	group := -command.Process.Pid
	syscall.Kill(group, syscall.SIGTERM)
	select {
	case code := <-exited:
		syscall.Kill(group, syscall.SIGKILL)
		return code, nil
	case <-time.After(gracePeriod):
		syscall.Kill(group, syscall.SIGKILL)
		return <-exited, nil
	}
}
