// A user's template can put the account's credentials where encrypting etcd's Secrets does not cover them.
import type { Answers } from '../../../../shared/common/answers.ts';
import { InputError } from '../../../../shared/common/errors.ts';
import type { Redact } from '../../answers/mask.ts';
import { accountQuestions } from '../../../../shared/common/platforms.ts';
import { redactor } from '../../answers/redact.ts';
import { SECRET } from '../../../../shared/node/kube/objects.ts';
import { platformNamed } from '../../platforms/index.ts';
import { templateText } from '../../templates/read.ts';
import { isKind } from '../view/view.ts';

/** Masks what signs in to the cloud, and not the template's other secrets. */
export function accountRedactor(answers: Answers): Promise<Redact> {
  const asked = new Set(accountQuestions(platformNamed(answers.platform).info).map(({ variable }) => variable));
  const variables = Object.fromEntries(Object.entries(answers.variables).filter(([name]) => asked.has(name)));
  return redactor({ ...answers, template: undefined, variables });
}

/** The first object that holds them and is no Secret, such as `ConfigMap/cloud-config`. */
export async function exposingObject(answers: Answers): Promise<string | undefined> {
  if (!answers.template) return undefined;
  const redact = await accountRedactor(answers);
  const found = (await platformNamed(answers.platform).manifests(answers)).find((object) => {
    const text = JSON.stringify(object);
    return !isKind(object, SECRET) && redact(text) !== text;
  });
  return found && `${found.kind}/${found.metadata.name}`;
}

/** What cannot be rendered again could be sealed only under credentials, and would be lost when they change. */
export async function refuseExposingTemplate(answers: Answers): Promise<void> {
  if (!answers.template) return;
  const refusal = (fault: string, fix: string): InputError =>
    new InputError('template-exposes-credentials', `With "ask", no credential is kept, but the template ${fault}.`, {
      remedy: `${fix}, or keep the secrets in the keychain or in a file.`,
    });
  const text = await templateText(answers.template);
  if ((await accountRedactor(answers))(text) !== text)
    throw refusal('has them in its own text', 'Write variables in their place');
  const object = await exposingObject(answers);
  if (object) throw refusal(`puts them into ${object}`, 'Put them into a Secret');
}
