package main

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"syscall"
	"time"
	"unsafe"
)

const (
	exitCannotRun = 127
	pipeBytes     = 64 << 10
)

// piped stands between the agent and a charm's code. Node can give a child only sockets, on which /dev/stdin and
// /dev/stdout do not open, and it cannot tell a command's last output from that of a daemon which the command left.
func piped(words []string) (int, error) {
	if len(words) == 0 {
		return 2, errors.New("piped needs a command")
	}
	// These go to the whole group, and the command decides what they mean.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	var stdin io.Reader
	if info, err := os.Stdin.Stat(); err == nil && info.Mode()&os.ModeCharDevice == 0 {
		stdin = os.Stdin
	}
	exited, err := startWithPipes(exec.Command(words[0], words[1:]...), stdin, os.Stdout, os.Stderr)
	if err != nil {
		return exitCannotRun, err
	}
	return <-exited, nil
}

// startWithPipes gives the exit code once all that the command wrote has been passed on, however slowly that is taken.
func startWithPipes(command *exec.Cmd, stdin io.Reader, stdout, stderr io.Writer) (<-chan int, error) {
	if stdin != nil {
		pipe, err := command.StdinPipe()
		if err != nil {
			return nil, err
		}
		go func() {
			// Input that broke off must not look as if it were complete.
			if _, err := io.Copy(pipe, stdin); err == nil {
				pipe.Close()
			}
		}()
	}
	var pipes []*os.File
	var copies sync.WaitGroup
	for end, target := range map[*io.Writer]io.Writer{&command.Stdout: stdout, &command.Stderr: stderr} {
		ours, theirs, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		defer theirs.Close()
		*end, pipes = theirs, append(pipes, ours)
		copies.Go(func() { passOn(ours, target) })
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	exited := make(chan int, 1)
	go func() {
		command.Wait()
		for _, pipe := range pipes {
			pipe.SetReadDeadline(time.Now())
		}
		copies.Wait()
		exited <- exitCodeOf(command.ProcessState.Sys().(syscall.WaitStatus))
	}()
	return exited, nil
}

// passOn copies until the pipe's deadline, and then just what is in it: a daemon may hold it open for ever.
func passOn(pipe *os.File, target io.Writer) {
	defer pipe.Close()
	// The wrappers hide the files' own ways to copy, which would not use the buffer.
	_, err := io.CopyBuffer(struct{ io.Writer }{target}, struct{ io.Reader }{pipe}, make([]byte, pipeBytes))
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		return
	}
	pipe.SetReadDeadline(time.Time{})
	var unread int32
	syscall.Syscall(syscall.SYS_IOCTL, pipe.Fd(), syscall.TIOCINQ, uintptr(unsafe.Pointer(&unread)))
	io.CopyN(target, pipe, int64(unread))
}
