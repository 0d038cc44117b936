// Juju's labels and annotations, in the current and the legacy scheme, and the few of our own.
export type Labels = Record<string, string>;
type Labelled = { metadata: { labels?: Labels } };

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
const LEGACY_KEYS: typeof CURRENT_KEYS = {
  model: 'juju-model',
  operator: 'juju-operator',
  workload: 'juju-app',
  storage: 'juju-storage',
  version: 'juju-version',
  modelUuid: 'juju-model',
  controllerUuid: 'juju.io/controller',
  unit: 'juju.io/unit',
};
const TARGET_LABEL = 'operator.juju.is/target';

/** One of Juju's two schemes of labels and annotations. A model keeps the scheme that its namespace has. */
export interface LabelScheme {
  legacy: boolean;
  /** The first four are keys of labels, and the rest of annotations. */
  keys: typeof CURRENT_KEYS;
  /** Goes on an object beside its selector. */
  managed: Labels;
  modelOperator: Labels;
  namespace: (model: string) => Labels;
  operator: (application: string) => Labels;
  workload: (application: string) => Labels;
  /** With no controller, a model stands in for its own. */
  annotations: (modelUuid: string, version: string) => Labels;
}

function scheme(legacy: boolean): LabelScheme {
  const keys = legacy ? LEGACY_KEYS : CURRENT_KEYS;
  return {
    legacy,
    keys,
    managed: legacy ? {} : { 'app.kubernetes.io/managed-by': 'juju' },
    modelOperator: legacy
      ? { 'juju-modeloperator': 'modeloperator' }
      : { [keys.operator]: 'modeloperator', [TARGET_LABEL]: 'model' },
    namespace: (model) => ({ [keys.model]: model }),
    operator: (application) => ({ [keys.operator]: application, ...(!legacy && { [TARGET_LABEL]: 'application' }) }),
    workload: (application) => ({ [keys.workload]: application }),
    annotations: (uuid, version) => ({ [keys.version]: version, [keys.modelUuid]: uuid, [keys.controllerUuid]: uuid }),
  };
}

export const CURRENT_LABELS = scheme(false);
export const LEGACY_LABELS = scheme(true);
export const LABEL_SCHEMES = [CURRENT_LABELS, LEGACY_LABELS];

/** `namespace` is undefined when it does not exist yet. */
export function labelSchemeOf(model: string, namespace: Labelled | undefined): LabelScheme {
  return !namespace || hasLabels(namespace, CURRENT_LABELS.namespace(model)) ? CURRENT_LABELS : LEGACY_LABELS;
}

/** The value of a label or annotation, in whichever scheme it is written. */
export function inAnyScheme(values: Labels | undefined, key: keyof LabelScheme['keys']): string | undefined {
  return values?.[CURRENT_KEYS[key]] ?? values?.[LEGACY_KEYS[key]];
}

export function isModelOperator(object: Labelled): boolean {
  return LABEL_SCHEMES.some(({ modelOperator }) => hasLabels(object, modelOperator));
}

export function isOperatorOf(application: string, object: Labelled): boolean {
  return LABEL_SCHEMES.some(({ operator }) => hasLabels(object, operator(application)));
}

export function isMadeBySlipway(object: Labelled): boolean {
  return object.metadata.labels?.[MADE_BY_LABEL] === MADE_BY[MADE_BY_LABEL];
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

export function hasLabels(object: Labelled, wanted: Labels): boolean {
  return Object.entries(wanted).every(([key, value]) => object.metadata.labels?.[key] === value);
}

/** As a `labelSelector` parameter. */
export function selectorText(labels: Labels): string {
  return Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .join(',');
}
