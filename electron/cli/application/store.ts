// `slipway app search` and `slipway app info`.
import { describeStoreCharm, searchCharms } from '../../engine/models/charmhub/index.ts';
import { type Invocation, withinLimit } from '../invocation.ts';
import { table } from '../terminal/table.ts';

const SUMMARY_LENGTH = 80;

const shortened = (text: string): string =>
  text.length > SUMMARY_LENGTH ? `${text.slice(0, SUMMARY_LENGTH - 1)}…` : text;

export async function search(invocation: Invocation, words: string[]): Promise<void> {
  const charms = await searchCharms(words.join(' '), withinLimit(invocation, 'Charmhub'));
  const rows = charms.map(({ name, publisher, forMachines, summary }) => [
    name,
    publisher || '-',
    forMachines ? 'machines' : 'kubernetes',
    shortened(summary),
  ]);
  const text = table(['NAME', 'PUBLISHER', 'FOR', 'SUMMARY'], rows) || 'No charm matches.';
  invocation.output.succeed({ charms }, text);
}

export async function info(invocation: Invocation, name: string): Promise<void> {
  const charm = await describeStoreCharm(name, withinLimit(invocation, 'Charmhub'));
  const rows = charm.releases.map(({ channel, revision, base, releasedAt }) => [
    channel === charm.defaultChannel ? `${channel} (default)` : channel,
    String(revision),
    base,
    releasedAt === undefined ? '-' : new Date(releasedAt).toISOString().slice(0, 10),
  ]);
  const about = [
    [charm.name, charm.summary].filter(Boolean).join(': '),
    charm.publisher && `Published by ${charm.publisher}.`,
    charm.forMachines && 'Charmhub lists it for machines, so it may not work on Kubernetes.',
  ];
  const channels = table(['CHANNEL', 'REVISION', 'BASE', 'RELEASED'], rows) || 'It has no release for this CPU.';
  invocation.output.succeed({ charm }, `${about.filter(Boolean).join('\n')}\n\n${channels}`);
}
