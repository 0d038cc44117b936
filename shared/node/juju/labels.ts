// Juju's labels and annotations, in the current and the legacy scheme, and the few of our own.
export type Labels = Record<string, string>;

/** Marks what Slipway, and not a real Juju, made. */
export const MADE_BY_LABEL = 'slipway.io/made-by';
export const MADE_BY: Labels = { [MADE_BY_LABEL]: 'slipway' };
/** Ties an object to one model, by its UUID. */
export const MODEL_UUID_LABEL = 'slipway.io/model';

export const WEBHOOK_OPT_OUT_LABEL = 'model.juju.is/disable-webhook';
export const WEBHOOK_OPT_OUT: Labels = { [WEBHOOK_OPT_OUT_LABEL]: 'true' };
export const CREATED_BY_LABEL = 'app.juju.is/created-by';

const CURRENT_KEYS = {
  model: 'model.juju.is/name',
  operator: 'operator.juju.is/name',
  workload: 'app.kubernetes.io/name',
  storage: 'storage.juju.is/name',
  version: 'juju.is/version',
  modelUuid: 'model.juju.is/id',
  controllerUuid: 'controller.juju.is/id',
  unit: 'unit.juju.is/id',
};
export type LabelKeys = typeof CURRENT_KEYS;

const LEGACY_KEYS: LabelKeys = {
  model: 'juju-model',
  operator: 'juju-operator',
  workload: 'juju-app',
  storage: 'juju-storage',
  version: 'juju-version',
  modelUuid: 'juju-model',
  controllerUuid: 'juju.io/controller',
  unit: 'juju.io/unit',
};

/** The first four are labels, and the rest annotations. */
export function labelKeys(legacy: boolean): LabelKeys {
  return legacy ? LEGACY_KEYS : CURRENT_KEYS;
}

/** An annotation's value in whichever scheme it is written. */
export function annotationIn(
  annotations: Labels | undefined,
  key: 'version' | 'modelUuid' | 'unit',
): string | undefined {
  return annotations?.[CURRENT_KEYS[key]] ?? annotations?.[LEGACY_KEYS[key]];
}

/** `namespace` is undefined when it does not exist. */
export function isLegacyModel(model: string, namespace: { metadata: { labels?: Labels } } | undefined): boolean {
  return namespace !== undefined && namespace.metadata.labels?.[CURRENT_KEYS.model] !== model;
}

export function isMadeBySlipway(object: { metadata: { labels?: Labels } }): boolean {
  return object.metadata.labels?.[MADE_BY_LABEL] === MADE_BY[MADE_BY_LABEL];
}

export function namespaceSelector(model: string, legacy: boolean): Labels {
  return { [labelKeys(legacy).model]: model };
}

export function modelOperatorSelector(legacy: boolean): Labels {
  if (legacy) return { 'juju-modeloperator': 'modeloperator' };
  return { [CURRENT_KEYS.operator]: 'modeloperator', 'operator.juju.is/target': 'model' };
}

export function operatorSelector(application: string, legacy: boolean): Labels {
  if (legacy) return { [LEGACY_KEYS.operator]: application };
  return { [CURRENT_KEYS.operator]: application, 'operator.juju.is/target': 'application' };
}

export function workloadSelector(application: string, legacy: boolean): Labels {
  return { [labelKeys(legacy).workload]: application };
}

/** An object's labels: its selector and the managed marker, which the legacy scheme lacks. */
export function managedLabels(selector: Labels, legacy: boolean): Labels {
  return legacy ? selector : { ...selector, 'app.kubernetes.io/managed-by': 'juju' };
}

/** What makes an object this model's. */
export function ownerLabels(modelUuid: string): Labels {
  return { ...MADE_BY, [MODEL_UUID_LABEL]: modelUuid };
}

export const CREATOR_LABEL = 'slipway.io/creator';
export const CREATOR_MODEL_LABEL = 'slipway.io/creator-model';

/** On what a charm has made through the API. Juju's CREATED_BY_LABEL is also on what it has merely changed. */
export function creatorLabels(modelUuid: string, application: string): Labels {
  return { [CREATOR_LABEL]: application, [CREATOR_MODEL_LABEL]: modelUuid };
}

/** With no controller, a model stands in for its own. */
export function modelAnnotations(modelUuid: string, version: string, legacy: boolean): Labels {
  const keys = labelKeys(legacy);
  return { [keys.version]: version, [keys.modelUuid]: modelUuid, [keys.controllerUuid]: modelUuid };
}

export function hasLabels(object: { metadata: { labels?: Labels } }, wanted: Labels): boolean {
  return Object.entries(wanted).every(([key, value]) => object.metadata.labels?.[key] === value);
}

/** As a `labelSelector` parameter. */
export function selectorText(labels: Labels): string {
  return Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .join(',');
}
