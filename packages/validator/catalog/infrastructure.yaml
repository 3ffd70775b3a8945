# Infrastructure as code, configuration management, service discovery, secrets, backups and application consoles.
# What applies a plan, a playbook or a recipe is `unknown`: its effect is in files that rbk does not read.

terraform tofu tf:
  effect: read
  net: true
  writes: true
  syntax: go
  variables: TF_* AWS_* GOOGLE_* CLOUDSDK_* ARM_*
  target: { label: Terraform workspace, args: workspace show, show: -chdir }
  secretHelp: set TF_VAR_<name> in the step's `env`
  flags: -version -v -no-color -auto-approve -json -raw -compact-warnings -detailed-exitcode -input -lock -refresh
  values: -chdir -var -var-file -target -state -lock-timeout -parallelism
  options: { -help -h: dry-run }
  read: show output validate version graph metadata
  write: get import refresh untaint login logout
  # A tainted resource is destroyed by the next apply.
  destructive: destroy taint force-unlock
  commands:
    # A copy replaces the state that the new backend holds.
    init: { effect: write, values: -backend-config, options: { -force-copy: { effect: destructive, literal: true } } }
    plan:
      { effect: read, flags: -destroy -refresh-only, values: -replace, options: { -out -generate-config-out: output } }
    apply:
      {
        options:
          {
            -destroy: destructive,
            -replace: { value: true, effect: destructive },
            -refresh-only: { value: optional, when: { <none> true: { sets: write } } },
          },
      }
    fmt:
      {
        effect: write,
        flags: -recursive -diff,
        options: { -check: { value: optional, when: { <none> true: { sets: read } } } },
      }
    providers: { effect: read, read: schema, write: lock mirror }
    workspace env: { read: list show, write: select new, destructive: delete }
    state:
      read: list show pull
      write: mv replace-provider
      destructive: push
      commands:
        rm: { effect: destructive, options: { -dry-run: &dry-run { value: optional, when: { <none> true: dry-run } } } }

terragrunt:
  like: terraform
  variables: TF_* TG_* TERRAGRUNT_* AWS_* GOOGLE_* CLOUDSDK_* ARM_*
  flags: -all -non-interactive -terragrunt-non-interactive
  values: -working-dir -terragrunt-working-dir -config -terragrunt-config -log-level -terragrunt-log-level
  target: { label: Terragrunt folder, script: pwd, show: -working-dir -terragrunt-working-dir }
  groups: run-all run
  read: output-all validate-all plan-all graph-dependencies terragrunt-info
  destructive: destroy-all
  commands:
    # It runs another command over the graph of modules.
    graph: { destructive: destroy }

pulumi:
  net: true
  writes: true
  variables: PULUMI_* AWS_* GOOGLE_* ARM_*
  target: { label: Pulumi stack, args: stack --show-name, forward: -C --cwd -s --stack }
  flags: --non-interactive -y --yes --show-name -i --show-ids -u --show-urns --show-secrets -j --json
  values: -C --cwd -s --stack --color -v --verbose
  read: whoami version about logs
  write: refresh login logout import
  destructive: destroy down cancel
  commands:
    up update: { options: { --replace --target-replace: { value: true, effect: destructive } } }
    preview pre: { effect: read, options: { --save-plan --import-file: output } }
    config: { effect: read, read: get, write: set set-all cp refresh, destructive: rm rm-all }
    state: { write: unprotect protect rename, destructive: delete }
    stack:
      effect: read
      read: ls output history
      write: init select rename
      destructive: rm import
      commands: { export: { effect: read, options: { --file: output } } }

cdk sam serverless sls:
  net: true
  writes: true
  variables: AWS_* CDK_*
  values: --profile --region
  destructive: destroy delete remove rollback

packer:
  net: true
  writes: true
  syntax: go
  variables: PACKER_* PKR_VAR_*
  read: validate inspect version
  write: init
  commands:
    fmt: { effect: write, options: { -check: { sets: read } } }
    build: { options: { -force: destructive } }

ansible:
  effect: read
  net: true
  remote: true
  variables: &ansible-variables ANSIBLE_* SSH_AUTH_SOCK
  target: &ansible-target { label: Ansible inventory, show: -i --inventory -l --limit }
  flags: -b --become -s --sudo -K --ask-become-pass -k --ask-pass -o --one-line -v --verbose -D --diff -C --check --version --list-hosts --ask-vault-pass
  values: >-
    -i --inventory --inventory-file -l --limit -u --user -f --forks -T --timeout -c --connection --become-user
    --become-method --private-key --key-file --vault-id --vault-password-file -B --background -P --poll
  options:
    -t --tree: output
    -e --extra-vars --ssh-common-args --ssh-extra-args: code
    -M --module-path: script
    -m --module-name:
      when:
        ? >-
          shell command raw ansible.builtin.shell ansible.builtin.command ansible.builtin.raw ping setup gather_facts
          service_facts package_facts stat slurp ansible.builtin.ping ansible.builtin.setup
        : {}
        reboot ansible.builtin.reboot: destructive
        "*": unknown
    # The arguments of a module are read as a script too: `key=value` words then do nothing.
    -a --args:
      - is: shell
      - literal: true
        when:
          "*state=absent* *state=stopped* *state=restarted* *state=removed* *state=unmounted*": destructive
          "*{{* *{%* *executable=* *fact_path=*": unknown

ansible-playbook:
  net: true
  variables: *ansible-variables
  target: *ansible-target
  # --check lowers nothing, since a task can opt out of it.
  flags: -b --become -K -k -v --verbose -D --diff -C --check
  values: -i --inventory -l --limit -u --user -t --tags --skip-tags -e --extra-vars -f --forks --vault-password-file
  options: { --syntax-check --list-tasks --list-hosts --list-tags --version: { sets: read } }
  operands:
    literal: true
    without: --syntax-check
    when: { "*restart*.y*ml *reboot*.y*ml *destroy*.y*ml *decommission*.y*ml *teardown*.y*ml": destructive }
ansible-inventory:
  {
    effect: read,
    net: true,
    variables: *ansible-variables,
    values: -i --inventory --host -l --limit,
    options: { --output: output },
  }
ansible-doc: read
ansible-config: { variables: ANSIBLE_*, read: list dump view }
ansible-vault: { writes: true, variables: ANSIBLE_*, read: view, write: encrypt decrypt rekey encrypt_string }
ansible-galaxy:
  {
    net: true,
    writes: true,
    variables: ANSIBLE_*,
    groups: role collection,
    read: list info search,
    write: install init,
    destructive: remove delete,
  }

salt-call:
  net: true
  variables: SALT_*
  flags: --local -G --grain -E --pcre -L --list -C --compound -N --nodegroup -I --pillar -S --ipcidr -v --verbose --no-color -s --static --async --summary
  values: -t --timeout -b --batch --batch-size --out --output -l --log-level -c --config-dir --state-output
  options: { --out-file --output-file: { is: output, literal: true } }
  read: >-
    test.ping test.version test.versions_report grains.get grains.item grains.items grains.ls pillar.get pillar.item
    pillar.items disk.usage disk.percent disk.inodeusage status.uptime status.loadavg status.meminfo status.diskusage
    service.status service.get_all service.enabled service.available pkg.version pkg.list_pkgs network.interfaces
    network.ip_addrs state.show_sls state.show_top state.show_highstate saltutil.running file.file_exists file.read file.stats mine.get sys.doc
  write: service.start service.enable service.reload saltutil.refresh_pillar saltutil.sync_all grains.setval pkg.install pkg.refresh_db mine.update file.mkdir
  destructive: >-
    service.stop service.restart system.reboot system.halt system.poweroff system.shutdown pkg.remove pkg.purge
    file.remove user.delete ps.kill_pid ps.pkill saltutil.kill_* saltutil.term_*
  commands:
    cmd.run cmd.shell cmd.run_all cmd.run_stdout cmd.retcode:
      effect: read
      operands:
        - { at: 1, is: shell }
        - { at: 1, literal: true, when: { "cmd=*": unknown } }
        - { from: 2, when: { "runas=* cwd=* timeout=*": {}, "*": unknown } }
salt salt-ssh:
  net: true
  variables: SALT_*
  flags: -G --grain -E --pcre -L --list -C --compound -N --nodegroup -I --pillar -S --ipcidr -v --verbose --no-color -s --static --async --summary
  values: -t --timeout -b --batch --batch-size --out --output -l --log-level -c --config-dir --state-output
  options: { --out-file --output-file: { is: output, literal: true } }
  commands:
    "*": { like: salt-call, remote: true }
salt-run:
  {
    net: true,
    read: manage.up manage.down manage.status manage.versions jobs.active jobs.list_jobs jobs.lookup_jid jobs.print_job,
    write: fileserver.update,
  }
salt-key:
  effect: read
  writes: true
  strict: true
  flags: -L --list-all -F --finger-all -P --print-all -y --yes --no-color
  values: -l --list -f --finger -p --print --out
  options:
    -a --accept: { value: true, effect: write }
    -A --accept-all: write
    -d --delete -r --reject: { value: true, effect: destructive }
    -D --delete-all -R --reject-all: destructive

puppet:
  net: true
  writes: true
  variables: FACTER_*
  options: { --version: { sets: read } }
  read: lookup describe help
  commands:
    agent:
      flags: -t --test
      options: { --enable --disable: { sets: write }, --fingerprint: { sets: read } }
    facts: { effect: read, read: show find }
    config: { read: print, write: set, destructive: delete }
    parser: { read: validate }
    module: { read: list, write: install upgrade, destructive: uninstall }
    node cert ssl: { read: list status show verify, write: sign, destructive: clean deactivate purge revoke }
    resource:
      effect: read
      options: { -e --edit: unknown }
      operands: { when: { ensure=absent ensure=stopped ensure=purged: destructive, "*=*": unknown } }
puppetserver:
  { net: true, writes: true, groups: ca, read: list, write: sign generate reload, destructive: clean revoke stop }
facter ohai: { effect: read, variables: FACTER_*, options: { --custom-dir --external-dir --directory: script } }

chef-client cinc-client: { net: true, writes: true, options: { -v --version: { sets: read } } }
chef-client-enable chef-client-disable: { effect: write, net: true, writes: true }
chef-client-is-enabled: read
berks: { net: true, writes: true, read: list show outdated info, write: install update upload vendor apply }

knife:
  net: true
  variables: CHEF_* KNIFE_HOME SSH_AUTH_SOCK
  target: { label: Chef server, args: config get chef_server_url, forward: -c --config --profile }
  flags: -y --yes -V --verbose --no-color
  values: -c --config --profile -s --server-url -k --key -u --user -E --environment -F --format
  options: { -h --help: dry-run }
  groups: node role environment client user cookbook data bag vault tag group acl org opc run_list key bulk from config ssl supermarket
  read: list show search status diff deps get check isvault
  write: create add set file upload
  destructive: delete remove clear reregister rotate
  commands:
    download fetch: { effect: write, writes: true }
    update refresh:
      { effect: write, options: { --clean --clean-unknown-clients: { effect: destructive, literal: true } } }
    upload: { effect: write, options: { --purge: destructive } }
    ssh:
      flags: -m --manual-list -e --exit-on-error --no-host-key-verify -A --forward-agent
      values: -a --attribute -C --concurrency -x --ssh-user -P --ssh-password -p --ssh-port -i --identity-file --ssh-identity-file -G --ssh-gateway -t --ssh-timeout
      remote: true
      runs: { after: 1, join: true }

pdsh clush:
  net: true
  remote: true
  variables: PDSH_* WCOLL SSH_AUTH_SOCK
  target: { label: Hosts, show: -w -g -x }
  flags: -a -b -B -L -N -S -q
  values: -w -g -x -l -f -t -u
  options: { -R: { when: { ssh: {}, "*": unknown } }, -o: code, -c --copy --rcopy: { effect: unknown, writes: true } }
  runs: { join: true }
pssh parallel-ssh:
  net: true
  remote: true
  variables: PSSH_* SSH_AUTH_SOCK
  target: { label: Hosts, show: -h --hosts -H --host }
  flags: -i --inline --inline-stdout -P --print -v --verbose -A --askpass
  values: -h --hosts -H --host -l --user -p --par -t --timeout
  options:
    { -o --outdir -e --errdir: output, -x --extra-args -X --extra-arg -O --option: code, -I --send-input: unknown }
  runs: { join: true }
pscp parallel-scp pdcp: { effect: write, net: true, variables: SSH_AUTH_SOCK }
pnuke parallel-nuke: { effect: destructive, net: true, variables: SSH_AUTH_SOCK }
dshbak: { effect: read, options: { -d: output } }

tsh:
  net: true
  variables: TELEPORT_*
  values: --proxy --user -l --login --cluster -i --identity
  read: ls status clusters version
  commands:
    login logout scp: { effect: write, writes: true }
    kube db apps: { writes: true, read: ls, write: login logout }
    kubectl:
      {
        like: kubectl,
        target:
          { label: Kubernetes context, args: kubectl config current-context, namedBy: --context, show: -n --namespace },
      }
    ssh: { flags: -A -t, values: -p, remote: true, runs: { after: 1, join: true } }

consul:
  net: true
  syntax: go
  variables: CONSUL_*
  target: { label: Consul agent, script: 'echo "${CONSUL_HTTP_ADDR:-127.0.0.1:8500}"', show: -http-addr -datacenter }
  secretHelp: set CONSUL_HTTP_TOKEN in the step's `env`
  values: -http-addr -token -token-file -datacenter -namespace -partition -ca-file -client-cert -client-key
  options: { -h -help: dry-run }
  read: members info monitor catalog rtt version validate help keygen troubleshoot
  write: join reload
  destructive: leave force-leave
  commands:
    kv: { read: get export, write: put import, destructive: delete }
    maint: { effect: read, values: -service -reason, options: { -enable -disable: write } }
    services: { write: register export, destructive: deregister }
    config intention peering namespace partition:
      read: list read get check match
      write: write create update
      destructive: delete
    acl:
      groups: token policy role auth-method binding-rule
      read: list read
      write: create update clone bootstrap set-agent-token
      destructive: delete
    operator:
      groups: raft autopilot usage
      read: list-peers get-config state instances
      write: set-config
      destructive: remove-peer transfer-leader
    snapshot: { writes: true, read: inspect, write: save, destructive: restore }
    keyring:
      {
        options:
          {
            -list -list-primary: { sets: read },
            -install -use: { value: true, effect: write },
            -remove: { value: true, effect: destructive },
          },
      }
    watch:
      {
        effect: read,
        values: -type -state -service -key -prefix -name -tag,
        flags: -passingonly,
        runs: { join: true, bare: read },
      }
    debug: { effect: write, writes: true }
    exec: { values: -node -service -tag -wait, remote: true, runs: { join: true } }

vault bao:
  net: true
  syntax: go
  variables: VAULT_* BAO_*
  target: { label: Vault server, script: 'echo "${VAULT_ADDR:-https://127.0.0.1:8200}"', show: -address -namespace }
  secretHelp: give `key=-` and pipe the value to it
  flags: -tls-skip-verify
  values: -address -namespace -ns -format -field -mount -ca-cert
  options: { -h -help: dry-run }
  read: status list version version-history path-help monitor print
  write: unwrap patch
  destructive: delete
  commands:
    login debug: { effect: write, writes: true }
    # Reading some paths makes a credential and its lease.
    read:
      effect: read
      options: { -wrap-ttl: { value: true, effect: write, literal: true } }
      operands:
        - { at: 1, literal: true, when: { "*/creds/* */sts/* */token/* */key/* */token */key */code/*": write } }
    write:
      effect: write
      flags: -f -force
      operands:
        - at: 1
          literal: true
          when:
            {
              "*revoke* *destroy* *delete* *rotate* */tidy* */trim *sys/seal *step-down *remove-peer *snapshot* *demote *promote *disable": destructive,
            }
        - { at: 1, when: { "sys/* /sys/*": unknown } }
    kv:
      read: list
      write: put patch undelete rollback enable-versioning
      destructive: delete destroy
      commands:
        get:
          effect: read
          options: { -wrap-ttl: { value: true, effect: write, literal: true } }
          operands: { at: 1, literal: true, when: { "database/creds/* aws/creds/* aws/sts/*": write } }
        metadata: { read: get, destructive: delete }
    secrets auth audit policy namespace plugin:
      read: list read lookup info help
      write: enable tune write create register
      destructive: disable delete deregister move
    token lease: { read: lookup capabilities, write: create renew, destructive: revoke }
    operator:
      read: key-status members usage
      write: unseal
      destructive: seal step-down rotate
      commands:
        init: { effect: write, options: { -status: { sets: read } } }
        rekey generate-root: { options: { -status: { sets: read } } }
        raft:
          read: list-peers configuration
          write: join
          destructive: remove-peer
          commands:
            autopilot: { read: state get-config, write: set-config }
            snapshot: { writes: true, read: inspect, write: save, destructive: restore }

nomad:
  net: true
  syntax: go
  variables: NOMAD_*
  target:
    { label: Nomad server, script: 'echo "${NOMAD_ADDR:-http://127.0.0.1:4646}"', show: -address -region -namespace }
  values: -address -region -namespace -token
  options: { -h -help: dry-run }
  groups: job alloc node server deployment eval namespace volume var service acl policy token quota plugin system operator raft autopilot scheduler
  read: status node-status alloc-status eval-status server-members logs fs inspect history allocs deployments plan validate list info get members list-peers get-config agent-info monitor version checks self
  write: eligibility promote pause resume put join
  destructive: stop restart signal revert gc purge delete deregister detach fail force-leave remove-peer transfer-leadership
  commands:
    drain node-drain:
      effect: destructive
      flags: -self -yes
      options: { -disable: { value: optional, when: { <none> true: { sets: write } } }, -enable: destructive }
    scale: { effect: write, operands: { at: -1, when: { <zero>: destructive } } }
    snapshot: { writes: true, read: inspect, write: save, destructive: restore }
    exec: { flags: -i -t -job, values: -task -group, remote: true, runs: { after: 1 } }

sops:
  net: true
  writes: true
  variables: SOPS_* AWS_* GOOGLE_APPLICATION_CREDENTIALS AZURE_* VAULT_* GNUPGHOME
  values: --config --input-type --output-type --extract --age --kms --pgp
  options:
    -d --decrypt -e --encrypt: { sets: read }
    -i --in-place -r --rotate: write
    --set: { value: true, effect: write }
    --output: output
  # A file alone is opened in an editor.
  other: unknown
  read: decrypt encrypt filestatus
  write: updatekeys set rotate
  commands:
    exec-env exec-file: { operands: [{ effect: unknown }, { at: 2, is: shell }] }

restic:
  net: true
  writes: true
  variables: RESTIC_* AWS_* B2_* AZURE_* GOOGLE_*
  target: { label: restic repository, script: 'echo "${RESTIC_REPOSITORY:-}"', show: -r --repo }
  flags: -q --quiet -v --verbose --json --no-lock --no-cache --insecure-tls
  values: -r --repo --repository-file -p --password-file --cache-dir --cacert -o --option --limit-upload --limit-download --tag --host
  options: { --password-command: { is: shell, literal: true } }
  read: snapshots ls find stats diff cat list check version
  write: init copy tag unlock
  destructive: rewrite repair migrate
  commands:
    backup: { effect: write, options: { --stdin-from-command: unknown } }
    dump: { effect: read, options: { -t --target: output } }
    restore:
      { effect: write, options: { --delete: destructive, -t --target: { literal: true, when: { /: destructive } } } }
    forget prune: { effect: destructive, flags: --prune, options: { -n --dry-run: *dry-run } }
    key: { read: list, write: add, destructive: remove passwd }

borg:
  net: true
  writes: true
  variables: BORG_* SSH_AUTH_SOCK
  flags: -v --verbose --info -p --progress
  values: -r --repo --lock-wait
  options: { --rsh --remote-path: { is: program, literal: true } }
  read: list info diff repo-list repo-info
  write: init repo-create extract export-tar rename break-lock
  destructive: compact recreate repo-delete
  commands:
    create: { effect: write, options: { --content-from-command --paths-from-command: unknown } }
    check: { effect: read, options: { --repair: destructive } }
    prune delete: { effect: destructive, flags: --list -s --stats, options: { -n --dry-run: dry-run } }

# Omnibus packages share these commands.
omnibus-ctl packagecloud-ctl opscode-ctl supermarket-ctl chef-backend-ctl chef-manage-ctl:
  net: true
  writes: true
  read: status tail service-list show-config help cluster-status
  write: start once hup
  # `reconfigure` restarts each service whose configuration changed.
  destructive: stop restart kill graceful-kill term int cleanse uninstall reconfigure upgrade remove-accounts

chef-server-ctl:
  like: omnibus-ctl
  read: "*-list *-show list-* version"
  write: "*-create add-* org-user-add grant-*"
  destructive: "*-delete delete-* remove-* org-user-remove restore rotate-*"
  commands:
    backup: destructive

gitlab-ctl:
  like: omnibus-ctl
  read: check-config diff-config
  write: backup-etc renew-le-certs
  destructive: pg-upgrade revert-pg-upgrade registry-garbage-collect replicate-geo-database promote-* pgb-kill reset-grafana
  commands:
    deploy-page: { read: status, write: up down }
    geo: { destructive: promote }
    patroni:
      read: members check-leader check-replica check-standby-leader
      write: pause resume reload
      destructive: failover switchover restart reinitialize-replica
gitlab-backup: { net: true, writes: true, write: create, destructive: restore }

# A task is the project's own code. Only the tasks that frameworks ship are rated, and names that plainly destroy.
rake gitlab-rake foreman-rake:
  net: true
  writes: true
  variables: RAILS_* RACK_ENV BUNDLE_* DATABASE_URL
  flags: -t --trace -s --silent -q --quiet -v --verbose
  options:
    -T --tasks -D --describe: { value: optional, sets: read }
    -e --execute -p --execute-print -E --execute-continue: code
    -f --rakefile -r --require -R --rakelibdir: script
  effect: unknown
  operands:
    - when:
        ? >-
          about routes db:version db:migrate:status db:migrate:status:* geo:status gitlab:check gitlab:env:info
          gitlab:app:check gitlab:geo:check gitlab:gitaly:check gitlab:gitlab_shell:check gitlab:sidekiq:check gitlab:ldap:check
          gitlab:artifacts:check gitlab:lfs:check gitlab:uploads:check gitlab:doctor:secrets gitlab:background_migrations:status
        : { sets: read }
        RAILS_ENV=* SANITIZE=* VERBOSE=*: {}
        "*": unknown
    - literal: true
      when:
        "*.destroy *.destroy[!_]* *.destroy_all* *.delete_all*": destructive
        "*=*": {}
        ? >-
          *:drop *:drop:* *:drop_* *:reset *:reset:* *:purge *:purge:* *:purge_* *:truncate* *:delete* *:destroy* *:remove*
          *:clear *:clear:* *:clobber *:prune* *:cleanup *:cleanup:* *:restore *:rollback *:rollback:* *:migrate:down
          *:migrate:down:* *:migrate:redo *:schema:load *:structure:load *:seed:replant db:setup gitlab:setup
        : destructive

rails gitlab-rails:
  like: rake
  options: { -e --environment: { value: true } }
  commands:
    runner r:
      operands:
        - { at: 1, is: code }
        - { literal: true, when: { "*delete* *destroy* *drop* *purge* *remove* *truncate*": destructive } }

django-admin manage.py:
  net: true
  writes: true
  variables: DJANGO_* DATABASE_URL
  values: --settings --database -v --verbosity
  read: check showmigrations sqlmigrate diffsettings inspectdb version help
  write: createsuperuser changepassword makemigrations createcachetable
  destructive: flush reset_db clearsessions clear_cache remove_stale_contenttypes
  commands:
    dumpdata: { effect: read, options: { -o --output: output } }
    collectstatic: { effect: write, options: { -c --clear: destructive } }
    migrate: { options: { --plan --check: { sets: read } }, operands: { literal: true, when: { zero: destructive } } }
    shell: { options: { -c --command: code } }

flyway liquibase alembic:
  net: true
  variables: FLYWAY_* LIQUIBASE_* ALEMBIC_CONFIG
  values: -c --config
  read: info status history current heads validate
  destructive: clean undo drop-all dropAll rollback rollback-count rollbackCount downgrade

juju:
  net: true
  variables: JUJU_*
  target: { label: Juju model, args: switch, show: -m --model }
  values: -m --model
  read: status debug-log models controllers machines actions offers storage spaces whoami version show-* list-*
  write: deploy add-* integrate relate expose
  destructive: remove-* destroy-* kill-controller
  commands:
    ssh: { values: --container, remote: true, runs: { after: 1, join: true } }
    exec: { flags: --all, values: -u --unit -a --application --machine, remote: true, runs: { join: true } }

gitlab-runner:
  net: true
  writes: true
  options: { -v --version: { sets: read } }
  read: status list
  write: start register install
  destructive: stop restart unregister uninstall
  commands:
    verify: { effect: read, options: { --delete: destructive } }

airflow:
  net: true
  variables: AIRFLOW*
  groups: dags tasks pools variables connections providers jobs
  read: list list-runs list-jobs list-import-errors state states-for-dag-run get check version
  write: pause unpause
  destructive: delete clear

temporal:
  net: true
  variables: TEMPORAL_*
  values: --address -n --namespace --env
  groups: workflow schedule task-queue operator namespace cluster batch
  read: list describe show count health
  destructive: terminate cancel delete reset

# What runs a runbook, answers for a person or opens a shell is `unknown`.
rbk:
  writes: true
  variables: RBK_HOME RBK_CONFIG XDG_STATE_HOME XDG_CONFIG_HOME
  read: list show diff status log
  write: new learn export
  unknown: run resume abort rollback approve deny answer record setup
  commands:
    validate: { effect: read, options: { --fix: write } }
    prune: { effect: destructive, options: { --older-than --keep: { value: true }, --json: {}, --dry-run: dry-run } }
    test: { effect: read, options: { --junit: output } }
    versions:
      effect: read
      other: read
      read: list show digest
      write: propose
      unknown: promote restore approve reject revoke
