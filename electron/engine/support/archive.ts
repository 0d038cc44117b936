import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import yazl from 'yazl';
import { tarOf } from '../components/install/oci-archive.ts';

/** A gzipped tar if `name` ends as one does, and otherwise a ZIP. */
export async function archiveOf(name: string, files: ReadonlyMap<string, string>): Promise<Buffer> {
  if (/\.(tar\.gz|tgz)$/i.test(name)) {
    const tar = tarOf([...files].map(([path, contents]) => ({ type: 'file', path, contents })));
    return promisify(gzip)(tar);
  }
  const zip = new yazl.ZipFile();
  for (const [path, contents] of files) zip.addBuffer(Buffer.from(contents), path);
  zip.end();
  return buffer(zip.outputStream);
}
