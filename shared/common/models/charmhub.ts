// Charmhub as the window and the command line show it.

export const RISKS = ['stable', 'candidate', 'beta', 'edge'] as const;

export interface StoreCharm {
  name: string;
  title: string;
  summary: string;
  publisher: string;
  /** The store lists it for machines alone. Some such charms have no workload, and run here too. */
  forMachines: boolean;
}

/** What one channel holds for this machine's CPU. */
export interface StoreRelease {
  /** `latest/stable`. */
  channel: string;
  revision: number;
  /** `ubuntu@24.04`. */
  base: string;
  /** Milliseconds since the epoch. */
  releasedAt?: number;
}

export interface StoreCharmDetails extends StoreCharm {
  /** What a deploy with no channel takes. */
  defaultChannel?: string;
  releases: StoreRelease[];
}

export interface Channel {
  /** Absent: the charm's default track. */
  track?: string;
  risk: (typeof RISKS)[number];
  branch?: string;
}

const riskOf = (word: string | undefined): Channel['risk'] | undefined => RISKS.find((risk) => risk === word);

/** `[TRACK/]RISK[/BRANCH]`, or a track alone for its stable risk. `undefined` when the text is neither. */
export function parseChannel(text: string): Channel | undefined {
  const parts = text.split('/');
  if (!parts.every((part) => /^[a-z\d][\w.-]{0,127}$/i.test(part))) return undefined;
  const track = riskOf(parts[0]) ? undefined : parts.shift();
  const [word = 'stable', branch, ...extra] = parts;
  const risk = riskOf(word);
  return risk && extra.length === 0 ? { ...(track && { track }), risk, ...(branch && { branch }) } : undefined;
}

export function channelName({ track, risk, branch }: Channel): string {
  return [track, risk, branch].filter(Boolean).join('/');
}

/** The name in `NAME` or `ch:NAME`. `undefined` when no charm could have it. */
export function storeNameOf(text: string): string | undefined {
  return /^(?:ch:)?([a-z][a-z\d-]{0,127})$/.exec(text)?.[1];
}
