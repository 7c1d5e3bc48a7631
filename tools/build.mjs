import { readFileSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build, transform } from 'esbuild';

const outdir = process.argv[2] ?? 'dist';

/**
 * js-yaml starts its parser's state with an object spread. Node 20 gives each such object a hidden class of
 * its own, which makes the whole parser slow. So js-yaml is bundled, with its spreads compiled away.
 */
const fastYaml = {
  name: 'fast-yaml',
  setup(bundler) {
    const path = fileURLToPath(import.meta.resolve('js-yaml'));
    bundler.onResolve({ filter: /^js-yaml$/ }, () => ({ path }));
    bundler.onLoad({ filter: /js-yaml\.mjs$/ }, async () => {
      const { code } = await transform(readFileSync(path), { supported: { 'object-rest-spread': false } });
      return { contents: code };
    });
  },
};

rmSync(outdir, { recursive: true, force: true });
await build({
  entryPoints: { hearth: 'src/cli/main.ts', 'check-thread': 'src/server/checking/thread.ts' },
  outdir,
  bundle: true,
  // One chunk for each dynamic import, so that a command loads only its own code.
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  packages: 'external',
  plugins: [fastYaml],
  logLevel: 'warning',
});
