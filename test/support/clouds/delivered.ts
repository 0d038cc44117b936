import { wantedIn } from '../../../electron/engine/addons/addon.ts';
import { objectsOf } from '../../../electron/engine/addons/deliver.ts';
import type { Platform } from '../../../electron/engine/platforms/platform.ts';
import type { Answers } from '../../../shared/common/answers.ts';
import { withDefaults } from '../../../shared/common/platforms.ts';

const IBM = { IBMCLOUD_API_KEY: 'key', IBMACCOUNT_ID: 'account' };
const ENDPOINT = { CONTROL_PLANE_ENDPOINT_IP: '10.0.0.50' };
/** What each cloud's controller reads from the answers. */
export const ADDON_VARIABLES: Record<string, Record<string, string>> = {
  openstack: { OPENSTACK_AUTH_URL: 'https://lab.test/v3', OPENSTACK_USERNAME: 'ada', OPENSTACK_PASSWORD: 'secret' },
  vsphere: { VSPHERE_SERVER: 'vc.test', VSPHERE_DATACENTER: 'DC0', VSPHERE_TLS_THUMBPRINT: 'AB'.repeat(32) },
  powervs: { ...IBM, IBMPOWERVS_ZONE: 'osa21', IBMPOWERVS_SERVICE_INSTANCE_ID: 'id' },
  ibmcloud: { ...IBM, IBMVPC_REGION: 'us-south' },
  nutanix: { ...ENDPOINT, NUTANIX_ENDPOINT: 'prism.test' },
};

/** The objects of the add-ons that a new cluster with these answers gets. */
export async function deliveredBy(platform: Platform, given: Answers) {
  const answers = withDefaults(given, platform.info);
  const wanted = wantedIn(await platform.addons!(answers), answers);
  const objects: any[] = (await Promise.all(wanted.map((addon) => objectsOf(addon, answers)))).flat();
  return Object.assign(objects, {
    named: (kind: string, name: string) => objects.find((one) => one.kind === kind && one.metadata.name === name),
  });
}
