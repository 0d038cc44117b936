export const THEMES = ['system', 'light', 'dark'] as const;

export interface SettingInfo {
  label: string;
  help: string;
  /** What holds while it is not set. */
  fallback: string;
  choices?: readonly string[];
}

const DESCRIBED = {
  theme: { label: 'Theme', help: "The window's colours.", fallback: 'system', choices: THEMES },
  notifications: {
    label: 'Notify me when a long run ends',
    help: 'Only while the window is in the background.',
    fallback: 'on',
    choices: ['on', 'off'],
  },
  timeout: {
    label: 'Local clusters and models',
    help: 'The limit for a run, such as 90s, 15m or 1h30m.',
    fallback: '10m',
  },
  'cloud-timeout': {
    label: 'Clusters in a cloud',
    help: 'The limit in a cloud, where a machine takes minutes.',
    fallback: '1h',
  },
  proxy: { label: 'Proxy', help: 'Left empty, HTTPS_PROXY and HTTP_PROXY apply.', fallback: '' },
  'no-proxy': {
    label: 'Bypass the proxy for',
    help: 'Hosts, domains and address ranges, with commas between.',
    fallback: '',
  },
  'extra-ca': {
    label: 'Extra certificate authorities',
    help: "A PEM or DER file, trusted as well as this computer's own. Slipway keeps a copy.",
    fallback: '',
  },
  'image-repository': {
    label: 'Image repository',
    help: "Where Slipway's images go for a new model in a cluster that is not local.",
    fallback: '',
  },
  'charmhub-url': { label: 'Charm store', help: 'The address of a mirror of Charmhub, or "off".', fallback: '' },
} satisfies Record<string, SettingInfo>;

export type SettingName = keyof typeof DESCRIBED;
export const SETTINGS: Record<SettingName, SettingInfo> = DESCRIBED;
export const SETTING_NAMES = Object.keys(SETTINGS) as [SettingName, ...SettingName[]];

/** Each as the user typed it. In a change, an empty text puts that setting back to its default. */
export type SettingValues = Partial<Record<SettingName, string>>;

/** What may be shown: a proxy's password is masked. */
export interface SettingsView {
  values: SettingValues;
  /** The names of the extra CAs. */
  authorities: string[];
}
