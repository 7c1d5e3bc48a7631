import { loadPluginsFrom } from '../../resources/index.ts';
import { projectSchema, templateSchema } from '../../stacks/json-schema.ts';
import { printJson } from '../output/terminal.ts';

export function schema(kind: 'template' | 'project'): void {
  loadPluginsFrom(process.env);
  printJson(kind === 'template' ? templateSchema() : projectSchema());
}
