import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CHECKOUT } from '../home.ts';

export const HELLO = join(CHECKOUT, 'assets/charms/hello');
export const KEEPER = join(CHECKOUT, 'assets/charms/keeper');

export function writeCharm(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** A shell charm whose `fault` option makes it go wrong in one chosen way. */
export const FAULTY_CHARM = {
  'metadata.yaml': `name: faulty
series: [kubernetes]
resources:
  image: {type: oci-image, upstream-source: "localhost/slipway/toolbox:latest"}
`,
  'config.yaml': 'options:\n  fault: {type: string, default: none}\n  size: {type: int, default: 1}\n',
  'actions.yaml': 'refuse: {}\n',
  dispatch: `#!/bin/sh
set -e
case $JUJU_DISPATCH_PATH in
actions/refuse) action-set tried=yes; action-fail 'not today'; exit ;;
hooks/stop) [ "$(config-get fault)" != stop ]; exit ;;
hooks/config-changed) ;;
*) exit ;;
esac
extra=
case $(config-get fault) in
hook) echo 'the disk is on fire' >&2; exit 3 ;;
spec) extra='prots: []' ;;
host) extra='volumeConfig: [{name: host, mountPath: /host, hostPath: {path: /tmp}}]' ;;
esac
cat > spec.yaml <<END
version: 3
containers:
  - name: main
    image: $(sed -n 's/^registrypath: //p' "$(resource-get image)")
    imagePullPolicy: IfNotPresent
    command: [sh, -c, 'trap exit TERM; sleep 9999 & wait']
    $extra
END
pod-spec-set --file spec.yaml
status-set active
`,
};
