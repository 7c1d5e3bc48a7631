import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import { diagnosticData, displayName, Failure, fail } from '../../document/index.ts';
import { destinationOf, exportState, importState } from '../../operations/index.ts';
import { readSecrets } from '../../project/index.ts';
import { findOrphans, recoverStack } from '../../recovery/index.ts';
import { toAddress } from '../../state/index.ts';
import type { StackInputs } from '../../template/index.ts';
import type { CloudFlags, RecoverFlags, StateExportFlags, StateImportFlags } from '../flags.ts';
import { printDiagnostics } from '../output/errors.ts';
import { printOrphans, renderRecovery } from '../output/recovery.ts';
import { withSuggestedFlags } from '../output/suggestions.ts';
import { count, oneLine, printJson, stderr } from '../output/terminal.ts';
import { forEachStack } from './each-stack.ts';
import type { Subject } from './project.ts';
import { confirm } from './prompts.ts';
import { importsIn, readRequest } from './request.ts';
import { inSession } from './session.ts';

export function recover(key: string | undefined, flags: RecoverFlags): Promise<void> {
  let absent = 0;
  return forEachStack(key, flags, (subject) =>
    recoverOne(subject).catch((error) => {
      // A project may have stacks that were never deployed. If it has only those, the login is probably wrong.
      const isAbsent = error instanceof Failure && error.diagnostics[0]?.code === 'nothing-to-recover';
      if (key !== undefined || !isAbsent || ++absent === subject.target?.stacks.length) throw error;
      printDiagnostics(error.diagnostics.map((one) => ({ ...one, severity: 'warning' })));
      return undefined;
    }),
  );
}

async function recoverOne(subject: Subject<RecoverFlags>): Promise<object> {
  const { name, key = name, flags } = subject;
  const asked = await readRequest(subject);
  const report = await inSession(flags, (session) => {
    const imports = importsIn(flags);
    for (const [address] of flags.importEnv ?? [])
      session.secrets.add(imports?.get(toAddress(address)) ?? null);
    return recoverStack(session, name, {
      stackId: flags.stackId,
      backup: flags.backup === false ? false : flags.fromBackup,
      imports,
      rules: subject.rules,
      async inputs(stored) {
        if (!stored && flags.template === undefined) {
          fail('no-such-stack', `There is no backup of "${name}" to take its template from.`, {
            hint: 'Give the template with -t, or say where the backups are with --backups.',
          });
        }
        await requireSources(subject);
        // A stored secret is the one that was deployed, whatever its source says now.
        const unstored = (subject.secrets ?? []).filter(
          ({ parameter }) => !stored?.parameters.has(parameter),
        );
        const secrets = await readSecrets(unstored, session);
        return (await asked.request(session, secrets)(stored)).inputs as StackInputs;
      },
      async approve(found) {
        stderr.line(renderRecovery(found, stderr.paint));
        printDiagnostics(found.warnings);
        await confirm(`Store this as the state of "${name}"?`, destinationOf(session), flags);
      },
    });
  });
  if (report.upToDate) printDiagnostics(report.warnings);
  stderr.line(
    report.upToDate
      ? `The state of "${name}" has every object that the cloud holds for it.`
      : withSuggestedFlags(
          `Recovered. No object in the cloud was changed. "hearth plan ${key}" shows what is left to do.`,
        ),
  );
  return { ...report, warnings: report.warnings.map(diagnosticData) };
}

/** A template's inputs cannot be worked out before the stacks whose outputs it takes are back. */
async function requireSources({ name, links }: Subject<RecoverFlags>): Promise<void> {
  for (const [key, source] of new Map(links.map((link) => [link.stack, link.source]))) {
    const stored = await inSession(source.flags, ({ store }) => store.stacks(source.name));
    if (stored.length > 0) continue;
    fail('nothing-to-recover', `"${name}" takes outputs from "${key}", which is not in the state.`, {
      hint: `Run "hearth recover ${key}" first. With no stack named, it recovers them all in order.`,
    });
  }
}

export async function orphans(flags: CloudFlags): Promise<void> {
  const found = await inSession(flags, findOrphans);
  printDiagnostics(found.warnings);
  if (flags.json) printJson(found.orphans);
  else if (found.orphans.length > 0) printOrphans(found.orphans);
  else stderr.line("Every object with Hearth's mark belongs to a stack in this state.");
}

export async function exportStack(name: string, flags: StateExportFlags): Promise<void> {
  const { out, remove } = flags;
  const refuse = (why: string): never => fail('unwritable-file', `Cannot write ${displayName(out)}: ${why}.`);
  // The file may be the only copy of a stack that an earlier export removed.
  if (existsSync(out)) refuse('it exists already');
  const save = (text: string): Promise<void> =>
    writeFileAtomic(out, text, { mode: 0o600 }).catch(({ message }) => refuse(message));
  const done = await inSession(flags, (session) => exportState(session, name, { removes: remove, save }));
  const rest = remove
    ? 'This state no longer has it, and its objects stay.'
    : 'This state still has it, and only one state should run it.';
  stderr.line(
    oneLine(`Wrote "${name}" to ${displayName(out)}, which opens only with this state's key file. ${rest}`),
  );
  if (flags.json) printJson(done);
}

export async function importStack(file: string, flags: StateImportFlags): Promise<void> {
  const label = displayName(file);
  const text = await readFile(file, 'utf8').catch(({ message }) =>
    fail('unreadable-file', `Cannot read ${label}: ${message}.`),
  );
  const done = await inSession(flags, (session) =>
    importState(session, { text, label, keyFile: flags.keyFile }),
  );
  stderr.line(oneLine(`Imported "${done.stack}", with ${count(done.resources, 'resource')}.`));
  if (flags.json) printJson(done);
}
