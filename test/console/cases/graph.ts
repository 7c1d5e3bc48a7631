import { expect, test } from 'vitest';
import { resource } from '../../stacks/stack.ts';
import { createWorld } from '../../support/world.ts';
import { consoleOf, PATIENCE } from '../browser.ts';

const value = (...needs) => resource('Heat::Value', { value: 1 }, { depends_on: needs });
const group = (count, ...needs) =>
  resource('Heat::ResourceGroup', { count, resource_def: resource('Heat::Value', { value: 1 }) }, { depends_on: needs });

/** `hosts` chains of three resources on one network, and a group of `workers`. */
function cluster(hosts, workers) {
  const chains = Array.from({ length: hosts }, (_, index) => `compute_node_${index}`).flatMap((host) => [
    [`${host}_port`, value('network', 'subnet')],
    [`${host}_server`, value(`${host}_port`, 'key')],
    [`${host}_address`, value(`${host}_server`, 'network')],
  ]);
  const shared = { network: value(), key: value(), subnet: value('network'), workers: group(workers, 'subnet') };
  return { resources: { ...shared, ...Object.fromEntries(chains) } };
}

/** The boxes whose text does not fit in them. */
const cutNames = (page) =>
  page.$$eval('.box', (boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.textContent));

/** The boxes that some edge passes behind. */
const crossedBoxes = (page) =>
  page.evaluate(() => {
    const points = [...document.querySelectorAll('.drawing path')].flatMap((path: SVGPathElement) =>
      Array.from({ length: 100 }, (_, step) => path.getPointAtLength((step * path.getTotalLength()) / 100)),
    );
    const covers = ({ offsetLeft: left, offsetTop: top, offsetWidth, offsetHeight }: HTMLElement) =>
      points.some(({ x, y }) => x > left + 1 && x < left + offsetWidth - 1 && y > top + 1 && y < top + offsetHeight - 1);
    return [...document.querySelectorAll('.node')].filter(covers).map((node) => node.textContent);
  });

export function graphCases(open) {
  async function openOn(template) {
    const world = await createWorld();
    await world.up('big', template);
    return open(await consoleOf(world, 'big', template));
  }

  test('folds 500 resources, routes edges round boxes, pans and zooms, and cuts no name', async () => {
    const { page, sees, box, filter, shows, shoot } = await openOn(cluster(124, 124));
    await sees('500 complete');
    await shows('.box', 7);
    await shoot('500-folded');
    await page.getByRole('button', { name: /^compute_node_\*_server × 124/ }).click();
    await box('compute_node_123_server').waitFor();
    await shows('.drawing path', 8);
    expect(await cutNames(page)).toEqual([]);
    expect(await crossedBoxes(page)).toEqual([]);
    await shoot('500-open');

    const before = await box('network').boundingBox();
    await page.getByRole('button', { name: 'Zoom in' }).click();
    const zoomed = await box('network').boundingBox();
    expect(zoomed.width).toBeGreaterThan(before.width * 1.2);
    const frame = await page.locator('.frame').boundingBox();
    await page.mouse.move(frame.x + 20, frame.y + 20);
    await page.mouse.down();
    await page.mouse.move(frame.x + 120, frame.y + 20);
    await page.mouse.up();
    expect((await box('network').boundingBox()).x).toBeCloseTo(zoomed.x + 100, 0);

    await filter('workers/');
    await shows('.box', 124);
    expect(await box('workers/123').textContent()).toBe('✓ workers/123');
    expect(await cutNames(page)).toEqual([]);
    await shoot('500-search');
  });

  test.skipIf(!process.env.SCREENSHOTS)('opens 5,000 resources', async () => {
    const { page, sees, box, view, shoot } = await openOn(cluster(1000, 1996));
    await sees('5000 complete');
    await shoot('5000-folded');
    await page.getByRole('button', { name: /^compute_node_\*_port/ }).click();
    await box('compute_node_999_port').focus();
    await sees('Attributes');
    await shoot('5000-open');
    await box('workers').focus();
    await view('Open its 1996 resources');
    await sees('The first 500 of 1,996 resources');
    await shoot('5000-group');
  });

  test('keeps the selection, the filter and the focus through Enter, Back, a reload and a new tab', async () => {
    const { page, sees, box, filter, shows } = await openOn(cluster(0, 12));
    const { keyboard } = page;
    const hasFocus = (label) =>
      expect
        .poll(() => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent), PATIENCE)
        .toMatch(label);
    await box('subnet').click();
    await keyboard.press('ArrowDown');
    await hasFocus(/^workers,/);
    await sees('Open its 12 resources');
    await page.getByRole('link', { name: 'Open its' }).press('Enter');
    await hasFocus(/^workers\/0,/);
    await keyboard.press('ArrowRight');
    await shows('aside h2', ['workers/1']);

    await page.goBack();
    await shows('aside h2', ['workers']);
    await hasFocus(/^Open its/);
    await page.goForward();
    await hasFocus(/^workers\/1,/);

    await filter('workers/1');
    await box('workers/11').click();
    await page.reload();
    await hasFocus(/^workers\/11,/);
    await shows('.box', 3);

    const tab = await page.context().newPage();
    await tab.goto(page.url());
    await tab.getByRole('heading', { name: 'workers/11' }).waitFor();
    expect(await tab.locator('main').getByLabel('Filter').inputValue()).toBe('workers/1');
  });

  test('keeps the place of a link that is opened with no token, and takes the printed address', async () => {
    const world = await createWorld();
    await world.up('big', cluster(0, 1));
    const url = await consoleOf(world, 'big');
    const { page, sees, shows } = await open(new URL('#stack=big&chosen=subnet', url));
    await sees('Open the address that "hearth ui" printed.');
    await page.getByLabel('paste it here').fill(url.href);
    await shows('aside h2', ['subnet']);
  });

  test('stacks its panels in a narrow window', async () => {
    const { page, sees, box, view, shoot } = await openOn(cluster(2, 1));
    await box('subnet').click();
    /** Words that are broken over lines, though they are short enough for any window. */
    const brokenWords = () =>
      page.evaluate(() => {
        const texts = document.createNodeIterator(document.body, NodeFilter.SHOW_TEXT);
        const broken = [];
        for (let text = texts.nextNode(); text; text = texts.nextNode()) {
          for (const { 0: word, index } of text.textContent.matchAll(/\w{2,24}/g)) {
            const range = new Range();
            range.setStart(text, index);
            range.setEnd(text, index + word.length);
            if (range.getClientRects().length > 1) broken.push(word);
          }
        }
        return broken;
      });
    const signs = { Graph: 'Attributes', Events: 'The stack', Timeline: 'striped', History: 'Timing' };
    for (const [name, sign] of Object.entries(signs)) {
      if (name !== 'Graph') await view(name);
      await sees(sign);
      for (const width of [640, 390]) {
        await page.setViewportSize({ width, height: 800 });
        expect(await brokenWords(), `${name} at ${width}`).toEqual([]);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
        expect((await page.locator(name === 'Graph' ? '.board' : 'table').boundingBox()).width).toBeGreaterThan(width - 60);
        await shoot(`${name}-${width}`);
      }
    }
  });

  test('filters events by the words on screen or an id, past the 2,000th too, and says what it cuts', async () => {
    const world = await createWorld();
    await world.up('big', { resources: { first: resource('Neutron::Net'), rest: group(1000, 'first') } });
    const { sees, view, filter, shows, shoot } = await open(await consoleOf(world, 'big'));
    const id = await world.idOf('big', 'first');
    await filter(id);
    await shows('.box', ['✓ first']);
    await filter('first create complete');
    await shows('.box', ['✓ first']);

    await view('Events');
    await sees('The first 500 of 2,006 events are shown');
    await shoot('events');
    await filter('first create in progress');
    await shows('td a', ['first']);
    await filter(`${id} complete`);
    await shows('td .status', ['✓ create complete']);
    await filter('the stack');
    await shows('td .status', ['✓ create complete', '◐ create in progress']);
  });
}
