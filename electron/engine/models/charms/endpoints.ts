// A charm's `provides`, `requires` and `peers`.
import * as z from 'zod/mini';
import { Endpoint } from '../../../../shared/common/models/charm.ts';
import type { CharmYaml } from './charm-yaml.ts';
import { Count, Flag, matching } from './fields.ts';

const ROLES = [
  ['provides', 'provides'],
  ['requires', 'requires'],
  ['peers', 'peer'],
] as const;

const EndpointName = matching(
  /^(?=.{1,63}$)[a-z][a-z0-9]*([_-][a-z0-9]+)*$/,
  'must be up to 63 lower-case letters, digits, hyphens and underscores, starting with a letter',
);
const Written = z.pipe(
  // The short form is the interface alone.
  z.transform((value: unknown) => (typeof value === 'string' ? { interface: value } : value)),
  z.object({
    interface: matching(/^\S+$/, 'must be a name with no space'),
    limit: z.nullish(Count),
    optional: z.nullish(Flag),
    scope: z.nullish(Endpoint.shape.scope),
  }),
);

export function readEndpoints(file: CharmYaml): Record<string, Endpoint> {
  const endpoints = new Map<string, Endpoint>();
  for (const [section, role] of ROLES) {
    for (const [name, one] of Object.entries(file.read(z.record(EndpointName, Written), [section]))) {
      if (endpoints.has(name)) throw file.refusal([section, name], 'is the name of another endpoint too');
      // A limit of 0 is no limit.
      const limit = one.limit || undefined;
      endpoints.set(name, {
        role,
        interface: one.interface,
        limit,
        optional: one.optional ?? false,
        scope: one.scope ?? 'global',
      });
    }
  }
  return Object.fromEntries(endpoints);
}
