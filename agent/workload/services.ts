import { type Manifest, SERVICE } from '../../shared/node/kube/objects.ts';
import { effectiveConfig } from '../../shared/common/models/config.ts';
import { endpointsName } from '../../shared/common/models/names.ts';
import { invalidSpec } from '../podspec/problems.ts';
import { type Blueprint, inModel, selectorOf } from './blueprint.ts';

const EXTERNAL_NAME_OPTION = 'kubernetes-service-externalname';

function portsOf({ spec }: Blueprint): object[] {
  const all = spec.containers.flatMap(({ init, ports }) => (init ? [] : ports));
  const distinct = new Map(all.map((port) => [`${port.protocol.toLowerCase()}-${port.containerPort}`, port]));
  const names = new Set<string>();
  return [...distinct].map(([fallback, { name = fallback, containerPort, protocol }]) => {
    // Two containers may use one name; a Service may not.
    const unique = names.has(name) ? fallback : name;
    names.add(unique);
    return { name: unique, port: containerPort, targetPort: containerPort, protocol };
  });
}

function frontend(blueprint: Blueprint): object | undefined {
  const { conf, application, spec } = blueprint;
  const { deployment, options } = application.charm.info;
  if (spec.omitServiceFrontend || deployment.service === 'omit') return undefined;
  const ports = portsOf(blueprint);
  if (deployment.service === 'external') {
    const externalName = effectiveConfig(options, application.config)[EXTERNAL_NAME_OPTION];
    if (!externalName) throw invalidSpec(`deployment.service "external" needs the option ${EXTERNAL_NAME_OPTION}`);
    return { type: 'ExternalName', externalName, ports };
  }
  if (ports.length === 0) return undefined;
  const type = deployment.service === 'loadbalancer' ? 'LoadBalancer' : 'ClusterIP';
  return { type, selector: selectorOf(conf), ports };
}

/** A Service that the spec spells out replaces the one of that name that it would get anyway. */
export function servicesOf(blueprint: Blueprint): Manifest[] {
  const { conf, application, spec } = blueprint;
  const services = spec.kubernetesResources.services.map((one) => inModel(conf, SERVICE, one, { spec: one.spec }));
  const isFree = (name: string): boolean => !services.some(({ metadata }) => metadata.name === name);
  const main = isFree(application.name) && frontend(blueprint);
  if (main)
    services.push(
      inModel(conf, SERVICE, { name: application.name, annotations: spec.service.annotations }, { spec: main }),
    );
  if (application.charm.info.deployment.type === 'stateful' && isFree(endpointsName(application.name))) {
    const headless = { clusterIP: 'None', publishNotReadyAddresses: true, selector: selectorOf(conf) };
    services.push(inModel(conf, SERVICE, { name: endpointsName(application.name) }, { spec: headless }));
  }
  return services;
}
