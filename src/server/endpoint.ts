import type { FastifyRequest } from 'fastify';

/** The path that an API is served below, with no slash at its end. */
export function prefixOf(publicUrl: string | undefined): string {
  return publicUrl ? new URL(publicUrl).pathname.replace(/\/$/, '') : '';
}

/** A request's target as the routes have it. A proxy may or may not have taken the prefix off already. */
export function withoutPrefix(target: string, prefix: string): string {
  // A client may send a whole URL, as it would to a proxy.
  const path = target.replace(/^(https?:\/\/[^/]*)?\//, '/');
  const rest = path.slice(prefix.length);
  if (!path.startsWith(prefix) || !/^([/?]|$)/.test(rest)) return path;
  return rest.startsWith('/') ? rest : `/${rest}`;
}

/** The URL at which the client reached the API, up to `/v1`. Links and redirects begin with it. */
export function endpointOf(request: FastifyRequest, publicUrl: string | undefined): string {
  const reached = `${request.protocol}://${request.host}`;
  if (!/^https?:/.test(reached) || !URL.canParse(reached)) return publicUrl ?? 'http://localhost';
  if (publicUrl && namesHostOf(request.host, publicUrl)) return publicUrl;

  const prefix = prefixOf(publicUrl);
  const { originalUrl } = request;
  const hasPrefix = withoutPrefix(originalUrl, prefix) !== withoutPrefix(originalUrl, '');
  return new URL(reached).origin + (forwardedPrefix(request) ?? (hasPrefix ? prefix : ''));
}

/** A proxy that does the TLS passes the request on as HTTP, and may drop the port from `Host`. */
function namesHostOf(header: string, publicUrl: string): boolean {
  const { host, hostname, protocol, port } = new URL(publicUrl);
  const withPort = `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;
  return [host, hostname, withPort].includes(header.toLowerCase());
}

function forwardedPrefix({ headers, ip, socket }: FastifyRequest): string | undefined {
  // fastify takes the client's address from `X-Forwarded-For` only if a trusted proxy sent it.
  const isFromTrustedProxy = ip !== socket.remoteAddress;
  const given = String(headers['x-forwarded-prefix']).replace(/\/$/, '');
  return isFromTrustedProxy && /^(\/[\w.~-]+)+$/.test(given) ? given : undefined;
}
