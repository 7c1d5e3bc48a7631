import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import tls from 'node:tls';
import { readSource } from '../document/index.ts';
import type { ConnectionSettings } from './connection-settings.ts';

/** Where Debian, Red Hat, SUSE, and Alpine and macOS keep the CAs that the system trusts. */
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

/** Reads the files that the settings name now, and builds the context when it is first needed, which is slow. */
export function secureContextFor(settings: ConnectionSettings): () => tls.SecureContext {
  const { caFile, certificateFile, keyFile = certificateFile } = settings;
  const ca = caFile && filesAt(caFile).map((path) => readSource(path).text);
  const [cert, key] = [certificateFile, keyFile].map((path) => path && readSource(path).text);
  let context: tls.SecureContext | undefined;
  return () => {
    context ??= tls.createSecureContext({ ca: ca || usualCertificates(), cert, key });
    return context;
  };
}

function filesAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  // OpenSSL finds the certificates in a folder by their hashes, and other tools by their endings.
  const names = readdirSync(path).filter((name) => /\.(\d+|pem|crt)$/.test(name));
  return names.map((name) => join(path, name)).filter((file) => existsSync(file));
}

/** Node's own CAs and the system's. */
function usualCertificates(): string[] {
  const { SSL_CERT_FILE, NODE_EXTRA_CA_CERTS } = process.env;
  const system = [SSL_CERT_FILE, ...SYSTEM_BUNDLES].find((path) => path && existsSync(path));
  const files = [system, NODE_EXTRA_CA_CERTS].flatMap((path) => (path && existsSync(path) ? path : []));
  // From 22.15, Node can also read the stores of macOS and Windows.
  const { getCACertificates } = tls as { getCACertificates?: (type: 'system') => string[] };
  return [
    ...tls.rootCertificates,
    ...files.map((path) => readFileSync(path, 'latin1')),
    ...(getCACertificates?.('system') ?? []),
  ];
}
