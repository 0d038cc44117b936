// What can be wrong with `addons`.
import type { Answers, FieldProblem } from '../../../shared/common/answers.ts';
import { withDefaults } from '../../../shared/common/platforms.ts';
import { allIn, NO_ADDONS, noSuchAddon } from '../addons/addon.ts';
import type { Platform } from '../platforms/platform.ts';

export async function addonProblems(answers: Answers, platform: Platform): Promise<FieldProblem[]> {
  const names = answers.addons?.map(({ name }) => name) ?? [];
  if (names.length === 0) return [];
  const offered = allIn((await platform.addons?.(withDefaults(answers, platform.info))) ?? NO_ADDONS);
  function problemOf(name: string, index: number): string | undefined {
    if (name === '') return 'An add-on needs a "name".';
    if (!offered.some((addon) => addon.name === name)) return noSuchAddon(name, offered);
    return names.indexOf(name) < index ? `The add-on ${name} is listed twice.` : undefined;
  }
  return names.flatMap((name, index) => {
    const message = problemOf(name, index);
    return message ? [{ field: `addons.${index}.name`, message }] : [];
  });
}
