import { Boxes, FileArchive, FolderOpen, Package, PackageCheck, PackagePlus } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import type { Failure } from '../../../shared/common/errors.ts';
import type { Result } from '../../../shared/common/ipc/contract.ts';
import type { Deployable } from '../../../shared/common/ipc/models.ts';
import { ChoiceCards } from '../../fields/ChoiceCards.tsx';
import { call } from '../../state/bridge.ts';
import { useQuery } from '../../state/use-query.ts';
import { Button } from '../../ui/Button.tsx';
import { formatCount } from '../../ui/format.ts';
import { Tile } from '../../ui/Tile.tsx';
import styles from './CharmStep.module.css';

interface Props {
  chosen: Deployable | undefined;
  fits: (example: Deployable) => boolean;
  onChoose: (chosen: Deployable) => void;
  onFailure: (failure: Failure) => void;
}

const NOT_ONE_FILE: Failure = {
  code: 'usage',
  message: 'What was dropped is not a single file or folder on this computer.',
  remedy: 'Drop one .charm file, one bundle or one folder.',
};

const nameOf = (one: Deployable): string => ('info' in one ? one.info.name : one.name);
const isPodSpec = (one: Deployable): boolean => 'info' in one && one.info.layout === 'podspec';
/** Bundles come first, since they show a new user the most. Pod spec charms, the older kind, come last. */
const rank = (one: Deployable): number => Number('info' in one) + Number(isPodSpec(one));

export function LocalCharms({ chosen, fits, onChoose, onFailure }: Props): ReactNode {
  const { value: all = [] } = useQuery('charm.examples', undefined);
  const examples = all.filter(fits).toSorted((a, b) => rank(a) - rank(b));

  const receive = (read: Result<Deployable | undefined>): void =>
    read.ok ? read.value && onChoose(read.value) : onFailure(read.failure);
  const pick = (kind: 'file' | 'folder'): Promise<void> => call('charm.pick', { kind }).then(receive);
  const isOver = useFileDrop((path) =>
    path ? void call('charm.read', { path }).then(receive) : onFailure(NOT_ONE_FILE),
  );

  return (
    <>
      <div className={styles.zone} data-over={isOver || undefined} data-filled={chosen ? true : undefined}>
        <Tile icon={chosen ? PackageCheck : PackagePlus} />
        <div role="status">
          <p>
            <strong>{chosen ? nameOf(chosen) : 'Drop a charm or a bundle here'}</strong> {chosen && contentsOf(chosen)}
          </p>
          {chosen ? <code>{chosen.path}</code> : <p>A .charm file, a folder with a charm, or a bundle’s YAML file</p>}
        </div>
        <div className={styles.buttons}>
          <Button icon={FileArchive} onPress={() => pick('file')}>
            Choose file
          </Button>
          <Button icon={FolderOpen} onPress={() => pick('folder')}>
            Choose folder
          </Button>
        </div>
      </div>
      {examples.length > 0 && (
        <ChoiceCards
          label="Or use an example"
          cards={examples.map((example) => ({
            value: example.path,
            title: nameOf(example),
            ...('info' in example
              ? { icon: Package, note: isPodSpec(example) ? 'pod spec' : undefined, detail: example.info.summary }
              : { icon: Boxes, note: 'bundle', detail: example.description }),
          }))}
          value={examples.find(({ path }) => path === chosen?.path)?.path ?? ''}
          onChange={(path) => receive({ ok: true, value: examples.find((example) => example.path === path) })}
        />
      )}
    </>
  );
}

function contentsOf(chosen: Deployable): string {
  if (!('info' in chosen)) return 'Bundle';
  const { options, resources, actions, relations } = chosen.info;
  return Object.entries({ option: options, resource: resources, action: actions, endpoint: relations })
    .map(([noun, items]) => ({ noun, count: Object.keys(items).length }))
    .flatMap(({ noun, count }) => (count > 0 ? formatCount(count, noun) : []))
    .join(' · ');
}

/** Accepts a drop anywhere in the window, and is true during the drag. `path` is empty unless one item was dropped. */
function useFileDrop(onDrop: (path: string) => void): boolean {
  const [isOver, setIsOver] = useState(false);
  const dropped = useEffectEvent(onDrop);
  useEffect(() => {
    const listening = new AbortController();
    const listen = (type: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void): void =>
      window.addEventListener(type, handle, { signal: listening.signal });
    listen('dragover', (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setIsOver(true);
    });
    listen('dragleave', ({ relatedTarget }) => relatedTarget ?? setIsOver(false));
    listen('drop', (event) => {
      event.preventDefault();
      setIsOver(false);
      const [file, another] = event.dataTransfer?.files ?? [];
      dropped(file && !another ? window.slipway.drop(file) : '');
    });
    return () => listening.abort();
  }, []);
  return isOver;
}
