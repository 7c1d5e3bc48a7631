import { Diagnostics, isError } from '../../document/index.ts';
import type { Cloud } from '../../openstack/index.ts';
import { validateTemplate } from '../../stacks/validate/index.ts';
import type { ValidateFlags } from '../definitions/validate.ts';
import { printReport } from '../output/report.ts';
import { count } from '../output/terminal.ts';
import { parameterValues } from './parameters.ts';

export async function validate(templates: readonly string[], flags: ValidateFlags): Promise<void> {
  const request = { environments: flags.environment ?? [], parameters: parameterValues(flags) };
  const checkAll = async (cloud?: Cloud): Promise<void> => {
    const all = [];
    for (const template of templates) all.push(await validateTemplate({ ...request, template }, cloud));
    // Templates may share a file. What is a warning in one and an error in another is an error.
    const found = new Diagnostics();
    for (const each of [...all.flat(), ...all.flat().filter(isError)]) found.add(each);
    printReport(found.all, count(templates.length, 'template'), flags);
  };
  if (!flags.lookUp) return checkAll();
  const { inSession } = await import('./session.ts');
  await inSession(flags, ({ cloud }) => checkAll(cloud));
}
