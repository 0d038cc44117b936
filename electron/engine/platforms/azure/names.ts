// How Azure and its provider treat names.

/** Azure does not mind the case of a name. */
export const sameName = (one = '', other = ''): boolean => one.toLowerCase() === other.toLowerCase();

/** Below the subscription. */
export const groupPath = (group: string): string => `/resourceGroups/${encodeURIComponent(group)}`;

/** What the provider calls the Kubernetes object that stands for a resource. */
export function objectNameOf(name: string): string {
  return name
    .toLowerCase()
    .replaceAll(/[^a-z\d-]+/g, '-')
    .replaceAll(/^-+|-+$/g, '');
}
