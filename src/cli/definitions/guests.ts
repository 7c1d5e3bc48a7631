import { type Command, InvalidArgumentError, Option } from 'commander';
import type { GuestFlags } from '../flags.ts';

const ANY_ADDRESS = ['0.0.0.0', '::'];

export function withGuestFlags(command: Command): Command {
  const listen = new Option(
    '--listen <host:port>',
    'receive signals from servers at this address during the run',
  );
  const url = new Option(
    '--guest-url <url>',
    'the URL at which servers reach --listen, if they go through NAT or a proxy',
  );
  return command
    .addOption(listen.argParser(hostAndPort).env('HEARTH_LISTEN'))
    .addOption(url.argParser(origin).env('HEARTH_GUEST_URL'))
    .hook('preAction', () => {
      const flags = command.opts<GuestFlags>();
      if (flags.guestUrl && !flags.listen) command.error('error: --guest-url needs --listen');
      if (!flags.guestUrl && ANY_ADDRESS.includes(flags.listen?.host ?? ''))
        command.error(`error: guests cannot call ${flags.listen?.host}: give --guest-url too`);
    });
}

function hostAndPort(text: string): GuestFlags['listen'] {
  const [, bracketed, bare, port] = /^(?:\[(.+)\]|([^:/[\]]+)):(\d{1,5})$/.exec(text) ?? [];
  const host = bracketed ?? bare;
  if (host && Number(port) <= 65_535) return { host, port: Number(port) };
  throw new InvalidArgumentError(
    'Write an address and a port, such as 192.0.2.7:8000 or [2001:db8::7]:8000.',
  );
}

function origin(text: string): string {
  if (/^https?:\/\/[^/?#]+\/?$/.test(text) && URL.canParse(text)) return new URL(text).origin;
  throw new InvalidArgumentError('Write a URL with no path, such as http://203.0.113.7:8000.');
}
