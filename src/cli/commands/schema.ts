import { projectSchema, templateSchema } from '../../editors/index.ts';
import { loadPluginsFrom } from '../../resources/index.ts';
import { printJson } from '../output/terminal.ts';

export function schema(kind: 'template' | 'project'): void {
  loadPluginsFrom(process.env);
  printJson(kind === 'template' ? templateSchema() : projectSchema());
}
