package main

import (
	"context"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/cloudnativelabs/kube-router/v2/pkg/controllers/netpol"
	"github.com/cloudnativelabs/kube-router/v2/pkg/healthcheck"
	"github.com/cloudnativelabs/kube-router/v2/pkg/options"
	"github.com/cloudnativelabs/kube-router/v2/pkg/utils"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"
)

// A sync that has not succeeded by then counts as failed, and is tried again.
const syncLimit = 20 * time.Second

// ownSets hides other programs' ipsets from kube-router, which would write back its last copy of them at each sync.
type ownSets struct {
	utils.IPSetHandler
	synced chan<- struct{}
}

func (sets ownSets) read() error {
	err := sets.IPSetHandler.Save()
	maps.DeleteFunc(sets.Sets(), func(name string, _ *utils.Set) bool {
		return !strings.HasPrefix(name, "KUBE-SRC-") && !strings.HasPrefix(name, "KUBE-DST-")
	})
	return err
}

// Save is the only sign that a sync has succeeded: kube-router calls it once the rules are in the kernel.
func (sets ownSets) Save() error {
	sets.synced <- struct{}{}
	return sets.read()
}

// separateName puts a mark that no name can have before an object's name. kube-router names its chains and sets by
// a hash of the namespace and the name run together, which for a/bc and ab/c would be the same.
func separateName(object any) (any, error) {
	if meta, ok := object.(metav1.Object); ok {
		meta.SetManagedFields(nil)
		if meta.GetNamespace() != "" && !strings.HasPrefix(meta.GetName(), "_") {
			meta.SetName("_" + meta.GetName())
		}
	}
	return object, nil
}

// enforcePolicies starts the controller. The channel tells whether each sync has put the policies into force.
func enforcePolicies(ctx context.Context, client kubernetes.Interface) (<-chan bool, error) {
	config := options.NewKubeRouterConfig()
	config.EnableIPv4, config.ClusterIPCIDRs = true, []string{*serviceCIDR}
	tables, handlers, err := netpol.NewIPTablesHandlers(config)
	if err != nil {
		return nil, err
	}
	synced := make(chan struct{})
	sets := ownSets{handlers[corev1.IPv4Protocol], synced}
	handlers[corev1.IPv4Protocol] = sets
	// After a restart, the sets that exist must keep their types.
	if err := sets.read(); err != nil {
		return nil, err
	}

	factory := informers.NewSharedInformerFactoryWithOptions(client, 0, informers.WithTransform(separateName))
	pods := factory.Core().V1().Pods().Informer()
	namespaces := factory.Core().V1().Namespaces().Informer()
	policies := factory.Networking().V1().NetworkPolicies().Informer()
	controller, err := netpol.NewNetworkPolicyController(
		client, config, pods, policies, namespaces, &sync.Mutex{}, tables, handlers)
	if err != nil {
		return nil, err
	}
	confineToOwnChains(controller)
	for informer, handler := range map[cache.SharedIndexInformer]cache.ResourceEventHandler{
		pods:       controller.PodEventHandler,
		namespaces: controller.NamespaceEventHandler,
		policies:   controller.NetworkPolicyEventHandler,
	} {
		if _, err := informer.AddEventHandler(handler); err != nil {
			return nil, err
		}
	}
	factory.Start(ctx.Done())
	// A sync from empty caches would remove every rule.
	factory.WaitForCacheSync(ctx.Done())
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	started, enforced := make(chan *healthcheck.ControllerHeartbeat), make(chan bool)
	running := &sync.WaitGroup{}
	running.Add(1)
	go controller.Run(started, ctx.Done(), running)
	go followSyncs(started, synced, enforced, controller.RequestFullSync)
	return enforced, nil
}

// followSyncs notices a failed sync, which kube-router only logs, and does not repeat for five minutes.
func followSyncs(started <-chan *healthcheck.ControllerHeartbeat, synced <-chan struct{}, enforced chan<- bool, retry func()) {
	var overdue <-chan time.Time
	for {
		select {
		case <-started:
			if overdue == nil {
				overdue = time.After(syncLimit)
			}
		case <-synced:
			overdue = nil
			enforced <- true
		case <-overdue:
			overdue = nil
			klog.Errorf("The network policies have not been put into force within %s; trying again", syncLimit)
			enforced <- false
			retry()
		}
	}
}
