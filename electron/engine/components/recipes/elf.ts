// Just enough of 64-bit little-endian ELF to put programs in an image without binutils.

const SEGMENT = { load: 1, dynamic: 2, interpreter: 3 };
const TAG = { needed: 1, strings: 5, searchPath: 15 };
const DYNAMIC_ENTRY_SIZE = 16;

interface Segment {
  type: number;
  offset: number;
  address: number;
  size: number;
}

export function isElf(file: Buffer): boolean {
  return file.toString('latin1', 0, 6) === '\x7fELF\x02\x01';
}

/** The path of the dynamic loader, which a static program lacks. */
export function loaderOf(program: Buffer): string | undefined {
  const segment = segmentsOf(program).find(({ type }) => type === SEGMENT.interpreter);
  return segment && textAt(program, segment.offset);
}

export function librariesOf(program: Buffer): string[] {
  return stringsTagged(TAG.needed, program).map((offset) => textAt(program, offset));
}

/** A copy that looks for its libraries in `folder`, in place of those that it was built with. */
export function withSearchPath(program: Buffer, folder: string): Buffer {
  const [offset] = stringsTagged(TAG.searchPath, program);
  if (offset === undefined || textAt(program, offset).length < folder.length)
    throw new Error(`The program has no room for the search path ${folder}`);
  const copy = Buffer.from(program).fill(0, offset, program.indexOf(0, offset));
  copy.write(folder, offset, 'latin1');
  return copy;
}

/** Where the texts of the dynamic entries with that tag are in the file. */
function stringsTagged(wanted: number, program: Buffer): number[] {
  const segments = segmentsOf(program);
  const dynamic = segments.find(({ type }) => type === SEGMENT.dynamic);
  if (!dynamic) return [];
  const entries = Array.from({ length: dynamic.size / DYNAMIC_ENTRY_SIZE }, (_, index) => {
    const at = dynamic.offset + index * DYNAMIC_ENTRY_SIZE;
    return { tag: numberAt(program, at), value: numberAt(program, at + 8) };
  });
  const strings = entries.find(({ tag }) => tag === TAG.strings)?.value ?? 0;
  const holder = segments.find(
    ({ type, address, size }) => type === SEGMENT.load && strings >= address && strings < address + size,
  );
  if (!holder) return [];
  const table = strings - holder.address + holder.offset;
  return entries.filter(({ tag }) => tag === wanted).map(({ value }) => table + value);
}

/** Drops the symbols and debugging data, which follow everything that is loaded. */
export function stripped(program: Buffer): Buffer {
  const end = Math.max(...segmentsOf(program).map(({ offset, size }) => offset + size));
  const copy = Buffer.from(program.subarray(0, end));
  // The place of the table of sections, and then its entry size, length and name index.
  return copy.fill(0, 0x28, 0x30).fill(0, 0x3a, 0x40);
}

function segmentsOf(program: Buffer): Segment[] {
  return Array.from({ length: program.readUInt16LE(0x38) }, (_, index) => {
    const at = numberAt(program, 0x20) + index * program.readUInt16LE(0x36);
    return {
      type: program.readUInt32LE(at),
      offset: numberAt(program, at + 0x08),
      address: numberAt(program, at + 0x10),
      size: numberAt(program, at + 0x20),
    };
  });
}

function numberAt(program: Buffer, offset: number): number {
  return Number(program.readBigUInt64LE(offset));
}

function textAt(program: Buffer, offset: number): string {
  return program.toString('latin1', offset, program.indexOf(0, offset));
}
