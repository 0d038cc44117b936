// The bootstrap compiles this for the machine's own Node, so nothing that it imports may need more than Node 20.
import { exitWith } from '../exit.ts';
import { interruptibly } from './interruption.ts';
import { setUpNode } from './node.ts';

const [link = ''] = process.argv.slice(2);
await exitWith(async () => {
  await interruptibly((signal) => setUpNode(link, signal));
  return 0;
});
