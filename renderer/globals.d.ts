declare module '*.module.css' {
  const classNames: Readonly<Record<string, string>>;
  export default classNames;
}

interface Window {
  readonly slipway: import('../shared/common/ipc/contract.ts').Bridge;
}
