// What the objects of both pod layouts have in common.
import { APPLICATION_LABEL } from '../../../../../shared/common/models/records.ts';
import { type Labels, ownerLabels } from '../../../../../shared/node/juju/labels.ts';
import { TRUSTED_OPERATOR_RULES } from '../../../../../shared/node/juju/operator-rights.ts';
import {
  binding,
  CLUSTER_ROLE,
  CLUSTER_ROLE_BINDING,
  type Kind,
  type Manifest,
  ROLE,
  ROLE_BINDING,
  SERVICE_ACCOUNT,
} from '../../../../../shared/node/kube/objects.ts';
import type { PolicyRule } from '../../../../../shared/node/kube/rights.ts';
import type { Model } from '../../open-model.ts';

/** What makes an object this application's, in this model. */
export function applicationOwner(model: Model, application: string): Labels {
  return { ...ownerLabels(model.uuid), [APPLICATION_LABEL]: application };
}

/** Makes the objects of the pods that have one selector and one service account. */
export class Manifests {
  readonly annotations: Labels;
  readonly #model: Model;
  readonly #account: string;
  readonly #selector: Labels;

  constructor(model: Model, account: string, selector: Labels) {
    this.#model = model;
    this.#account = account;
    this.#selector = selector;
    this.annotations = model.labels.annotations(model.uuid, model.images.version);
  }

  object(kind: Kind, name: string, body: object): Manifest {
    const namespace = kind === CLUSTER_ROLE || kind === CLUSTER_ROLE_BINDING ? undefined : this.#model.name;
    const labels = { ...this.#selector, ...this.#model.labels.managed };
    return { ...kind, metadata: { name, namespace, labels, annotations: this.annotations }, ...body };
  }

  account(): Manifest {
    return this.object(SERVICE_ACCOUNT, this.#account, { automountServiceAccountToken: true });
  }

  role(name: string, rules: readonly PolicyRule[]): Manifest[] {
    return this.#grant(ROLE, ROLE_BINDING, name, rules);
  }

  /** A dot is in no model's or application's name, so no two pairs of them make the same name. */
  trust(): Manifest[] {
    const name = `${this.#model.name}.${this.#account}`;
    return this.#grant(CLUSTER_ROLE, CLUSTER_ROLE_BINDING, name, TRUSTED_OPERATOR_RULES);
  }

  #grant(role: Kind, bindingKind: Kind, name: string, rules: readonly PolicyRule[]): Manifest[] {
    const body = binding({ kind: role.kind, name }, { name: this.#account, namespace: this.#model.name });
    return [this.object(role, name, { rules }), this.object(bindingKind, name, body)];
  }
}
