// The machines of a cluster that is changed in place, each with its host.
import type { HostRole } from '../../../../shared/common/answers.ts';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import type { InPlace, NodeHost } from '../../platforms/platform.ts';
import type { StepContext } from '../../runs/run.ts';
import { rosterOf } from '../machines/roster.ts';
import type { ClusterSession } from '../session/session.ts';
import { clusterId } from '../store.ts';

/** What each host adds to a run's time limit. */
export const HOST_LIMIT_MS = 600_000;

export interface Member {
  machine: string;
  node: string;
  role: HostRole;
  host: NodeHost;
}

export const isControlPlane = ({ role }: Member): boolean => role === 'control-plane';

/** Those that have joined and are not leaving, with the control planes first. The order is the same at every run. */
export async function membersOf(session: ClusterSession, inPlace: InPlace, context: StepContext): Promise<Member[]> {
  const { answers, store, management } = session;
  const owner = clusterId(await store.record());
  const members = rosterOf(management.view, true).machines.flatMap(({ name, node, role, host, isDeleting }) =>
    node && host && !isDeleting
      ? [{ machine: name, node, role, host: inPlace.hostAt({ answers, owner, address: host, role }, context) }]
      : [],
  );
  return members.toSorted(
    (a, b) => a.role.localeCompare(b.role) || a.node.localeCompare(b.node, 'en', { numeric: true }),
  );
}

export function notSettled(cluster: string, why: string): SlipwayError {
  return new SlipwayError('not-settled', why, {
    remedy: `\`slipway cluster machines ${cluster}\` shows its machines. Repair or replace that one, then try again. Nothing was changed.`,
  });
}
