import { oneOf, type Props, p, range } from '../resources/index.ts';
import { DEFAULT_CONFIG } from './config.ts';
import { LOG_LEVELS } from './log.ts';

const { host, port, limits, retention, fetch, worker } = DEFAULT_CONFIG;

const PORTS = [range(0, 65_535)];
const positive = (byDefault: number) => p.integer({ default: byDefault, constraints: [range(1)] });
const amount = (byDefault: number) => p.number({ default: byDefault, constraints: [range(0)] });
const texts = p.listOf(p.string(), { default: [] });

const USER = {
  name: p.string({ required: true }),
  domain: p.string({ default: 'Default' }),
  project: p.string(),
  project_domain: p.string({ default: 'Default' }),
  password: p.string(),
  password_file: p.string(),
};

/** What the configuration file may hold. `docs/service-configuration.md` explains each key. */
export const CONFIG_SCHEMA = {
  host: p.string({ default: host }),
  port: p.integer({ default: port, constraints: PORTS }),
  cfn_port: p.integer({ constraints: PORTS }),
  public_url: p.string(),
  cfn_url: p.string(),
  tls: p.record({ certificate_file: p.string({ required: true }), key_file: p.string({ required: true }) }),
  trusted_proxies: texts,
  metrics: p.record({
    host: p.string({ default: host }),
    port: p.integer({ required: true, constraints: PORTS }),
  }),
  log_level: p.string({ default: 'info', constraints: [oneOf(...LOG_LEVELS)] }),
  state_folder: p.string(),
  database: p.string(),
  key_file: p.string(),
  worker: p.record(
    { stacks_at_once: positive(worker.stacksAtOnce), drain_seconds: amount(worker.drainSeconds) },
    { default: {} },
  ),
  cloud: p.record({
    auth_url: p.string({ required: true }),
    region: p.string(),
    interface: p.string({ default: 'public', constraints: [oneOf('public', 'internal', 'admin')] }),
    ca_file: p.string(),
    timeout_seconds: positive(120),
  }),
  service_user: p.record(USER),
  token_user: p.record({ ...USER, project: p.string({ required: true }) }),
  stack_domain: p.record({
    name: p.string(),
    id: p.string(),
    admin_user: p.string({ required: true }),
    role: p.string({ default: 'heat_stack_user' }),
    password: p.string(),
    password_file: p.string(),
  }),
  policy_file: p.string(),
  policy_folders: texts,
  token_cache_seconds: amount(DEFAULT_CONFIG.tokenCacheSeconds),
  settle_seconds: amount(DEFAULT_CONFIG.settleSeconds),
  environment_folder: p.string(),
  plugins: texts,
  hidden_tags: texts,
  allow_abandon: p.boolean({ default: DEFAULT_CONFIG.allowAbandon }),
  allow_adopt: p.boolean({ default: DEFAULT_CONFIG.allowAdopt }),
  fetch: p.record({ allow: texts, timeout_seconds: positive(fetch.timeoutSeconds) }, { default: {} }),
  retention: p.record(
    {
      deleted_stack_days: amount(retention.deletedStackDays),
      events_per_stack: positive(retention.eventsPerStack),
    },
    { default: {} },
  ),
  limits: p.record(
    {
      body_bytes: positive(limits.bodyBytes),
      template_bytes: positive(limits.templateBytes),
      stacks_per_project: positive(limits.stacksPerProject),
      resources_per_stack: positive(limits.resourcesPerStack),
      stack_bytes: positive(limits.stackBytes),
      snapshots_per_stack: positive(limits.snapshotsPerStack),
      check_seconds: positive(limits.checkSeconds),
    },
    { default: {} },
  ),
};

export type ConfigFile = Props<typeof CONFIG_SCHEMA>;
