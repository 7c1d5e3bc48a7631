# One call gives Ansible every node's variables.
list_hostvars: true
