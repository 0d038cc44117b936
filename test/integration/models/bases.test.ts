import { expect, test } from 'vitest';
import { createCa } from '../../../electron/engine/system/certificates.ts';
import { writeCharm } from '../../support/models/charms.ts';
import { TestModel } from '../../support/models/model.ts';

/** Starts Python as a charm that charmcraft packed does: through a link in a venv that was made on Ubuntu. */
const DISPATCH = `#!/usr/bin/env bash
[[ $JUJU_DISPATCH_PATH == hooks/install ]] || exit 0
set -e
ln -sf "$(which python3)" venv/bin/python
status-set active "$(venv/bin/python src/charm.py)"
`;

const PROBE = `
import bz2, ctypes, lzma, os, shutil, sqlite3, ssl, subprocess, sys, uuid, zlib
from in_venv import LIBRARIES

for name in [*LIBRARIES, "libyaml-0.so.2", "libstdc++.so.6"]:
    ctypes.CDLL(name)
authorities = lambda: ssl.create_default_context().cert_store_stats()["x509"]
stock = authorities()
shutil.copy("ca.crt", "/usr/local/share/ca-certificates")
subprocess.run(["update-ca-certificates", "--fresh"], check=True)
subprocess.run(["openssl", "verify", "ca.crt"], check=True, stdout=sys.stderr)
print("Python %d.%d" % sys.version_info[:2], os.confstr("CS_GNU_LIBC_VERSION"), stock > 100, authorities() - stock)
`;

const BASES = [
  ['20.04', '3.8', ['libssl.so.1.1', 'libffi.so.7']],
  ['22.04', '3.10', ['libssl.so.3', 'libffi.so.8']],
  ['24.04', '3.12', ['libssl.so.3', 'libffi.so.8']],
] as const;

test("a packed charm finds its Ubuntu's Python, libraries and tools", async () => {
  await using model = new TestModel();
  await model.create();
  const { cert } = await createCa('private');
  const deploys = BASES.map(async ([ubuntu, python, libraries]) => {
    const name = `ubuntu${ubuntu.slice(0, 2)}`;
    const charm = writeCharm(model.home.file(name), {
      'metadata.yaml': `name: ${name}\n`,
      'manifest.yaml': `bases: [{name: ubuntu, channel: '${ubuntu}'}]\n`,
      dispatch: DISPATCH,
      'src/charm.py': PROBE,
      'ca.crt': cert,
      'venv/bin/activate': '',
      'venv/pyvenv.cfg': 'home = /usr/bin\ninclude-system-site-packages = false\n',
      [`venv/lib/python${python}/site-packages/in_venv.py`]: `LIBRARIES = ${JSON.stringify(libraries)}\n`,
    });
    return (await model.app('deploy', charm)).units[0].message;
  });
  expect(await Promise.all(deploys)).toEqual(BASES.map(([, python]) => `Python ${python} glibc 2.39 True 1`));
});
