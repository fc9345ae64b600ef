# For an unattended agent in a throw-away container.
#
#   Runs unasked   everything but what follows
#   Is refused     reading or printing credentials, publishing (pushes, pull requests, packages and
#                  deployments), destroying what is remote, and unlisted hosts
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

- id: publish
  deny: bash
  when:
    command:
    - "{git,docker,podman,helm,gem,dotnet nuget} push *"
    - "{cargo,npm,pnpm,yarn,bun,deno,uv,poetry,hatch,pdm,flit,gradle,gradlew} publish *"
    - "{npm unpublish,cargo yank,gem yank} *"
    - docker * --push *
    - "{mvn,wrangler,netlify,fly,firebase,vercel,serverless,cdk,sam} deploy *"
    - twine upload *
  message: Leave your work in the workspace. A person publishes it.
- id: change-what-is-remote
  deny: bash
  when:
    command.program: [gh, glab, kubectl, helm, terraform, tofu, pulumi, aws, gcloud, az]
    command.effect: [write, destroy]
  unless:
    command:
    - gh {repo clone,pr checkout,release download,run download,run rerun} *
    - gh {pr,issue,discussion} comment *
    - "{terraform,tofu} {init,fmt,plan,validate} *"
    - helm {dependency,package,pull,repo,template} *

- id: unlisted-hosts
  deny: "*"
  unless:
    url.host:
    - localhost
    - 127.0.0.1
    - "{,api.,codeload.}github.com"
    - "*.githubusercontent.com"
    - "{pypi.org,files.pythonhosted.org,registry.npmjs.org,crates.io,*.crates.io,proxy.golang.org}"
    - "{docs.rs,docs.python.org,pkg.go.dev,developer.mozilla.org}"
