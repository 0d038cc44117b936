import { expect, type Locator } from '@playwright/test';
import { RunPage } from './run-page.ts';

const HEADINGS = {
  Platform: 'Where will it run?',
  Account: /^Connect to /,
  Hosts: 'List the hosts',
  Details: 'Describe the cluster',
  Checks: /^Check .*this computer$/,
  Review: 'Review and create',
};
type Step = keyof typeof HEADINGS;

/** A list may still be loading, and closes when the page scrolls, so it is opened again until it shows the option. */
export async function pickFrom(picker: Locator, option: string | RegExp): Promise<void> {
  await expect(async () => {
    await picker.press('ArrowDown');
    await picker.page().getByRole('option', { name: option }).click({ timeout: 3000 });
  }).toPass({ timeout: 60_000 });
}

export class WizardPage {
  readonly #main: Locator;
  readonly continueButton: Locator;
  readonly manifests: Locator;
  readonly command: Locator;
  readonly alert: Locator;

  constructor(main: Locator) {
    this.#main = main;
    this.continueButton = main.getByRole('button', { name: 'Continue' });
    this.manifests = main.getByRole('region', { name: 'Manifests' });
    this.command = main.getByRole('region', { name: 'Equivalent command' });
    this.alert = main.getByRole('alert');
  }

  heading(step: Step): Locator {
    return this.#main.getByRole('heading', { name: HEADINGS[step] });
  }

  field(label: string | RegExp): Locator {
    return this.#main.getByRole('textbox', { name: label, exact: true });
  }

  /** A field with a list of suggestions. */
  picker(label: string): Locator {
    return this.#main.getByRole('combobox', { name: label, exact: true });
  }

  section(title: string): Locator {
    return this.#main.getByRole('region', { name: title, exact: true });
  }

  async pick(label: string, option: string | RegExp): Promise<void> {
    await pickFrom(this.picker(label), option);
  }

  radio(label: string): Locator {
    return this.#main.getByRole('radio', { name: label });
  }

  check(title: string): Locator {
    const heading = this.#main.page().getByRole('heading', { name: title });
    return this.#main.getByRole('list', { name: 'Machine checks' }).getByRole('listitem').filter({ has: heading });
  }

  async choose(label: string | RegExp): Promise<void> {
    await this.#main.getByRole('radiogroup').getByText(label, { exact: true }).click();
  }

  async toggleAdvanced(section?: string): Promise<void> {
    await (section ? this.section(section) : this.#main).getByRole('button', { name: 'Advanced' }).click();
  }

  async continueTo(step: Step): Promise<void> {
    await this.continueButton.click();
    await expect(this.heading(step)).toBeVisible();
  }

  async backTo(step: Step): Promise<void> {
    await this.#main.getByRole('button', { name: 'Back' }).click();
    await expect(this.heading(step)).toBeVisible();
  }

  async create(): Promise<RunPage> {
    await this.#main.getByRole('button', { name: 'Create cluster' }).click();
    return new RunPage(this.#main);
  }

  /** From the first page to the run, with every default. */
  async createWithDefaults(name: string): Promise<RunPage> {
    await this.continueTo('Details');
    await this.field('Name').fill(name);
    await this.continueTo('Checks');
    await this.continueTo('Review');
    const run = await this.create();
    await expect(run.cancelButton).toBeVisible();
    return run;
  }
}
