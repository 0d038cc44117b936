/** Apart from the contract, so that the preload script need not bundle its schemas. */
export const CHANNELS = {
  call: 'slipway:call',
  subscribe: 'slipway:subscribe',
  unsubscribe: 'slipway:unsubscribe',
  deliver: 'slipway:deliver',
  acknowledge: 'slipway:acknowledge',
  drop: 'slipway:drop',
} as const;
