import {
  type AdoptedStack,
  type AdoptionReport,
  type AdoptOptions,
  adoptAllProjects,
  adoptStack,
  type Trustee,
} from '../../adoption/index.ts';
import { diagnosticData, fail } from '../../document/index.ts';
import { openConnector } from '../../openstack/index.ts';
import { destinationOf, type Session } from '../../operations/index.ts';
import { settleConfiguration } from '../../server/index.ts';
import { gatherEnvironments, gatherInputs } from '../../template/index.ts';
import { EXIT } from '../exit.ts';
import type { AdoptFlags } from '../flags.ts';
import { printDiagnostics } from '../output/errors.ts';
import { count, oneLine, printJson, stderr } from '../output/terminal.ts';
import { parameterValues } from './parameters.ts';
import { placeOf } from './project.ts';
import { askForSecret, confirm } from './prompts.ts';
import { remoteFilesFor } from './remote-files.ts';
import { inSession } from './session.ts';

const RETIRING = `Heat still has its own record. Never update or delete the stack there: that would change or delete these very
objects. "openstack stack abandon" removes the record alone, where the cloud allows it. Otherwise leave it be.`;

const ADOPTED = 'Nothing in the cloud was changed.';
const REHEARSED = 'This was a rehearsal, and nothing was stored.';

const STILL_IN_HEAT = 'These call Heat, until Hearth takes its address or they are replaced:';
const LOST = 'Hearth cannot answer all who call these, until they are replaced:';

export async function adopt(key: string | undefined, given: AdoptFlags): Promise<void> {
  const { name, flags } = placeOf(key, given);
  const { template, environment: environments = [] } = flags;
  const parameters = parameterValues(flags);
  const remoteFiles = remoteFilesFor(flags);
  const files = await (template
    ? gatherInputs({ template, environments, parameters, remoteFiles })
    : gatherEnvironments(environments, remoteFiles));
  const trustee = flags.config === undefined ? undefined : await trusteeIn(flags.config);
  const optionsFor = (session: Session): AdoptOptions => ({
    heatUrl: flags.heatUrl,
    trustee,
    isDryRun: flags.dryRun ?? false,
    given: { ...files, parameters },
    ask:
      name === undefined
        ? undefined
        : (parameter) => askForSecret(`The hidden parameter "${oneLine(parameter)}"`),
    async approve(outcome) {
      showOutcome(outcome, flags.allProjects ? LOST : STILL_IN_HEAT);
      if (outcome.adopted.length === 0 || flags.dryRun) return;
      const stacks =
        count(outcome.adopted.length, 'stack') + (flags.allProjects ? ', from all projects' : '');
      await confirm(`Adopt ${stacks}?`, destinationOf(session), flags);
    },
  });

  if (name !== undefined && !flags.allProjects) {
    const adoption = await inSession(flags, (session) => adoptStack(session, name, optionsFor(session)));
    stderr.line(flags.dryRun ? `It can be adopted. ${REHEARSED}` : `Adopted. ${ADOPTED}\n\n${RETIRING}`);
    if (flags.json) printJson(adoptionData(adoption));
    return;
  }
  const { adopted, skipped, refused } = await inSession(flags, (session) =>
    adoptAllProjects(session, name, optionsFor(session)),
  );
  stderr.line(
    `${adopted.length} ${flags.dryRun ? 'can be adopted' : 'adopted'}, ${skipped.length} adopted earlier, ${refused.length} refused. ${flags.dryRun ? REHEARSED : ADOPTED}`,
  );
  if (refused.length > 0) process.exitCode = EXIT.failure;
  const refusals = refused.map(({ errors, ...rest }) => ({ ...rest, errors: errors.map(diagnosticData) }));
  if (flags.json) printJson({ adopted: adopted.map(adoptionData), skipped, refused: refusals });
}

async function trusteeIn(path: string): Promise<Trustee> {
  const { cloud, trustee } = await settleConfiguration({ config: path, role: 'both', env: process.env });
  if (!trustee || !cloud)
    return fail('invalid-cloud-settings', `${path} needs a "cloud" and a "service_user".`);
  const connector = await openConnector(cloud);
  return {
    user: trustee.user,
    async logIn(trustId) {
      const credentials = { method: 'password', ...trustee, project: undefined, trustId } as const;
      return connector.cloud(await connector.logIn(credentials), async () => credentials);
    },
  };
}

function showOutcome({ adopted, refused }: AdoptionReport, tiesHeading: string): void {
  for (const { stack, id, status, resources, ties, warnings } of adopted) {
    stderr.line(
      `${stderr.paint('bold', oneLine(stack))} (${oneLine(id)}) is ${oneLine(status)}, and has ${count(resources, 'resource')}.`,
    );
    if (ties.length > 0) stderr.line(`  ${tiesHeading}`);
    for (const { resource, reason } of ties) stderr.line(`    ${oneLine(resource)}: ${reason}`);
    printDiagnostics(warnings);
  }
  for (const { stack, id, errors } of refused) {
    stderr.line(stderr.paint('red', oneLine(`${stack} (${id}) cannot be adopted:`)));
    printDiagnostics(errors);
  }
}

function adoptionData(adoption: AdoptedStack): object {
  return { ...adoption, warnings: adoption.warnings.map(diagnosticData) };
}
