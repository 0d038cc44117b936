package main

// The client's side of agent/remote/conversation.ts.

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"
)

const (
	protocolVersion = 1
	fileLimitMB     = 16
	connectWithin   = 30 * time.Second
	// How many chunks of input may be asked for at once. The same as in agent/remote/conversation.ts.
	chunksAhead = 16
)

type message struct {
	Read   *readRequest `json:"read,omitempty"`
	Write  *written     `json:"write,omitempty"`
	Result *result      `json:"result,omitempty"`
}

// A readRequest is for all of the input, for a file, or for the input's next chunk.
type readRequest struct {
	Stdin bool   `json:"stdin,omitempty"`
	Path  string `json:"path,omitempty"`
	More  bool   `json:"more,omitempty"`
}

type written struct {
	Stream string `json:"stream"`
	Base64 []byte `json:"base64"`
}

type result struct {
	Code   int    `json:"code"`
	Stdout string `json:"stdout"`
	Stderr string `json:"stderr"`
}

type contents struct {
	Base64 []byte `json:"base64"`
	Error  string `json:"error"`
}

// The operator's certificate is for the application's name, whatever address reaches it.
func dialOperator(address, caFile, unit string) (net.Conn, error) {
	pem, err := os.ReadFile(caFile)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%s holds no PEM certificate", caFile)
	}
	application, _, _ := strings.Cut(unit, "/")
	config := &tls.Config{RootCAs: roots, ServerName: application, MinVersion: tls.VersionTLS13}
	return tls.DialWithDialer(&net.Dialer{Timeout: connectWithin}, "tcp", address, config)
}

// converse sends a request, hands over the input and files that the operator asks for, and prints what it answers.
func converse(connection net.Conn, request map[string]any) (int, error) {
	defer connection.Close()
	encoder, decoder := json.NewEncoder(connection), json.NewDecoder(connection)
	request["version"] = protocolVersion
	if err := encoder.Encode(request); err != nil {
		return 1, fmt.Errorf("cannot write to the operator: %w", err)
	}
	// Output must flow while we wait for input.
	asked := make(chan readRequest, chunksAhead)
	go answerReads(asked, encoder)
	for {
		var received message
		err := decoder.Decode(&received)
		switch {
		case err != nil:
			err = fmt.Errorf("the operator gave no answer: %w", err)
		case received.Result != nil:
			return received.Result.Code, errors.Join(
				show("stdout", []byte(received.Result.Stdout)), show("stderr", []byte(received.Result.Stderr)))
		case received.Write != nil:
			err = show(received.Write.Stream, received.Write.Base64)
		case received.Read != nil:
			asked <- *received.Read
		default:
			err = fmt.Errorf("the operator's answer is not in version %d of the protocol", protocolVersion)
		}
		if err != nil {
			return 1, err
		}
	}
}

func show(stream string, bytes []byte) (err error) {
	if len(bytes) > 0 && stream == "stderr" {
		_, err = os.Stderr.Write(bytes)
	} else if len(bytes) > 0 {
		_, err = os.Stdout.Write(bytes)
	}
	return err
}

func answerReads(asked <-chan readRequest, encoder *json.Encoder) {
	var chunks chunkReader
	for request := range asked {
		var data []byte
		var err error
		if request.More {
			data, err = chunks.next()
		} else {
			data, err = readInput(request.Stdin, request.Path)
		}
		if err != nil {
			encoder.Encode(contents{Base64: []byte{}, Error: err.Error()})
		} else {
			encoder.Encode(contents{Base64: data})
		}
	}
}

type chunkReader struct {
	buffer []byte
	ended  bool
}

// next is empty at the end of the input, which for a job in a terminal's background is at once.
func (reader *chunkReader) next() ([]byte, error) {
	if reader.buffer == nil {
		reader.buffer = make([]byte, pipeBytes)
		signal.Ignore(syscall.SIGTTIN)
	}
	if reader.ended {
		return []byte{}, nil
	}
	count, err := os.Stdin.Read(reader.buffer)
	info, _ := os.Stdin.Stat()
	if err == io.EOF || errors.Is(err, syscall.EIO) && info != nil && info.Mode()&os.ModeCharDevice != 0 {
		reader.ended, err = true, nil
	}
	return reader.buffer[:count], err
}

func readInput(isStdin bool, path string) ([]byte, error) {
	file := os.Stdin
	if !isStdin {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	data, err := io.ReadAll(io.LimitReader(file, fileLimitMB<<20+1))
	if len(data) > fileLimitMB<<20 {
		return nil, fmt.Errorf("%s is larger than %d MB", file.Name(), fileLimitMB)
	}
	return data, err
}
