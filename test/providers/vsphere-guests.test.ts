import { describe } from 'vitest';
import { vsphereWithGuests } from '../support/guests/vsphere.ts';
import { liveOn } from '../support/guests/life.ts';
import { labObstacle } from '../support/machines/lab.ts';

describe.skipIf(labObstacle())('a cluster on real guests', () => liveOn(vsphereWithGuests));
