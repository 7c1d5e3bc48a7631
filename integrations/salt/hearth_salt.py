"""What Hearth's pillar and tops modules share."""
import json
import logging
import runpy
from pathlib import Path

hearth = runpy.run_path(str(Path(__file__).resolve().parent.parent / 'hearth_command.py'))
log = logging.getLogger('salt.hearth')

# The modules' own options. Any other is a setting of the model, as under Salt's `reclass` key.
MODULE_OPTIONS = ('command', 'config', 'environments', 'allow_adapter_env_override', 'propagate_pillar_data_to_reclass')


def ask(mode, minion_id, options, master_options, environment, facts):
    """What `hearth reclass-salt` says of one minion. `environment` is the one that the minion asked for, if any."""
    command = [options.get('command', 'hearth'), 'reclass-salt', f'--{mode}={minion_id}']
    command += _model_flags(options, master_options, environment)
    try:
        data, warnings = hearth['run'](command, facts)
    except hearth['HearthError'] as error:
        log.error('Hearth cannot render %s: %s', minion_id, error)
        # Salt shows this to the minion, and Hearth's report may quote other nodes' files.
        raise RuntimeError("Hearth cannot render this node. The master's log has the cause.") from None
    if warnings:
        log.warning('Hearth, on %s: %s', minion_id, warnings)
    return data


def _model_flags(options, master_options, environment):
    settings = {name: value for name, value in options.items() if name not in MODULE_OPTIONS}
    folders = options.get('environments')
    if folders and environment:
        if environment not in folders:
            raise RuntimeError(f'Hearth has no model for the environment {environment!r}.')
        settings['inventory_base_uri'] = folders[environment]
    elif 'inventory_base_uri' not in settings and 'config' not in options:
        settings['inventory_base_uri'] = folders['base'] if folders else master_options['file_roots']['base'][0]

    flags = [f'--setting={name}={json.dumps(value, ensure_ascii=False)}' for name, value in settings.items()]
    if 'config' in options:
        flags.append(f'--config={options["config"]}')
    if environment and (folders or options.get('allow_adapter_env_override')):
        flags.append(f'--node-environment={environment}')
    return flags
