// Builds the `hearth` command into dist/, or into the folder that is given.
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build, transform } from 'esbuild';
import { saveBytecode } from './save-bytecode.mjs';

const outdir = process.argv[2] ?? 'dist';

/** Node 20 gives each object that js-yaml makes with a spread a hidden class of its own, which slows all parsing. */
const yamlWithoutSpreads = {
  name: 'yaml-without-spreads',
  setup(bundler) {
    bundler.onLoad({ filter: /js-yaml\.mjs$/ }, async ({ path }) => {
      const options = {
        supported: { 'object-rest-spread': false },
        sourcemap: 'inline',
        sourcefile: basename(path),
      };
      return { contents: (await transform(readFileSync(path), options)).code };
    });
  },
};

const common = { bundle: true, metafile: true, logLevel: 'warning' };

const program = {
  ...common,
  entryPoints: { program: 'src/cli/entry.ts' },
  outdir,
  sourcemap: true,
  plugins: [yamlWithoutSpreads],
  platform: 'node',
  target: 'node20',
  // Native, or large and needed by few commands.
  external: [
    '@viz-js/viz',
    'bullmq',
    'fastify',
    'libsql',
    'pg',
    'pino',
    'prom-client',
    'vscode-languageserver',
    'vscode-languageserver-textdocument',
    'yaml',
  ],
  // An ES module would load every external package at once. CommonJS loads each when a command needs it.
  format: 'cjs',
  // A script that starts from bytecode has `require`, and no `import()`.
  supported: { 'dynamic-import': false },
  minifyWhitespace: true,
  lineLimit: 200,
  // The licences are in a file of their own. With only ASCII left, V8 keeps the source at one byte a character.
  legalComments: 'none',
  banner: { js: "'use strict';\nconst bundleUrl = require('node:url').pathToFileURL(__filename).href;" },
  define: { 'import.meta.url': 'bundleUrl' },
};

const launcher = {
  ...common,
  entryPoints: ['src/cli/hearth.ts'],
  outdir,
  platform: 'node',
  target: 'node20',
};

const consolePage = {
  ...common,
  entryPoints: ['main.tsx', 'main.css', 'index.html'].map((name) => `src/console/page/${name}`),
  outdir: join(outdir, 'console'),
  loader: { '.html': 'copy' },
  format: 'esm',
  minify: true,
};

/** The licences of the packages that these files belong to. */
function licencesOf(inputs) {
  const packages = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  return [...packages].sort().flatMap((folder) => {
    const files = readdirSync(folder).filter((name) => /^licen[cs]e/i.test(name));
    return files.map((name) => `${folder}\n\n${readFileSync(join(folder, name), 'utf8')}`);
  });
}

rmSync(outdir, { recursive: true, force: true });
const results = await Promise.all([build(program), build(launcher), build(consolePage)]);
const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
copyFileSync('src/resources/plugins/public.ts', join(outdir, 'plugin.d.mts'));
writeFileSync(join(outdir, 'package.json'), '{ "type": "commonjs" }\n');
writeFileSync(join(outdir, 'licences.txt'), licencesOf(inputs).join('\n\n'));
saveBytecode(outdir);
