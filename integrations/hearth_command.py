"""Runs `hearth` for the Salt modules and the Kapitan back end."""
import json
import subprocess

import yaml


class HearthError(Exception):
    """Hearth did not run, or the model does not render. The message is Hearth's own report."""


def run(command, facts=None):
    """The data that a reclass stand-in prints, and its warnings as text."""
    command = [*command, '--output=exact-json', '--setting=pretty_print=false']
    if facts is not None:
        command.append('--facts=-')
    try:
        done = subprocess.run(
            command,
            input=json.dumps(facts, default=str),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding='utf-8',
            check=False,
        )
    except OSError as error:
        raise HearthError(f'Cannot run {command[0]}: {error.strerror}.') from error
    if done.returncode != 0:
        raise HearthError(done.stderr.strip() or f'{command[0]} ended with the status {done.returncode}.')
    return json.loads(done.stdout, object_hook=_read_exactly), done.stderr.strip()


def _read_exactly(mapping):
    """What JSON cannot hold, such as a date, arrives as YAML."""
    return yaml.safe_load(mapping['$yaml']) if '$yaml' in mapping else mapping
