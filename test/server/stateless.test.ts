import { expect, test } from 'vitest';
import { DEFAULT_CONFIG } from '../../src/server/index.ts';
import { HEAT_ROUTES } from '../../src/server/routes/index.ts';
import { hot, serveSandbox } from './support.ts';

const one = (type, properties = {}) => hot({ resources: { it: { type, properties } } });

test('validating describes parameters as Heat does, in nested stacks too', async () => {
  const { member } = await serveSandbox();
  const template = hot({
    parameters: {
      list: {
        type: 'comma_delimited_list',
        default: 'a,b',
        tags: ['t'],
        constraints: [
          { length: { min: 0, max: 4 }, description: 'one' },
          { allowed_values: ['a', 'b'], description: 'two' },
        ],
      },
      even: { type: 'number', constraints: [{ range: { max: 4.5 } }, { modulo: { step: 2, offset: 0 } }] },
      address: { type: 'string', hidden: true, constraints: [{ custom_constraint: 'ip_addr' }] },
    },
    parameter_groups: [{ parameters: ['list'] }],
    resources: {
      group: {
        type: 'OS::Heat::ResourceGroup',
        properties: { count: 2, resource_def: { type: 'n.yaml', properties: { q: '%index%' } } },
      },
      mapped: { type: 'My::Type', properties: { q: { get_attr: ['group', 'refs', 0] } } },
    },
  });
  const request = {
    template,
    files: { 'n.yaml': hot({ parameters: { q: { type: 'string' } } }) },
    parameters: { even: 2 },
    environment: { parameter_defaults: { address: '10.0.0.1' }, resource_registry: { 'My::Type': 'n.yaml' } },
  };
  const parameter = (Label, Type, more = {}) => ({
    [Label]: { Type, Label, Description: '', NoEcho: 'false', ...more },
  });
  const stack = (Parameters, more) => ({ Description: 'No description', Parameters, ...more });

  expect((await member.send('POST', '/validate?show_nested=true', request)).body).toEqual(
    stack(
      {
        ...parameter('list', 'CommaDelimitedList', {
          Default: 'a,b',
          Tags: ['t'],
          MinLength: 0,
          MaxLength: 4,
          AllowedValues: ['a', 'b'],
          ConstraintDescription: 'one two',
        }),
        ...parameter('even', 'Number', { Value: 2, MaxValue: 4.5, Step: 2, Offset: 0 }),
        ...parameter('address', 'String', {
          NoEcho: 'true',
          Default: '10.0.0.1',
          CustomConstraint: 'ip_addr',
        }),
      },
      {
        ParameterGroups: [{ parameters: ['list'] }],
        NestedParameters: {
          mapped: stack(parameter('q', 'String'), { Type: 'My::Type' }),
          group: stack(
            {},
            {
              Type: 'OS::Heat::ResourceGroup',
              NestedParameters: { 0: stack(parameter('q', 'String', { Value: '0' }), { Type: 'n.yaml' }) },
            },
          ),
        },
        Environment: {
          parameters: { even: 2 },
          parameter_defaults: { address: '10.0.0.1' },
          event_sinks: [],
          resource_registry: { 'My::Type': 'n.yaml', resources: {} },
        },
      },
    ),
  );
});

test('validating refuses types that cannot be deployed, and leaves properties for later', async () => {
  const { member } = await serveSandbox();
  const outcome = async (template, query = '') => {
    const { status, body } = await member.send('POST', `/validate${query}`, { template });
    return body.error?.type ?? status;
  };
  expect(await outcome(one('OS::Heat::RandomString', { length: 0 }))).toBe(200);
  expect(await outcome(one('OS::Heat::RandomString', { lenght: 1 }))).toBe(200);
  expect(await outcome(one('OS::Heat::RandomStrung'))).toBe('StackValidationFailed');
  expect(await outcome({ heat_template_version: 'never' })).toBe('InvalidTemplateVersion');
  expect(await outcome(one('OS::Sahara::Cluster'))).toBe('ResourceTypeUnavailable');
  expect(await outcome(one('OS::Sahara::Cluster'), '?ignore_errors=99001')).toBe(200);
  expect(await outcome(hot({}), '?ignore_errors=all')).toBe('HTTPBadRequest');
});

test('each caller is shown the types that it can deploy', async () => {
  const { member, as } = await serveSandbox();
  const admin = as({ roles: ['admin'] });
  const listed = async (client, query) => (await client.get(`/resource_types?${query}`)).resource_types;
  expect(await listed(member, 'name=OS::Cinder::.*Type')).toEqual([]);
  expect(await listed(admin, 'name=OS::Cinder::.*Type')).toEqual([
    'OS::Cinder::EncryptedVolumeType',
    'OS::Cinder::VolumeType',
  ]);
  expect(await listed(admin, 'name=.*Sahara')).toEqual([]);
  expect(await listed(member, 'name=OS::Heat::None&support_status=DEPRECATED')).toEqual([]);
  expect(await listed(member, 'name=OS::Heat::None&with_description=true')).toEqual([
    { resource_type: 'OS::Heat::None', description: expect.any(String) },
  ]);

  const statuses = { 'OS::Cinder::VolumeType': 403, 'OS::Sahara::Cluster': 400, 'No::Such': 404 };
  for (const [type, status] of Object.entries(statuses))
    expect((await member.send('GET', `/resource_types/${type}`)).status, type).toBe(status);
  expect((await member.get('/resource_types/OS::Heat::Delay')).properties.min_wait).toMatchObject({
    type: 'number',
    default: 0,
    constraints: [{ range: { min: 0 } }],
    required: false,
    update_allowed: true,
    immutable: false,
  });
});

test("a type's generated template can be deployed, in either format", async () => {
  const { member } = await serveSandbox();
  for (const format of ['hot', 'cfn']) {
    const template = await member.get(`/resource_types/OS::Heat::Value/template?template_type=${format}`);
    const path = await member.create(format, template, { parameters: { value: { a: 1 }, type: 'json' } });
    expect((await member.get(`${path}/outputs/value`)).output.output_value).toEqual({ a: 1 });
  }
});

test('every function of every version is described, and no removed one is listed', async () => {
  const { member } = await serveSandbox();
  const functionsOf = async (version, query = '') =>
    (await member.get(`/template_versions/${version}/functions?${query}`)).template_functions;
  const { template_versions } = await member.get('/template_versions');
  expect(template_versions).toHaveLength(13);
  for (const { version } of template_versions) {
    const functions = await functionsOf(version, 'with_condition_func=true');
    expect(functions.filter(({ description }) => !description)).toEqual([]);
  }
  const names = (await functionsOf('heat_template_version.newton')).map(({ functions }) => functions);
  expect(['yaql', 'Ref', 'equals', 'make_url'].filter((name) => names.includes(name))).toEqual(['yaql']);
});

test('the OpenAPI description has every route, with the parameters of its path', async () => {
  const { server } = await serveSandbox();
  const { paths } = await (await fetch(`${server.url}/openapi.json`)).json();
  expect(Object.values(paths).flatMap(Object.keys)).toHaveLength(HEAT_ROUTES.length);
  const update = paths['/v1/{project}/stacks/{stack}/{id}'].patch;
  expect(update.parameters.map(({ name }) => name)).toEqual(['project', 'stack', 'id']);
  expect(Object.keys(update.responses)).toEqual(['202', 'default']);
  expect(update.requestBody.content['application/json'].schema.properties).toHaveProperty('clear_parameters');
});

test("other methods, bad paths and large bodies get Heat's error body and a request id", async () => {
  const { member } = await serveSandbox({
    limits: { ...DEFAULT_CONFIG.limits, bodyBytes: 2000, templateBytes: 100 },
  });
  const options = await member.send('OPTIONS', '/software_configs');
  expect([options.status, options.headers.get('allow')]).toEqual([204, 'GET,POST']);
  const refusals = [
    [405, 'HTTPMethodNotAllowed', 'PUT', '/build_info'],
    [404, 'HTTPNotFound', 'GET', '/nothing'],
    [400, 'HTTPBadRequest', 'GET', '/stacks/%zz'],
    [400, 'RequestLimitExceeded', 'POST', '/software_configs', { config: 'x'.repeat(2000) }],
    [400, 'RequestLimitExceeded', 'POST', '/validate', { template: hot({ description: 'x'.repeat(100) }) }],
  ];
  for (const [code, type, ...request] of refusals) {
    const { status, body, headers } = await member.send(...request);
    expect({ status, ...body }).toMatchObject({ status: code, code, error: { type } });
    expect(headers.get('x-openstack-request-id')).toMatch(/^req-/);
  }
});

test('only a trusted proxy can say where a request came to', async () => {
  const headers = { 'x-forwarded-proto': 'https', 'x-forwarded-host': 'heat.example.org' };
  const linkWith = async (config) => {
    const { server } = await serveSandbox(config);
    return (await (await fetch(server.url, { headers })).json()).versions[0].links[0].href;
  };
  expect(await linkWith({ trustedProxies: ['127.0.0.0/8'] })).toBe('https://heat.example.org/v1/');
  expect(await linkWith({ trustedProxies: ['10.0.0.1'] })).toMatch(/^http:\/\/127/);
});
