// Text under AES-256-GCM, in the shape that stored files hold it.
import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import * as z from 'zod/mini';

const CIPHER = 'aes-256-gcm';

export const Ciphertext = z.object({ nonce: z.string(), tag: z.string(), data: z.string() });
export type Ciphertext = z.infer<typeof Ciphertext>;

export function encrypt(text: string, key: Buffer): Ciphertext {
  const nonce = randomBytes(12);
  const cipher = createCipheriv(CIPHER, key, nonce);
  const data = Buffer.concat([cipher.update(text), cipher.final()]).toString('base64');
  return { nonce: nonce.toString('base64'), tag: cipher.getAuthTag().toString('base64'), data };
}

/** `undefined` for the wrong key, or for damaged data. */
export function decrypt({ nonce, tag, data }: Ciphertext, key: Buffer): string | undefined {
  try {
    const decipher = createDecipheriv(CIPHER, key, Buffer.from(nonce, 'base64'), { authTagLength: 16 });
    decipher.setAuthTag(Buffer.from(tag, 'base64'));
    return Buffer.concat([decipher.update(data, 'base64'), decipher.final()]).toString();
  } catch {
    return undefined;
  }
}
