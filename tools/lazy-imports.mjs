// An esbuild plug-in. Each of these modules is evaluated when one of its exports is first used, not when it is
// imported. They are slow to load, have no side effects, and most short commands never use them.
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { build } from 'esbuild';

const BUILT_IN = /^node:(child_process|crypto|http|module|net|os|timers\/promises)$/;
const OWN =
  /src\/(yaql\/compile|openstack\/(connect|settings)|resources\/rarer-types|stacks\/project\/index)\.ts$/;

async function exportsOf(path) {
  if (BUILT_IN.test(path)) return Object.keys(createRequire(import.meta.url)(path));
  const options = {
    entryPoints: [path],
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    metafile: true,
    write: false,
    outdir: 'nowhere',
  };
  return Object.values((await build(options)).metafile.outputs)[0].exports;
}

export const lazyImports = {
  name: 'lazy-imports',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:|\.ts$/ }, ({ path, resolveDir, namespace }) => {
      const target = path.startsWith('node:') ? path : resolve(resolveDir, path);
      const isLazy = namespace === 'file' && (BUILT_IN.test(target) || OWN.test(target));
      return isLazy ? { path: target.replace(/^\/.*\/src\//, './src/'), namespace: 'lazy' } : undefined;
    });
    bundler.onLoad({ filter: /./, namespace: 'lazy' }, async ({ path }) => ({
      resolveDir: process.cwd(),
      contents: `let loaded;
        for (const name of ${JSON.stringify(await exportsOf(path))}) {
          const get = () => (loaded ??= require(${JSON.stringify(path)}))[name];
          Object.defineProperty(exports, name, { get, enumerable: true });
        }`,
    }));
  },
};
