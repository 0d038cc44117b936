import type { TestHome } from '../home.ts';
import { writeCharm } from './charms.ts';

/** A charm with no workload. With the option `act` it fails its hook, or never ends it. */
export function plainCharm(home: TestHome) {
  return writeCharm(home.file('plain'), {
    'metadata.yaml': 'name: plain\nsummary: s\ndescription: d\n',
    'config.yaml': 'options:\n  act: {type: string, default: ""}\n',
    dispatch: `#!/bin/sh
status-set active
[ "$JUJU_DISPATCH_PATH" = hooks/config-changed ] || exit 0
case $(config-get act) in
fail) exit 1 ;;
stall*) while :; do sleep 1; done ;;
esac
`,
  });
}

/** By application and unit, from a `model status --json`. A unit's is its workload's status, then its agent's. */
export function statusesIn({ applications }: any): Record<string, string> {
  return Object.fromEntries(
    applications.flatMap(({ name, status, standing, units }: any) => [
      [name, (status?.status ?? standing).status],
      ...units.map((unit: any) => [unit.name, `${unit.workload.status} ${unit.agent.state}`]),
    ]),
  );
}
