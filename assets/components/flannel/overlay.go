package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/flannel-io/flannel/pkg/backend"
	"github.com/flannel-io/flannel/pkg/backend/vxlan"
	"github.com/flannel-io/flannel/pkg/ip"
	"github.com/flannel-io/flannel/pkg/subnet"
	"github.com/flannel-io/flannel/pkg/subnet/kube"
	"github.com/flannel-io/flannel/pkg/trafficmngr/iptables"
	"github.com/vishvananda/netlink"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/klog/v2"
)

const (
	device           = "flannel.1"
	annotationPrefix = "flannel.alpha.coreos.com"
	// How often flannel puts back its rules, which a firewall's reload may have removed.
	resyncSeconds = 15
)

// awaitNode waits for the API server and for the node's own subnet. Without either, both libraries give up at once,
// and the kubelet would start this program again only after a growing delay.
func awaitNode(ctx context.Context, client kubernetes.Interface) error {
	name, said := os.Getenv("NODE_NAME"), ""
	err := wait.PollUntilContextTimeout(ctx, time.Second/2, 5*time.Minute, true, func(ctx context.Context) (bool, error) {
		node, err := client.CoreV1().Nodes().Get(ctx, name, metav1.GetOptions{})
		if err == nil && node.Spec.PodCIDR != "" {
			return true, nil
		}
		reason := "it has no podCIDR yet"
		if err != nil {
			reason = err.Error()
		}
		if reason != said {
			klog.Infof("Waiting for node %s: %s", name, reason)
			said = reason
		}
		return false, nil
	})
	if err != nil {
		return fmt.Errorf("gave up waiting for node %s: %s", name, said)
	}
	return nil
}

func subnetManager(ctx context.Context) (subnet.Manager, error) {
	// flannel reads its configuration only from a file.
	path := filepath.Join(os.TempDir(), "net-conf.json")
	text := fmt.Appendf(nil, `{"Network": %q, "Backend": {"Type": "vxlan"}}`, *podCIDR)
	if err := os.WriteFile(path, text, 0o600); err != nil {
		return nil, err
	}
	return kube.NewSubnetManager(ctx, "", *kubeconfig, annotationPrefix, path, false)
}

func nodeInterface() (*backend.ExternalInterface, error) {
	address := net.ParseIP(*nodeAddress).To4()
	if address == nil {
		return nil, fmt.Errorf("the node's address %q is not an IPv4 address", *nodeAddress)
	}
	found, err := ip.GetInterfaceByIP(address)
	if err != nil {
		return nil, fmt.Errorf("no interface has the node's address %s: %w", address, err)
	}
	return &backend.ExternalInterface{Iface: found, IfaceName: found.Name, IfaceAddr: address, ExtAddr: address}, nil
}

// addRoutes keeps a packet for an unused address of the node's own subnet from leaving by the default route.
func addRoutes(own *net.IPNet) error {
	link, err := netlink.LinkByName(device)
	if err != nil {
		return err
	}
	_, services, err := net.ParseCIDR(*serviceCIDR)
	if err != nil {
		return err
	}
	networks := []*net.IPNet{own}
	// A host reaches Services by any route, since kube-proxy then redirects the packet. Only a host with none gets
	// this one, which would hide a real network in that range.
	if _, err := netlink.RouteGet(services.IP); err != nil {
		networks = append(networks, services)
	}
	for _, network := range networks {
		route := netlink.Route{LinkIndex: link.Attrs().Index, Dst: network, Scope: netlink.SCOPE_LINK}
		if err := netlink.RouteReplace(&route); err != nil {
			return fmt.Errorf("could not route %s to %s: %w", network, device, err)
		}
	}
	return nil
}

// startOverlay also returns a channel that closes when flannel stops following the other nodes.
func startOverlay(ctx context.Context) (backend.Network, <-chan struct{}, error) {
	external, err := nodeInterface()
	if err != nil {
		return nil, nil, err
	}
	subnets, err := subnetManager(ctx)
	if err != nil {
		return nil, nil, err
	}
	config, err := subnets.GetNetworkConfig(ctx)
	if err != nil {
		return nil, nil, err
	}
	tunnels, err := vxlan.New(subnets, external)
	if err != nil {
		return nil, nil, err
	}
	overlay, err := tunnels.RegisterNetwork(ctx, &sync.WaitGroup{}, config)
	if err != nil {
		return nil, nil, err
	}
	lease := overlay.Lease()
	if err := addRoutes(lease.Subnet.ToIPNet()); err != nil {
		return nil, nil, err
	}

	// A node's networks never change, so they also stand for the previous ones, whose rules flannel would remove.
	rules, noIPv6 := &iptables.IPTablesManager{}, ip.IP6Net{}
	err = rules.SetupAndEnsureMasqRules(
		ctx, config.Network, lease.Subnet, config.Network, noIPv6, noIPv6, noIPv6, lease, resyncSeconds, false)
	if err != nil {
		return nil, nil, err
	}
	rules.SetupAndEnsureForwardRules(ctx, config.Network, noIPv6, resyncSeconds)

	ended := make(chan struct{})
	go func() {
		defer close(ended)
		overlay.Run(ctx)
	}()
	klog.Infof("Pods of %s use %s with an MTU of %d", lease.Subnet, external.IfaceName, overlay.MTU())
	return overlay, ended, nil
}
