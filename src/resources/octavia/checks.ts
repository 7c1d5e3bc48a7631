import { isSet, type Path, type Report } from '../kit/index.ts';

/** The rules across properties that Octavia shares with Neutron's older load balancers. */

type Strings<K extends string> = Readonly<Record<K, string | undefined>>;
type Persistence = Strings<'type' | 'cookie_name'> | undefined;

export function checkListener(
  props: Strings<'loadbalancer' | 'default_pool' | 'protocol' | 'default_tls_container_ref'>,
  report: Report,
): void {
  if (!props.loadbalancer && !props.default_pool) report([], 'Give "loadbalancer" or "default_pool".');
  if (props.protocol === 'TERMINATED_HTTPS' && props.default_tls_container_ref === undefined) {
    report(['protocol'], 'TERMINATED_HTTPS needs a "default_tls_container_ref".');
  }
}

export function checkPool(
  props: Strings<'listener' | 'loadbalancer'> & { readonly session_persistence: Persistence },
  report: Report,
): void {
  const { listener, loadbalancer, session_persistence: persistence } = props;
  if (!listener && !loadbalancer) report([], 'Give "listener" or "loadbalancer".');
  checkPersistence(persistence, ['session_persistence'], report);
  if (persistence?.type === 'SOURCE_IP' && persistence.cookie_name && isSet(persistence.cookie_name)) {
    report(['session_persistence', 'cookie_name'], 'Persistence by SOURCE_IP takes no "cookie_name".');
  }
}

export function checkPersistence(persistence: Persistence, path: Path, report: Report): void {
  if (persistence?.type === 'APP_COOKIE' && !persistence.cookie_name) {
    report(path, 'Persistence by APP_COOKIE needs a "cookie_name".');
  }
}

const REDIRECTS = [
  ['REDIRECT_TO_POOL', 'redirect_pool'],
  ['REDIRECT_TO_URL', 'redirect_url'],
] as const;

export function checkL7Policy(
  props: Strings<'action' | 'redirect_pool' | 'redirect_url'>,
  report: Report,
): void {
  if (!isSet(props.action)) return;
  for (const [action, key] of REDIRECTS) {
    if (props.action === action && props[key] === undefined) {
      report(['action'], `${action} needs a "${key}".`);
    }
    if (props.action !== action && isSet(props[key])) report([key], `"${key}" goes only with ${action}.`);
  }
}

export function checkL7Rule({ type, key }: Strings<'type' | 'key'>, report: Report): void {
  if ((type === 'HEADER' || type === 'COOKIE') && key === undefined) {
    report(['type'], 'A rule on a header or a cookie needs its name as "key".');
  }
}
