// Pins today's files of the Debian packages that hosts are sent, for computers that cannot ask apt for them.
import { createHash } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sha256 } from '../../electron/engine/components/hash.ts';
import { runCommand } from '../../electron/engine/components/install/command.ts';
import { type DebianPins, debianPinsFile, privateAptIndex } from '../../electron/engine/components/install/debian.ts';
import { DEBIAN_SUITE } from '../../electron/engine/components/pins.ts';
import { removeWhole } from '../../shared/node/storage/files.ts';
import { makeScratch } from '../../shared/node/storage/scratch.ts';

/** The programs, then the libraries that they load. base-files has the licences that the others point to. */
const PACKAGES = `
  iptables ipset conntrack keepalived openssl netbase base-files
  libc6 libxtables12 libmnl0 libnftnl11 libipset13 libnetfilter-conntrack3 libnfnetlink0
  libssl3 libnl-3-200 libnl-genl-3-200 libpcre2-8-0 libsnmp40 libsensors5 libpci3 libudev1 zlib1g libperl5.36 libcrypt1
  libwrap0 libnsl2 libtirpc3 libgssapi-krb5-2 libkrb5-3 libk5crypto3 libkrb5support0 libcom-err2 libkeyutils1
  libglib2.0-0 libmount1 libblkid1 libselinux1 libffi8 libsystemd0 libcap2 libgcrypt20 libgpg-error0 liblzma5 libzstd1
  liblz4-1
`
  .trim()
  .split(/\s+/);

async function pinsFor(cpu: string, folder: string): Promise<DebianPins[string]> {
  const { signal } = new AbortController();
  const options = { cwd: folder, signal, remedy: `Run this on Debian ${DEBIAN_SUITE}, with Debian's own apt sources.` };
  await mkdir(folder);
  const download = ['download', ...(await privateAptIndex(join(folder, 'index'), cpu, signal)), ...PACKAGES];
  const listing = await runCommand('apt-get', [...download, '--print-uris'], options);
  await runCommand('apt-get', download, options);
  const pins: DebianPins[string] = {};
  for (const [, address = '', file = '', name = ''] of listing.matchAll(/^'https?(:\S+)' (([^_]+)\S+)/gm)) {
    const contents = await readFile(join(folder, file));
    const sha1 = createHash('sha1').update(contents).digest('hex');
    pins[name] = { url: `https${decodeURIComponent(address)}`, sha1, sha256: sha256(contents) };
  }
  return pins;
}

export async function run(): Promise<number> {
  const scratch = await makeScratch(tmpdir(), 'slipway-debian-');
  try {
    const pins: DebianPins = {};
    for (const cpu of ['amd64', 'arm64']) pins[cpu] = await pinsFor(cpu, join(scratch, cpu));
    await writeFile(debianPinsFile(), `${JSON.stringify(pins, null, 2)}\n`);
    return 0;
  } finally {
    await removeWhole(scratch);
  }
}
