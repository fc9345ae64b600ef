# Cloud providers, and the tools that provision them.

terraform tofu terragrunt: {style: words, directory: -chdir, subcommands: {}}
pulumi: {values: -s --stack, directory: -C --cwd, subcommands: {}}
aws: {flags: --debug --no-cli-pager --no-paginate, values: --endpoint-url --output --profile --query --region, subcommands: {}}
gcloud az: {flags: -q --quiet, values: --account --configuration --format --project --subscription, subcommands: {}}
