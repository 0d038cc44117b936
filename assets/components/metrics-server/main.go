// metrics-server, built with the Kubernetes libraries of Cluster API, so that the two share Go's build cache.
package main

import (
	"errors"

	"github.com/spf13/pflag"
	"k8s.io/apiserver/pkg/server"
	"k8s.io/component-base/logs"
	"k8s.io/klog/v2"
	"k8s.io/kube-openapi/pkg/common"
	"k8s.io/kube-openapi/pkg/util"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"sigs.k8s.io/metrics-server/cmd/metrics-server/app/options"
	"sigs.k8s.io/metrics-server/pkg/api/generated/openapi"
)

// definitions renames metrics-server's OpenAPI models. It names them by Go package, and since Kubernetes 1.35 the
// API server's library asks for names such as io.k8s.apimachinery.pkg.version.Info.
func definitions(ref common.ReferenceCallback) map[string]common.OpenAPIDefinition {
	renamedRef := func(name string) spec.Ref { return ref(util.ToRESTFriendlyName(name)) }
	renamed := map[string]common.OpenAPIDefinition{}
	for name, definition := range openapi.GetOpenAPIDefinitions(renamedRef) {
		for index, dependency := range definition.Dependencies {
			definition.Dependencies[index] = util.ToRESTFriendlyName(dependency)
		}
		renamed[util.ToRESTFriendlyName(name)] = definition
	}
	return renamed
}

func serve(settings *options.Options) error {
	if err := errors.Join(settings.Validate()...); err != nil {
		return err
	}
	config, err := settings.ServerConfig()
	if err != nil {
		return err
	}
	config.Apiserver.OpenAPIConfig.GetDefinitions = definitions
	config.Apiserver.OpenAPIV3Config.GetDefinitions = definitions
	// The default configuration has already filled this in, under the old names.
	config.Apiserver.OpenAPIV3Config.Definitions = nil
	metrics, err := config.Complete()
	if err != nil {
		return err
	}
	return metrics.RunUntil(server.SetupSignalHandler())
}

func main() {
	logs.InitLogs()
	defer logs.FlushLogs()
	settings := options.NewOptions()
	for _, flags := range settings.Flags().FlagSets {
		pflag.CommandLine.AddFlagSet(flags)
	}
	pflag.Parse()
	if err := serve(settings); err != nil {
		klog.Exit(err)
	}
}
