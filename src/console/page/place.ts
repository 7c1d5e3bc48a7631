import { useEffect, useState } from 'preact/hooks';

type Part = 'stack' | 'node' | 'view' | 'within' | 'run' | 'filter' | 'chosen' | 'open' | 'critical' | 'menu';

/** All that the page shows. It is kept in the address, so that links, Back and reloading work. */
export type Place = Readonly<Partial<Record<Part, string | undefined>>>;

const TOKEN = 'token';
const AMENDED = 'placeamended';

export function linkTo(place: Place): string {
  const parts = Object.entries(place).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return `#${new URLSearchParams(parts)}`;
}

export function linkToResource(stack: string, address: string, within = ownerOf(address)): string {
  return linkTo({ stack, within, chosen: address });
}

function ownerOf(address: string): string {
  return address.slice(0, Math.max(address.lastIndexOf('/'), 0));
}

/** Changes the place without adding a step for Back. */
export function amendPlace(changes: Place): void {
  history.replaceState(history.state, '', linkTo({ ...readPlace(), ...changes }));
  dispatchEvent(new CustomEvent(AMENDED));
}

export function usePlace(): Place {
  const [place, setPlace] = useState(readPlace);
  useEffect(() => {
    const follow = (): void => setPlace(readPlace());
    for (const event of ['hashchange', AMENDED]) addEventListener(event, follow);
    follow();
    return () => {
      for (const event of ['hashchange', AMENDED]) removeEventListener(event, follow);
    };
  }, []);
  return place;
}

/** The token is taken out of the address at once, so that it is in no screenshot or copied link. */
export function readPlace(): Place {
  const { [TOKEN]: given, ...place } = partsOf(location.href);
  if (given) {
    keepTokenOf(location.href);
    history.replaceState(null, '', linkTo(place));
  }
  return place;
}

/** Local storage is shared by the tabs of one host and port. A cookie would also go to every other port. */
export function keepTokenOf(address: string): void {
  const given = partsOf(address)[TOKEN];
  if (given) localStorage.setItem(TOKEN, given);
}

export function token(): string {
  return localStorage.getItem(TOKEN) ?? '';
}

function partsOf(address: string): Record<string, string> {
  return Object.fromEntries(new URLSearchParams(address.trim().split('#')[1]));
}
