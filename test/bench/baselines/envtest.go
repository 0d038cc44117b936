// The baseline for `system run`: controller-runtime's envtest starts etcd and kube-apiserver, installs one
// manager's webhooks and CRDs, starts it, and polls its health. It prints the milliseconds that took.
//
// Arguments: ETCD KUBE-APISERVER MANAGER COMPONENTS.yaml
package main

import (
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

func main() {
	if err := measure(os.Args[1], os.Args[2], os.Args[3], os.Args[4:5]); err != nil {
		log.Fatal(err)
	}
}

func measure(etcd, apiServer, manager string, components []string) error {
	start := time.Now()
	system := envtest.Environment{}
	system.ControlPlane.Etcd = &envtest.Etcd{Path: etcd}
	server := system.ControlPlane.GetAPIServer()
	server.Path = apiServer
	// Without these it needs a default route.
	server.Configure().Set("endpoint-reconciler-type", "none").Set("advertise-address", "127.0.0.1")
	config, err := system.Start()
	if err != nil {
		return err
	}
	defer system.Stop()

	webhooks := envtest.WebhookInstallOptions{Paths: components, IgnoreSchemeConvertible: true}
	if err := webhooks.Install(config); err != nil {
		return err
	}
	defer webhooks.Cleanup()
	if _, err := envtest.InstallCRDs(config, envtest.CRDInstallOptions{Paths: components, WebhookOptions: webhooks}); err != nil {
		return err
	}

	kubeconfig := filepath.Join(webhooks.LocalServingCertDir, "kubeconfig")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	health := listener.Addr().String()
	child := exec.Command(manager, "--kubeconfig", kubeconfig, "--health-addr", health, "--diagnostics-address", "0",
		"--webhook-port", fmt.Sprint(webhooks.LocalServingPort), "--webhook-cert-dir", webhooks.LocalServingCertDir)
	if err := errors.Join(listener.Close(), os.WriteFile(kubeconfig, system.KubeConfig, 0o600), child.Start()); err != nil {
		return err
	}
	defer child.Wait()
	defer child.Process.Kill()

	for ; time.Since(start) < 2*time.Minute; time.Sleep(100 * time.Millisecond) {
		if response, err := http.Get("http://" + health + "/healthz"); err == nil && response.StatusCode == http.StatusOK {
			fmt.Println(time.Since(start).Milliseconds())
			return nil
		}
	}
	return errors.New("the manager did not become healthy")
}
