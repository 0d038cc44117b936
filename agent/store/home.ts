import type { Kube } from '../../shared/node/kube/client.ts';
import type { Metadata } from '../../shared/node/kube/objects.ts';
import { type Labels, MADE_BY, selectorText } from '../../shared/node/juju/labels.ts';
import { APPLICATION_LABEL } from '../../shared/common/models/records.ts';

/** Where one application keeps its objects. */
export interface Home {
  kube: Kube;
  namespace: string;
  application: string;
}

export function metadataIn({ namespace, application }: Home, name: string, labels: Labels = {}): Metadata {
  return { name, namespace, labels: { ...MADE_BY, [APPLICATION_LABEL]: application, ...labels } };
}

export function selectorIn({ application }: Home, labels: Labels): string {
  return selectorText({ [APPLICATION_LABEL]: application, ...labels });
}
