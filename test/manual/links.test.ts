import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { checkout } from '../support/cli.ts';
import { readPage } from './transcript.ts';

const pagesIn = (folder: string, recursive: boolean) =>
  readdirSync(join(checkout, folder), { recursive, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name));

const PAGES = [
  ...pagesIn('.', false),
  ...pagesIn('docs', true),
  ...pagesIn('tools', true),
  ...pagesIn('test', true),
];

const proseOf = (page: string) => readPage(page).replaceAll(/^ *```.*?^ *```$/gms, '');

/** The page's links within the checkout. */
function linksOf(page: string) {
  const text = proseOf(page).replaceAll(/`[^`\n]*`/g, '');
  return [...text.matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    target: path ? join(dirname(page), path) : page,
    anchor,
  }));
}

/** The anchors that GitHub gives to the page's headings. */
function anchorsOf(page: string) {
  return [...proseOf(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

test('every link leads to a file, and every anchor to a heading', () => {
  const broken = PAGES.flatMap((page) =>
    linksOf(page)
      .filter(
        ({ target, anchor }) =>
          !existsSync(join(checkout, target)) || (anchor && !anchorsOf(target).includes(anchor)),
      )
      .map(({ target, anchor }) => `${page}: ${target}#${anchor ?? ''}`),
  );
  expect(broken).toEqual([]);
});

test('the index lists every page', () => {
  const listed = ['docs/README.md', ...linksOf('docs/README.md').map(({ target }) => target)];
  expect(pagesIn('docs', false).filter((page) => !listed.includes(page))).toEqual([]);
});
