// Turns the table of layers in docs/architecture.md into Biome's import rules. With --check, it only compares.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';

const TABLE = 'docs/architecture.md';
const RULES = 'biome.layers.json';

/** The folders of each row, from the top layer down. */
function readLayers() {
  const [, section] = /^## Layers$(.*?)^## /ms.exec(readFileSync(TABLE, 'utf8'));
  const firstCells = [...section.matchAll(/^\| (`[^|]*)\|/gm)].map(([, cell]) => cell);
  return firstCells.map((cell) => [...cell.matchAll(/`([\w-]+)\/`/g)].map(([, folder]) => folder));
}

function ruleFor(folder, forbidden) {
  // A subfolder may have a layer's name, as inventory/merge does. The layer is then one step further up.
  const up = (other) => (existsSync(`src/${folder}/${other}`) ? '../..' : '..');
  const group = forbidden.map((other) => `**/${up(other)}/${other}/**`);
  const patterns = [{ group, message: `Import only from lower layers: see ${TABLE}.` }];
  return {
    includes: [`src/${folder}/**`],
    linter: { rules: { style: { noRestrictedImports: { level: 'error', options: { patterns } } } } },
  };
}

function fail(message) {
  console.error(message);
  process.exit(1);
}

const layers = readLayers();
const unlisted = readdirSync('src').filter((folder) => !layers.flat().includes(folder));
if (unlisted.length > 0) fail(`The table of layers in ${TABLE} lacks src/${unlisted[0]}.`);

const overrides = layers.flatMap((row, depth) =>
  row.flatMap((folder) => {
    const forbidden = layers
      .slice(0, depth + 1)
      .flat()
      .filter((other) => other !== folder);
    return forbidden.length > 0 ? ruleFor(folder, forbidden) : [];
  }),
);

if (!process.argv.includes('--check')) writeFileSync(RULES, `${JSON.stringify({ overrides }, null, 2)}\n`);
else if (!isDeepStrictEqual(JSON.parse(readFileSync(RULES, 'utf8')), { overrides }))
  fail(`${RULES} does not match ${TABLE}. Run "npm run format".`);
