import { echoed, fetched, type Probe, type Row, ref, resource, type Stack, unique } from '../table.ts';

const object = (type: string, base: object, first: object, second: object): Row =>
  echoed(
    `OS::Keystone::${type}`,
    fetched('keystone', `${type.toLowerCase()}s/:id`, type.toLowerCase()),
    base,
    first,
    second,
  );

const assignment = (type: string, actor: string): Row => ({
  type: `OS::Keystone::${type}RoleAssignment`,
  base: { [actor]: ref(actor) },
  read: (probe: Probe) =>
    fetched(
      'keystone',
      `projects/:project/${actor}s/:${actor}/roles`,
      'roles',
    )(probe).then((roles) => (roles?.length ? roles : undefined)),
  steps: [
    { set: { roles: [{ role: ref('role'), project: ref('project') }] }, shows: [{ id: ref('role') }] },
    {
      set: { roles: [{ role: ref('other_role'), project: ref('project') }] },
      shows: [{ id: ref('other_role') }],
    },
  ],
});

export const stacks: Stack[] = [
  {
    title: 'Keystone',
    admin: true,
    fixtures: { other_role: resource('OS::Keystone::Role') },
    rows: {
      domain: object('Domain', {}, { description: 'one' }, { description: 'two' }),
      project: object('Project', { domain: ref('domain') }, { tags: ['red'] }, { description: 'two' }),
      user: object('User', { domain: ref('domain') }, { email: 'one@example.org' }, { enabled: false }),
      group: object('Group', { domain: ref('domain') }, { description: 'one' }, { description: 'two' }),
      role: object('Role', {}, { name: unique('one') }, { name: unique('two') }),
      region: object('Region', {}, { description: 'one' }, { description: 'two' }),
      service: object('Service', { type: 'example' }, { description: 'one' }, { enabled: false }),
      endpoint: object(
        'Endpoint',
        { service: ref('service'), region: 'RegionOne', interface: 'admin' },
        { url: 'http://one.invalid' },
        { url: 'http://two.invalid' },
      ),
      user_roles: assignment('User', 'user'),
      group_roles: assignment('Group', 'group'),
    },
  },
];
