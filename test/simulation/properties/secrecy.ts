import { generateStack, type Stack, WITH_SECRETS } from '../generator.ts';
import { GENERATED_OUTPUTS } from '../secret-parts.ts';
import { Transcript, UNKNOWN_FLAVOR } from './disclosure.ts';
import { SandboxStack } from './hearth.ts';
import { throughCommands } from './secrecy-commands.ts';
import { throughRoutes } from './secrecy-routes.ts';
import type { Trial } from './trial.ts';

/** A secret shows only where the manual says that it does, and no plain value is masked in a plan, event or error. */
export async function secrecy(trial: Trial) {
  const versions = [0, 1].map((version) => generateStack(trial.seed, version, WITH_SECRETS));
  const transcript = new Transcript(trial);
  for (const version of versions) {
    const { password, settings } = version.options.parameters;
    transcript.addSecret(password);
    transcript.addSecret(settings.token);
    trial.log.push('\ntemplate');
    trial.logStack(version);
  }
  await inMemory(trial, transcript, versions);
  // Each of these takes ten times as long.
  if (trial.happens(0.15)) await throughCommands(trial, transcript, versions);
  if (trial.happens(0.05)) await throughRoutes(trial, transcript, versions);
  transcript.judge();
}

/** Reads the plans, events and errors of a create, an update and a mistaken update. */
function inMemory(trial: Trial, transcript: Transcript, versions: Stack[]) {
  return SandboxStack.during({ seed: trial.seed }, async (stack) => {
    for (const version of versions) {
      const { plan, errors } = await stack.up(version);
      if (errors[0]) return trial.violate(`up failed as ${errors[0].code}`, errors[0].message);
      const events = stack.world.events.map(({ reason }) => reason).join('\n');
      transcript.record('a plan', JSON.stringify(plan));
      transcript.record('events', events);
      transcript.expectOnlySecretsMasked(plan);
      transcript.expectNoMask('events', events);
      const outputs = await stack.world.outputs('s');
      for (const name of GENERATED_OUTPUTS.filter((one) => outputs[one])) transcript.addSecret(outputs[name]);
    }
    const { template, options } = versions.at(-1);
    const parameters = { ...options.parameters, flavor: UNKNOWN_FLAVOR };
    const { errors } = await stack.up({ template, options: { ...options, parameters } });
    const messages = errors.map(({ message }) => message).join('\n');
    transcript.record('an error', messages);
    transcript.expectPlainError(messages);
  });
}
