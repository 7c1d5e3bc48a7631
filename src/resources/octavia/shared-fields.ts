import { adminStateUp, oneOf, p, range } from '../kit/index.ts';

/** The properties that Octavia shares with Neutron's older load balancers. */

export const healthMonitorFields = {
  admin_state_up: adminStateUp,
  delay: p.integer({
    doc: 'Seconds between probes.',
    required: true,
    onChange: 'update',
    constraints: [range(0)],
  }),
  expected_codes: p.string({
    doc: 'The healthy HTTP statuses, such as 200,202 or 200-204.',
    onChange: 'update',
  }),
  http_method: p.string({
    onChange: 'update',
    constraints: [oneOf('GET', 'HEAD', 'POST', 'PUT', 'DELETE', 'TRACE', 'OPTIONS', 'CONNECT', 'PATCH')],
  }),
  max_retries: p.integer({
    doc: 'How many probes must succeed before a member counts as healthy.',
    required: true,
    onChange: 'update',
    constraints: [range(1, 10)],
  }),
  timeout: p.integer({
    doc: 'Seconds to wait for an answer.',
    required: true,
    onChange: 'update',
    constraints: [range(0)],
  }),
  url_path: p.string({ doc: 'The path that an HTTP probe asks for.', onChange: 'update' }),
};

export const l7RuleFields = {
  admin_state_up: adminStateUp,
  type: p.string({
    required: true,
    onChange: 'update',
    constraints: [oneOf('HOST_NAME', 'PATH', 'FILE_TYPE', 'HEADER', 'COOKIE')],
  }),
  compare_type: p.string({
    required: true,
    onChange: 'update',
    constraints: [oneOf('REGEX', 'STARTS_WITH', 'ENDS_WITH', 'CONTAINS', 'EQUAL_TO')],
  }),
  invert: p.boolean({
    doc: 'Whether it matches when the comparison fails.',
    default: false,
    onChange: 'update',
  }),
  key: p.string({ doc: 'The name of the header or cookie.', onChange: 'update' }),
  value: p.string({ doc: 'What to compare with.', required: true, onChange: 'update' }),
};

export const sessionPersistence = p.record(
  {
    type: p.string({ required: true, constraints: [oneOf('SOURCE_IP', 'HTTP_COOKIE', 'APP_COOKIE')] }),
    cookie_name: p.string(),
  },
  { onChange: 'update', doc: 'How a client is kept on one member.' },
);
