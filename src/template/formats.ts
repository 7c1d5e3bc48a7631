import { isIP } from 'node:net';
import { CronPattern } from 'croner';
import { isTruthy, type Value } from '../document/index.ts';

/** A custom constraint that needs no cloud. */
interface Format {
  /** Completes "it must be ...". */
  readonly what: string;
  accepts(value: Value): boolean;
}

function format(what: string, test: (text: string) => boolean): Format {
  return { what, accepts: (value) => typeof value === 'string' && test(value) };
}

function optionalFormat(what: string, test: (text: string) => boolean): Format {
  return { what, accepts: (value) => !isTruthy(value) || format(what, test).accepts(value) };
}

export const FORMATS: ReadonlyMap<string, Format> = new Map(
  Object.entries({
    ip_addr: format('an IP address', isAddress),
    net_cidr: format('a network such as 192.0.2.0/24', isCidr),
    ip_or_cidr: format('an IP address or a network', (text) => isAddress(text) || isCidr(text)),
    mac_addr: format('a MAC address', (text) => MAC_SPELLINGS.some((spelling) => spelling.test(text))),
    dns_name: optionalFormat('a DNS name in lower case', isDnsName),
    rel_dns_name: optionalFormat(
      'a DNS name in lower case that does not end in a dot',
      (text) => isDnsName(text) && !text.endsWith('.'),
    ),
    dns_domain: optionalFormat(
      'a DNS domain in lower case that ends in a dot',
      (text) => isDnsName(text) && text.endsWith('.') && text.length <= 253,
    ),
    iso_8601: format('a time such as 2030-01-31T12:00:00Z', (text) => parseTime(text) !== undefined),
    expiration: optionalFormat('a time in the future', (text) => (parseTime(text) ?? 0) > Date.now()),
    cron_expression: optionalFormat('a cron expression', isCron),
    json_string: optionalFormat('JSON text', (text) => succeeds(() => JSON.parse(text))),
    timezone: optionalFormat('a time zone such as Europe/Paris', isTimeZone),
  }),
);

const CLOUD_KINDS_BY_SERVICE = {
  barbican: 'container secret',
  blazar: 'reservation',
  cinder: 'backup qos_specs snapshot volume vtype',
  designate: 'zone',
  glance: 'image',
  ironic: 'node portgroup',
  keystone: 'domain group project region role service user',
  magnum: 'cluster_template',
  manila: 'share_network share_snapshot share_type',
  mistral: 'workflow',
  monasca: 'notification',
  neutron:
    'address_scope flow_classifier network port port_pair port_pair_group qos_policy router security_group ' +
    'segment subnet subnetpool',
  'neutron.lb': 'provider',
  'neutron.lbaas': 'listener loadbalancer pool provider',
  'neutron.taas': 'tap_flow tap_service',
  nova: 'flavor host keypair network server',
  octavia:
    'availabilityzone availabilityzoneprofile flavor flavorprofile l7policy listener loadbalancer pool',
  sahara: 'cluster cluster_template data_source image job_binary job_type plugin',
  senlin: 'cluster policy policy_type profile profile_type',
  trove: 'flavor',
  zaqar: 'queue',
};

/** The custom constraints that name something in a cloud. */
export const CLOUD_KINDS: ReadonlySet<string> = new Set(
  Object.entries(CLOUD_KINDS_BY_SERVICE).flatMap(([service, kinds]) =>
    kinds.split(' ').map((kind) => `${service}.${kind}`),
  ),
);

function isAddress(text: string): boolean {
  return isIP(text) !== 0 && !text.includes('%');
}

function isCidr(text: string): boolean {
  const [, address = '', prefix] = /^([^/]+)\/(\d{1,3})$/.exec(text) ?? [];
  if (isIP(address) === 4) return Number(prefix) <= 32 && prefix === String(Number(prefix));
  return isAddress(address) && Number(prefix) <= 128;
}

const MAC_SPELLINGS = [
  /^[\da-f]{1,2}([:-])[\da-f]{1,2}(?:\1[\da-f]{1,2}){4}$/i,
  /^[\da-f]{1,4}([:.-])[\da-f]{1,4}\1[\da-f]{1,4}$/i,
  /^[\da-f]{5,6}[:-][\da-f]{5,6}$/i,
  /^[\da-f]{11,12}$/i,
];

function isDnsName(text: string): boolean {
  const name = text.replace(/\.$/, '');
  const hasNumericTopLevel = /\.\d+\.$/.test(text);
  if (name.length > 255 || hasNumericTopLevel) return false;
  return name.split('.').every((label) => /^(?!-)[a-z\d-]{1,63}(?<!-)$/.test(label));
}

const ISO_DATE = String.raw`(\d{4})(?:(?:-(\d\d?)|(\d\d)(?!$))(?:(?:-(\d\d?)|(\d\d))`;
const ISO_CLOCK = String.raw`(?:[ T](\d\d)(?::?(\d\d))?(?::?(\d\d?)(?:[.,]\d+)?)?(?:Z|([-+]\d\d):?(\d\d)?)?)?`;
const ISO_TIME = new RegExp(`^${ISO_DATE}${ISO_CLOCK})?)?$`);

/** Parses an ISO 8601 time into milliseconds. `Date.parse` knows few of its spellings, and accepts 30 February. */
function parseTime(text: string): number | undefined {
  const parts = ISO_TIME.exec(text);
  if (!parts) return undefined;
  const two = (digits = '0'): string => digits.padStart(2, '0');
  const date = `${parts[1]}-${two(parts[2] ?? parts[3] ?? '1')}-${two(parts[4] ?? parts[5] ?? '1')}`;
  const local = `${date}T${two(parts[6])}:${two(parts[7])}:${two(parts[8])}`;
  if (!new Date(`${local}Z`).toJSON()?.startsWith(local)) return undefined;
  const time = Date.parse(`${local}${parts[9] ?? '+00'}:${two(parts[10])}`);
  return Number.isNaN(time) ? undefined : time;
}

function isCron(text: string): boolean {
  const fields = text.trim().split(/\s+/);
  // Heat's sixth field is the seconds, which croner expects first.
  const secondsFirst = [...fields.slice(5), ...fields.slice(0, 5)];
  return succeeds(() => new CronPattern(secondsFirst.join(' ')));
}

/** Whether `text` names a time zone. `Intl` alone would also accept offsets, and abbreviations such as PST. */
function isTimeZone(text: string): boolean {
  if (text.length === 3) return /^(?:[CEMW]ET|[EHM]ST|GMT|PRC|RO[CK]|UCT|UTC)$/i.test(text);
  return /^[a-z]/i.test(text) && succeeds(() => new Intl.DateTimeFormat('en', { timeZone: text }));
}

function succeeds(work: () => unknown): boolean {
  try {
    work();
    return true;
  } catch {
    return false;
  }
}
