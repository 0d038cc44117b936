import { type ReactNode, useEffect, useState } from 'react';
import { create } from 'zustand';
import type { Failure } from '../../shared/common/errors.ts';
import { SETTING_NAMES, SETTINGS, type SettingName, type SettingValues } from '../../shared/common/settings.ts';
import { Checkbox } from '../fields/Checkbox.tsx';
import { PathField } from '../fields/PathField.tsx';
import { Select } from '../fields/Select.tsx';
import { TextField } from '../fields/TextField.tsx';
import { FormDialog } from '../forms/FormDialog.tsx';
import { Refusal } from '../forms/Refusal.tsx';
import { Fields } from '../forms/Section.tsx';
import { focusFirstProblem } from '../forms/use-problems.ts';
import { useSubmit } from '../forms/use-submit.ts';
import { attempt, call } from '../state/bridge.ts';
import { useSettings } from '../state/settings.ts';
import { offerUndo, showToast } from '../state/toasts.ts';
import { Button } from '../ui/Button.tsx';
import { Form } from '../ui/Form.tsx';
import { formatCount } from '../ui/format.ts';
import { FailureNotice, Notice } from '../ui/Notice.tsx';
import { Page } from '../ui/Page.tsx';
import styles from './SettingsScreen.module.css';

const THEME_OPTIONS = [
  { id: 'system', label: 'Same as the system' },
  { id: 'light', label: 'Light' },
  { id: 'dark', label: 'Dark' },
];

/** Outlasts a visit to another screen. In memory only, since it may hold a password. */
const useTyped = create<SettingValues>(() => ({}));
const setTyped = (values: SettingValues): void => useTyped.setState(values, true);

/** A choice applies at once. Typed text waits for Save, since half an address would break the runs under way. */
export function SettingsScreen(): ReactNode {
  const { values, authorities, failure } = useSettings();
  const typed = useTyped();
  const [refusal, setRefusal] = useState<Failure>();
  const [fileProblem, setFileProblem] = useState<string>();
  useEffect(() => void (refusal && focusFirstProblem()), [refusal]);
  const edited = SETTING_NAMES.filter((name) => typed[name] !== undefined && typed[name] !== (values[name] ?? ''));

  async function save(): Promise<void> {
    const result = await call('settings.change', Object.fromEntries(edited.map((name) => [name, typed[name]])));
    setRefusal(result.ok ? undefined : result.failure);
    if (!result.ok) return;
    useSettings.setState(result.value);
    // What was typed while that was on its way is still to be saved.
    setTyped(
      Object.fromEntries(
        Object.entries(useTyped.getState()).filter(([name, text]) => typed[name as SettingName] !== text),
      ),
    );
    showToast({ tone: 'good', title: 'Settings saved' });
  }

  function discard(): void {
    setTyped({});
    setRefusal(undefined);
    offerUndo('Your changes are discarded', () => setTyped({ ...typed, ...useTyped.getState() }));
  }

  async function trust(path: string): Promise<void> {
    const result = await call('settings.change', { 'extra-ca': path });
    setFileProblem(result.ok ? undefined : `${result.failure.message} ${result.failure.remedy}`);
  }

  const field = (name: SettingName, example?: string): ReactNode => (
    <TextField
      label={SETTINGS[name].label}
      help={SETTINGS[name].help}
      placeholder={example ?? SETTINGS[name].fallback}
      problem={edited.includes(name) ? refusal?.problems?.find((one) => one.field === name)?.message : undefined}
      value={typed[name] ?? values[name] ?? ''}
      onChange={(text) => setTyped({ ...typed, [name]: text })}
    />
  );

  if (failure) return <Unreadable failure={failure} />;
  return (
    <Page title="Settings" subtitle="The command line uses these too. A run that is under way keeps its time limit.">
      <Refusal title="Nothing was changed" failure={refusal?.problems ? undefined : refusal} />
      <Form id="settings" className={styles.groups} onSubmit={() => edited.length > 0 && void save()}>
        <Group title="Window" intro="These apply at once.">
          <Select
            label={SETTINGS.theme.label}
            options={THEME_OPTIONS}
            value={values.theme ?? SETTINGS.theme.fallback}
            onChange={(theme) => attempt('settings.change', { theme: String(theme) })}
          />
          <div className={styles.beside}>
            <Checkbox
              label={SETTINGS.notifications.label}
              help={SETTINGS.notifications.help}
              isSelected={values.notifications !== 'off'}
              onChange={(isOn) => attempt('settings.change', { notifications: isOn ? 'on' : 'off' })}
            />
          </div>
        </Group>
        <Group title="Time limits" intro="How long a run may take before Slipway gives up.">
          {field('timeout')}
          {field('cloud-timeout')}
        </Group>
        <Group title="Network" intro="A local cluster takes these up when it next starts.">
          {field('proxy', 'e.g. http://proxy.example.com:3128')}
          {field('no-proxy', 'e.g. .corp.example.com, 10.0.0.0/8')}
          <div className={styles.wide}>
            <PathField
              label={SETTINGS['extra-ca'].label}
              help={authorities.length > 0 ? `Slipway trusts ${namesOf(authorities)}.` : SETTINGS['extra-ca'].help}
              problem={fileProblem}
              value={values['extra-ca'] ?? ''}
              onChange={trust}
            />
          </div>
        </Group>
        <Group title="Models" intro="Where images go, and where charms come from.">
          {field('image-repository', 'e.g. registry.example.com/team')}
          {field('charmhub-url', 'The public Charmhub')}
        </Group>
        {/* Enter in a field needs a button in the form. */}
        <button type="submit" hidden />
      </Form>
      {edited.length > 0 && (
        <div className={styles.unsaved}>
          <Notice
            tone="info"
            title={`${formatCount(edited.length, 'change')} to save`}
            actions={
              <>
                <Button onPress={discard}>Discard</Button>
                <Button variant="primary" onPress={save}>
                  Save
                </Button>
              </>
            }
          />
        </div>
      )}
    </Page>
  );
}

function namesOf(authorities: string[]): string {
  const more = authorities.length - 3;
  return authorities.slice(0, 3).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

function Group({ title, intro, children }: { title: string; intro: string; children: ReactNode }): ReactNode {
  return (
    <section className={styles.group} aria-label={title}>
      <div>
        <h2>{title}</h2>
        <p className={styles.intro}>{intro}</p>
      </div>
      <Fields>{children}</Fields>
    </section>
  );
}

function Unreadable({ failure }: { failure: Failure }): ReactNode {
  const [isAsking, setIsAsking] = useState(false);
  const reset = failure.code === 'settings-damaged' && (
    <Button onPress={() => setIsAsking(true)}>Go back to the defaults</Button>
  );
  return (
    <Page title="Settings">
      <FailureNotice title="Your settings cannot be read" failure={failure} actions={reset} />
      {isAsking && <ResetDialog onClose={() => setIsAsking(false)} />}
    </Page>
  );
}

function ResetDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { submit, isPending, refusal } = useSubmit();
  return (
    <FormDialog
      title="Go back to the defaults?"
      intro="Slipway deletes the settings file, with any proxy, certificate authority and repository that it names. To keep them, correct the file instead."
      refusal={refusal}
      closeLabel="Keep the file"
      submit={{ children: 'Delete the file', variant: 'danger', isPending }}
      onSubmit={() => submit(call('settings.reset', undefined), onClose)}
      onClose={onClose}
    />
  );
}
