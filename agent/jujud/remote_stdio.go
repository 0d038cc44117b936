package main

// The side of a conversation that runs the command, as agent/remote/conversation.ts does in the agent.

import (
	"encoding/json"
	"io"
	"sync"
)

// remoteStdio is the input and output of a caller at the other end of a conversation.
type remoteStdio struct {
	// Closed when the caller has gone.
	gone    chan struct{}
	chunks  chan []byte
	saying  sync.Mutex
	encoder *json.Encoder
}

func newRemoteStdio(decoder *json.Decoder, output io.Writer) *remoteStdio {
	caller := &remoteStdio{gone: make(chan struct{}), chunks: make(chan []byte, chunksAhead), encoder: json.NewEncoder(output)}
	go func() {
		// Every answer has room, so this never waits for the command, and sees at once that the caller has gone.
		for {
			var answer contents
			if decoder.Decode(&answer) != nil || answer.Error != "" {
				close(caller.gone)
				return
			}
			caller.chunks <- answer.Base64
		}
	}()
	return caller
}

func (caller *remoteStdio) say(what message) error {
	caller.saying.Lock()
	defer caller.saying.Unlock()
	return caller.encoder.Encode(what)
}

// input ends only when the caller says so, and not when it goes.
func (caller *remoteStdio) input() io.Reader {
	reader, writer := io.Pipe()
	more := message{Read: &readRequest{More: true}}
	go func() {
		for range chunksAhead {
			caller.say(more)
		}
		for chunk := <-caller.chunks; len(chunk) > 0; chunk = <-caller.chunks {
			writer.Write(chunk)
			caller.say(more)
		}
		writer.Close()
	}()
	return reader
}

type remoteOutput struct {
	caller *remoteStdio
	stream string
}

func (output remoteOutput) Write(bytes []byte) (int, error) {
	return len(bytes), output.caller.say(message{Write: &written{output.stream, bytes}})
}
