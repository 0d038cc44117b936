import { describe } from 'vitest';
import { awsWithGuests } from '../support/guests/aws.ts';
import { liveOn } from '../support/guests/life.ts';
import { labObstacle } from '../support/machines/lab.ts';

describe.skipIf(labObstacle())('a cluster on real guests', () => liveOn(awsWithGuests));
