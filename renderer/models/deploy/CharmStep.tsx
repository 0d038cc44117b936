import { FileArchive, FolderOpen, Package, PackageCheck, PackagePlus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Failure } from '../../../shared/errors.ts';
import type { PickedCharm } from '../../../shared/ipc-models.ts';
import type { Result } from '../../../shared/ipc.ts';
import type { CharmInfo } from '../../../shared/models/charm.ts';
import { call } from '../../state/bridge.ts';
import { useAnswer } from '../../state/use-answer.ts';
import { Button } from '../../ui/Button.tsx';
import { formatCount } from '../../ui/format.ts';
import { Tile } from '../../ui/Tile.tsx';
import { StepForm } from '../../wizard/StepFrame.tsx';
import { ChoiceCards } from '../../forms/ChoiceCards.tsx';
import { Refusal } from '../../forms/Refusal.tsx';
import type { Exits } from '../wizard/Wizard.tsx';
import styles from './CharmStep.module.css';
import { useFileDrop } from './use-file-drop.ts';

interface Props extends Exits {
  charm: PickedCharm | undefined;
  /** For a refresh: the charm that it must be a version of. */
  versionOf: string | undefined;
  onChoose: (charm: PickedCharm) => void;
  onNext: () => void;
}

const NOT_ONE_FILE: Failure = {
  code: 'usage',
  message: 'What was dropped is not a single file or folder on this machine.',
  remedy: 'Drop one .charm file, or one folder.',
};

export function CharmStep({ charm, versionOf, onChoose, onNext, ...exits }: Props): ReactNode {
  const [failure, setFailure] = useState<Failure>();
  const { result } = useAnswer('charm.examples', undefined);
  const fits = ({ info }: PickedCharm): boolean => versionOf === undefined || info.name === versionOf;
  const examples = result?.ok ? result.value.filter(fits) : [];

  function choose(chosen: PickedCharm | undefined): void {
    if (!chosen) return;
    const message = `It is "${chosen.info.name}", not a version of "${versionOf}".`;
    setFailure(fits(chosen) ? undefined : { code: 'usage', message, remedy: 'Deploy it as a new application.' });
    if (fits(chosen)) onChoose(chosen);
  }
  const receive = (read: Result<PickedCharm | undefined>): void =>
    read.ok ? choose(read.value) : setFailure(read.failure);
  const pick = (kind: 'file' | 'folder'): Promise<void> => call('charm.pick', { kind }).then(receive);
  const isOver = useFileDrop((path) =>
    path ? void call('charm.read', { path }).then(receive) : setFailure(NOT_ONE_FILE),
  );

  return (
    <StepForm
      {...exits}
      title={versionOf ? `Which version of ${versionOf}?` : 'Which charm?'}
      intro="Slipway runs Kubernetes charms that set a pod spec. It reads the charm and makes a form from it."
      next={{ isDisabled: !charm }}
      onNext={() => charm && onNext()}
    >
      <Refusal title="That charm cannot be used" failure={failure} />
      <div className={styles.zone} data-over={isOver || undefined} data-filled={charm ? true : undefined}>
        <Tile icon={charm ? PackageCheck : PackagePlus} />
        <div role="status">
          <p className={styles.title}>{charm?.info.name ?? 'Drop a charm here'}</p>
          <p>{charm ? contentsOf(charm.info) : 'A .charm file, an unpacked one, or a folder with charmcraft.yaml'}</p>
          {charm && <code>{charm.path}</code>}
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
          cards={examples.map(({ path, info }) => ({
            value: path,
            icon: Package,
            title: info.name,
            detail: info.summary,
          }))}
          value={examples.find(({ path }) => path === charm?.path)?.path ?? ''}
          onChange={(path) => choose(examples.find((example) => example.path === path))}
        />
      )}
    </StepForm>
  );
}

function contentsOf({ options, resources, actions }: CharmInfo): string {
  const count = (items: object, noun: string): string => formatCount(Object.keys(items).length, noun);
  return [count(options, 'option'), count(resources, 'resource'), count(actions, 'action')].join(' · ');
}
