package main

import (
	"fmt"
	"os"
)

// With ptp the host routes every packet, so Services, policies and hairpin traffic need no bridge settings.
// The leases are under /run, so that a host that loses power does not leak them.
const cniConfig = `{
  "cniVersion": "1.0.0",
  "name": "slipway",
  "plugins": [
    {
      "type": "ptp",
      "mtu": %d,
      "ipam": {
        "type": "host-local",
        "dataDir": "/run/slipway-cni",
        "ranges": [[{ "subnet": %q }]],
        "routes": [{ "dst": "0.0.0.0/0" }]
      }
    },
    { "type": "portmap", "capabilities": { "portMappings": true } }
  ]
}
`

func writeCNIConfig(path, subnet string, mtu int) error {
	text := fmt.Sprintf(cniConfig, mtu, subnet)
	if old, _ := os.ReadFile(path); string(old) == text {
		return nil
	}
	// containerd watches the folder, and must never read half a file.
	if err := os.WriteFile(path+".new", []byte(text), 0o644); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
