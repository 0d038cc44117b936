// The objects of a sidecar or workload-free application, with the names that Juju gives them.
import { agentImage } from '../../../../shared/models/agent-image.ts';
import { hookImage } from '../../../../shared/models/bases.ts';
import { type Labels, workloadSelector } from '../../../../shared/models/labels.ts';
import { endpointsName } from '../../../../shared/models/names.ts';
import type { Workload } from '../../../../shared/models/pods.ts';
import type { ApplicationRecord } from '../../../../shared/models/records.ts';
import {
  PLACEHOLDER_PORT,
  resourcePullSecretName,
  sidecarConfName,
  sidecarRules,
  sidecarStatefulSet,
} from '../../../../shared/models/sidecar-pod.ts';
import { base64 } from '../../../kube/kubeconfig.ts';
import { type Manifest, SECRET, secretData, SERVICE } from '../../../kube/objects.ts';
import type { Model } from '../../open-model.ts';
import { Manifests } from './manifests.ts';

const DOCKER_HUB = 'https://index.docker.io/v1/';

/** With its path, since two images of one registry may each have their own login. */
function loginKey(image: string): string {
  const hasHost = /^([^/]*[.:][^/]*|localhost)\//.test(image) && !image.startsWith('docker.io/');
  return hasHost ? image.replace(/(:[\w.-]+)?(@.*)?$/, '') : DOCKER_HUB;
}

export class SidecarObjects {
  readonly #model: Model;
  readonly #record: ApplicationRecord;
  readonly #selector: Labels;
  readonly #manifests: Manifests;

  constructor(model: Model, record: ApplicationRecord) {
    this.#model = model;
    this.#record = record;
    this.#selector = workloadSelector(record.name, model.legacyLabels);
    this.#manifests = new Manifests(model, record.name, this.#selector);
  }

  /** The units put their opened ports on the first. The second gives each pod a name, ready or not. */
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
    const auths = Object.values(this.#record.resources)
      .filter(({ username, password }) => username || password)
      .map(({ registrypath, username = '', password = '' }) => {
        return [loginKey(registrypath), { username, password, auth: base64(`${username}:${password}`) }] as const;
      });
    if (auths.length === 0) return [];
    const data = secretData({ '.dockerconfigjson': JSON.stringify({ auths: Object.fromEntries(auths) }) });
    const body = { type: 'kubernetes.io/dockerconfigjson', data };
    return [this.#manifests.object(SECRET, resourcePullSecretName(this.#record.name), body)];
  }

  /** `images` differ from the model's after an upgrade of either. */
  statefulSet(replicas: number, { repository, version } = this.#model.images): Workload {
    const { name: namespace, uuid: modelUuid, legacyLabels, images } = this.#model;
    const setting = {
      namespace,
      modelUuid,
      legacyLabels,
      version,
      agentImage: agentImage(repository, version),
      baseImage: hookImage(repository, this.#record),
      pullSecret: images.pullSecret,
    };
    return sidecarStatefulSet(this.#record, setting, replicas);
  }
}
