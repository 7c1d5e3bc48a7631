import { planSchema, projectSchema, templateSchema, testSchema } from '../../editors/index.ts';
import { loadPluginsFrom } from '../../resources/index.ts';
import { printJson } from '../output/terminal.ts';

const SCHEMAS = { template: templateSchema, project: projectSchema, test: testSchema, plan: planSchema };

export function schema(kind: keyof typeof SCHEMAS): void {
  loadPluginsFrom(process.env);
  printJson(SCHEMAS[kind]());
}
