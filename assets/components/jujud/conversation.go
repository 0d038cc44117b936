package main

// The client's side of agent/remote/conversation.ts.

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"time"
)

const (
	protocolVersion = 1
	fileLimitMB     = 16
	connectWithin   = 30 * time.Second
)

type message struct {
	Read *struct {
		Stdin bool
		Path  string
	}
	Result *struct {
		Code           int
		Stdout, Stderr string
	}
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

// converse sends a request, hands over the files that the operator asks for, and prints its result.
func converse(connection net.Conn, request map[string]any) (int, error) {
	defer connection.Close()
	encoder, decoder := json.NewEncoder(connection), json.NewDecoder(connection)
	request["version"] = protocolVersion
	var next any = request
	for {
		if err := encoder.Encode(next); err != nil {
			return 1, fmt.Errorf("cannot write to the operator: %w", err)
		}
		var received message
		if err := decoder.Decode(&received); err != nil {
			return 1, fmt.Errorf("the operator gave no answer: %w", err)
		}
		if result := received.Result; result != nil {
			os.Stdout.WriteString(result.Stdout)
			os.Stderr.WriteString(result.Stderr)
			return result.Code, nil
		}
		if received.Read == nil {
			return 1, fmt.Errorf("the operator's answer is not in version %d of the protocol", protocolVersion)
		}
		if data, err := readInput(received.Read.Stdin, received.Read.Path); err != nil {
			next = contents{Base64: []byte{}, Error: err.Error()}
		} else {
			next = contents{Base64: data}
		}
	}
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
