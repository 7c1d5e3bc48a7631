import type { Diagnostic } from '../../document/index.ts';
import type { Cloud } from '../../openstack/index.ts';
import { loadPluginsFrom } from '../../resources/index.ts';
import { validateTemplates } from '../../stacks/validate/index.ts';
import type { ValidateFlags } from '../definitions/validate.ts';
import { printReport } from '../output/report.ts';
import { count } from '../output/terminal.ts';
import { parameterValues } from './parameters.ts';

export async function validate(templates: readonly string[], flags: ValidateFlags): Promise<void> {
  loadPluginsFrom(process.env);
  const shared = { environments: flags.environment ?? [], parameters: parameterValues(flags) };
  const check = (cloud?: Cloud): Promise<readonly Diagnostic[]> =>
    validateTemplates(templates, shared, cloud);
  const found = flags.lookUp
    ? await (await import('./session.ts')).inSession(flags, ({ cloud }) => check(cloud))
    : await check();
  printReport(found, count(templates.length, 'template'), flags);
}
