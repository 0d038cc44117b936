// Every way of signing in to every platform, with a canary for its secret and a refusal that repeats it.
import { generateKeyPairSync, randomBytes } from 'node:crypto';
import forge from 'node-forge';
import type { TestHome } from '../../support/home.ts';

export interface SignIn {
  platform: string;
  way: string;
  /** `origin` is a server on loopback. */
  variables: (server: { origin: string; thumbprint: string }, home: TestHome) => Record<string, string>;
  secrets: (origin: string) => Record<string, string>;
  canary: string;
  /** The body of an error in which the cloud says `words`. */
  refusal?: (words: string) => unknown;
}

export const PASSWORD = `it's:#1a$b$&c"<\\${randomBytes(12).toString('hex')}`;

const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
const KEY = privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
const KEY_LINE = KEY.split('\n')[9];
const GUID = '11111111-2222-3333-4444-555555555555';
const HEX_ID = 'a'.repeat(32);

const base64 = (text: string) => Buffer.from(text).toString('base64');
const xml = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const oauthRefusal = (words: string) => ({ error: 'invalid_client', error_description: words });

function lockedCertificate() {
  const key = forge.pki.privateKeyFromPem(KEY);
  const certificate = forge.pki.createCertificate();
  certificate.publicKey = forge.pki.setRsaPublicKey(key.n, key.e);
  certificate.sign(key, forge.md.sha256.create());
  const locked = privateKey.export({ type: 'pkcs8', format: 'pem', cipher: 'aes-256-cbc', passphrase: PASSWORD });
  return forge.pki.certificateToPem(certificate) + locked.toString();
}

const aws = (way: string, secrets: Record<string, string>, more = {}): SignIn => ({
  platform: 'aws',
  way,
  canary: PASSWORD,
  variables: ({ origin }) => ({ AWS_REGION: 'eu-west-1', AWS_ENDPOINT_URL: origin, ...more }),
  secrets: () => secrets,
  refusal: (words) =>
    `<ErrorResponse><Error><Code>InvalidClientTokenId</Code><Message>${xml(words)}</Message></Error></ErrorResponse>`,
});

const azure = (way: string, variable: string, more = (_home: TestHome) => ({})): SignIn => ({
  platform: 'azure',
  way,
  canary: PASSWORD,
  variables: (_server, home) => ({
    AZURE_TENANT_ID: GUID,
    AZURE_CLIENT_ID: GUID,
    AZURE_SUBSCRIPTION_ID: GUID,
    AZURE_LOCATION: 'westeurope',
    ...more(home),
  }),
  secrets: () => ({ [variable]: PASSWORD }),
  refusal: oauthRefusal,
});

const GCP = { GCP_REGION: 'europe-west4', IMAGE_ID: 'projects/my-project/global/images/ubuntu' };
const gcpKey = (origin: string) =>
  JSON.stringify({
    type: 'service_account',
    project_id: 'my-project',
    client_email: 'slipway@my-project.iam.example.test',
    private_key: KEY,
    token_uri: `${origin}/token`,
  });

const openstack = (way: string, variable: string, more: Record<string, string>): SignIn => ({
  platform: 'openstack',
  way,
  canary: PASSWORD,
  variables: ({ origin }) => ({
    OPENSTACK_AUTH_URL: `${origin}/v3`,
    OPENSTACK_IMAGE_NAME: 'ubuntu',
    OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR: 'm1.medium',
    ...more,
  }),
  secrets: () => ({ [variable]: PASSWORD }),
  refusal: (message) => ({ error: { message } }),
});

const ibm = (platform: string, more: Record<string, string>): SignIn => ({
  platform,
  way: 'an API key',
  canary: PASSWORD,
  variables: () => ({ IBMACCOUNT_ID: HEX_ID, ...more }),
  secrets: () => ({ IBMCLOUD_API_KEY: PASSWORD }),
  refusal: (errorMessage) => ({ errorCode: 'BXNIM0415E', errorMessage }),
});

export const SIGN_INS: SignIn[] = [
  { platform: 'local', way: 'no account', canary: PASSWORD, variables: () => ({}), secrets: () => ({}) },
  aws(
    'a temporary key',
    { AWS_SECRET_ACCESS_KEY: PASSWORD, AWS_SESSION_TOKEN: `token${PASSWORD}` },
    { AWS_ACCESS_KEY_ID: 'ASIAEXAMPLE' },
  ),
  aws('encoded credentials', {
    AWS_B64ENCODED_CREDENTIALS: base64(
      `[default]\naws_access_key_id = AKIAEXAMPLE\naws_secret_access_key = ${PASSWORD}\n`,
    ),
  }),
  azure('a client secret', 'AZURE_CLIENT_SECRET'),
  azure('a certificate', 'AZURE_CLIENT_CERTIFICATE_PASSWORD', (home) => ({
    AZURE_CLIENT_CERTIFICATE_PATH: home.file('client.pem', lockedCertificate()),
  })),
  {
    platform: 'gcp',
    way: 'a key file',
    canary: KEY_LINE,
    variables: ({ origin }, home) => ({
      ...GCP,
      GOOGLE_APPLICATION_CREDENTIALS: home.file('key.json', gcpKey(origin)),
    }),
    secrets: () => ({}),
    refusal: oauthRefusal,
  },
  {
    platform: 'gcp',
    way: 'an encoded key',
    canary: KEY_LINE,
    variables: () => GCP,
    secrets: (origin) => ({ GCP_B64ENCODED_CREDENTIALS: base64(gcpKey(origin)) }),
    refusal: oauthRefusal,
  },
  openstack('an application credential', 'OPENSTACK_APPLICATION_CREDENTIAL_SECRET', {
    OPENSTACK_APPLICATION_CREDENTIAL_ID: HEX_ID,
  }),
  openstack('a password', 'OPENSTACK_PASSWORD', { OPENSTACK_USERNAME: 'me', OPENSTACK_PROJECT_NAME: 'mine' }),
  {
    platform: 'vsphere',
    way: 'a password',
    canary: PASSWORD,
    variables: ({ origin, thumbprint }) => ({
      VSPHERE_SERVER: new URL(origin).host,
      VSPHERE_USERNAME: 'me',
      VSPHERE_TLS_THUMBPRINT: thumbprint,
      VSPHERE_DATACENTER: 'DC0',
      VSPHERE_TEMPLATE: 'ubuntu',
      VSPHERE_NETWORK: 'net',
      CONTROL_PLANE_ENDPOINT_IP: '127.0.0.1',
    }),
    secrets: () => ({ VSPHERE_PASSWORD: PASSWORD }),
    refusal: (words) => `<Envelope><Body><Fault><faultstring>${xml(words)}</faultstring></Fault></Body></Envelope>`,
  },
  ibm('powervs', {
    IBMPOWERVS_SERVICE_INSTANCE_ID: GUID,
    IBMPOWERVS_ZONE: 'osa21',
    IBMPOWERVS_IMAGE_NAME: 'centos',
    IBMPOWERVS_NETWORK_NAME: 'net',
    IBMPOWERVS_VIP: '192.168.167.6',
    IBMPOWERVS_VIP_EXTERNAL: '192.0.2.6',
  }),
  ibm('ibmcloud', { IBMVPC_REGION: 'eu-de', IBMVPC_RESOURCEGROUP: HEX_ID, IBMVPC_IMAGE_NAME: 'ubuntu' }),
  {
    platform: 'nutanix',
    way: 'a password',
    canary: PASSWORD,
    variables: ({ origin }) => ({
      NUTANIX_ENDPOINT: '127.0.0.1',
      NUTANIX_PORT: new URL(origin).port,
      NUTANIX_USER: 'me',
      NUTANIX_PRISM_ELEMENT_CLUSTER_NAME: 'element',
      NUTANIX_MACHINE_TEMPLATE_IMAGE_NAME: 'ubuntu',
      NUTANIX_SUBNET_NAME: 'net',
      CONTROL_PLANE_ENDPOINT_IP: '127.0.0.1',
    }),
    secrets: () => ({ NUTANIX_PASSWORD: PASSWORD }),
    refusal: (message) => ({ message }),
  },
];
