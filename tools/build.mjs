// Builds the `hearth` command into dist/, or into the folder that is given.
import { execFileSync } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, transform } from 'esbuild';
import { lazyImports } from './lazy-imports.mjs';

const outdir = process.argv[2] ?? 'dist';

const VALIDATE = ['validate', 'examples/web/web.yaml', 'tools/training.yaml'];

/** What each program is run on, to find the bytecode worth saving. src/cli/launch.ts chooses among them. */
const PROGRAMS = {
  program: VALIDATE,
  validate: VALIDATE,
  reclass: ['reclass', '-b', 'examples/inventory', '-n', 'cfg01.demo.local'],
};

/**
 * js-yaml starts its parser's state with an object spread. Node 20 gives each such object a hidden class of
 * its own, which makes the whole parser slow. So its spreads are compiled away.
 */
const fastYaml = {
  name: 'fast-yaml',
  setup(bundler) {
    bundler.onLoad({ filter: /js-yaml\.mjs$/ }, async ({ path }) => {
      const { code } = await transform(readFileSync(path), { supported: { 'object-rest-spread': false } });
      return { contents: code };
    });
  },
};

const common = {
  outdir,
  bundle: true,
  // Node 20 can start from saved bytecode only for a plain script. What is imported lazily still runs lazily.
  format: 'cjs',
  supported: { 'dynamic-import': false },
  platform: 'node',
  target: 'node20',
  // Native, or large and needed by few commands.
  external: ['@viz-js/viz', 'bullmq', 'fastify', 'libsql', 'pg', 'pino', 'prom-client', 'undici', 'yaml'],
  plugins: [fastYaml, lazyImports],
  minifyWhitespace: true,
  lineLimit: 200,
  logLevel: 'warning',
};

function licencesOf(inputs) {
  const packages = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  return [...packages].sort().flatMap((folder) => {
    const files = readdirSync(folder).filter((name) => /^licen[cs]e/i.test(name));
    return files.map((name) => `${folder}\n\n${readFileSync(join(folder, name), 'utf8')}`);
  });
}

/** Leaves out the code of every other command. */
function only(command) {
  return {
    name: 'one-command',
    setup(bundler) {
      bundler.onResolve({ filter: /\/commands\/|^\.\/session\.ts$/ }, ({ path, kind }) =>
        kind === 'dynamic-import' && !path.endsWith(`/${command}.ts`) ? { external: true } : undefined,
      );
    },
  };
}

/** Gives the paths of all that went into it. */
async function buildProgram([name, training]) {
  const { metafile } = await build({
    ...common,
    plugins: name === 'program' ? common.plugins : [only(name), ...common.plugins],
    entryPoints: { [name]: 'src/cli/main.ts' },
    banner: { js: '(function (require, programUrl) {' },
    footer: { js: '})' },
    define: { 'import.meta.url': 'programUrl' },
    metafile: true,
  });
  // ASCII is read three times as fast. esbuild escapes all but what is in regular expressions.
  const program = join(outdir, `${name}.js`);
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(program, readFileSync(program, 'utf8').replace(/[\u0080-\uffff]/g, escaped));
  execFileSync(process.execPath, ['tools/save-bytecode.mjs', program, ...training], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  return Object.keys(metafile.inputs);
}

async function buildPage() {
  const { metafile } = await build({
    entryPoints: ['main.tsx', 'main.css', 'index.html'].map((name) => `src/console/page/${name}`),
    outdir: join(outdir, 'console'),
    loader: { '.html': 'copy' },
    bundle: true,
    format: 'esm',
    minify: true,
    metafile: true,
  });
  return Object.keys(metafile.inputs);
}

rmSync(outdir, { recursive: true, force: true });
await build({
  ...common,
  entryPoints: { hearth: 'src/cli/launch.ts', 'check-thread': 'src/server/checking/thread.ts' },
});
const inputs = await Promise.all([...Object.entries(PROGRAMS).map(buildProgram), buildPage()]);
copyFileSync('src/resources/plugins/public.ts', join(outdir, 'plugin.d.mts'));
writeFileSync(join(outdir, 'package.json'), '{ "type": "commonjs" }\n');
writeFileSync(join(outdir, 'licences.txt'), licencesOf(inputs.flat()).join('\n\n'));
