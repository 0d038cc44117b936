// The objects of an application's operator, with the names and shapes that Juju gives them.
import { agentImage, operatorStartScript } from '../../../../../shared/common/models/agent-image.ts';
import {
  agentConfKey,
  agentDir,
  AGENTS_DIR,
  applicationTag,
  DATA_DIR,
  OPERATOR_CONTAINER,
  OPERATOR_INFO_FILE,
  OPERATOR_PORT,
  operatorName,
  TEMPLATE_AGENT_CONF,
} from '../../../../../shared/common/models/names.ts';
import type { Labels } from '../../../../../shared/node/juju/labels.ts';
import { OPERATOR_RULES } from '../../../../../shared/node/juju/operator-rights.ts';
import { type Manifest, SECRET, secretData, SERVICE, STATEFUL_SET } from '../../../../../shared/node/kube/objects.ts';
import type { PolicyRule } from '../../../../../shared/node/kube/rights.ts';
import type { Model } from '../../open-model.ts';
import { BINS_MOUNT, BINS_VOLUME, operatorInitContainer } from '../../operator-init.ts';
import { applicationOwner, Manifests } from './manifests.ts';

const CHARM_VOLUME = 'charm';

export const JUJU_OPERATOR_RULES: readonly PolicyRule[] = [
  { apiGroups: [''], resources: ['pods', 'services'], verbs: ['get', 'list', 'patch'] },
  { apiGroups: [''], resources: ['pods/exec'], verbs: ['create'] },
];

export class OperatorObjects {
  readonly #model: Model;
  readonly #application: string;
  readonly #name: string;
  readonly #selector: Labels;
  readonly #baseImage: string;
  readonly #manifests: Manifests;

  constructor(model: Model, application: string, baseImage: string) {
    this.#model = model;
    this.#application = application;
    this.#baseImage = baseImage;
    this.#name = operatorName(application);
    this.#selector = model.labels.operator(application);
    this.#manifests = new Manifests(model, this.#name, this.#selector);
  }

  service(): Manifest {
    const ports = [{ protocol: 'TCP', port: OPERATOR_PORT, targetPort: OPERATOR_PORT }];
    return this.#manifests.object(SERVICE, this.#name, {
      spec: { type: 'ClusterIP', selector: this.#selector, ports },
    });
  }

  /** The first Role is exactly Juju's. The second covers what a Juju controller would do on the operator's behalf. */
  access(): Manifest[] {
    return [
      this.#manifests.account(),
      ...this.#manifests.role(this.#name, JUJU_OPERATOR_RULES),
      ...this.#manifests.role(`${this.#name}.slipway`, OPERATOR_RULES),
    ];
  }

  trust(): Manifest[] {
    return this.#manifests.trust();
  }

  /** Juju keeps these files in a ConfigMap of the same name, but they hold a password and a private key. */
  credentials(files: Record<string, string>): Manifest {
    return this.#manifests.object(SECRET, `${this.#name}-config`, { data: secretData(files) });
  }

  /** The claim that the operator's StatefulSet makes. */
  cacheName(): string {
    return `${CHARM_VOLUME}-${this.#name}-0`;
  }

  /** `persistent`: the charm's folders are on a volume, and outlive the pod. */
  statefulSet(serviceIp: string, persistent: boolean): Manifest {
    const claim = {
      metadata: {
        name: CHARM_VOLUME,
        labels: {
          ...applicationOwner(this.#model, this.#application),
          [this.#model.labels.keys.storage]: CHARM_VOLUME,
        },
      },
      spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
    };
    const annotations = {
      ...this.#manifests.annotations,
      'apparmor.security.beta.kubernetes.io/pod': 'runtime/default',
      'seccomp.security.beta.kubernetes.io/pod': 'docker/default',
    };
    return this.#manifests.object(STATEFUL_SET, this.#name, {
      spec: {
        replicas: 1,
        podManagementPolicy: 'Parallel',
        selector: { matchLabels: this.#selector },
        template: { metadata: { labels: this.#selector, annotations }, spec: this.#pod(serviceIp, persistent) },
        ...(persistent && { volumeClaimTemplates: [claim] }),
      },
    });
  }

  #pod(serviceIp: string, persistent: boolean): object {
    const { repository, version, pullSecret } = this.#model.images;
    const config = `${this.#name}-config`;
    const home = agentDir(applicationTag(this.#application));
    const field = (fieldPath: string): object => ({ fieldRef: { fieldPath } });
    const items = [
      { key: agentConfKey(this.#application), path: TEMPLATE_AGENT_CONF },
      { key: OPERATOR_INFO_FILE, path: OPERATOR_INFO_FILE },
    ];
    return {
      serviceAccountName: this.#name,
      automountServiceAccountToken: true,
      // An application called "juju" must not put JUJU_* variables in every operator.
      enableServiceLinks: false,
      ...(pullSecret && { imagePullSecrets: [{ name: pullSecret }] }),
      initContainers: [operatorInitContainer(agentImage(repository, version))],
      containers: [
        {
          name: OPERATOR_CONTAINER,
          image: this.#baseImage,
          imagePullPolicy: 'IfNotPresent',
          command: ['/bin/sh'],
          args: ['-c', operatorStartScript(this.#application)],
          workingDir: DATA_DIR,
          terminationMessagePolicy: 'FallbackToLogsOnError',
          env: [
            { name: 'JUJU_APPLICATION', value: this.#application },
            { name: 'JUJU_OPERATOR_SERVICE_IP', value: serviceIp },
            { name: 'JUJU_OPERATOR_POD_IP', valueFrom: field('status.podIP') },
            { name: 'JUJU_OPERATOR_NAMESPACE', valueFrom: field('metadata.namespace') },
          ],
          volumeMounts: [
            ...(persistent ? [{ name: CHARM_VOLUME, mountPath: AGENTS_DIR }] : []),
            ...items.map(({ path }) => ({ name: config, mountPath: `${home}/${path}`, subPath: path })),
            BINS_MOUNT,
          ],
        },
      ],
      volumes: [{ name: config, secret: { secretName: config, items, defaultMode: 0o440 } }, BINS_VOLUME],
    };
  }
}
