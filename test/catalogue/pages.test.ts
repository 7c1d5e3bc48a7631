// The pages of docs/types are these tests' snapshots. "npx vitest run --project unit pages -u" rewrites them.
import { expect, test } from 'vitest';
import { describeType, listTypes, type PropertySummary } from '../../src/editors/type-descriptions.ts';
import { stacks } from './stacks.ts';

const onTheLab = new Set(stacks.flatMap(({ rows }) => Object.values(rows).map(({ type }) => type)));

/** They have no row of their own, being other names for types that have. */
const ALIASES = /Deployments$/;

function standingOf({ name, deployable }) {
  if (!deployable) return 'Only validates';
  return onTheLab.has(name) || ALIASES.test(name)
    ? 'Runs on the lab'
    : 'Checked only against the API reference';
}

const fileOf = (name: string) => `${name.replaceAll('::', '.')}.md`;
const cell = (text = '') => text.replace(/[|<*]/g, '\\$&');

function table(heads: string[], rows: string[][]) {
  const lines = [heads, ...rows].map((cells) => `| ${cells.map(cell).join(' | ')} |`);
  return lines.toSpliced(1, 0, `|${'---|'.repeat(heads.length)}`).join('\n');
}

function propertyRows({ name, type, change, renamedTo, notes, fields }: PropertySummary, prefix = '') {
  const row = [`\`${prefix}${name}\``, type, prefix || renamedTo ? '' : change, notes];
  return [row, ...fields.flatMap((field) => propertyRows(field, `${prefix}${name}.`))];
}

function pageOf(name: string) {
  const type = describeType(name);
  const { description, support, instead, properties, attributes } = type;
  const standing = [
    `[${standingOf(type)}](README.md).`,
    support !== 'supported' && `It is ${support}.`,
    instead,
  ];
  const parts = [
    `# ${name}`,
    description,
    standing.filter(Boolean).join(' '),
    type.changeNote,
    properties.length > 0 &&
      table(
        ['Property', 'Type', 'A change', 'Notes'],
        properties.flatMap((property) => propertyRows(property)),
      ),
    attributes.length > 0 &&
      table(
        ['Attribute', 'Notes'],
        attributes.map(({ name, description }) => [`\`${name}\``, description]),
      ),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

const INTRODUCTION = `# Resource types

These pages are generated from the schemas, as is \`hearth types NAME\`. Every type also has the attribute \`show\`.
[Resource types](../resource-types.md) says where they differ from Heat's.

- **Runs on the lab:** \`test/catalogue\` creates, updates and deletes it on a real OpenStack, and reads it back.
- **Checked only against the API reference:** it can be deployed, but never has been by the tests.
- **Only validates:** a plan refuses it by name.

The column "A change" says what usually happens when you change a property, and the notes give the exceptions.
\`hearth plan\` says what will happen to your own resources.

| A change | Means |
|---|---|
| in place | The object keeps its id and its data |
| restarts | The same, but the server is restarted |
| erases the disk, erases data | The object keeps its id. The server's root disk, or the volume's data, is lost |
| replaces | A new object is made, and the old one is deleted with all that it holds |
| refused | The plan stops with an error |`;

const builtIn = listTypes().filter(({ name }) => /^(OS|AWS)::/.test(name));

test('the table of types is current', async () => {
  const rows = builtIn.map((type) => [
    `[${type.name}](${fileOf(type.name)})`,
    standingOf(type),
    type.description,
  ]);
  await expect(`${INTRODUCTION}\n\n${table(['Type', 'Standing', 'What it is'], rows)}\n`).toMatchFileSnapshot(
    '../../docs/types/README.md',
  );
});

test('the page of each type is current', async () => {
  for (const { name } of builtIn)
    await expect(pageOf(name)).toMatchFileSnapshot(`../../docs/types/${fileOf(name)}`);
});
