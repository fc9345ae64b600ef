# The cloud providers' command lines. Each is regular enough to be described by its verbs, with the
# exceptions first. What is left out has no effect.

aws:
  flags: --debug --no-cli-auto-prompt --no-sign-request --no-verify-ssl
  harmless: --no-cli-pager --no-paginate
  selects: --profile --region --color --output --query
  values: --ca-bundle --cli-binary-format --cli-connect-timeout --cli-read-timeout
  takes: {url: --endpoint-url}
  other_options: plain
  # The log has the signed request in it.
  when: {--debug: {effect: unknown}}
  subcommands:
    s3:
      values: >-
        --acl --cache-control --checksum-algorithm --checksum-mode --content-disposition --content-encoding --content-language --content-type --copy-props --exclude --include
        --expected-size --expires --expires-in --grants --metadata --metadata-directive --page-size --source-region --sse-c-key --sse-kms-key-id --storage-class --website-redirect
      flags: --recursive --quiet --only-show-errors --no-progress --human-readable --summarize --follow-symlinks --no-follow-symlinks
      subcommands:
        ls: {effect: read, operands: text}
        cp:
          effect: write
          operands: read target
          when: &s3_copy
            --recursive: {set: {recurses: true, follows_links: true, merges: true}}
            --exclude --include: {set: {exact: false}}
            --delete: {effect: destroy, set: {clears: true}}
            --dryrun: {effect: read, dry_run: true, operands: text...}
        sync: {effect: write, operands: read target, set: {recurses: true, follows_links: true, merges: true}, when: *s3_copy}
        mv: {effect: destroy, operands: edit target, when: *s3_copy}
        rm: {effect: destroy, operands: text, when: {--dryrun: {effect: read, dry_run: true}}}
        rb: {effect: destroy, flags: --force, operands: text}
        mb website: {effect: write, operands: text...}
        presign: {effect: secret, operands: text}
    s3api:
      values: --bucket --key --range --version-id --part-number --upload-id --if-match --if-none-match --if-modified-since --if-unmodified-since --checksum-mode --expected-bucket-owner --request-payer
      subcommands:
        get-object get-object-torrent: {effect: write, operands: text... write}
        put-object upload-part: {effect: write, reads: --body}
        create-session: {effect: secret}
        get-* head-* list-* wait: {effect: read, operands: text...}
        delete-* abort-*: {effect: destroy}
        put-* create-* copy-* complete-* restore-*: {effect: write}
    configure:
      subcommands:
        list list-profiles: {effect: read}
        get: {effect: read, operands: text, when: {operand=*key*|*token*: {effect: secret}}}
        export-credentials: {effect: secret}
        set import sso sso-session add-model: {effect: write}
    help: {effect: read}
    # It replays earlier answers, which may have been secrets.
    history: {}
    # Any other service.
    "*":
      subcommands:
        ? >-
          get-secret-value batch-get-secret-value get-random-password get-login get-login-password get-authorization-token get-password-data
          get-instance-access-details get-relational-database-master-user-password download-default-key-pair get-parameters-for-import
          assume-* create-access-key create-key-pair create-service-specific-credential create-token decrypt generate-data-key generate-data-key-pair
          generate-db-auth-token initiate-auth admin-initiate-auth describe-user-pool-client get-api-key list-api-keys get-token* get-*-token get-*-token-*
          get-credentials* get-*-credentials* get-*-secret get-*-password get-*-access get-*-access-details
        : {effect: secret, operands: text...}
        get-parameter get-parameters get-parameters-by-path get-parameter-history get-api-keys:
          effect: read
          abbreviations: true
          operands: text...
          when: {--cli-input-json --cli-input-yaml: {effect: unknown}, --with-decryption --include-values: {effect: secret}}
        # These print environment variables, start-up scripts, pre-shared keys, passwords or signed addresses.
        ? >-
          get-function get-function-configuration describe-instance-attribute describe-vpn-connections get-connection get-connections describe-identity-provider
          get-vpn-connection-device-sample-configuration get-usage-plan-key get-usage-plan-keys describe-connection get-*-url get-*-url-for-*
        : {operands: text...}
        # These write a file that their last operand names.
        ? >-
          invoke invoke-endpoint invoke-model get-job-output get-export get-sdk export-api get-media get-clip get-configuration get-latest-configuration
          get-hosted-configuration-version get-introspection-schema get-snapshot-block get-package-version-asset get-thing-shadow get-raw-message-content
          get-profile get-read-set get-reference get-image-frame get-image-set-metadata get-code-binding-source get-work-unit-results get-map-* get-object
        : effect: write
          values: --function-name --payload --invocation-type --log-type --qualifier --endpoint-name --model-id --content-type --accept --body
          operands: text... maybe
          edits: true
        update-kubeconfig: {effect: write, writes: --kubeconfig, operands: text...}
        deploy package: {effect: write, reads: --template-file, writes: --output-template-file}
        # `get-id` makes an identity, and `receive-message` hides what it receives from others.
        get-id receive-message: {effect: write, operands: text...}
        ? >-
          describe-* list-* get-* batch-get-* batch-describe-* admin-get-* admin-list-* search-* lookup-* filter-* estimate-* simulate-*-policy check-if-*
          validate-template validate-policy test-dns-answer test-event-pattern query scan tail wait help
        : {effect: read, operands: text...}
        delete-* batch-delete-* admin-delete-* terminate-* purge-* deregister-* remove-* release-* schedule-key-deletion close-account: {effect: destroy}
        ? >-
          create-* put-* update-* modify-* set-* add-* attach-* detach-* associate-* disassociate-* authorize-* revoke-* register-* enable-* disable-* start-* stop-*
          reboot-* restore-* run-* send-* execute-* import-* copy-* cancel-* change-* rotate-* tag-* untag-* batch-write-* publish subscribe unsubscribe login logout
        : {effect: write}
gcloud:
  about: -v -h
  flags: -q|--quiet --log-http --no-user-output-enabled
  selects: --project --region --zone
  values: --access-token-file --account --billing-project --configuration --filter --flatten --format --impersonate-service-account --limit --location --sort-by --trace-token --verbosity
  reads: --flags-file
  other_options: plain
  when: {--log-http --flags-file: {effect: unknown}}
  subcommands:
    alpha beta preview: {means: gcloud}
    version help topic cheat-sheet: &gcloud_read {effect: read, operands: text...}
    info: {effect: read, when: {--show-log: {effect: unknown}}}
    init: &gcloud_write {effect: write}
    docker feedback interactive survey: {}
    auth:
      groups: application-default
      subcommands:
        list: *gcloud_read
        print-* describe docker-helper git-helper: &gcloud_secret {effect: secret, operands: text...}
        login revoke activate-service-account configure-docker set-quota-project: {effect: write, operands: text...}
    config:
      groups: configurations
      subcommands:
        list get|get-value describe: *gcloud_read
        config-helper: *gcloud_secret
        set unset create activate rename delete: {effect: write, operands: text...}
    storage:
      groups: buckets objects folders managed-folders notifications hmac
      subcommands:
        ls list du describe get-iam-policy: *gcloud_read
        cat: {operands: text...}
        cp rsync:
          effect: write
          flags: -r|-R|--recursive -n|--no-clobber
          values: -x|--exclude --cache-control --content-type
          operands: read... target
          when:
            -r: {set: {recurses: true}}
            -x: {set: {exact: false}}
            --delete-unmatched-destination-objects: {effect: destroy}
        mv: {effect: destroy, operands: edit... target, set: {recurses: true}}
        rm delete: &gcloud_destroy {effect: destroy, operands: text...}
        sign-url: *gcloud_secret
        create update add-* remove-* set-*: *gcloud_write
    # Any other product. A group that is also a verb, such as `run` or `deploy`, must not be listed,
    # or `gcloud run deploy list` would be a listing.
    "*":
      groups: >-
        *-configs *-policies accelerator-types access-levels accounts address-groups addresses agents apis assets associations attestors authorized-views
        backend-buckets backend-services backup-plans backup-vaults backups batches buckets budgets builds ca-pools catalogs certificates channels clusters
        commitments configs connections connectors constraints consumers custom-constraints custom-jobs dashboards databases datasets delivery-pipelines
        disk-types disks dns-authorizations dns-keys docker domain-mappings domains endpoints entitlements entries environments executions external-vpn-gateways
        features feeds fields files findings firewall-rules fleet folders forwarding-rules gateways groups grpc-routes health-checks http-health-checks
        http-routes hubs images indexes instance-groups instance-templates instances interconnects jobs keyrings keys links locations logs machine-images
        machine-types managed managed-zones maps members memberships meshes metrics models nats network-endpoint-groups networks node-groups node-pools
        node-templates notes occurrences operations os-login packages peerings perimeters policies pools products project-info providers queues record-sets
        regions releases repos repositories reservations revisions roles rollouts routers routes rules schemas scopes service-accounts service-attachments
        services settings sinks snapshots sources spokes ssh-keys ssl-certificates subnets subscriptions tables tags target-http-proxies target-https-proxies
        target-instances target-pools target-ssl-proxies target-tcp-proxies targets tcp-routes templates tiers topics tpu-vm tpus triggers unmanaged uptime
        url-maps users values versions views vpc-access vpn-gateways vpn-tunnels worker-pools workflow-templates workforce-pools workload-identity-pools
        workloads workstations zones
      subcommands:
        access print-* get-key-string get-auth-string reset-windows-password sign-jwt sign-blob generate-login-token: *gcloud_secret
        # It writes a kubeconfig.
        get-credentials: {effect: write, operands: text...}
        ? >-
          list list-* describe get read tail log search search-all-* get-iam-policy get-ancestors get-ancestors-iam-policy get-health get-server-config get-status
          get-effective-firewalls get-serial-port-output
        : *gcloud_read
        ssh: {effect: write, wrapper: launcher, values: --ssh-flag --ssh-key-file --container, scripts: --command, operands: text line}
        scp: {effect: write, flags: --recurse --compress, values: --port --scp-flag --ssh-key-file, operands: read... target, when: {--recurse: {set: {recurses: true}}}}
        deploy submit: {effect: write, takes: {project: --source}, reads: --config --env-vars-file}
        create add: {effect: write, reads: --data-file}
        delete delete-* destroy purge: *gcloud_destroy
        ? >-
          update update-* patch set-* add-* remove-* attach-* detach-* enable disable start stop restart reset resize resume suspend upgrade install import export
          run execute call cancel publish connect replace undelete
        : *gcloud_write
gsutil:
  flags: -m -q -D
  values: -h -i -o -u
  subcommands:
    ls du stat version help: {effect: read, other_options: plain, values: -p, operands: text...}
    cat: {flags: -h, values: -r, operands: text...}
    cp: {effect: write, flags: -r|-R -c -e -n -p -P -v -Z -J, values: -a -j -s -z, writes: -L, operands: read... target, when: {-r: {set: {recurses: true}}}}
    mv: {effect: destroy, operands: edit... target, set: {recurses: true}}
    rsync:
      effect: write
      flags: -r|-R -c -C -e -i -n -p -P -u -U
      values: -a -j -x -y
      operands: read target
      set: {recurses: true, merges: true, depth: 1}
      when:
        -r: {set: {depth: 4096}}
        -x -y: {set: {exact: false}}
        -d: {effect: destroy, set: {clears: true}}
    rm rb: {effect: destroy, flags: -r|-R -a -f, operands: text...}
    mb setmeta compose rewrite: {effect: write, operands: text...}
    signurl: {effect: secret}
    acl cors defacl iam label lifecycle logging versioning web:
      subcommands: {get: {effect: read, operands: text...}, set ch: {effect: write}}
az:
  about: -v -h
  flags: -y|--yes --debug --verbose --only-show-errors
  selects: --subscription -g|--resource-group
  values: -o|--output --query -n|--name -l|--location --ids
  other_options: plain
  when: {--show-secrets --show-values --expose-token: {effect: secret}, --debug: {effect: unknown}}
  subcommands:
    version find: &az_read {effect: read, operands: text...}
    login logout upgrade configure ssh: &az_write {effect: write}
    container:
      subcommands: {list show logs: *az_read, create start stop restart exec: *az_write, delete: {effect: destroy}}
    rest:
      effect: write
      values: -m|--method --headers --resource --uri-parameters|--url-parameters
      uploads: -b|--body
      takes: {url: -u|--url|--uri}
      writes: --output-file
      when: {-m=delete: {effect: destroy}}
    # Any other service. Groups that hold credentials are subcommands, so that their `list` is no read.
    "*":
      groups: >-
        a aaaa account acr action-group activity-log addon address-pool address-space agent alert alert-rule app app-insights application-gateway area artifact
        assignment autoscale availability-set backup blob branch caa cache certificate cluster cname component config consumer-group container cors
        custom-domain data-collection database db definition deployment deployment-slot diagnostic-settings directory disk disk-encryption-set dns elastic-pool
        endpoint entity env environment eventhub express-route extension failover-group feature federated-credential file firewall firewall-rule flexible-server
        frontend-ip fs function group hostname http-listener identity image ingress ip-config iteration job lb local-gateway lock log log-analytics logs
        management-group management-policy manifest member metadata metrics mi mx namespace nat network-rule nic nodepool ns nsg operation origin origin-group
        owner parameter peering permission pipeline plan policy pool pr private-dns private-endpoint probe profile project provider ptr public-ip queue
        recommendation record-set ref registry relation release replica replication repo repository reviewer revision role route route-table rule runs
        scheduled-query server service service-endpoint service-principal share signed-in-user slot snapshot soa sp sql srv ssl state sub subnet subscription
        table tag task team template-spec tenant topic traffic-manager txt usage user vault vm vnet vnet-gateway vnet-integration waf-policy watcher wiki
        work-item workspace zone
      subcommands:
        secret:
          subcommands:
            show download: &az_secret {effect: secret, writes: -f|--file, operands: text...}
            list list-versions list-deleted: *az_read
            set: {effect: write, reads: -f|--file}
            delete purge remove: &az_destroy {effect: destroy, operands: text...}
        keys credential appsettings connection-string admin-key query-key:
          subcommands: {list show renew regenerate reset: *az_secret, set create: *az_write, delete: *az_destroy}
        ? >-
          get-access-token create-for-rbac generate-sas show-connection-string list-*keys* list-*key list-*credential* list-*secret* list-*token* list-connection-*
          list-publishing-* show-*key* show-*secret*
        : *az_secret
        get-credentials install-cli: {effect: write, writes: -f|--file}
        list list-* show show-* exists check-name get-instance-view get-upgrades get-versions query tail wait version: *az_read
        upload: {effect: write, reads: -f|--file}
        upload-batch: {effect: write, values: --pattern, reads: -s|--source, set: {recurses: true}, when: {--pattern: {set: {exact: false}}}}
        download: {effect: write, writes: -f|--file}
        download-batch: {effect: write, writes: -d|--destination}
        delete delete-* purge remove: *az_destroy
        create: {effect: write, reads: -f|--template-file, uploads: -p|--parameters}
        update set set-* add assign attach detach start stop restart deallocate resize scale upgrade deploy up import export invoke run swap enable disable login clear: *az_write
