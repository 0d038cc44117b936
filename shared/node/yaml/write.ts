import { stringify } from 'yaml';

/** Kubernetes reads YAML 1.1, where a bare `no` or `0123` would stop being text. */
export function toKubeYaml(value: unknown): string {
  return stringify(value, { compat: 'yaml-1.1', lineWidth: 0, aliasDuplicateObjects: false, indentSeq: false });
}
