import { type Builder, leftOut, ref } from './builder.ts';

export function balancing(builder: Builder) {
  const { random } = builder;
  if (!builder.has('front') || !random.often('balances', 1)) return;
  builder.add('balancer', 'OS::Octavia::LoadBalancer', {
    vip_subnet: ref('front_subnet'),
    vip_address: builder.address('balancer', 'front'),
    provider: undefined,
  });
  builder.add('listener', 'OS::Octavia::Listener', {
    loadbalancer: ref('balancer'),
    protocol: 'HTTP',
    protocol_port: random.pick('listener port', [80, 80, 8080]),
    allowed_cidrs: random.pick('allowed clients', [undefined, ['192.0.2.0/24']]),
    default_tls_container_ref: undefined,
  });
  builder.add('pool', 'OS::Octavia::Pool', {
    listener: ref('listener'),
    protocol: random.pick('pool protocol', ['HTTP', 'HTTP', 'PROXY']),
    session_persistence: random.pick('persistence', [
      undefined,
      { type: 'SOURCE_IP' },
      { type: 'APP_COOKIE', cookie_name: 'id' },
    ]),
  });
  for (const name of ['member', 'other_member']) {
    const address = builder.take(random.pick(`${name} address`, ['192.0.2.1', '192.0.2.2', '192.0.2.3']));
    if (address) builder.maybe(3, name, 'OS::Octavia::PoolMember', { pool: ref('pool'), address });
  }
  builder.maybe(2, 'monitor', 'OS::Octavia::HealthMonitor', {
    pool: ref('pool'),
    type: random.pick('probe', ['HTTP', 'HTTPS']),
    url_path: random.pick('probed path', [undefined, '/health']),
    expected_codes: undefined,
  });

  if (!random.often('redirects', 2)) return;
  const action = random.pick('redirection', [
    { action: 'REJECT' },
    { action: 'REDIRECT_TO_URL', redirect_url: 'https://example.com/' },
  ]);
  builder.add('redirect', 'OS::Octavia::L7Policy', {
    listener: ref('listener'),
    ...leftOut('position', 'redirect_url'),
    ...action,
  });
  const match = random.pick('match', [
    { type: 'PATH', key: undefined },
    { type: 'HEADER', key: 'Host' },
  ]);
  builder.add('match', 'OS::Octavia::L7Rule', { l7policy: ref('redirect'), ...match });
}
