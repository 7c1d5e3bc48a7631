/** Where heat-cfntools looks for its files. Older agents look in the second place. */
export const DATA_FOLDERS = ['/var/lib/heat-cfntools', '/var/lib/cloud/data'] as const;

/** Teaches cloud-init to save each `text/x-cfninitdata` part as a file. */
export const PART_HANDLER = `#part-handler
import os


def list_types():
    return ["text/x-cfninitdata"]


def handle_part(data, content_type, filename, payload):
    if content_type not in list_types():
        return
    content = payload if isinstance(payload, bytes) else payload.encode("utf-8")
    for folder in ${JSON.stringify(DATA_FOLDERS)}:
        if not os.path.isdir(folder):
            os.makedirs(folder, 0o700)
        flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
        with os.fdopen(os.open(os.path.join(folder, filename), flags, 0o600), "wb") as saved:
            saved.write(content)
`;

/** Templates call heat-cfntools by their paths under /opt/aws/bin, even from a script that cloud-init runs itself. */
export const BOOTHOOK = `#!/bin/sh
if command -v cfn-create-aws-symlinks >/dev/null; then cfn-create-aws-symlinks; fi
exit 0
`;

/** Keeps what scripts print in the file where people look for it. Not every image's own settings do. */
export const OUTPUT_LOG = `output:
  all: "| tee -a /var/log/cloud-init-output.log"
`;

/** Runs the user's script, with the log and the marker of success that templates wait on. */
export const RUNNER = `#!/bin/sh
folder=${DATA_FOLDERS[0]}
script=$folder/cfn-userdata
log=/var/log/heat-provision.log
(umask 077; : >>"$log")

if [ "$(head -c 2 "$script")" = '#!' ]; then
  chmod 700 "$script"
  "$script" >>"$log" 2>&1
  status=$?
else
  echo 'The user data is not a script, so it was not run. A cloud-config needs user_data_format: RAW.' >>"$log"
  status=0
fi

cat "$log"
[ "$status" -eq 0 ] && date >"$folder/provision-finished"
exit "$status"
`;
