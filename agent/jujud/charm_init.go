package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// The same paths as in shared/node/juju/sidecar-pod.ts.
const (
	charmBins     = "/charm/bin"
	containersDir = "/charm/containers"
)

// Lets the charm's user, who also runs this, command a Pebble that runs as another.
const identities = "identities:\n  charm:\n    access: admin\n    local:\n      user-id: %d\n"

// charmInit fills the volume that a sidecar pod's containers share. It runs again if the node restarts.
func charmInit() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	syscall.Umask(0)
	for _, name := range []string{"jujud", "pebble", agentFolder} {
		target := filepath.Join(charmBins, name)
		if err := os.RemoveAll(target); err != nil {
			return err
		}
		if err := copyTree(filepath.Join(filepath.Dir(self), name), target); err != nil {
			return err
		}
	}
	for _, name := range strings.FieldsFunc(os.Getenv("JUJU_CONTAINER_NAMES"), func(r rune) bool { return r == ',' }) {
		// Each workload may run as a user of its own, and mounts only its own folder.
		folder := filepath.Join(containersDir, name)
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return err
		}
		seed := fmt.Appendf(nil, identities, os.Getuid())
		if err := os.WriteFile(filepath.Join(folder, "identities.yaml"), seed, 0o644); err != nil {
			return err
		}
	}
	tools := filepath.Join(dataDir(), "tools")
	if err := os.MkdirAll(tools, 0o755); err != nil {
		return err
	}
	err = os.Symlink(filepath.Join(charmBins, "jujud"), filepath.Join(tools, "jujud"))
	if errors.Is(err, os.ErrExist) {
		return nil
	}
	return err
}
