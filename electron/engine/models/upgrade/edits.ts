// What an upgrade changes in an object, and how that is taken back.
import { operatorStartScript } from '../../../../shared/common/models/agent-image.ts';
import { firstJujuContainer } from '../../../../shared/node/juju/image-rules.ts';
import { inject, podInitContainer, podInitOf, withMounts, withNamed } from '../../../../shared/node/juju/injection.ts';
import { isMadeBySlipway, type Labels } from '../../../../shared/node/juju/labels.ts';
import { OPERATOR_INIT_CONTAINER } from '../../../../shared/common/models/names.ts';
import type { Container, PodBody, Workload } from '../../../../shared/node/kube/workloads.ts';
import { BINS_MOUNT, BINS_VOLUME, operatorInitContainer } from '../operator-init.ts';

export interface Edit {
  apply: (object: Workload) => Workload;
  /** Keeps whatever else has changed since `before`, such as the scale or the charm's own containers. */
  revert: (object: Workload, before: Workload) => Workload;
}

export function withPod(object: Workload, spec: PodBody): Workload {
  return { ...object, spec: { ...object.spec, template: { ...object.spec.template, spec } } };
}

function withAnnotation(object: Workload, key: string, own: string | undefined, ofPods: string | undefined): Workload {
  const set = (annotations: Labels | undefined, value: string | undefined): Labels => {
    const { [key]: _, ...others } = annotations ?? {};
    return value === undefined ? others : { ...others, [key]: value };
  };
  const { template } = object.spec;
  const metadata = { ...template.metadata, annotations: set(template.metadata?.annotations, ofPods) };
  return {
    ...object,
    metadata: { ...object.metadata, annotations: set(object.metadata.annotations, own) },
    spec: { ...object.spec, template: { ...template, metadata } },
  };
}

function changingFirstJuju(containers: Container[], change: (container: Container) => Container): Container[] {
  const first = firstJujuContainer(containers);
  return containers.map((container) => (container === first ? change(container) : container));
}

export function hasOldLayout({ initContainers = [] }: PodBody): boolean {
  return !initContainers.some(({ name }) => name === OPERATOR_INIT_CONTAINER);
}

export interface NewLayout {
  application: string;
  baseImage: string;
}

function inNewLayout(pod: PodBody, image: string, { application, baseImage }: NewLayout): PodBody {
  const command = ['/bin/sh'];
  return {
    ...pod,
    initContainers: withNamed(pod.initContainers, {
      ...operatorInitContainer(image),
      securityContext: firstJujuContainer(pod.containers)?.securityContext,
    }),
    containers: changingFirstJuju(pod.containers, (old) =>
      withMounts({ ...old, image: baseImage, command, args: ['-c', operatorStartScript(application)] }, [BINS_MOUNT]),
    ),
    volumes: withNamed(pod.volumes, BINS_VOLUME),
  };
}

/** Without `layout` it only retags, which is all that a model operator needs. */
export function operatorEdit(image: string, version: { key: string; value: string }, layout?: NewLayout): Edit {
  return {
    apply(object) {
      const { spec } = object.spec.template;
      const retag = (containers: Container[]): Container[] =>
        changingFirstJuju(containers, (old) => ({ ...old, image }));
      const retagged = {
        ...spec,
        containers: retag(spec.containers),
        ...(spec.initContainers && { initContainers: retag(spec.initContainers) }),
      };
      const pod = layout && hasOldLayout(spec) ? inNewLayout(retagged, image, layout) : retagged;
      return withAnnotation(withPod(object, pod), version.key, version.value, version.value);
    },
    revert: (object, { metadata, spec: { template } }) =>
      withAnnotation(
        withPod(object, template.spec),
        version.key,
        metadata.annotations?.[version.key],
        template.metadata?.annotations?.[version.key],
      ),
  };
}

/** Juju's workloads keep the start script that Juju gave them. */
export function workloadEdit(image: string): Edit {
  return {
    apply(object) {
      const { spec } = object.spec.template;
      const old = podInitOf(spec);
      if (old?.image === image) return object;
      const fresh = old && !isMadeBySlipway(object) ? { image } : podInitContainer(image);
      return withPod(object, inject(spec, { ...podInitContainer(image), ...old, ...fresh }));
    },
    revert(object, before) {
      const { spec } = object.spec.template;
      const old = podInitOf(before.spec.template.spec);
      if (!old) return withPod(object, before.spec.template.spec);
      return withPod(object, { ...spec, initContainers: withNamed(spec.initContainers, old) });
    },
  };
}
