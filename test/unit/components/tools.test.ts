import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { GO_MODULES } from '../../../electron/engine/components/go-modules.ts';
import { sha256 } from '../../../electron/engine/components/hash.ts';
import { isAtLeast, provideTool } from '../../../electron/engine/components/install/tools.ts';
import { TOOL_VERSIONS } from '../../../electron/engine/components/pins.ts';
import { CPU } from '../../../shared/node/os/index.ts';
import { quietJob, shadowProgram, temporaryFolder, useEmptyCache, useMirror, writeFiles } from './fixtures.ts';

const { go, node, kustomize } = TOOL_VERSIONS;

/** How each upstream lays out its archive and publishes its checksums. */
const UPSTREAMS = [
  {
    name: 'go',
    folder: 'https://dl.google.com/go',
    archive: `go${go}.linux-${CPU.go}.tar.gz`,
    checksums: `go${go}.linux-${CPU.go}.tar.gz.sha256`,
    program: 'go/bin/go',
    says: `go version go${go} linux/${CPU.go}`,
  },
  {
    name: 'node',
    folder: `https://nodejs.org/dist/v${node}`,
    archive: `node-v${node}-linux-${process.arch}.tar.gz`,
    checksums: 'SHASUMS256.txt',
    program: `node-v${node}/bin/node`,
    says: `v${node}`,
  },
  {
    name: 'kustomize',
    folder: `https://github.com/kubernetes-sigs/kustomize/releases/download/kustomize%2Fv${kustomize}`,
    archive: `kustomize_v${kustomize}_linux_${CPU.go}.tar.gz`,
    checksums: 'checksums.txt',
    program: 'kustomize',
    says: `v${kustomize}`,
  },
] as const;

function releaseOf({ folder, archive, checksums, program, says }: (typeof UPSTREAMS)[number]) {
  const contents = temporaryFolder();
  writeFiles(contents, { [program]: `#!/bin/sh\necho ${says}\n` });
  const bytes = execFileSync('tar', ['-czf', '-', '-C', contents, program]);
  const listing = `${sha256('another')}  another.tar.gz\n${sha256(bytes)}  ${archive}\n`;
  return {
    [`${folder}/${archive}`]: bytes,
    [`${folder}/${checksums}`]: checksums.endsWith('.sha256') ? sha256(bytes) : listing,
  };
}

test("the machine's own tool is used when it is new enough", async () => {
  useEmptyCache();
  await useMirror({});
  const own = shadowProgram('go', 'echo go version go1.100.0 linux/amd64');
  expect(await provideTool('go', '1.26.8', quietJob)).toBe(own);
});

test.each(UPSTREAMS)("a $name that is too old gives way to upstream's, which is fetched once", async (upstream) => {
  useEmptyCache();
  const mirror = await useMirror(releaseOf(upstream));
  shadowProgram(upstream.name, 'echo version 1.9.0');
  const provide = () => provideTool(upstream.name, TOOL_VERSIONS[upstream.name], quietJob);

  const program = await provide();
  expect(execFileSync(program, { encoding: 'utf8' }).trim()).toBe(upstream.says);
  expect(await provide()).toBe(program);
  expect(mirror.requests).toHaveLength(2);
});

test('an archive that the published checksums do not list is refused', async () => {
  const cache = useEmptyCache();
  const upstream = UPSTREAMS[1];
  await useMirror({
    ...releaseOf(upstream),
    [`${upstream.folder}/${upstream.checksums}`]: `${sha256('x')}  other.zip`,
  });
  shadowProgram('node', 'echo v20.0.0');
  await expect(provideTool('node', '24.0.0', quietJob)).rejects.toMatchObject({ code: 'checksum-mismatch' });
  expect(readdirSync(join(cache, 'tools'))).toEqual([]);
});

test('with no source in reach, the error gives each reason and a command to run', async () => {
  useEmptyCache();
  await useMirror({});
  shadowProgram('go', 'exit 1');
  await expect(provideTool('go', '1.26.0', quietJob)).rejects.toMatchObject({
    message: 'Could not get go 1.26.0 or later.',
    remedy: expect.stringContaining('sudo snap install go'),
    logTail: expect.arrayContaining(['conda-forge is out of reach', expect.stringContaining('answered 404')]),
  });
});

test('the Go that set-up fetches can build every module', () => {
  expect(Object.values(GO_MODULES).filter(({ goVersion }) => !isAtLeast(go, goVersion))).toEqual([]);
});
