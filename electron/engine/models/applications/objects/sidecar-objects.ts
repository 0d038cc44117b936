// The objects of a sidecar or workload-free application, with the names that Juju gives them.
import { agentImage } from '../../../../../shared/common/models/agent-image.ts';
import { hookImage } from '../../../../../shared/common/models/bases.ts';
import type { Labels } from '../../../../../shared/node/juju/labels.ts';
import { endpointsName } from '../../../../../shared/common/models/names.ts';
import type { Workload } from '../../../../../shared/node/kube/workloads.ts';
import type { ApplicationRecord } from '../../../../../shared/common/models/records.ts';
import {
  PLACEHOLDER_PORT,
  resourcePullSecretName,
  sidecarConfName,
  sidecarRules,
  sidecarStatefulSet,
} from '../../../../../shared/node/juju/sidecar-pod.ts';
import type { ClaimNamer } from '../../../../../shared/common/models/storage.ts';
import { type Manifest, SECRET, secretData, SERVICE } from '../../../../../shared/node/kube/objects.ts';
import { DOCKER_HUB, registryOf, pullSecretBody } from '../../../../../shared/node/kube/pull-secret.ts';
import type { Model } from '../../open-model.ts';
import { Manifests } from './manifests.ts';

/** The key includes the image's path, since two images of one registry may each have their own login. */
function loginKey(image: string): string {
  return registryOf(image) === DOCKER_HUB ? DOCKER_HUB : image.replace(/(:[\w.-]+)?(@.*)?$/, '');
}

export class SidecarObjects {
  readonly #model: Model;
  readonly #record: ApplicationRecord;
  readonly #selector: Labels;
  readonly #manifests: Manifests;

  constructor(model: Model, record: ApplicationRecord) {
    this.#model = model;
    this.#record = record;
    this.#selector = model.labels.workload(record.name);
    this.#manifests = new Manifests(model, record.name, this.#selector);
  }

  /** The units put their opened ports on the first Service. The headless one gives each pod a DNS name. */
  services(): Manifest[] {
    const { name } = this.#record;
    const selector = this.#selector;
    const headless = { clusterIP: 'None', publishNotReadyAddresses: true, selector };
    return [
      this.#manifests.object(SERVICE, name, { spec: { type: 'ClusterIP', selector, ports: [PLACEHOLDER_PORT] } }),
      this.#manifests.object(SERVICE, endpointsName(name), { spec: headless }),
    ];
  }

  access(): Manifest[] {
    const { name } = this.#record;
    return [this.#manifests.account(), ...this.#manifests.role(name, sidecarRules(name))];
  }

  trust(): Manifest[] {
    return this.#manifests.trust();
  }

  credentials(files: Record<string, string>): Manifest {
    return this.#manifests.object(SECRET, sidecarConfName(this.#record.name), { data: secretData(files) });
  }

  /** None unless an image has a login. */
  pullSecrets(): Manifest[] {
    const logins = Object.values(this.#record.resources)
      .filter(({ username, password }) => username || password)
      .map(
        ({ registrypath, username = '', password = '' }) => [loginKey(registrypath), { username, password }] as const,
      );
    if (logins.length === 0) return [];
    const body = pullSecretBody(Object.fromEntries(logins));
    return [this.#manifests.object(SECRET, resourcePullSecretName(this.#record.name), body)];
  }

  /** The images differ from the model's once the application or the model has been upgraded on its own. */
  statefulSet(replicas: number, claimName: ClaimNamer, { repository, version } = this.#model.images): Workload {
    const { name: namespace, uuid: modelUuid, labels, images } = this.#model;
    const setting = {
      namespace,
      modelUuid,
      labels,
      version,
      agentImage: agentImage(repository, version),
      baseImage: hookImage(repository, this.#record),
      pullSecret: images.pullSecret,
      claimName,
    };
    return sidecarStatefulSet(this.#record, setting, replicas);
  }
}
