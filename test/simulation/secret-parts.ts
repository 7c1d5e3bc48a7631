import { attribute, type Builder, param, ref } from './builder.ts';

/** The only keys under which these parts put a secret. A mask under any other key hides a plain value. */
export const SECRET_KEYS = ['password', 'admin_pass', 'user_data', 'config'];

/** The outputs that give away the secrets that Hearth generates. */
export const GENERATED_OUTPUTS = ['generated', 'private_key'];

/** A server that is given a secret in one of several ways, beside plain values. */
export function secrets(builder: Builder) {
  const { random } = builder;
  const { seed, version } = random;
  const edition = random.fixed.often('rotates', 2) ? version : 0;
  builder.parameters.password = { type: 'string', hidden: true };
  builder.values.password = `Hidden${edition}Word${seed}x`;
  builder.parameters.settings = { type: 'json', hidden: true };
  builder.values.settings = { token: `Hidden${edition}Token${seed}x` };
  builder.parameters.flavor = { type: 'string', default: 'm1.nano' };

  const secret = transformed(builder, source(builder));
  builder.outputs.secret = { value: secret };
  builder.outputs.mixed = { value: { password: secret, role: 'web' } };

  const place = random.fixed.pick('secret place', [
    'top',
    'top',
    'group',
    'file',
    'files',
    'scaled',
    'chain',
    'stack',
  ]);
  if (place === 'top') Object.assign(builder.resources, guest(builder, secret));
  else if (place === 'group') {
    const { host, ...configs } = guest(builder, secret);
    Object.assign(builder.resources, configs);
    builder.put('hosts', 'OS::Heat::ResourceGroup', {
      count: random.pick('hosts', [1, 2]),
      resource_def: host,
    });
  } else nested(builder, place, secret);
}

function source(builder: Builder) {
  if (builder.has('key')) return attribute('key', 'private_key');
  const kind = builder.random.pick('secret source', [
    'parameter',
    'parameter',
    'json',
    'random',
    'reference',
  ]);
  if (kind === 'parameter') return param('password');
  if (kind === 'json') return param('settings', 'token');
  builder.put('random', 'OS::Heat::RandomString', { salt: builder.random.pick('salt', ['one', 'two']) });
  builder.outputs.generated = { value: attribute('random', 'value') };
  return kind === 'random' ? attribute('random', 'value') : ref('random');
}

function transformed(builder: Builder, secret: object) {
  switch (builder.random.pick('secret function', ['none', 'none', 'replace', 'join', 'value', 'output'])) {
    case 'replace':
      return { str_replace: { template: 'login SECRET', params: { SECRET: secret } } };
    case 'join':
      return { list_join: [':', ['root', secret]] };
    case 'value':
      builder.put('holder', 'OS::Heat::Value', { value: { password: secret, role: 'web' } });
      return attribute('holder', 'value', 'password');
    case 'output':
      builder.files['relay.yaml'] = {
        parameters: { password: { type: 'string' } },
        outputs: { relayed: { value: param('password') } },
      };
      builder.put('relay', 'relay.yaml', { password: secret });
      return attribute('relay', 'relayed');
    default:
      return secret;
  }
}

/** The resource `host`, and the configs that carry the secret to it. */
function guest(builder: Builder, secret: object) {
  const { random } = builder;
  // A private key is too long for Nova's metadata.
  const ways = builder.has('key') ? [] : ['metadata', 'admin_pass'];
  const way = random.pick('secret way', [...ways, 'user_data', 'script', 'cloud', 'mime', 'mime']);
  const role = `role-${random.version}`;
  const configs = {};
  const properties = {
    image: random.pick('host image', ['cirros', 'fedora']),
    flavor: param('flavor'),
    networks: [{ allocate_network: 'none' }],
    user_data_format: 'RAW',
    metadata: { role, password: way === 'metadata' ? secret : undefined },
    admin_pass: way === 'admin_pass' ? secret : undefined,
    user_data: way === 'user_data' ? secret : undefined,
  };
  const use = (name: string) => (random.often(`${name} by id`, 3) ? ref(name) : attribute(name, 'config'));

  if (['script', 'cloud', 'mime'].includes(way)) {
    const isCloudConfig = way === 'cloud' || (way === 'mime' && random.often('mime of cloud config', 2));
    configs.boot = isCloudConfig
      ? { type: 'OS::Heat::CloudConfig', properties: { cloud_config: { password: secret, hostname: role } } }
      : { type: 'OS::Heat::SoftwareConfig', properties: { config: secret, group: 'script' } };
    if (way === 'mime') {
      const parts = [{ config: use('boot'), filename: 'boot.txt' }];
      configs.bundle = { type: 'OS::Heat::MultipartMime', properties: { parts } };
    }
    properties.user_data = use(way === 'mime' ? 'bundle' : 'boot');
  }
  const metadata = random.often('secret in resource metadata', 1) ? { password: secret, role } : undefined;
  return { ...configs, host: { type: 'OS::Nova::Server', properties, metadata } };
}

function nested(builder: Builder, place: string, secret: object) {
  const { random } = builder;
  builder.files['guest.yaml'] = {
    parameters: {
      password: { type: 'string', hidden: random.fixed.often('hidden inside', 2) },
      flavor: { type: 'string' },
    },
    resources: guest(builder, param('password')),
    outputs: { password: { value: param('password') } },
  };
  const properties = { password: secret, flavor: param('flavor') };
  const member = { type: 'guest.yaml', properties };
  const count = random.pick('hosts', [1, 2]);
  if (place === 'file') builder.put('hosts', 'guest.yaml', properties);
  if (place === 'files') builder.put('hosts', 'OS::Heat::ResourceGroup', { count, resource_def: member });
  if (place === 'scaled')
    builder.put('hosts', 'OS::Heat::AutoScalingGroup', {
      min_size: count,
      max_size: count,
      resource: member,
    });
  if (place === 'chain')
    builder.put('hosts', 'OS::Heat::ResourceChain', {
      resources: ['guest.yaml'],
      resource_properties: properties,
    });
  // A chain's list of templates is not searched for files, by Hearth or by Heat's client.
  if (place === 'chain') builder.outputs.member = { value: { get_file: 'guest.yaml' } };
  if (place === 'stack')
    builder.put('hosts', 'OS::Heat::Stack', { template: { get_file: 'guest.yaml' }, parameters: properties });
  if (place === 'file' || place === 'files')
    builder.outputs.inner = { value: attribute('hosts', 'password') };
}
