// The baseline for `system run`, in openshift/installer's order: controller-runtime's envtest starts etcd and
// kube-apiserver, and then each manager in turn gets its webhooks and CRDs, is started, and is polled until it is
// healthy. It prints the milliseconds that took.
//
// Arguments: ETCD KUBE-APISERVER MANAGERS, the last a JSON list of `manager`.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// Args hold the placeholders of a ControllerSpec, and Env holds NAME=VALUE.
type manager struct {
	Program, Components string
	Args, Env           []string
}

func main() {
	var managers []manager
	if err := json.Unmarshal([]byte(os.Args[3]), &managers); err != nil {
		log.Fatal(err)
	}
	if err := measure(os.Args[1], os.Args[2], managers); err != nil {
		log.Fatal(err)
	}
}

func measure(etcd, apiServer string, managers []manager) error {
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

	for _, one := range managers {
		webhooks := envtest.WebhookInstallOptions{Paths: []string{one.Components}, IgnoreSchemeConvertible: true}
		defer webhooks.Cleanup()
		child, health, err := one.start(config, system.KubeConfig, &webhooks)
		if err != nil {
			return err
		}
		defer child.Wait()
		defer child.Process.Kill()
		if !becomesHealthy(health) {
			return errors.New(one.Program + " did not become healthy")
		}
	}
	fmt.Println(time.Since(start).Milliseconds())
	return nil
}

// Also returns its health address.
func (m manager) start(config *rest.Config, access []byte, webhooks *envtest.WebhookInstallOptions) (*exec.Cmd, string, error) {
	if err := webhooks.Install(config); err != nil {
		return nil, "", err
	}
	if _, err := envtest.InstallCRDs(config, envtest.CRDInstallOptions{Paths: webhooks.Paths, WebhookOptions: *webhooks}); err != nil {
		return nil, "", err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, "", err
	}
	health := listener.Addr().String()
	kubeconfig := filepath.Join(webhooks.LocalServingCertDir, "kubeconfig")
	fill := strings.NewReplacer("{{kubeconfig}}", kubeconfig, "{{healthAddress}}", health,
		"{{webhookPort}}", strconv.Itoa(webhooks.LocalServingPort), "{{certDir}}", webhooks.LocalServingCertDir)
	child := exec.Command(m.Program)
	for _, arg := range m.Args {
		child.Args = append(child.Args, fill.Replace(arg))
	}
	child.Env = append(m.Env, "HOME="+webhooks.LocalServingCertDir)
	return child, health, errors.Join(listener.Close(), os.WriteFile(kubeconfig, access, 0o600), child.Start())
}

func becomesHealthy(address string) bool {
	for start := time.Now(); time.Since(start) < 2*time.Minute; time.Sleep(100 * time.Millisecond) {
		if response, err := http.Get("http://" + address + "/healthz"); err == nil && response.StatusCode == http.StatusOK {
			return true
		}
	}
	return false
}
