# For an unattended agent in a throw-away container.
#
#   Runs unasked   everything but what follows
#   Is refused     reading or printing credentials, publishing (pushes, pull requests, comments,
#                  packages and deployments), destroying what is remote, unlisted hosts, and the
#                  guard's entries that callgate.yaml does not exempt
#
# The agent can write a program that does what is refused here. So also give the container few
# credentials and a firewall, and keep this policy outside it.
format: callgate/1
rules:
- id: everything
  allow: "*"
- id: read-anywhere
  allow: "*"
  when: {file.read: "/**"}
- id: write-anywhere
  allow: "*"
  when: {file.write: "/**"}

# credentials.yaml lists the files that may not be read.
- id: print-credentials
  deny: bash
  when:
    command.program: [printenv, env, gh, glab, kubectl, helm, terraform, tofu, pulumi, aws, gcloud, az, vault, op]
    command.effect: secret
- id: print-tokens
  deny: bash
  when:
    command: [git credential fill, git credential-* get, npm token *, "{echo,printf} *$*_{TOKEN,SECRET,PASSWORD,KEY}*"]

- id: publish
  deny: bash
  when:
    command:
    - "{git,git subtree,git lfs,docker,docker compose,podman,helm,gem,dotnet nuget} push *"
    - "{cargo,npm,pnpm,yarn,bun,deno,uv,poetry,hatch,pdm,flit,lerna,changeset,vsce} publish *"
    - "{gradle,gradlew} publish* *"
    - "{npm unpublish,cargo yank,gem yank,git send-email} *"
    - docker * --push *
    - "{mvn,wrangler,netlify,fly,flyctl,firebase,vercel,serverless,cdk,sam} deploy *"
    - "{twine upload,*setup.py *upload,vercel --prod,semantic-release,goreleaser release} *"
  unless: {command: "{cargo,npm,pnpm} publish --dry-run"}
  message: Leave your work in the workspace. A person publishes it.
- id: change-what-is-remote
  deny: bash
  when:
    command.program: [gh, glab, kubectl, oc, helm, terraform, tofu, pulumi, aws, gcloud, gsutil, az, doctl, eksctl, heroku]
    command.effect: [write, destroy]
  unless:
    command:
    - gh {repo clone,pr checkout,pr ready,release download,run download,run rerun} *
    - "{terraform,tofu} {init,fmt,plan,validate} *"
    - helm {dependency,package,pull,repo,template} *
    - kubectl config {use-context,set-context} *
- id: take-down-a-deployment
  deny: bash
  when:
    command: "{cdk,fly,flyctl,vercel,netlify,wrangler,firebase,serverless,sam} *{destroy,delete,remove} *"
- id: change-a-listed-host
  deny: bash
  when:
    command: "curl *{github.com,pypi.org,npmjs.org,crates.io}*"
    command.options.--request: [POST, PUT, PATCH, DELETE]

- id: unlisted-hosts
  deny: "*"
  unless:
    url.host:
    - localhost
    - 127.0.0.1
    - 0.0.0.0
    - "::1"
    - "{,api.,codeload.}github.com"
    - "*.githubusercontent.com"
    - "{pypi.org,files.pythonhosted.org,registry.npmjs.org,crates.io,*.crates.io,proxy.golang.org}"
    - "{docker.io,ghcr.io,quay.io}"
    - "{docs.rs,docs.python.org,pkg.go.dev,developer.mozilla.org}"
