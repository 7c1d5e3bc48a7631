import { attr, echoed, fetched, networkOf, ref, resource, type Stack, unique } from '../table.ts';

const octavia = (path: string, key: string) => fetched('loadBalancer', `lbaas/${path}`, key);
const ACTIVE = { provisioning_status: 'ACTIVE' };

const balancing: Stack = {
  title: 'Octavia',
  fixtures: {
    ...networkOf('10.81.0'),
    spare_pool: resource('OS::Octavia::Pool', {
      loadbalancer: ref('balancer'),
      protocol: 'HTTP',
      lb_algorithm: 'SOURCE_IP',
    }),
  },
  rows: {
    balancer: {
      type: 'OS::Octavia::LoadBalancer',
      base: { vip_subnet: ref('subnet'), vip_address: '10.81.0.50' },
      read: octavia('loadbalancers/:id', 'loadbalancer'),
      steps: [
        {
          set: { name: 'one', description: 'née' },
          shows: { ...ACTIVE, name: 'one', description: 'née', vip_address: '10.81.0.50' },
          attributes: { vip_address: '10.81.0.50', vip_subnet_id: ref('subnet') },
        },
        { set: { name: 'two', admin_state_up: false }, shows: { name: 'two', admin_state_up: false } },
      ],
    },
    listener: {
      type: 'OS::Octavia::Listener',
      base: { loadbalancer: ref('balancer'), protocol: 'HTTP', protocol_port: 80 },
      read: octavia('listeners/:id', 'listener'),
      steps: [
        {
          set: { connection_limit: 10, allowed_cidrs: ['192.0.2.0/24'] },
          shows: { connection_limit: 10, allowed_cidrs: ['192.0.2.0/24'], default_pool_id: ref('pool') },
          attributes: { loadbalancers: [{ id: ref('balancer') }] },
        },
        { shows: { connection_limit: -1, allowed_cidrs: null, default_pool_id: ref('pool') } },
      ],
    },
    pool_listener: {
      type: 'OS::Octavia::Listener',
      base: { default_pool: ref('spare_pool'), protocol: 'HTTP' },
      read: octavia('listeners/:id', 'listener'),
      steps: [
        {
          set: { protocol_port: 81 },
          shows: { protocol_port: 81, loadbalancers: [{ id: ref('balancer') }] },
        },
        { set: { protocol_port: 82 }, shows: { protocol_port: 82 }, replaced: true },
      ],
    },
    pool: {
      type: 'OS::Octavia::Pool',
      base: { listener: ref('listener'), protocol: 'HTTP', lb_algorithm: 'ROUND_ROBIN' },
      read: octavia('pools/:id', 'pool'),
      steps: [
        {
          set: { session_persistence: { type: 'APP_COOKIE', cookie_name: 'id' } },
          shows: { session_persistence: { type: 'APP_COOKIE', cookie_name: 'id' } },
        },
        {
          set: { session_persistence: { type: 'SOURCE_IP' }, lb_algorithm: 'SOURCE_IP' },
          shows: { session_persistence: { type: 'SOURCE_IP', cookie_name: null }, lb_algorithm: 'SOURCE_IP' },
          attributes: { healthmonitor_id: ref('monitor') },
        },
        { shows: { session_persistence: null } },
      ],
    },
    member: echoed(
      'OS::Octavia::PoolMember',
      octavia('pools/:pool/members/:id', 'member'),
      { pool: ref('pool'), address: '10.81.0.9', protocol_port: 8080, subnet: ref('subnet') },
      { weight: 2, tags: ['red'] },
      { weight: 3, admin_state_up: false },
    ),
    moving_member: {
      type: 'OS::Octavia::PoolMember',
      base: { pool: ref('pool'), address: attr('subnet', 'gateway_ip'), protocol_port: 8080 },
      read: octavia('pools/:pool/members/:id', 'member'),
      steps: [
        { shows: { address: '10.81.0.1', monitor_port: null } },
        { set: { monitor_port: 9000 }, shows: { monitor_port: 9000 }, replaced: true },
      ],
    },
    monitor: {
      type: 'OS::Octavia::HealthMonitor',
      base: { pool: ref('pool'), type: 'HTTP', delay: 5, timeout: 3, max_retries: 2 },
      read: octavia('healthmonitors/:id', 'healthmonitor'),
      steps: [
        {
          set: { url_path: '/up', expected_codes: '204' },
          shows: { url_path: '/up', expected_codes: '204' },
        },
        { set: { delay: 9 }, shows: { delay: 9, url_path: '/', expected_codes: '200' } },
        { set: { type: 'TCP' }, shows: { type: 'TCP' }, replaced: true },
      ],
    },
    policy: {
      type: 'OS::Octavia::L7Policy',
      base: { listener: ref('listener') },
      read: octavia('l7policies/:id', 'l7policy'),
      steps: [
        {
          set: { action: 'REDIRECT_TO_POOL', redirect_pool: ref('spare_pool') },
          shows: { redirect_pool_id: ref('spare_pool') },
        },
        {
          set: { action: 'REDIRECT_TO_URL', redirect_url: 'https://example.com/' },
          shows: { redirect_pool_id: null, redirect_url: 'https://example.com/' },
          attributes: { rules: [{ id: ref('rule') }] },
        },
      ],
    },
    rule: {
      type: 'OS::Octavia::L7Rule',
      base: { l7policy: ref('policy'), compare_type: 'EQUAL_TO' },
      read: octavia('l7policies/:policy/rules/:id', 'rule'),
      steps: [
        {
          set: { type: 'HEADER', key: 'Host', value: 'a' },
          shows: { type: 'HEADER', key: 'Host', value: 'a' },
        },
        {
          set: { type: 'PATH', value: '/b', invert: true },
          shows: { type: 'PATH', key: null, invert: true },
        },
      ],
    },
  },
};

const offering: Stack = {
  title: 'Octavia flavors',
  admin: true,
  rows: {
    profile: echoed(
      'OS::Octavia::FlavorProfile',
      octavia('flavorprofiles/:id', 'flavorprofile'),
      { provider_name: 'lab', flavor_data: '{}' },
      { name: unique('one') },
      { name: unique('two') },
    ),
    flavor: echoed(
      'OS::Octavia::Flavor',
      octavia('flavors/:id', 'flavor'),
      { flavor_profile: ref('profile') },
      { description: 'small' },
      { description: 'old', enabled: false },
    ),
  },
};

export const stacks = [balancing, offering];
