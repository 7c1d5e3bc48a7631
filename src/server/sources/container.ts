import { fail } from '../../document/index.ts';
import { type Cloud, CloudError } from '../../openstack/index.ts';
import { MAX_FILES } from '../../template/index.ts';

/** The objects of a Swift container by name, read with the caller's own token. */
export async function containerFiles(
  { swift }: Cloud,
  container: string,
  mostBytes: number,
): Promise<Map<string, string>> {
  const tooMuch = (): never =>
    fail('over-limit', `A "files_container" may hold at most ${MAX_FILES} objects and ${mostBytes} bytes.`);
  const listing = await swift
    .send('GET', [container], { headers: { accept: 'application/json' } })
    .catch((error) => {
      if (!(error instanceof CloudError) || error.facts.status !== 404) throw error;
      return fail('no-such-container', `There is no container "${container}".`);
    });
  const objects: { name: string }[] = JSON.parse(listing.data || '[]');
  if (objects.length > MAX_FILES) tooMuch();

  const files = new Map<string, string>();
  let bytes = 0;
  for (const { name } of objects) {
    // A listing gives a large object the size of its manifest.
    bytes += Number((await swift.send('HEAD', [container, name])).headers['content-length'] ?? 0);
    if (bytes > mostBytes) tooMuch();
    files.set(name, (await swift.send('GET', [container, name])).data ?? '');
  }
  return files;
}
