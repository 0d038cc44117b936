// The optional keys of the answers, folded away. One that the platform refuses is shown too, so that it can be taken out.
import { Fragment, useState, type ReactNode } from 'react';
import type { NodeProxy } from '../../../shared/common/answers.ts';
import { mapValues } from '../../../shared/common/maps.ts';
import type { ClusterKey, PlatformInfo } from '../../../shared/common/platforms.ts';
import { TextField } from '../../fields/TextField.tsx';
import { Fields } from '../../forms/Section.tsx';
import { changeAnswers } from '../draft.ts';
import { Fold } from '../Fold.tsx';
import type { Form } from '../use-form.ts';
import { Arguments } from './Arguments.tsx';
import { Authorities } from './Authorities.tsx';
import { ListField } from './ListField.tsx';
import { PairsEditor } from './PairsEditor.tsx';
import { Patches } from './Patches.tsx';
import styles from './ProductionSettings.module.css';
import { unlessEmpty } from './values.ts';

type Key = ClusterKey | 'zones';

const ON_OR_OFF = [
  { id: 'true', label: 'On' },
  { id: 'false', label: 'Off' },
];

function Proxy({ form: { answers, problemOf, problemUnder } }: { form: Form }): ReactNode {
  const { proxy = {} } = answers;
  const change = (to: NodeProxy): void => changeAnswers({ proxy: unlessEmpty({ ...proxy, ...to }) });
  return (
    <Fields>
      <TextField
        label="Proxy for HTTPS"
        placeholder="None"
        help="The nodes pull images through it, such as http://proxy.example.com:3128."
        value={proxy.https ?? ''}
        problem={problemOf('proxy.https') ?? problemOf('proxy')}
        onChange={(https) => change({ https: https || undefined })}
      />
      <TextField
        label="Proxy for HTTP"
        placeholder="None"
        help="Usually the same address."
        value={proxy.http ?? ''}
        problem={problemOf('proxy.http')}
        onChange={(http) => change({ http: http || undefined })}
      />
      {answers.proxy && (
        <ListField
          label="Reached without the proxy"
          placeholder="Only the cluster’s own addresses"
          help="Hosts, domains and ranges, with commas between them."
          initial={proxy.noProxy}
          problem={problemUnder('proxy.noProxy')}
          onChange={(noProxy) => change({ noProxy })}
        />
      )}
    </Fields>
  );
}

/** In the order of the page. The first two share a line. */
const GROUPS: Record<Key, (form: Form) => ReactNode> = {
  apiAllowedRanges: ({ answers, problemUnder }) => (
    <ListField
      label="Ranges that may reach the API server"
      placeholder="Any address"
      help="Such as 203.0.113.0/24, with commas between them. This computer must be in one."
      initial={answers.apiAllowedRanges}
      problem={problemUnder('apiAllowedRanges')}
      onChange={(apiAllowedRanges) => changeAnswers({ apiAllowedRanges })}
    />
  ),
  zones: ({ answers, problemUnder }) => (
    <ListField
      label="Zones of the workers"
      placeholder="Up to three, chosen for you"
      help="With commas between them. A pool can name its own."
      initial={answers.zones}
      problem={problemUnder('zones')}
      onChange={(zones) => changeAnswers({ zones })}
    />
  ),
  tags: (form) => (
    <PairsEditor
      form={form}
      field="tags"
      title="Cost tags"
      help="They go on what the cloud bills, so that you can find it in a cost report."
      noun="tag"
      name={{ heading: 'Key', example: 'team' }}
      value={{ heading: 'Value' }}
      initial={form.answers.tags}
      onChange={(tags) => changeAnswers({ tags })}
    />
  ),
  kubernetes: (form) => {
    const { kubernetes } = form.answers;
    return (
      <>
        <Arguments form={form} />
        <PairsEditor
          form={form}
          field="kubernetes.featureGates"
          title="Feature gates"
          help="For the control plane and every kubelet."
          noun="gate"
          name={{ heading: 'Name', example: 'ImageVolume' }}
          value={{ heading: 'State', options: ON_OR_OFF }}
          initial={mapValues(kubernetes?.featureGates, (isOn) => String(isOn))}
          onChange={(gates) => {
            const featureGates = gates && mapValues(gates, (state) => state === 'true');
            changeAnswers({ kubernetes: unlessEmpty({ ...kubernetes, featureGates }) });
          }}
        />
      </>
    );
  },
  proxy: (form) => <Proxy form={form} />,
  authorities: (form) => <Authorities form={form} />,
  registries: (form) => (
    <PairsEditor
      form={form}
      field="registries"
      title="Registry mirrors"
      help="The nodes pull a registry’s images from its mirror."
      noun="mirror"
      name={{ heading: 'Registry', example: 'docker.io' }}
      value={{ heading: 'Address', example: 'https://mirror.example.com', field: 'mirror' }}
      initial={mapValues(form.answers.registries, ({ mirror }) => mirror)}
      onChange={(mirrors) => changeAnswers({ registries: mirrors && mapValues(mirrors, (mirror) => ({ mirror })) })}
    />
  ),
  patches: (form) => <Patches form={form} />,
};

const KEYS = Object.keys(GROUPS) as Key[];

export const isSettingsField = (field: string): boolean => KEYS.some((key) => key === field.split('.')[0]);

export function ProductionSettings({ form, platform }: { form: Form; platform: PlatformInfo }): ReactNode {
  const { answers, problems, refusals } = form;
  const { keys = [], pool } = (!answers.template && platform.honours) || {};
  const given = KEYS.filter((key) => answers[key] !== undefined);
  // So that a field does not vanish as its last character is deleted.
  const [loaded] = useState(given);
  const offered: Key[] = [...keys, ...given, ...loaded, ...(pool?.zones ? (['zones'] as const) : [])];
  const shown = KEYS.filter((key) => offered.includes(key));
  if (shown.length === 0) return null;

  const groups = (some: Key[]): ReactNode[] => some.map((key) => <Fragment key={key}>{GROUPS[key](form)}</Fragment>);
  const short = shown.filter((key) => KEYS.indexOf(key) < 2);
  return (
    <section className={styles.frame} aria-label="Production settings">
      <Fold
        label="Production settings"
        isAnswered={given.length > 0}
        hidesProblem={problems.some(({ field }) => isSettingsField(field))}
        refusals={refusals}
      >
        <div className={styles.groups}>
          {short.length > 0 && <Fields>{groups(short)}</Fields>}
          {groups(shown.slice(short.length))}
        </div>
      </Fold>
    </section>
  );
}
