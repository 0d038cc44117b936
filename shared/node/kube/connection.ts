import { Agent, type RequestOptions } from 'node:https';

/** How to reach one API server and who to be there. */
export interface Connection {
  server: string;
  /** Asked for every request, since a token may expire. */
  requestOptions: () => Promise<RequestOptions>;
  /** Called when the server rejects the credentials, if new ones can be had. */
  forgetCredentials?: () => void;
}

/** A server of our own making, with PEM credentials. */
export interface CertificateAccess {
  server: string;
  ca: string;
  cert: string;
  key: string;
}

export function certificateConnection({ server, ca, cert, key }: CertificateAccess): Connection {
  const agent = new Agent({ ca, cert, key, keepAlive: true });
  return { server, requestOptions: () => Promise.resolve({ agent }) };
}
