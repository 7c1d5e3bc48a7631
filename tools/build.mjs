// Builds the `hearth` command into dist/, or into the folder that is given.
import { execFileSync } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, transform } from 'esbuild';

const outdir = process.argv[2] ?? 'dist';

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
  external: ['bullmq', 'fastify', 'libsql', 'pg', 'pino', 'prom-client', 'undici', 'yaml'],
  plugins: [fastYaml],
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

rmSync(outdir, { recursive: true, force: true });
const [{ metafile }] = await Promise.all([
  build({
    ...common,
    entryPoints: { program: 'src/cli/main.ts' },
    banner: { js: '(function (require, programUrl) {' },
    footer: { js: '})' },
    define: { 'import.meta.url': 'programUrl' },
    metafile: true,
  }),
  build({
    ...common,
    entryPoints: { hearth: 'src/cli/launch.ts', 'check-thread': 'src/server/checking/thread.ts' },
  }),
]);
// ASCII is read three times as fast. esbuild escapes all but what is in regular expressions.
const program = join(outdir, 'program.js');
const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
writeFileSync(program, readFileSync(program, 'utf8').replace(/[\u0080-\uffff]/g, escaped));
copyFileSync('src/resources/plugins/public.ts', join(outdir, 'plugin.d.mts'));
writeFileSync(join(outdir, 'package.json'), '{ "type": "commonjs" }\n');
writeFileSync(join(outdir, 'licences.txt'), licencesOf(Object.keys(metafile.inputs)).join('\n\n'));
execFileSync(process.execPath, ['tools/save-bytecode.mjs', outdir], {
  stdio: ['ignore', 'ignore', 'inherit'],
});
