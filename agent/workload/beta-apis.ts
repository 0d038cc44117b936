// Many podspec charms were written for v1beta1 APIs that Kubernetes no longer serves. A v1 body passes unchanged.
import { eachOf, type Fields, isFields } from '../../shared/common/maps.ts';

const ANY_OBJECT = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };

function backendOf(backend: unknown): unknown {
  if (!isFields(backend) || backend.serviceName === undefined) return backend;
  const { serviceName: name, servicePort: port } = backend;
  return { service: { name, port: typeof port === 'number' ? { number: port } : { name: port } } };
}

export function ingressSpec({ backend, rules, ...spec }: Fields): Fields {
  const path = (old: Fields): Fields => ({
    pathType: 'ImplementationSpecific',
    ...old,
    backend: backendOf(old.backend),
  });
  return {
    defaultBackend: backendOf(backend),
    ...spec,
    rules: eachOf(rules, (rule) =>
      isFields(rule.http) ? { ...rule, http: { paths: eachOf(rule.http.paths, path) } } : rule,
    ),
  };
}

export function definitionSpec(old: Fields): Fields {
  const { version, validation, subresources, additionalPrinterColumns, preserveUnknownFields: _, ...spec } = old;
  const given = isFields(validation) && isFields(validation.openAPIV3Schema) ? validation.openAPIV3Schema : {};
  return {
    scope: 'Namespaced',
    ...spec,
    versions: eachOf(spec.versions ?? [{ name: version, served: true, storage: true }], (one) => ({
      schema: { openAPIV3Schema: { ...ANY_OBJECT, ...given } },
      subresources,
      ...one,
      additionalPrinterColumns: eachOf(
        one.additionalPrinterColumns ?? additionalPrinterColumns,
        ({ JSONPath, ...rest }) => ({
          jsonPath: JSONPath,
          ...rest,
        }),
      ),
    })),
  };
}

export function webhook(old: Fields): Fields {
  if (old.admissionReviewVersions && old.sideEffects) return old;
  return { admissionReviewVersions: ['v1beta1'], sideEffects: 'None', failurePolicy: 'Ignore', ...old };
}
