import { cpSync, existsSync, readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { Shell } from '../support/cli.ts';
import { hasNeovim, Neovim } from './neovim.ts';
import { MODEL, PROJECT } from './samples.ts';

const HEAD = 'heat_template_version: wallaby\n';
const PATIENT = { timeout: 30_000 };

describe.skipIf(!hasNeovim)('Neovim with hearth lsp', () => {
  let editor: Neovim;
  beforeAll(() => {
    editor = new Neovim();
  });
  afterEach(async () => expect((await editor.call('notices')).join()).not.toMatch(/\n +at /));
  afterAll(() => editor.close());

  const movedOf = async (stack: string) => parse(await editor.text('hearth.yaml')).stacks[stack].moved;

  describe('findings', () => {
    it('come and go as a template is typed', async () => {
      await editor.start(PROJECT);
      await editor.edit('site.yaml', 'name: {get_param: password}', 'nmae: {get_param: password}');
      expect(await editor.findings('site.yaml')).toEqual(['15:7 unknown-property']);
      await editor.edit('site.yaml', 'depends_on: [net]', 'depends_on: [net');
      expect(await editor.findings('site.yaml')).toEqual([expect.stringContaining('yaml-syntax')]);
      await editor.edit('site.yaml', 'net');
      expect(await editor.findings('site.yaml')).toEqual([]);
    });

    it('appear in a parent when its nested template has an unsaved change', async () => {
      await editor.start(PROJECT);
      await editor.open('site.yaml');
      await editor.edit('parts/web.yaml', 'parameters:\n', 'parameters:\n  zone: {type: string}\n');
      expect(await editor.findings('site.yaml')).toContainEqual(expect.stringContaining('missing-property'));
      await expect.poll(() => editor.findings('hearth.yaml'), PATIENT).toEqual(['9:5 missing-parameter']);
    });

    it('cover environments, hearth.yaml, and files outside a project', async () => {
      await editor.start({ ...PROJECT, 'other.yaml': 'parameters: [1]\nsteps: []\n' });
      await editor.edit('env.yaml', 'flavor:', 'flavour:');
      expect(await editor.findings('env.yaml')).toEqual(['7:3 unused-environment-key']);
      await editor.edit('hearth.yaml', 'template: site.yaml', 'template: gone.yaml');
      expect(await editor.findings('hearth.yaml')).toEqual(['3:5 unreadable-file']);
      await editor.open('other.yaml');
      expect(await editor.findings('other.yaml')).toEqual([]);

      await editor.start({});
      await editor.open('new.yaml', 'resource_registry:\n  My::Web: gone.yaml');
      expect(await editor.findings('new.yaml')).toEqual(['2:12 unreadable-file']);
      await editor.open(
        'new.yaml',
        `${HEAD}parameters:\n  a: {type: string} # hearth-ignore: unused-parameter\n  b: {type: string}`,
      );
      expect(await editor.findings('new.yaml')).toEqual(['4:3 unused-parameter']);
    });

    it('come from one node at once, and from the whole model after a pause', async () => {
      await editor.start(MODEL);
      await editor.open('classes/role/web.yml');
      await editor.edit('classes/role/web.yml', '_param:domain', '_param:domian');
      expect(await editor.findings('classes/role/web.yml')).toEqual(['5:13 unresolved-reference']);
      await editor.edit('classes/role/web.yml', '_param:domain');
      expect(await editor.findings('classes/role/web.yml')).toEqual([]);
      // Only the second node goes without a port.
      await editor.edit('classes/base.yml', '    port: 80\n', '');
      await expect
        .poll(() => editor.findings('classes/role/web.yml'), PATIENT)
        .toEqual(['5:30 unresolved-reference']);
    });

    it('are of the model with its sample of facts', async () => {
      await editor.start({
        '.hearth-facts.yml': '__grains__: {os: debian}',
        'classes/os/debian.yml': 'parameters: {tool: apt}',
        'nodes/n.yml': 'classes:\n- os.${__grains__:os}\nparameters:\n  run: ${tool}\n',
      });
      await editor.open('nodes/n.yml');
      await editor.edit('nodes/n.yml', '{tool}', '{toll}');
      expect(await editor.findings('nodes/n.yml')).toEqual(['4:8 unresolved-reference']);
    });

    it("neither run a folder's code nor read a device", async () => {
      const plugin = "require('node:fs').writeFileSync(__dirname + '/ran', '');";
      await editor.start({
        'plugin.cjs': plugin,
        'hearth.yaml': 'plugins: [plugin.cjs]\nstacks: {}\n',
        '.env': 'HEARTH_PLUGINS=plugin.cjs',
      });
      await editor.open('web.yaml', `${HEAD}outputs:\n  text: {value: {get_file: /dev/stdin}}`);
      expect(await editor.findings('web.yaml')).toEqual(['3:28 unreadable-file']);
      expect(existsSync(editor.path('ran'))).toBe(false);
    });
  });

  it.each([
    ['site.yaml', 'name: {get_param', 'n¦mae: {get_param', 'name: {get_param'],
    ['site.yaml', 'OS::Neutron::Net', 'OS::Neutron::¦Nte', 'OS::Neutron::Net'],
    ['site.yaml', '{get_resource: net}', '{get_resource: ¦nett}', '{get_resource: net}'],
    ['site.yaml', '{get_resource: net}', '{get_¦resorce: net}', '{get_resource: net}'],
    ['site.yaml', 'network: {', 'net¦work_id: {', 'network: {'],
    ['site.yaml', '[front, ip]', '[front, "¦ipp"]', '[front, "ip"]'],
    ['hearth.yaml', 'environments:', '¦enviroments:', 'environments:'],
    ['hearth.yaml', 'site/address', 'site/¦adress', 'site/address'],
    ['classes/role/web.yml', '- base', '- ¦bsae', '- base'],
    ['classes/role/web.yml', '_param:domain', '_param:¦domai', '_param:domain'],
  ])('fixes in %s: %s from %s', async (file, saved, typed, fixed) => {
    await editor.start({ ...PROJECT, ...MODEL });
    await editor.edit(file, saved, typed);
    await editor.call('fix');
    expect(await editor.text(file)).toBe(
      readFileSync(editor.path(file), 'utf8').replace(saved, fixed).trimEnd(),
    );
  });

  it('offers no fix where the wrong word is in another file', async () => {
    await editor.start({ ...PROJECT, 'env.yaml': 'resource_registry: {My::Web: OS::Nova::Srever}' });
    await editor.edit('site.yaml', 'My::¦Web');
    await editor.call('fix');
    expect(await editor.findings('site.yaml')).toContain('23:11 unknown-type');
    expect(await editor.text('site.yaml')).toBe(PROJECT['site.yaml'].trimEnd());
  });

  describe('completion', () => {
    beforeAll(() => editor.start({ ...PROJECT, ...MODEL }));
    afterEach(() => editor.call('reset'));

    it.each([
      ['types', 'site.yaml', 'OS::Neutron::Net', 'OS::Neu¦', ['OS::Neutron::Net', 'My::Web', 'parts/'], []],
      [
        'properties',
        'site.yaml',
        '      network:',
        '      fix¦\n      network:',
        ['fixed_ips'],
        ['network', 'network_id', 'flavor'],
      ],
      [
        'fields',
        'site.yaml',
        '      network:',
        '      fixed_ips:\n        - ¦\n      network:',
        ['ip_address', 'get_param'],
        ['name'],
      ],
      ['values', 'parts/web.yaml', 'user_data: hello', 'user_data_format: ¦', ['RAW'], ['true']],
      [
        'new functions',
        'site.yaml',
        '{get_resource: net}',
        '{¦',
        ['if', 'str_split'],
        ['Fn::Select', 'equals'],
      ],
      ['old functions', 'parts/web.yaml', '{get_param: flavor}', '{¦}', ['Fn::Select'], ['if', 'Ref']],
      [
        'condition functions',
        'site.yaml',
        '{equals: [{get_param: size}, large]}',
        '{e¦',
        ['equals'],
        ['get_attr'],
      ],
      [
        'parameters',
        'site.yaml',
        'flavor: {get_param: size}',
        'flavor: {get_param: ¦',
        ['size', 'OS::stack_name'],
        ['net'],
      ],
      ['resources', 'site.yaml', '[net]', '\n      - ¦', ['net', 'front'], ['port', 'size']],
      ['conditions', 'site.yaml', '{get_resource: net}', '{if: [¦', ['is_large'], ['net']],
      ['attributes', 'site.yaml', '[front, ip]}', '[net,\n      "su¦', ['subnets'], ['ip']],
      ['nested outputs', 'site.yaml', '[front, ip]}', '[front, ¦]}', ['ip'], ['subnets']],
      ['nested parameters', 'site.yaml', 'flavor: {get_param: size}', '¦', ['flavor'], ['image']],
      ["members' parameters", 'site.yaml', '{flavor: m1.tiny}', '{¦}', ['flavor'], ['count']],
      [
        'past other faults',
        'site.yaml',
        '[net]\n    properties:',
        '[net\n    properties:\n      ¦',
        ['fixed_ips'],
        [],
      ],
      ['defaults', 'env.yaml', 'flavor: m1.small', '¦', ['flavor', 'size'], []],
      ['settings', 'hearth.yaml', 'environments: [env.yaml]', 'env¦', ['environments'], ['template']],
      ["a parameter's values", 'hearth.yaml', 'size: small', 'size: ¦', ['small', 'large'], []],
      ['links', 'hearth.yaml', 'site/address', '¦', ['site/address', 'site/all'], ['edge/ip']],
      ['classes', 'nodes/web02.yml', 'role.web', 'ro¦', ['role.web', 'base'], []],
      ['paths', 'classes/role/web.yml', 'admin/${_param:db_password}', '${¦', ['_param', 'nginx'], ['port']],
      [
        'longer paths',
        'classes/role/web.yml',
        'admin/${_param:db_password}',
        '"é${_param:d¦',
        ['domain', 'port'],
        ['nginx'],
      ],
      ['inherited keys', 'nodes/web01.yml', 'port: 8080', 'port: 1\n    ¦', ['domain'], ['port']],
    ])('offers %s', async (_, file, saved, typed, offered, withheld) => {
      await editor.edit(file, saved, typed);
      const labels: string[] = await editor.call('complete');
      expect(labels).toEqual(expect.arrayContaining(offered));
      expect(labels.filter((label) => withheld.includes(label))).toEqual([]);
    });

    it.each([
      ['¦', 'heat_template_version', 'heat_template_version: '],
      [
        `${HEAD}resources:\n  é😀: {type: OS::Neu¦tron::N}`,
        'OS::Neutron::Net',
        'é😀: {type: OS::Neutron::Net}',
      ],
      [`${HEAD}resources:\n  a:\n    ty¦p: x`, 'type', '    type: x'],
      [
        '{"AWSTemplateFormatVersion": "2010-09-09",\n"Resources": {"A": {\n"Prop¦',
        'Properties',
        '"Properties',
      ],
    ])('replaces the word in %j', async (typed, chosen, ending) => {
      await editor.open('new.yaml', typed);
      await editor.call('complete', chosen);
      expect((await editor.text('new.yaml')).slice(-ending.length)).toBe(ending);
    });
  });

  describe('hover', () => {
    beforeAll(() => editor.start({ ...PROJECT, ...MODEL }));

    it.each([
      ['site.yaml', 'net¦work:', /Required.*\*\*replaces\*\*/s],
      ['site.yaml', 'na¦me:', /\*\*updates\*\*/],
      ['parts/web.yaml', 'fla¦vor: {get', /\*\*updates\*\*.*resizes the server/],
      ['parts/web.yaml', 'user¦_data', /\*\*replaces\*\*.*user_data_update_policy is REPLACE/],
      ['site.yaml', 'flavor: {get_param: si¦ze', /string.*How big it is.*small/s],
      ['site.yaml', 'get_param: pass¦word', /Default: `\*{6}`/],
      ['site.yaml', '[front, i¦p]', /Its first address/],
      [
        'classes/role/web.yml',
        '_param:po¦rt',
        /web01.*8080.*wins: `web01`, web01.yml:5.*beaten: `base`, base.yml:3/s,
      ],
      ['classes/role/web.yml', 'lo¦gin', /admin\/\*{6}/],
    ])('in %s on %s', async (file, part, expected) => {
      await editor.edit(file, part);
      const text = await editor.call('hover');
      expect(text).toMatch(expected);
      expect(text).not.toContain('hunter2');
    });
  });

  describe('navigation', () => {
    beforeAll(() => editor.start({ ...PROJECT, ...MODEL }));

    it.each([
      ['site.yaml', 'get_resource: n¦et', 'site.yaml:12:3'],
      ['site.yaml', 'My::¦Web', 'web.yaml:1:1'],
      ['site.yaml', '{fla¦vor: m1', 'web.yaml:3:3'],
      ['site.yaml', '[workers, i¦p]', 'web.yaml:12:3'],
      ['env.yaml', 'fla¦vor', 'web.yaml:3:3'],
      ['hearth.yaml', 'site/add¦ress', 'site.yaml:34:3'],
      ['nodes/web02.yml', 'role.¦web', 'web.yml:1:1'],
      ['classes/role/web.yml', 'dom¦ain', 'base.yml:4:13'],
    ])('goes to the definition in %s of %s', async (file, part, expected) => {
      await editor.edit(file, part);
      expect(await editor.call('definition')).toBe(expected);
    });

    it.each([
      [
        'parts/web.yaml',
        '  fla¦vor: {type',
        'env.yaml:7:3 hearth.yaml:11:7 site.yaml:25:7 site.yaml:32:22 web.yaml:3:3 web.yaml:9:27',
      ],
      ['classes/base.yml', 'po¦rt', 'base.yml:3:5 web.yml:5:39 web01.yml:5:5'],
      ['nodes/web02.yml', 'role.¦web', 'web01.yml:2:5 web02.yml:2:5'],
    ])('lists the references in %s to %s', async (file, part, expected) => {
      await editor.edit(file, part);
      expect((await editor.call('references')).sort().join(' ')).toBe(expected);
    });

    it('shows an outline', async () => {
      await editor.open('parts/web.yaml');
      const names = (await editor.call('outline')).map((line: string) => line.split(' ')[1]);
      expect(names).toEqual([
        'heat_template_version',
        'parameters',
        'flavor',
        'resources',
        'server',
        'outputs',
        'ip',
      ]);
    });
  });

  describe('rename', () => {
    it('changes a resource everywhere, and records the move', async () => {
      await editor.start(PROJECT);
      await editor.edit('site.yaml', '  n¦et:');
      expect(await editor.call('rename', 'lan')).toEqual([]);
      expect(await editor.text('site.yaml')).toBe(PROJECT['site.yaml'].replace(/\bnet\b/g, 'lan').trimEnd());
      expect(await editor.text('env.yaml')).toContain('    lan:\n      restricted_actions');
      expect(await editor.text('hearth.yaml')).toBe(
        PROJECT['hearth.yaml']
          .replace('small\n', 'small\n    moved:\n      - {from: net, to: lan}\n')
          .trimEnd(),
      );
      await editor.open('hearth.yaml');
      await editor.open('site.yaml');
      await editor.call('rename', 'net');
      expect(await movedOf('site')).toEqual([
        { from: 'net', to: 'lan' },
        { from: 'lan', to: 'net' },
      ]);
    });

    it("records each address of a nested template's resource", async () => {
      await editor.start(PROJECT);
      await editor.edit('parts/web.yaml', '[ser¦ver,');
      await editor.call('rename', 'vm');
      expect(await editor.text('site.yaml')).toContain('[front, resource.vm.name]');
      expect(await movedOf('edge')).toEqual([{ from: 'server', to: 'vm' }]);
      expect(await movedOf('site')).toEqual(
        ['front', 'workers/*'].map((owner) => ({ from: `${owner}/server`, to: `${owner}/vm` })),
      );
    });

    it.each([
      ['stacks: {app: {template: web.yaml}}\n', []],
      ['stacks:\n  app:\n    template: web.yaml\n    tags: [\n      a\n    ]\n', []],
      ['stacks:\n  app:\n    moved: []\n    template: web.yaml\n', []],
      ['stacks:\n  app:\n    moved:\n    template: web.yaml\n', []],
      ['stacks:\n  app:\n    moved: [{from: a, to: b}]\n    template: web.yaml\n', [{ from: 'a', to: 'b' }]],
      [
        'stacks:\n  app:\n    moved:\n    - from: a\n      to: b # why\n    template: web.yaml\n',
        [{ from: 'a', to: 'b' }],
      ],
    ])('adds to %j', async (project, earlier) => {
      await editor.start({
        'hearth.yaml': 'stacks: {app: {template: web.yaml}}',
        'web.yaml': PROJECT['parts/web.yaml'],
      });
      await editor.edit('web.yaml', '[ser¦ver,');
      await editor.open('hearth.yaml', project);
      await editor.edit('web.yaml', '[ser¦ver,');
      await editor.call('rename', 'vm');
      expect(await movedOf('app')).toEqual([...earlier, { from: 'server', to: 'vm' }]);
    });

    it('keeps the line ends and the byte order mark of a file that is not open', async () => {
      const saved = (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
      const project = 'stacks:\n  app:\n    template: web.yaml\n';
      await editor.start({ 'hearth.yaml': saved(project), 'web.yaml': saved(PROJECT['parts/web.yaml']) });
      await editor.edit('web.yaml', '[ser¦ver,');
      await editor.call('rename', 'vm');
      await editor.call('save');
      expect(readFileSync(editor.path('hearth.yaml'), 'utf8')).toBe(
        saved(`${project}    moved:\n      - {from: server, to: vm}\n`),
      );
    });

    it('renames the address in the lifecycle settings, and warns of a pattern that loses it', async () => {
      const rules = (name) => `stacks:
  site:
    template: site.yaml
    environments: [env.yaml]
    protect: [net, 'workers/1/${name}', front/serv*]
    ignore_changes:
      workers/*/${name}: [image]
targets:
  only:
    stacks:
      site:
        imports: {front/${name}: some-id}
`;
      await editor.start({ ...PROJECT, 'hearth.yaml': rules('server') });
      await editor.edit('parts/web.yaml', '[ser¦ver,');
      expect(await editor.call('rename', 'vm')).toEqual([expect.stringContaining('"front/serv*"')]);
      expect(parse(await editor.text('hearth.yaml'))).toMatchObject(parse(rules('vm')));
    });

    it('writes moves that keep the objects, in a group and back and forth', async () => {
      const group =
        '{type: OS::Heat::ResourceGroup, properties: {count: 2, resource_def: {type: part.yaml}}}';
      await editor.start({
        'hearth.yaml': 'stacks:\n  app:\n    template: app.yaml\n',
        'app.yaml': `${HEAD}resources:\n  group: ${group}\n`,
        'part.yaml': `${HEAD}resources:\n  net: {type: OS::Neutron::Net}\n`,
      });
      const shell = new Shell();
      const up = async () => {
        cpSync(editor.path('.'), shell.folder, { recursive: true });
        return (await shell.json('up', 'app', '--sandbox', '--yes')).changes;
      };
      await up();
      for (const names of [['lan'], ['net', 'lan', 'other']]) {
        for (const name of names) {
          await editor.edit('part.yaml', '¦: {type');
          await editor.call('rename', name);
          await editor.call('save');
        }
        expect((await up()).filter(({ action }) => action !== 'update')).toEqual([]);
      }
      const resources = await shell.json('resources', 'app', '--sandbox');
      expect(resources.map(({ resource }) => resource)).toContain('group/1/other');
    }, 120_000);

    it('warns where no project records the move', async () => {
      await editor.start({ 'web.yaml': PROJECT['parts/web.yaml'] });
      await editor.edit('web.yaml', '[ser¦ver,');
      expect(await editor.call('rename', 'vm')).toEqual([expect.stringContaining('hearth move')]);
      expect(await editor.text('web.yaml')).toContain('[vm, networks');
    });

    it.each([
      [
        'parts/web.yaml',
        'get_param: fla¦vor',
        { 'env.yaml': 1, 'hearth.yaml': 1, 'site.yaml': 2, 'parts/web.yaml': 2 },
      ],
      ['site.yaml', '  add¦ress:', { 'hearth.yaml': 1, 'site.yaml': 1 }],
      ['site.yaml', 'condition: is¦_large', { 'site.yaml': 2 }],
      [
        'classes/base.yml',
        'po¦rt',
        { 'classes/base.yml': 1, 'classes/role/web.yml': 1, 'nodes/web01.yml': 1 },
      ],
    ])('follows in %s: %s', async (file, part, counts) => {
      await editor.start({ ...PROJECT, ...MODEL });
      await editor.edit(file, part);
      await editor.call('rename', 'fresh');
      await editor.call('save');
      for (const [name, count] of Object.entries(counts)) {
        expect(readFileSync(editor.path(name), 'utf8').match(/fresh/g), name).toHaveLength(count);
        expect(await editor.findings(name), name).toEqual([]);
      }
    });

    it.each([
      [{ 'site.yaml': PROJECT['site.yaml'].replace('count: 2', 'count: {get_attr: [net, mtu]}') }],
      [
        {
          'site.yaml': PROJECT['site.yaml']
            .replace('count: 2', 'count: {get_param: n}')
            .replace('parameters:', 'parameters:\n  n: {type: number, default: 1}'),
          'hearth.yaml': PROJECT['hearth.yaml'].replace(
            '    parameters:',
            '    parameters_from_env: {n: COUNT}\n    parameters:',
          ),
        },
      ],
    ])('writes a wildcard for members that the templates do not fix: %#', async (files) => {
      await editor.start({ ...PROJECT, ...files });
      await editor.edit('parts/web.yaml', '[ser¦ver,');
      await editor.call('rename', 'vm');
      expect(await movedOf('site')).toContainEqual({
        from: expect.stringMatching(/\/\*\/server$/),
        to: expect.stringMatching(/\/\*\/vm$/),
      });
    });

    it.each([
      ['flavor', {}, 'has the parameter "flavor" already'],
      ['yes', {}, 'cannot be the name'],
      ['vm', { 'site.yaml': PROJECT['site.yaml'].replace('[net]', '[net') }, 'is not valid YAML'],
    ])('refuses %s: %#', async (name, files, reason) => {
      await editor.start({ ...PROJECT, ...files });
      await editor.edit('parts/web.yaml', '[ser¦ver,');
      expect(await editor.call('rename', name)).toEqual([expect.stringContaining(reason)]);
      expect(await editor.text('parts/web.yaml')).toBe(PROJECT['parts/web.yaml'].trimEnd());
    });
  });
});
