// A node's part of the pod network: flannel's VXLAN backend, and kube-router's NetworkPolicy controller.
package main

import (
	"context"
	"errors"
	"flag"
	"io/fs"
	"os"
	"os/signal"
	"syscall"

	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
)

var (
	kubeconfig  = flag.String("kubeconfig", "", "the kubeconfig file")
	nodeAddress = flag.String("node-address", "", "this node's IPv4 address, whose interface carries the overlay")
	podCIDR     = flag.String("pod-cidr", "", "the network of all pods")
	serviceCIDR = flag.String("service-cidr", "", "the network of all Services")
	cniFile     = flag.String("cni-file", "", "where to write the CNI configuration")
	readyFile   = flag.String("ready-file", "", "a file that exists while the overlay is up and policies are enforced")
)

func setReady(ready bool) error {
	if ready {
		return os.WriteFile(*readyFile, nil, 0o600)
	}
	if err := os.Remove(*readyFile); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// run leaves the device, routes and rules in place when it ends, so that pods keep their network through a restart.
func run(ctx context.Context) error {
	if err := setReady(false); err != nil {
		return err
	}
	config, err := clientcmd.BuildConfigFromFlags("", *kubeconfig)
	if err != nil {
		return err
	}
	client, err := kubernetes.NewForConfig(config)
	if err != nil {
		return err
	}
	if err := awaitNode(ctx, client); err != nil {
		return err
	}
	enforced, err := enforcePolicies(ctx, client)
	if err != nil {
		return err
	}
	overlay, ended, err := startOverlay(ctx)
	if err != nil {
		return err
	}
	for wasReady := false; ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-ended:
			return errors.New("flannel has stopped")
		case ready := <-enforced:
			// A new node takes no pods until it has this file, and so none before it enforces policies.
			if ready && !wasReady {
				err = writeCNIConfig(*cniFile, overlay.Lease().Subnet.String(), overlay.MTU())
			}
			if err = errors.Join(err, setReady(ready)); err != nil {
				return err
			}
			wasReady = ready
		}
	}
}

func main() {
	klog.InitFlags(nil)
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer stop()
	if err := run(ctx); ctx.Err() == nil {
		klog.Exit(err)
	}
}
