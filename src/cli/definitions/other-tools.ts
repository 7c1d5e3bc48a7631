import type { Command } from 'commander';
import { EXIT } from '../exit.ts';

/** What to do in Hearth, for each command that users of OpenTofu or of Heat's clients will try. */
const EQUIVALENTS = {
  apply: 'Use "hearth up". It plans, asks, and then creates or updates the stack.',
  create: 'Use "hearth up STACK -t TEMPLATE", which both creates and updates.',
  update: 'Use "hearth up STACK -t TEMPLATE", which both creates and updates.',
  destroy: 'Use "hearth down".',
  delete: 'Use "hearth down STACK".',
  import: `Use one of these:
  hearth up STACK -t TEMPLATE --import RESOURCE=ID   for one object; or "imports" in hearth.yaml
  hearth capture                                     to write a template for what exists
  hearth adopt STACK --from-heat                     for a stack that Heat has built
  hearth state import FILE                           for a stack from another state`,
  output: 'Use "hearth outputs STACK".',
  refresh: 'Use "hearth drift" to compare a stack with the cloud, and "hearth up --fix-drift" to repair it.',
  taint: 'Use "hearth up STACK --replace RESOURCE".',
  stack: 'Leave "stack" out, as in "hearth list", "hearth show STACK", "hearth up" and "hearth down".',
};

/** They only point the way. As aliases they would act on flags that mean something else in the other tool. */
export function defineOtherToolsCommands(program: Command): void {
  for (const [name, advice] of Object.entries(EQUIVALENTS)) {
    program
      .command(name, { hidden: true })
      .helpOption(false)
      .showHelpAfterError(false)
      .allowUnknownOption()
      .allowExcessArguments()
      .action((_flags, command: Command) =>
        command.error(`error: there is no "hearth ${name}". ${advice}`, { exitCode: EXIT.usage }),
      );
  }
}
