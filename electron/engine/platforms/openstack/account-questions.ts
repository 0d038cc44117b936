// One question for each setting of a cloud in clouds.yaml, so that the password is an answer of its own.
import { bySection, type Question } from '../../../../shared/common/platforms.ts';

export const AUTH_TYPES = { password: 'password', id: 'application-credential', name: 'named-application-credential' };

const by = (...is: string[]): Pick<Question, 'when'> => ({ when: { variable: 'OPENSTACK_AUTH_TYPE', is } });
const user = by(AUTH_TYPES.password, AUTH_TYPES.name);
const project = by(AUTH_TYPES.password);
const IN_PLACE = 'In place of its name.';

export const ACCOUNT_QUESTIONS = bySection({
  account: [
    {
      variable: 'OPENSTACK_AUTH_URL',
      label: 'Identity service',
      help: 'Keystone’s address, from the dashboard’s API Access page. The cluster’s machines must be able to reach it too.',
      placeholder: 'https://keystone.example.com:5000/v3',
      required: true,
    },
    {
      variable: 'OPENSTACK_AUTH_TYPE',
      label: 'Sign in with',
      help: 'The cluster keeps using these credentials, so an application credential is the safer choice.',
      kind: 'choice',
      choices: [
        { value: AUTH_TYPES.id, label: 'Application credential' },
        { value: AUTH_TYPES.name, label: 'Application credential, by name' },
        { value: AUTH_TYPES.password, label: 'User name and password' },
      ],
      default: AUTH_TYPES.id,
    },
    {
      ...by(AUTH_TYPES.id),
      variable: 'OPENSTACK_APPLICATION_CREDENTIAL_ID',
      label: 'Credential ID',
      help: 'From Identity, Application Credentials in the dashboard.',
      required: true,
    },
    {
      ...by(AUTH_TYPES.name),
      variable: 'OPENSTACK_APPLICATION_CREDENTIAL_NAME',
      label: 'Credential name',
      help: 'Its name among that user’s credentials.',
      required: true,
    },
    {
      ...by(AUTH_TYPES.id, AUTH_TYPES.name),
      variable: 'OPENSTACK_APPLICATION_CREDENTIAL_SECRET',
      label: 'Credential secret',
      help: 'It was shown once, when the credential was made.',
      required: true,
      secret: true,
    },
    { ...user, variable: 'OPENSTACK_USERNAME', label: 'User name', help: 'A member of the project.' },
    {
      ...project,
      variable: 'OPENSTACK_PASSWORD',
      label: 'Password',
      help: 'That user’s password.',
      required: true,
      secret: true,
    },
    {
      ...user,
      variable: 'OPENSTACK_USER_DOMAIN_NAME',
      label: 'User’s domain',
      help: 'The domain that the user belongs to.',
      placeholder: 'Default',
    },
    {
      ...project,
      variable: 'OPENSTACK_PROJECT_NAME',
      label: 'Project',
      help: 'The project that holds the cluster, and whose quota it uses.',
    },
    {
      variable: 'OPENSTACK_REGION_NAME',
      label: 'Region',
      help: 'Needed where the cloud has several.',
      placeholder: 'The only one',
    },
    { ...user, variable: 'OPENSTACK_USER_ID', label: 'User ID', help: IN_PLACE, advanced: true },
    { ...user, variable: 'OPENSTACK_USER_DOMAIN_ID', label: 'ID of the user’s domain', help: IN_PLACE, advanced: true },
    { ...project, variable: 'OPENSTACK_PROJECT_ID', label: 'Project ID', help: IN_PLACE, advanced: true },
    {
      ...project,
      variable: 'OPENSTACK_PROJECT_DOMAIN_NAME',
      label: 'Project’s domain',
      help: 'The domain that the project belongs to.',
      placeholder: 'The user’s domain',
      advanced: true,
    },
    {
      ...project,
      variable: 'OPENSTACK_PROJECT_DOMAIN_ID',
      label: 'ID of the project’s domain',
      help: IN_PLACE,
      advanced: true,
    },
    {
      variable: 'OPENSTACK_INTERFACE',
      label: 'Endpoints',
      help: 'Which of the service catalog’s addresses to use.',
      kind: 'choice',
      choices: [
        { value: 'public', label: 'Public' },
        { value: 'internal', label: 'Internal' },
        { value: 'admin', label: 'Admin' },
      ],
      default: 'public',
      advanced: true,
    },
    {
      variable: 'OPENSTACK_CACERT',
      label: 'CA certificate',
      help: 'The certificate, in PEM, of a private CA that the cloud uses.',
      placeholder: 'This computer’s trust store',
      kind: 'lines',
      advanced: true,
    },
    {
      variable: 'OPENSTACK_VERIFY',
      label: 'Check certificates',
      help: 'Without the check, anyone on the way can read your credentials.',
      kind: 'choice',
      choices: [
        { value: 'true', label: 'Yes' },
        { value: 'false', label: 'No, accept any' },
      ],
      default: 'true',
      advanced: true,
    },
    {
      variable: 'OPENSTACK_CLOUD',
      label: 'Cloud name',
      help: 'Its name in clouds.yaml: yours, and the one that is written for the provider.',
      default: 'openstack',
      advanced: true,
    },
  ],
});
