/** Apart from the contract, so that the preload script need not bundle its schemas. */
export const CHANNELS = {
  call: 'slipway:call',
  subscribe: 'slipway:subscribe',
  unsubscribe: 'slipway:unsubscribe',
  deliver: 'slipway:deliver',
  acknowledge: 'slipway:acknowledge',
  drop: 'slipway:drop',
} as const;

/** These cross as JSON. A run's tree can have tens of thousands of parts, which Electron's bridge would copy one by one. */
export const JSON_TOPICS: ReadonlySet<string> = new Set(['ownRuns', 'lastRun']);
