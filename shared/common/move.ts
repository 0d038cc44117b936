export const FOLDER_WARNING =
  'The folder holds Secrets in clear: the cloud credentials and the cluster’s own keys. Keep it private, and delete it once it is imported.';

export const FOLDER_BACK_WARNING =
  'If the folder has been imported into a management cluster, both would manage the same machines.';

export const TWO_MANAGERS_WARNING =
  'Manage a cluster from one workstation only. Two copies know nothing of each other, and would create and delete each other’s machines.';

export const MIN_PASSPHRASE_LENGTH = 8;
