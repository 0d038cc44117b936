/** Every failure's `code`. Scripts read these from `--json`, and stored runs hold them, so a spelling never changes. */
// prettier-ignore
export type ErrorCode =
  // Any run or command
  | 'busy' | 'check-failed' | 'interrupted' | 'invalid-name' | 'invalid-setting' | 'no-such-run' | 'not-confirmed'
  | 'output-failed' | 'output-too-large' | 'reader-left' | 'settings-damaged' | 'timeout' | 'unexpected' | 'usage'
  // Files, processes and components
  | 'checksum-mismatch' | 'component-damaged' | 'component-missing' | 'controller-invalid' | 'disk-full'
  | 'download-failed' | 'manifests-unreadable' | 'package-damaged' | 'permission-denied' | 'process-failed'
  | 'read-only' | 'state-damaged' | 'state-too-new' | 'tool-failed' | 'tool-missing' | 'unusable-file'
  // HTTP and the Kubernetes API
  | 'answer-too-large' | 'api-refused' | 'api-unreachable' | 'bad-redirect' | 'certificate-untrusted'
  | 'connection-lost' | 'copy-failed' | 'credential-plugin-failed' | 'exec-failed' | 'forward-failed' | 'invalid-proxy'
  | 'kubeconfig-invalid' | 'not-in-cluster' | 'not-kubernetes' | 'rate-limited'
  // Answers, templates, credentials and added providers
  | 'clusterctl-config-invalid' | 'invalid-answers' | 'invalid-provider' | 'invalid-template' | 'manager-not-supplied'
  | 'no-keychain' | 'no-secrets' | 'secrets-needed' | 'template-exposes-credentials' | 'unknown-platform'
  | 'unsupported' | 'webhook-exposed'
  // Clusters
  | 'cannot-keep' | 'cluster-deleted' | 'cluster-stopped' | 'invalid-change' | 'may-cost' | 'name-clash' | 'name-taken'
  | 'name-unchecked' | 'no-kubeconfig' | 'no-nodes' | 'no-such-cluster' | 'not-cloud' | 'not-local' | 'not-running'
  | 'nothing-to-resume' | 'still-attached' | 'storage-choice-needed' | 'unfinished' | 'volumes-changed'
  | 'no-quorum' | 'no-such-machine'
  // Upgrades and renewals
  | 'certificates-expired' | 'not-settled' | 'would-replace'
  // Add-ons
  | 'addon-essential' | 'addon-not-installed' | 'no-such-addon'
  // Moves and backups
  | 'backup-damaged' | 'backup-too-new' | 'cluster-changing' | 'copy-gone' | 'manager-unknown' | 'move-refused'
  | 'move-unfinished' | 'moved' | 'not-moved' | 'passphrase-needed' | 'secrets-changed' | 'two-managers'
  | 'weak-passphrase' | 'wrong-passphrase'
  // The local platform
  | 'image-unnamed' | 'namespace-failed' | 'no-spare-ids' | 'no-subordinate-ids' | 'node-ended' | 'port-taken'
  | 'stop-failed' | 'wrong-architecture'
  // Hosts over SSH
  | 'host-key-changed' | 'host-key-unknown' | 'host-not-claimed' | 'host-script-failed' | 'host-taken'
  | 'host-unreachable' | 'invalid-address' | 'job-lost' | 'ssh-cut' | 'ssh-denied' | 'ssh-failed' | 'sudo-refused'
  // The ssh provider
  | 'bootstrap-failed' | 'bootstrap-unsupported' | 'etcd-failed' | 'no-free-host' | 'no-node-address'
  // Clouds
  | 'aws-credentials' | 'aws-denied' | 'aws-failed' | 'aws-file-invalid' | 'certificate-locked' | 'cloud-not-found'
  | 'cloud-refused' | 'cloud-unreachable' | 'cloud-unreadable' | 'clouds-file-invalid' | 'credentials-refused'
  | 'az-login' | 'datacenter-needed' | 'no-repair' | 'not-vcenter' | 'service-missing' | 'thumbprint-needed' | 'unknown-cloud'
  | 'unknown-region' | 'unsupported-sign-in' | 'unusable-key' | `${string}-wrong-account`
  // Models, applications and relations
  | 'action-failed' | 'ambiguous-relation' | 'application-dying' | 'application-exists' | 'changed-meanwhile'
  | 'charm-upload-failed' | 'cluster-too-old' | 'command-failed' | 'endpoint-in-use' | 'hook-failed' | 'invalid-action'
  | 'invalid-config' | 'invalid-endpoint' | 'invalid-port' | 'invalid-scale' | 'invalid-storage' | 'juju-model'
  | 'juju-operator' | 'mismatched-endpoints' | 'missing-rights' | 'model-damaged' | 'model-removed' | 'no-open-port'
  | 'no-such-application' | 'no-such-endpoint' | 'no-such-model' | 'no-such-relation' | 'no-such-unit'
  | 'no-such-volume' | 'not-attached' | 'not-ours' | 'nothing-to-resolve' | 'operator-failed' | 'operator-too-old'
  | 'port-unavailable' | 'record-damaged' | 'relation-dying' | 'relation-limit' | 'rollback-incomplete' | 'task-lost'
  | 'terminating' | 'volume-in-use' | 'workload-failed'
  // Charms, Charmhub and bundles
  | 'charmhub-off' | 'empty-model' | 'export-failed' | 'incompatible-charm' | 'invalid-bundle' | 'invalid-channel'
  | 'invalid-charm' | 'invalid-resource' | 'no-such-charm' | 'no-such-example' | 'no-such-release' | 'pip-missing'
  | 'store-failed' | 'store-unreachable' | 'trust-needed' | 'unmet-assumptions' | 'unsupported-architecture'
  | 'unsupported-base' | 'unsupported-charm'
  // Agent images and upgrades
  | 'agent-missing' | 'downgrade' | 'invalid-base' | 'invalid-image' | 'invalid-repository' | 'invalid-version'
  | 'linux-only' | 'no-such-operator' | 'push-failed' | 'registry-denied' | 'registry-unreachable'
  | 'repository-needed' | 'unknown-image' | 'upgrade-failed'
  // Only in a model's pods
  | 'agent-conf-invalid' | 'charm-conflict' | 'charm-download-failed' | 'invalid-pod-spec'
  | 'needs-trust' | 'newer-format' | 'no-operator' | 'operator-info-invalid'
  | 'state-changed' | 'workload-refused'
  | `${'charm' | 'resource'}-hash-mismatch`
  // Only in the window
  | 'bad-request' | 'log-closed' | 'not-held' | 'not-open' | 'not-picked' | 'quitting'
  // Only in set-up, builds and packaging
  | 'build-failed' | 'busybox-missing' | 'edit-failed' | 'library-missing' | 'licence-missing' | 'no-display'
  | 'system-packages-missing' | 'unavailable' | 'unknown-choice' | 'unknown-option';
