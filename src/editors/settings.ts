import { projectSchema, templateSchema, testSchema } from './json-schema.ts';

const EDITOR_CONFIG = `[*.{yaml,yml}]
indent_style = space
indent_size = 2
insert_final_newline = true
`;

/** The files, by path, that have an editor with the YAML language server complete and check a project's files. */
export function editorSettings(templates: readonly string[]): Record<string, string> {
  const schemas = {
    './.schemas/template.json': templates,
    './.schemas/project.json': ['hearth.yaml'],
    './.schemas/test.json': ['*.test.yaml'],
  };
  return {
    '.editorconfig': EDITOR_CONFIG,
    '.vscode/settings.json': `${JSON.stringify({ 'yaml.schemas': schemas }, null, 2)}\n`,
    '.schemas/template.json': JSON.stringify(templateSchema()),
    '.schemas/project.json': JSON.stringify(projectSchema()),
    '.schemas/test.json': JSON.stringify(testSchema()),
  };
}
