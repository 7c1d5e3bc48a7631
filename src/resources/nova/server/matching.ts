import { isDeepStrictEqual } from 'node:util';
import type { Subnet } from '../../neutron/index.ts';
import { type Nic, needsOwnPort } from './nic.ts';
import { canUpdateExtras, hasExtrasOf, type Port } from './ports.ts';

/** A port on the server. */
export interface AttachedPort extends Port {
  readonly tag?: string | null | undefined;
}

export interface InterfaceState {
  readonly token: string;
  readonly interfaces: readonly AttachedPort[];
  /** Each list of entries that the server may reflect, the oldest first. An empty entry fits any network. */
  readonly forms: readonly (readonly Nic[])[];
  /** The ids of the ports that Heat made for the server. Their names do not show their extras. */
  readonly adopted: readonly string[];
  /** The subnets of the interfaces' networks. */
  readonly subnets: readonly Subnet[];
}

export interface Matching {
  /** The interfaces that stay, by the entry that each now stands for. */
  readonly kept: ReadonlyMap<Nic, AttachedPort>;
  /** The kept interfaces whose `port_extra_properties` must be updated, with the entry that each stood for. */
  readonly outdated: ReadonlyMap<AttachedPort, Nic>;
  /**
   * The interfaces that an earlier entry asked for and none does now. Those attached by others are neither
   * kept nor unwanted.
   */
  readonly unwanted: readonly AttachedPort[];
}

/** Decides which of a server's interfaces stay. */
export function match(wanted: readonly Nic[], state: InterfaceState): Matching {
  const { token, forms } = state;
  const holders = forms.map((form, index) => attribute(form, state, index > 0));
  const attributed = new Set(holders.flatMap((held) => [...held.values()]));
  const ours = state.interfaces.filter((port) => port.description === token || attributed.has(port));

  const isSteady = (nic: Nic): boolean => forms.every((form) => form.some((other) => isSame(nic, other)));
  const rank = (nic: Nic): number => (isSteady(nic) ? -1 : looseness(nic));
  const suits = (port: AttachedPort, nic: Nic): boolean =>
    isPlacedFor(port, nic, state) &&
    hasTagOf(port, nic) &&
    !wanted.some((other) => other !== nic && isPinnedBy(port, other));
  const exact = assign(wanted, rank, (nic) => {
    if (nic.port) return state.interfaces.filter((port) => port.id === nic.port && hasTagOf(port, nic));
    const held = [...(holders[0] ?? [])].filter(([other]) => isSame(nic, other)).map(([, port]) => port);
    const candidates = [...(isSteady(nic) ? held : []), ...ours.filter((port) => isAsNew(port, nic, state))];
    return candidates.filter((port) => suits(port, nic) && hasExtrasOf(port, nic, token));
  });

  const taken = new Set(exact.values());
  const spare = new Map(
    holders.flatMap((held) =>
      [...held].flatMap(([nic, port]) => (taken.has(port) ? [] : [[port, nic] as const])),
    ),
  );
  const unserved = wanted.filter((nic) => !nic.port && !exact.has(nic));
  const updatable = assign(unserved, looseness, (nic) =>
    [...spare]
      .filter(([port, former]) => isSamePlace(former, nic) || isAsNew(port, nic, state))
      .filter(([port, former]) => suits(port, nic) && canUpdateExtras(former, nic))
      .map(([port]) => port),
  );

  const kept = new Map([...exact, ...updatable]);
  const staying = new Set(kept.values());
  const outdated = new Map([...spare].filter(([port]) => staying.has(port)));
  return { kept, outdated, unwanted: ours.filter((port) => !staying.has(port)) };
}

/** Whether an interface stays where it is, but has to get a new port. */
export function remakesInterface(before: readonly Nic[], after: readonly Nic[]): boolean {
  const coming = after.filter((nic) => !nic.port && !before.some((old) => isAlike(old, nic)));
  return goingEntries(before, after).some((old) => coming.some((nic) => isSamePlace(old, nic)));
}

/** The server's own ports that may be deleted when its entries change. */
export function portsAtRisk(own: readonly Port[], before: readonly Nic[], after: readonly Nic[]): Port[] {
  const isFor = (port: Port, nic: Nic): boolean =>
    (!nic.network || nic.network === port.network_id) && holdsAddressOf(port, nic);
  const going = goingEntries(before, after);
  return own.filter((port) => going.some((nic) => isFor(port, nic)));
}

function goingEntries(before: readonly Nic[], after: readonly Nic[]): Nic[] {
  return before.filter((old) => !old.port && !after.some((nic) => isAlike(old, nic)));
}

function isAlike(left: Nic, right: Nic): boolean {
  return isSamePlace(left, right) && (left.tag || '') === (right.tag || '') && canUpdateExtras(left, right);
}

/** The interface that each entry of one form stands for. */
function attribute(
  form: readonly Nic[],
  state: InterfaceState,
  isUnfinished: boolean,
): Map<Nic, AttachedPort> {
  return assign(form, looseness, (nic) => {
    if (nic.port) return state.interfaces.filter(({ id }) => id === nic.port);
    // A named port may be Nova's own, renamed since. That is assumed only if Nova certainly made a port for
    // the entry.
    const mayBeNamed = !isUnfinished && (nic.network || nic.subnet);
    return state.interfaces
      .filter((port) => fits(port, nic, state) && (mayBeNamed || !isNamedByOthers(port, state)))
      .map((port) => ({ port, doubts: mismatchScores(port, nic, state) }))
      .sort(
        (left, right) =>
          left.doubts.map((doubt, index) => doubt - (right.doubts[index] ?? 0)).find(Boolean) ?? 0,
      )
      .map(({ port }) => port);
  });
}

/**
 * Scores how badly a port fits an entry, the most important score first. Nothing marks a port that Nova
 * made, so these decide when several fit.
 */
function mismatchScores(port: AttachedPort, nic: Nic, state: InterfaceState): number[] {
  const isOwn = port.description === state.token;
  const madeForAnother =
    isOwn &&
    !needsOwnPort(nic) &&
    state.forms.flat().some((other) => needsOwnPort(other) && fits(port, other, state));
  return [
    isNamedByOthers(port, state),
    !hasTagOf(port, nic),
    madeForAnother,
    !isOwn,
    !isAsNew(port, nic, state),
    Date.parse(port.created_at),
  ].map(Number);
}

function isNamedByOthers({ name, description }: AttachedPort, { token }: InterfaceState): boolean {
  return description !== token && Boolean(name || description);
}

/** Assigns ports to entries, the lowest rank first. Each entry takes its first candidate that is still free. */
function assign(
  nics: readonly Nic[],
  rank: (nic: Nic) => number,
  candidates: (nic: Nic) => readonly AttachedPort[],
): Map<Nic, AttachedPort> {
  const chosen = new Map<Nic, AttachedPort>();
  const taken = new Set<AttachedPort>();
  for (const nic of nics.toSorted((left, right) => rank(left) - rank(right))) {
    const port = candidates(nic).find((candidate) => !taken.has(candidate));
    if (!port) continue;
    chosen.set(nic, port);
    taken.add(port);
  }
  return chosen;
}

function looseness({ port, fixed_ip, subnet }: Nic): number {
  if (port || fixed_ip) return 0;
  return subnet ? 1 : 2;
}

/** Whether the port could be the one that was made for an entry. */
function fits(port: AttachedPort, nic: Nic, state: InterfaceState): boolean {
  const { token, adopted } = state;
  const hidesExtras = port.description !== token && adopted.includes(port.id);
  return isPlacedFor(port, nic, state) && (hidesExtras || hasExtrasOf(port, nic, token));
}

function isPlacedFor(port: AttachedPort, nic: Nic, { forms }: InterfaceState): boolean {
  return (
    !forms.some((form) => form.some((other) => other.port === port.id)) &&
    (!nic.network || nic.network === port.network_id) &&
    (!(nic.subnet || nic.fixed_ip) || holdsAddressOf(port, nic))
  );
}

function isSamePlace(left: Nic, right: Nic): boolean {
  return left.network === right.network && left.subnet === right.subnet && left.fixed_ip === right.fixed_ip;
}

function holdsAddressOf({ fixed_ips }: AttachedPort, { subnet, fixed_ip }: Nic): boolean {
  return fixed_ips.some(
    ({ subnet_id, ip_address }) =>
      (!subnet || subnet === subnet_id) && (!fixed_ip || fixed_ip === ip_address),
  );
}

function isPinnedBy(port: AttachedPort, nic: Nic): boolean {
  if (nic.port) return nic.port === port.id;
  return (
    Boolean(nic.fixed_ip) && (!nic.network || nic.network === port.network_id) && holdsAddressOf(port, nic)
  );
}

/**
 * Whether the port has the addresses that a new one would: just the one that the entry asks for, or
 * else one of each IP version. Those of self-configuring subnets come either way.
 */
function isAsNew(port: AttachedPort, nic: Nic, { subnets }: InterfaceState): boolean {
  if (nic.port_extra_properties?.no_fixed_ips) return true;
  const isAutomatic = ({ ipv6_address_mode: mode }: Subnet): boolean =>
    mode === 'slaac' || mode === 'dhcpv6-stateless';
  const allocating = subnets.filter(
    (subnet) => subnet.network_id === port.network_id && !isAutomatic(subnet),
  );
  const held = allocating.filter(({ id }) => port.fixed_ips.some(({ subnet_id }) => subnet_id === id));
  if (nic.fixed_ip) return held.every(({ id }) => holdsAddressOf(port, { ...nic, subnet: id }));
  if (nic.subnet) return held.every(({ id }) => id === nic.subnet);
  return allocating.every(({ ip_version }) => held.some((subnet) => subnet.ip_version === ip_version));
}

function hasTagOf(port: AttachedPort, nic: Nic): boolean {
  return (port.tag || undefined) === (nic.tag || undefined);
}

/** Whether two entries describe the same interface. A floating IP can change without touching the interface. */
function isSame(left: Nic, right: Nic): boolean {
  return isDeepStrictEqual({ ...left, floating_ip: undefined }, { ...right, floating_ip: undefined });
}
