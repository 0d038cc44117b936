/** The menu's own commands. The menu and the list of shortcuts are both drawn from this. */
export const MENU_COMMANDS = {
  'new-cluster': { label: 'New Cluster', keys: 'CmdOrCtrl+N' },
  'add-model': { label: 'Add Model', keys: 'CmdOrCtrl+Shift+N' },
  'load-answers': { label: 'Load Answers…', keys: 'CmdOrCtrl+O' },
  restore: { label: 'Restore a Backup…', keys: 'CmdOrCtrl+Shift+O' },
  'show-clusters': { label: 'Clusters', keys: 'CmdOrCtrl+1' },
  'show-models': { label: 'Models', keys: 'CmdOrCtrl+2' },
  'show-history': { label: 'History', keys: 'CmdOrCtrl+3' },
  'show-settings': { label: 'Settings', keys: 'CmdOrCtrl+,' },
  'show-shortcuts': { label: 'Keyboard Shortcuts', keys: 'CmdOrCtrl+/' },
  'support-bundle': { label: 'Save a Support Bundle…', keys: undefined },
  'show-about': { label: 'About Slipway', keys: undefined },
} as const;

export type MenuCommand = keyof typeof MENU_COMMANDS;
