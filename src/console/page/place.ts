import { useEffect, useState } from 'preact/hooks';

/** What the page shows. It is kept in the address, so that Back and reloading work. */
export type PageLocation = Readonly<Partial<Record<'stack' | 'node' | 'view' | 'within' | 'run', string>>>;

export function linkTo(place: PageLocation): string {
  return `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value))}`;
}

export function usePlace(): PageLocation {
  const [place, setPlace] = useState(readPlace);
  useEffect(() => {
    const follow = (): void => setPlace(readPlace());
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return place;
}

/** The token is taken out of the address at once, so that it is in no screenshot. */
function readPlace(): PageLocation {
  const { token, ...place } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (token) {
    sessionStorage.setItem('token', token);
    history.replaceState(null, '', linkTo(place));
  }
  return place;
}

export interface ViewProps {
  readonly stack: string;
  readonly place: PageLocation;
}
